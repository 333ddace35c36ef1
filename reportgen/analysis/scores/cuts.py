"""Useful places to cut a two-class score."""

from collections.abc import Mapping

import numpy as np

from reportgen.metrics.cuts import highest_best, roundest, youden
from reportgen.metrics.margins import Outcomes
from reportgen.metrics.per_class import F1, FPR, PRECISION, RECALL
from reportgen.metrics.ranking import Ranking
from reportgen.record.conventions import CUT_TARGETS
from reportgen.record.estimates import amount
from reportgen.record.types import Cut

Prices = Mapping[str, float] | None


def useful_cuts(ranking: Ranking, offset: float, prices: Prices) -> list[Cut]:
    cuts, sweep = ranking.corners()
    chosen = {
        "best-f1": highest_best(cuts, F1.formula.value(sweep)),
        "best-youden": highest_best(cuts, youden(ranking, sweep)),
    }
    for target in CUT_TARGETS:
        reaches = RECALL.formula.value(sweep) >= target / 100 - 1e-12
        chosen[f"recall-{target}"] = cuts[reaches][-1]
    precision = PRECISION.formula.value(sweep)
    for target in CUT_TARGETS:
        if (reaches := precision >= target / 100 - 1e-12).any():
            chosen[f"precision-{target}"] = cuts[np.argmax(reaches)]
    if prices:
        total = sweep.fp * prices["fp"] + sweep.fn * prices["fn"]
        never = ranking.positives.total * prices["fn"] < total.min()
        chosen["cheapest"] = np.inf if never else highest_best(cuts, -total)
    return [_cut_at(ranking, purpose, cut, offset, prices) for purpose, cut in chosen.items()]


def lesson_cuts(ranking: Ranking, offset: float, probabilities: bool) -> list[Cut]:
    """A low, a middle and a high cut that give different answers, round if they can be."""
    positives, negatives = ranking.positives.scores, ranking.negatives.scores
    pooled = np.unique(
        np.concatenate([side[:: len(side) // 500 + 1] for side in (positives, negatives)])
    )
    spread = pooled[(np.array([0.25, 0.5, 0.75]) * len(pooled)).astype(int)] + offset
    rounded = [np.array([float(f"{cut:.{digits}g}") for cut in spread]) for digits in (2, 4)]
    usual = [np.array([0.2, 0.5, 0.8])] if probabilities else []
    for shown in (*usual, *rounded, np.unique(spread)):
        if len(set(ranking.outcomes(shown - offset).predicted)) == 3:
            break
    return [
        describe_cut("lesson", float(cut), ranking.outcomes(cut - offset), None) for cut in shown
    ]


def describe_cut(purpose: str, threshold: float | None, outcomes: Outcomes, prices: Prices) -> Cut:
    tp, fp, fn, tn = (
        amount(count.item()) for count in (outcomes.tp, outcomes.fp, outcomes.fn, outcomes.tn)
    )
    rates = [metric.formula.value(outcomes).item() for metric in (PRECISION, RECALL, F1, FPR)]
    precision, recall, f1, fpr = (None if np.isnan(rate) else rate for rate in rates)
    cost = float(fp * prices["fp"] + fn * prices["fn"]) if prices else None
    return Cut(purpose, threshold, tp, fp, fn, tn, precision, recall, f1, fpr, cost)


def _cut_at(ranking: Ranking, purpose: str, cut: float, offset: float, prices: Prices) -> Cut:
    threshold = None if np.isinf(cut) else roundest(ranking, cut, offset)
    return describe_cut(purpose, threshold, ranking.outcomes(np.array(cut)), prices)
