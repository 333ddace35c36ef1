"""Useful places to cut a two-class score."""

import numpy as np
from msgspec.structs import replace

from reportgen.analysis.measurement import Measurement
from reportgen.inference.label_estimates import LabelEstimates
from reportgen.inference.sweep import Sweep
from reportgen.metrics.cuts import CutFinder, Prices, roundest
from reportgen.metrics.margins import Outcomes
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.per_class import F1, FPR, PRECISION, RECALL, SPECIFICITY
from reportgen.metrics.ranking import Ranking, Side
from reportgen.record.conventions import CUT_TARGETS
from reportgen.record.estimates import amount
from reportgen.record.scores import Aim, Cut

_WITH_INTERVALS = (RECALL, SPECIFICITY, PRECISION)
_ALL_BY_HAND, _OF_EACH_CLASS = 16, 5  # scores that a lesson works through
_AIMS = {
    "best-f1": Aim("f1"),
    "best-youden": Aim("youden"),
    **{
        f"{aim.metric}-{target}": replace(aim, target=target / 100)
        for aim in (Aim("recall"), Aim("specificity"), Aim("precision"))
        for target in CUT_TARGETS
    },
}


def current_cut(whole: Measurement, threshold: float | None, prices: Prices) -> Cut:
    margins, at = whole.margins, whole.task.positive
    outcomes = Outcomes(margins.tp[at], margins.fp[at], margins.fn[at], margins.tn[at])
    outcomes.negatives = margins.negatives[at]  # which include those with no valid prediction
    metrics = {metric.key: whole.metrics[metric.key] for metric in _WITH_INTERVALS}
    return replace(_described("current", threshold, outcomes, prices), metrics=metrics)


def useful_cuts(whole: Measurement, scores: ModelScores, prices: Prices) -> list[Cut]:
    ranking, aims = scores.ranking(0), _AIMS | ({"cheapest": Aim("cost")} if prices else {})
    finder = CutFinder(ranking, prices)
    chosen = {name: cut for name, aim in aims.items() if (cut := finder.cut_for(aim)) is not None}
    distinct = sorted(set(chosen.values()))
    sweep, described = Sweep(scores, np.array(distinct)), {}
    for at, cut in enumerate(distinct):
        estimates = LabelEstimates(whole.design, sweep.sample_at(at))
        threshold = None if np.isinf(cut) else roundest(scores, cut)
        described[cut] = replace(
            _described("", threshold, ranking.outcomes(np.array(cut)), prices),
            metrics={
                metric.key: estimates.of_class(metric, whole.task.pair[0])
                for metric in _WITH_INTERVALS
            },
        )
    return [replace(described[cut], purpose=purpose) for purpose, cut in chosen.items()]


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
    return [_described("lesson", float(cut), ranking.outcomes(cut - offset), None) for cut in shown]


def lesson_scores(ranking: Ranking, offset: float) -> tuple[list[float], list[float]]:
    """All of them if they are few. Otherwise some of each class, from where the two overlap.

    Picked from the whole range, a good model's would be in perfect order, and teach nothing.
    """
    positives, negatives = ranking.positives, ranking.negatives
    are_few = positives.total + negatives.total <= _ALL_BY_HAND
    overlaps = (
        positives.total - float(positives.at_least(negatives.scores[-1])),
        float(negatives.at_least(positives.scores[0])),
    )

    def picked(side: Side, overlap: float) -> list[float]:
        count = int(np.clip(round(side.total), 1, _ALL_BY_HAND if are_few else _OF_EACH_CLASS))
        steps = (np.arange(count) + 0.5) / count * min(max(overlap + 1, count), side.total)
        ranks = steps if side is positives else side.total - steps
        places = np.searchsorted(np.cumsum(side.amounts.weight), ranks) if side.amounts else ranks
        return sorted((side.scores[places.astype(int)] + offset).tolist(), reverse=True)

    return picked(positives, overlaps[0]), picked(negatives, overlaps[1])


def _described(purpose: str, threshold: float | None, outcomes: Outcomes, prices: Prices) -> Cut:
    tp, fp, fn, tn = (
        amount(count.item()) for count in (outcomes.tp, outcomes.fp, outcomes.fn, outcomes.tn)
    )
    rates = [metric.formula.value(outcomes).item() for metric in (PRECISION, RECALL, F1, FPR)]
    precision, recall, f1, fpr = (None if np.isnan(rate) else rate for rate in rates)
    cost = float(fp * prices["fp"] + fn * prices["fn"]) if prices else None
    return Cut(purpose, threshold, tp, fp, fn, tn, precision, recall, f1, fpr, cost)
