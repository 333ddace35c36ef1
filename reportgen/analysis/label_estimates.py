"""The catalogue's label metrics on one set of cells, each with its interval."""

from functools import cached_property

import numpy as np

from reportgen.analysis.resampled import resampled_values
from reportgen.arrays import Array, ratio
from reportgen.metrics import per_class
from reportgen.metrics.catalogue import LABEL_METRICS
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, RatioMetric
from reportgen.record import Estimate
from reportgen.stats.intervals import (
    cautious_low,
    effective_n,
    ratio_of_shares,
    share_interval,
    wilson_like,
    z_for,
)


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
        if "accuracy" in found:  # one figure under two names should not have two intervals
            found["weighted_recall"] = found["accuracy"]
        for metric in per_class.RATIOS if task.kind == "binary" else ():
            found[metric.key] = self._ratio_of(
                metric, found[metric.top.key], found[metric.bottom.key]
            )
        return found

    def shares(self, metric: Metric) -> list[Estimate]:
        """A metric with a Wilson interval: one estimate, or one for each class."""
        part, whole = np.atleast_1d(*metric.formula(self.margins))
        value = np.minimum(ratio(part, whole), 1)
        if metric.interval == "wilson-jaccard":
            part2, whole2 = metric.formula(self.squares)
            n = effective_n(part / 2, whole - part / 2, part2 / 2, whole2 - part2 / 2)
            low, high = (
                2 * end / (1 + end) for end in share_interval(value / (2 - value), n, self.z)
            )
        else:
            n = self.size(metric)
            low, high = share_interval(value, n, self.z)
        if metric.interval == "wilson-largest":
            # The largest of several near-equal shares is too large: each had its chance to win.
            rivals = share_interval(ratio(self.margins.by_answer, whole), n, self.z)[1] >= low
            if (chances := int(rivals.sum())) > 1:
                low = cautious_low(value, n, z_for(self.level, chances))
            # The commonest of the classes cannot have less than an even share.
            low = np.maximum(low, 0 if self.cells.task.sets else 1 / self.cells.task.classes)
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
            mean, variance = float(draws.mean()), float(draws.var(ddof=1))
            centres = [value]
            if metric.without_zeros:
                # Averages over small classes are biased, as the resamples show; and a larger
                # sample would define the terms that count as 0 here.
                centres += [
                    2 * value - mean,
                    float(ratio(*metric.without_zeros(self.margins), value)),
                ]
            elif metric.key == "kappa" and np.count_nonzero(self.margins.tp) < 2:
                # With one class found at most, kappa is stuck near 0 whatever the model is worth.
                centres += [mean]
            around = [
                wilson_like(min(max(one, bounds[0]), bounds[1]), mean, variance, bounds, self.z)
                for one in centres
            ]
            low, high = min(one[0] for one in around), max(one[1] for one in around)
        return Estimate(value, low, high, metric.interval, None, part, whole)

    def _ratio_of(self, metric: RatioMetric, top: Estimate, bottom: Estimate) -> Estimate:
        if top.value is None or bottom.value is None:
            return Estimate(None, reason=top.reason or bottom.reason)
        if bottom.value == 0:
            return Estimate(None, reason=metric.undefined)
        # A rate is divided by only if it was not 0, so a small one tends to be too high.
        n = self.size(metric.bottom)[self.cells.task.positive]
        least = min(float(cautious_low(bottom.value, n, self.z)), ends(bottom)[0])
        low, high = ratio_of_shares(
            (top.value, ends(top)), (bottom.value, (least, ends(bottom)[1]))
        )
        return Estimate(top.value / bottom.value, low, high, "mover", None, top.value, bottom.value)

    @cached_property
    def _draws(self) -> dict[str, Array]:
        metrics = [
            m for m in LABEL_METRICS if m.interval == "resampling" and m.applies(self.cells.task)
        ]
        (draws,) = resampled_values([self.cells], metrics, self.seed)
        return draws


def ends(estimate: Estimate) -> tuple[float, float]:
    assert estimate.low is not None and estimate.high is not None
    return estimate.low, estimate.high
