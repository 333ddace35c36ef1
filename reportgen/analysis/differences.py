"""Paired differences between two models' metrics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.resampled import resampled_values
from reportgen.analysis.score_estimates import ScoreEstimates
from reportgen.arrays import group
from reportgen.metrics.catalogue import LABEL_METRICS
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric
from reportgen.metrics.per_class import FOR_EVERY_CLASS
from reportgen.spec import Spec
from reportgen.stats.intervals import z_for
from reportgen.stats.significance import mcnemar, two_sided


@dataclass(frozen=True)
class Paired:
    """Model minus baseline."""

    value: float
    low: float
    high: float
    p: float
    method: str


def paired_differences(
    data: Dataset, before: int, after: int, spec: Spec, of_class: bool = False
) -> dict[str, Paired | None]:
    """None stands for a metric that is undefined for either model.

    With `of_class`, only the label metrics of the task's positive class are compared.
    """
    cells = data.model_cells(before), data.model_cells(after)
    if of_class:
        return label_differences(*cells, spec.level, spec.seed, FOR_EVERY_CLASS)
    found = label_differences(*cells, spec.level, spec.seed)
    old, new = data.model_scores(before, after), data.model_scores(after, before)
    if old and new:
        found |= score_differences(
            *(ScoreEstimates(one, spec.level, spec.bins, True) for one in (old, new))
        )
    return found


def label_differences(
    before: Cells, after: Cells, level: float, seed: int, metrics: Sequence[Metric] = ()
) -> dict[str, Paired | None]:
    """The cells of the two models must line up."""
    cell, (truth, *predictions) = group([before.truth, before.pred, after.pred])
    n, w, w2 = (np.bincount(cell, amount) for amount in (before.n, before.w, before.w2))
    models = [Cells(before.task, truth, pred, n, w, w2) for pred in predictions]
    margins = [Margins(cells, w) for cells in models]
    metrics = metrics or [
        m for m in LABEL_METRICS if m.applies(before.task) and m.key != "majority_baseline"
    ]
    draws = resampled_values(models, metrics, seed)

    found: dict[str, Paired | None] = {}
    for metric in metrics:
        old, new = (metric.value(one) for one in margins)
        value = float((new - old)[before.task.positive] if metric.per_class else new - old)
        changes = draws[1][metric.key] - draws[0][metric.key]
        changes = changes[np.isfinite(changes)]
        least, most = metric.bounds(before.task)
        if metric.key in ("accuracy", "subset_accuracy"):
            found[metric.key] = _accuracy(models[0], models[1], level)
        elif math.isnan(value) or len(changes) < 2:
            found[metric.key] = None
        else:
            found[metric.key] = _normal(
                value, float(changes.var(ddof=1)), most - least, level, "resampling"
            )
    return found


def score_differences(before: ScoreEstimates, after: ScoreEstimates) -> dict[str, Paired | None]:
    """Both must have been measured on the same rows."""
    found: dict[str, Paired | None] = {}
    for key in [key for key in before.measured if key in after.measured]:
        old, new = before.measured[key], after.measured[key]
        if old.estimate.value is None or new.estimate.value is None:
            found[key] = None
            continue
        assert old.influence is not None and new.influence is not None
        variance = before.scored.variance(new.influence - old.influence)
        is_delong = old.estimate.method == new.estimate.method == "delong"
        variance += 0 if is_delong else old.jolt**2 / 4
        reach = max(1.0, old.estimate.high or 0, new.estimate.high or 0) * (
            1 if key != "log_loss" else math.inf
        )
        value = new.estimate.value - old.estimate.value
        found[key] = _normal(
            value, variance, reach, before.level, "delong" if is_delong else "influence"
        )
    return found


def _accuracy(before: Cells, after: Cells, level: float) -> Paired:
    """Wald's interval with half a fix and half a break added. Without weights, McNemar's test."""
    change = after.is_right.astype(float) - before.is_right
    total, squares = float(before.w.sum()), float(before.w2.sum())
    value, unit = float(before.w @ change) / total, squares / total
    padded = total + unit
    centre = value * total / padded
    variance = (float(before.w2 @ (change - centre) ** 2) + unit**2 * (1 + centre**2)) / padded**2
    near = _normal(centre, variance, 1.0, level, "paired-normal")
    low, high = min(near.low, value), max(near.high, value)
    if not np.array_equal(before.w, before.n):
        return Paired(value, low, high, near.p, near.method)
    fixed, broken = (float(before.n[change == step].sum()) for step in (1, -1))
    return Paired(value, low, high, mcnemar(fixed, broken), "mcnemar")


def _normal(value: float, variance: float, reach: float, level: float, method: str) -> Paired:
    se = math.sqrt(max(variance, 0))
    half = z_for(level) * se
    p = two_sided(value / se) if se > 0 else float(value == 0)
    return Paired(value, max(value - half, -reach), min(value + half, reach), p, method)
