"""Paired differences between two models' metrics."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import group
from reportgen.inference.design import Design
from reportgen.inference.resampling import resampled_values
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.inference.significance import two_sided
from reportgen.metrics.catalogue import METRICS, with_formula
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, OfCounts
from reportgen.metrics.overall import ACCURACY, MAJORITY_BASELINE


class PairedDifference(Struct, frozen=True):
    """Model minus baseline."""

    value: float
    low: float
    high: float
    p: float
    method: str


Differences = dict[str, PairedDifference | None]  # None where either model's value is undefined


def label_differences(
    design: Design, before: Cells, after: Cells, metrics: Sequence[Metric[OfCounts]] = ()
) -> Differences:
    """The cells of the two models must line up. A metric of one class is the positive's."""
    task = before.task
    cell, (truth, *predictions) = group([before.truth, before.pred, after.pred])
    amounts = before.amounts.summed_by(cell)
    old, new = (Cells(task, truth, pred, amounts) for pred in predictions)
    metrics = metrics or [
        metric
        for metric in with_formula(OfCounts)
        if metric.applies(task) and metric is not MAJORITY_BASELINE
    ]
    old_margins, new_margins = Margins(old, amounts.weight), Margins(new, amounts.weight)
    old_draws, new_draws = resampled_values(design, [old, new], metrics)

    def resampled(metric: Metric[OfCounts]) -> PairedDifference | None:
        at = 0 if metric.scope == "whole" else task.positive
        values = metric.formula.value(new_margins) - metric.formula.value(old_margins)
        value = float(np.atleast_1d(values)[at])
        changes = new_draws[metric.key][:, at] - old_draws[metric.key][:, at]
        changes = changes[np.isfinite(changes)]
        if math.isnan(value) or len(changes) < 2:
            return None
        least, most = metric.bounds(task)
        return _normal(design, value, float(changes.var(ddof=1)), most - least, "resampling")

    return {
        metric.key: _accuracy(design, old, new)
        if metric.formula is ACCURACY.formula
        else resampled(metric)
        for metric in metrics
    }


def score_differences(before: ScoreEstimates, after: ScoreEstimates) -> Differences:
    """Both must have been measured on the same rows, with `paired`."""
    design, differences = before.design, Differences()
    for key in [key for key in before.linearized if key in after.linearized]:
        old, new = before.linearized[key], after.linearized[key]
        if old.estimate.value is None or new.estimate.value is None:
            differences[key] = None
            continue
        assert old.influence is not None and new.influence is not None
        variance = design.variance(new.influence - old.influence, before.scores.amounts)
        method = "delong" if old.estimate.method == new.estimate.method == "delong" else "influence"
        if method == "influence":
            variance += old.mistake**2 / 4
        least, most = METRICS[key].bounds(before.scores.task)
        value = new.estimate.value - old.estimate.value
        differences[key] = _normal(design, value, variance, most - least, method)
    return differences


def _accuracy(design: Design, before: Cells, after: Cells) -> PairedDifference:
    """Wald's interval with half a fix and half a break added. Without weights, McNemar's test."""
    amounts, change = before.amounts, after.is_right.astype(float) - before.is_right
    total, unit = float(amounts.weight.sum()), design.usual_weight(amounts)
    value, padded = float(amounts.weight @ change) / total, total + unit
    centre = value * total / padded
    variance = (design.variance(change - centre, amounts) + unit**2 * (1 + centre**2)) / padded**2
    wald = _normal(design, centre, variance, 1.0, "paired-normal")
    wald = replace(wald, value=value, low=min(wald.low, value), high=max(wald.high, value))
    if not np.array_equal(amounts.weight, amounts.samples):
        return wald
    p = design.p_of_changes(amounts[change == 1].total(), amounts[change == -1].total())
    return replace(wald, p=p, method="mcnemar")


def _normal(
    design: Design, value: float, variance: float, largest: float, method: str
) -> PairedDifference:
    """`largest` is how far apart two values of the metric can be."""
    se = math.sqrt(max(variance, 0))
    p = two_sided(value / se) if se > 0 else float(value == 0)
    half = design.z * se
    return PairedDifference(
        value, max(value - half, -largest), min(value + half, largest), p, method
    )
