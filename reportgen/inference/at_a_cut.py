"""Figures that join two shares of a two-class model's answers at one cut."""

import math
from collections.abc import Callable

import numpy as np

from reportgen.arrays import Array
from reportgen.inference import intervals
from reportgen.inference.design import Design
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.sweep import Sweep
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Bounds, Fraction
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.per_class import FPR, RECALL
from reportgen.record.estimates import Estimate

# The widest of many gaps is too wide. So its low end allows for this many independent looks, at
# which it is about the critical value of Kolmogorov and Smirnov's test.
_LOOKS_AT_THE_GAP = 8


def widest_gap(design: Design, scores: ModelScores) -> Estimate:
    """Kolmogorov and Smirnov's statistic."""
    ranking = scores.ranking(0)
    sample = Sweep(scores, np.array([ranking.cut_with_widest_gap()])).sample_at(0)

    def gap(own: Design) -> tuple[float, Bounds]:
        rates = [_share(own, sample, metric.formula.fraction) for metric in (RECALL, FPR)]
        higher, lower = sorted(rates, reverse=True)
        return higher[0] - lower[0], intervals.difference_of_shares(higher, lower)

    (value, (_, high)), (_, (low, _)) = gap(design), gap(design.allowing_for(_LOOKS_AT_THE_GAP))
    pairs = ranking.positives.total * ranking.negatives.total
    return Estimate(value, max(low, 0), min(high, 1), "mover-gap", part=value * pairs, whole=pairs)


def net_benefit(design: Design, sample: LabelSample, risk: float) -> Estimate:
    """Each false alarm counts against a find at the odds of `risk` (Vickers and Elkin)."""
    finds = _share(design, sample, lambda m: (m.tp, _of_each_class(m)))
    alarms = _share(design, sample, lambda m: (m.fp, _of_each_class(m)))
    odds, total = risk / (1 - risk), float(sample.margins.total)
    # No sample is both, so the two shares move against each other.
    rest = (1 - finds[0]) * (1 - alarms[0])
    correlation = -min(math.sqrt(finds[0] * alarms[0] / rest), 1) if rest > 0 else 0.0
    low, high = intervals.difference_of_shares(finds, alarms, odds, correlation)
    value = finds[0] - odds * alarms[0]
    return Estimate(value, low, high, "mover-gap", part=value * total, whole=total)


def _of_each_class(margins: Margins) -> Array:
    return np.asarray(margins.support + margins.negatives)


def _share(
    design: Design, sample: LabelSample, fraction: Callable[[Margins], Fraction]
) -> tuple[float, Bounds]:
    share = sample.share(fraction)[sample.cells.task.pair[0]]
    low, high = design.interval(share)
    return float(share.value), (float(low), float(high))
