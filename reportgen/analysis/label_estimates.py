"""The catalogue's label metrics on one set of cells, each with its interval."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.metrics import per_class
from reportgen.metrics.catalogue import LABEL_METRICS
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, RatioMetric
from reportgen.record import Estimate
from reportgen.stats.intervals import effective_n, ratio_of_shares, wilson, wilson_like, z_for
from reportgen.stats.resampling import resamples


class LabelEstimates:
    def __init__(self, cells: Cells, level: float, seed: int) -> None:
        self.cells, self.level, self.seed = cells, level, seed
        self.z = z_for(level)
        self.margins = Margins(cells, cells.w)
        self.squares = (
            self.margins if np.array_equal(cells.w, cells.w2) else Margins(cells, cells.w2)
        )

    def overall(self) -> dict[str, Estimate]:
        task = self.cells.task
        metrics = [metric for metric in LABEL_METRICS if metric.applies(task)]
        found = {metric.key: self._overall(metric) for metric in metrics}
        for metric in per_class.RATIOS if task.kind == "binary" else ():
            found[metric.key] = _ratio_of(metric, found[metric.top.key], found[metric.bottom.key])
        return found

    def shares(self, metric: Metric) -> list[Estimate]:
        """A metric with a Wilson interval: one estimate, or one for each class."""
        part, whole = np.atleast_1d(*metric.formula(self.margins))
        value = np.minimum(ratio(part, whole), 1)
        if metric.interval == "wilson-jaccard":
            part2, whole2 = metric.formula(self.squares)
            n = effective_n(part / 2, whole - part / 2, part2 / 2, whole2 - part2 / 2)
            low, high = (2 * end / (1 + end) for end in wilson(value / (2 - value), n, self.z))
        else:
            n = self.size(metric)
            low, high = wilson(value, n, self.z)
        if metric.interval == "wilson-largest":
            # The largest of several near-equal shares is too large: each had its chance to win.
            rivals = wilson(ratio(self.margins.by_answer, whole), n, self.z)[1] >= low
            low = wilson(value, n, z_for(self.level, max(int(rivals.sum()), 1)))[0]
        columns = (value, np.minimum(low, value), np.maximum(high, value), part, whole)
        return [
            Estimate(value, low, high, metric.interval, None, part, whole)
            if whole > 0
            else Estimate(None, reason=metric.undefined)
            for value, low, high, part, whole in zip(
                *(one.tolist() for one in columns), strict=True
            )
        ]

    def size(self, metric: Metric) -> Array:
        """The effective number of samples behind a share."""
        return effective_n(*metric.formula(self.margins), *metric.formula(self.squares))

    def _overall(self, metric: Metric) -> Estimate:
        if metric.interval != "resampling":
            return self.shares(metric)[self.cells.task.positive or 0 if metric.per_class else 0]
        part, whole = map(float, metric.formula(self.margins))
        if not whole > 0:
            return Estimate(None, reason=metric.undefined)
        bounds = metric.bounds(self.cells.task)
        value = min(max(part / whole, bounds[0]), bounds[1])
        draws = self._draws[metric.key]
        draws = draws[np.isfinite(draws)]
        low, high = bounds
        if len(draws) > 1 and np.ptp(draws) > 0:
            low, high = wilson_like(
                value, float(draws.mean()), float(draws.var(ddof=1)), bounds, self.z
            )
        return Estimate(value, low, high, metric.interval, None, part, whole)

    @cached_property
    def _draws(self) -> dict[str, Array]:
        metrics = [
            m for m in LABEL_METRICS if m.interval == "resampling" and m.applies(self.cells.task)
        ]
        (draws,) = resampled_values([self.cells], metrics, self.seed)
        return draws


def resampled_values(
    models: Sequence[Cells], metrics: Sequence[Metric], seed: int
) -> list[dict[str, Array]]:
    """Each model's metrics on the same resamples. The models' cells must line up."""
    first = models[0]
    truth, predictions, pseudo = _unseen_outcomes(models)
    zeros = np.zeros(len(truth))
    n, w, w2 = (np.append(amount, zeros) for amount in (first.n, first.w, first.w2))
    padded = [
        Cells(first.task, np.append(first.truth, truth), np.append(model.pred, pred), n, w, w2)
        for model, pred in zip(models, predictions, strict=True)
    ]
    entries = sum(len(cells) for cells, _ in padded[0].entries.values())
    size = max(entries, len(w)) + 4 * first.task.classes
    found: list[dict[str, list[Array]]] = [{metric.key: [] for metric in metrics} for _ in models]
    for weights in resamples(first.w, first.w2, pseudo, size, seed):
        for cells, values in zip(padded, found, strict=True):
            margins = Margins(cells, weights)
            for metric in metrics:
                value = metric.value(margins)
                values[metric.key].append(
                    value[:, first.task.positive] if metric.per_class else value
                )
    return [{key: np.concatenate(parts) for key, parts in values.items()} for values in found]


def _unseen_outcomes(models: Sequence[Cells]) -> tuple[Array, list[Array], Array]:
    """Cells for a right and a wrong answer in each true class, and how many samples to put there.

    Without them, a class with no errors would have none in any resample either.
    """
    first, task = models[0], models[0].task
    margins = Margins(first, first.w)
    true = np.flatnonzero(margins.support > 0)
    if task.negative is not None:
        true = np.array([task.positive, task.negative])
    if len(true) == 0:
        true = np.arange(task.classes)
    nothing = np.full(len(true), task.classes)
    other = nothing if task.sets or len(true) == 1 else np.roll(true, 1)
    if task.grades is not None and task.classes > 1:
        other = np.where(true > 0, true - 1, 1)
    # Each wrong answer is tried as a miss and, for sets of labels, as a false alarm too.
    kinds = [(true, other), *([(nothing, true)] if task.sets else [])]

    n = first.w.sum() ** 2 / first.w2.sum()
    wrong = (1 - margins.tp.sum() / max(margins.support.sum(), 1e-300)) * n
    error_rate = (wrong + 1) / (n + 2)
    if task.negative is not None:
        error_rate = 0.5

    def patterns() -> Iterator[tuple[Array, list[Array], float]]:
        yield true, [true] * len(models), PSEUDO * (1 - error_rate)
        for truth, mistake in kinds:
            for erring in range(len(models)):
                answers = [mistake if model == erring else truth for model in range(len(models))]
                yield truth, answers, PSEUDO * error_rate / len(models) ** SPLIT

    truths, answers, masses = zip(*patterns(), strict=True)
    predictions = [np.concatenate(column) for column in zip(*answers, strict=True)]
    return np.concatenate(truths), predictions, np.repeat(masses, len(true))


PSEUDO = 1.0
SPLIT = 1.0


def _ratio_of(metric: RatioMetric, top: Estimate, bottom: Estimate) -> Estimate:
    if top.value is None or bottom.value is None:
        return Estimate(None, reason=top.reason or bottom.reason)
    if bottom.value == 0:
        return Estimate(None, reason=metric.undefined)
    low, high = ratio_of_shares((top.value, ends(top)), (bottom.value, ends(bottom)))
    return Estimate(top.value / bottom.value, low, high, "mover", None, top.value, bottom.value)


def ends(estimate: Estimate) -> tuple[float, float]:
    assert estimate.low is not None and estimate.high is not None
    return estimate.low, estimate.high
