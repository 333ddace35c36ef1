"""How uncertain a figure is, and a difference in it, when only the runs' records are at hand."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtri, stdtrit

from reportgen.arrays import Array
from reportgen.inference.design import Design
from reportgen.inference.intervals import z_for
from reportgen.metrics.metric import Metric, minus_one_to_one
from reportgen.record.estimates import Estimate

_MOST_BORROWED = 4  # degrees of freedom that a pool's spread takes from the other pools
_FOR_A_LONG_TAIL = 2  # times the variance, as when models are compared on their rows


class Figure(NamedTuple):
    """A run's estimate, its value without each fold, and its test set's effective size."""

    estimate: Estimate
    without: Sequence[float] | None
    size: float


class Spread(NamedTuple):
    """The variance between runs that were trained alike, and its degrees of freedom."""

    variance: float
    freedom: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Spread:
        return cls(float(np.var(values, ddof=1)) if len(values) > 1 else 0.0, len(values) - 1)

    @classmethod
    def summed(cls, parts: Iterable[Spread]) -> Spread:
        """Of independent estimates (Satterthwaite, 1946)."""
        real = [part for part in parts if part.variance > 0]
        total = sum(part.variance for part in real)
        doubt = sum((part.variance / total) ** 2 / part.freedom for part in real)
        return cls(total, 1 / doubt if real else math.inf)


class Training:
    """What pools of runs show about luck in training. A small pool borrows from the others."""

    def __init__(self, spreads: Iterable[Spread]) -> None:
        seen = [spread for spread in spreads if spread.freedom > 0]
        self._freedom = sum(spread.freedom for spread in seen)
        # The median, so that one run that diverged does not blur every comparison. The divisor is
        # the median of a variance that is truly 1 (Wilson and Hilferty, 1931).
        scaled = [spread.variance / (1 - 2 / (9 * spread.freedom)) ** 3 for spread in seen]
        self._usual = median(scaled) if scaled else 0.0

    @property
    def is_seen(self) -> bool:
        return self._freedom > 0

    def of_mean(self, own: Spread, runs: int) -> Spread:
        borrowed = min(self._freedom - own.freedom, _MOST_BORROWED)
        if own.freedom and own.variance * own.freedom < self._usual * chdtri(own.freedom, 0.99):
            borrowed = 0  # its own runs show that it is far steadier than the others
        freedom = own.freedom + borrowed
        if freedom <= 0:
            return Spread(0.0, math.inf)
        parts = (own, Spread(self._usual, borrowed))
        shrunk = Spread.summed(
            Spread(part.variance * part.freedom / freedom, part.freedom) for part in parts
        )
        return Spread(max(shrunk.variance, own.variance) / runs, shrunk.freedom)

    def of_difference(self, first: Spread, second: Spread) -> Spread:
        """From two results of `of_mean`, which may rest on the same runs."""
        total = Spread.summed([first, second])
        return Spread(total.variance, min(total.freedom, self._freedom))


class Pool:
    """The mean of a figure over runs on one test set. Every value must be defined."""

    def __init__(self, metric: Metric[Any], figures: Sequence[Figure]) -> None:
        estimates = [figure.estimate for figure in figures]
        self.values = [estimate.value or 0.0 for estimate in estimates]
        self.value, self.spread = fmean(self.values), Spread.of(self.values)
        self.is_long_tail = any(estimate.reason == "long-tail" for estimate in estimates)
        self._metric, self._figures = metric, figures
        # The runs share their test set, so its luck does not average out.
        self.reach: tuple[float, float] | None = None
        if all(estimate.low is not None for estimate in estimates):
            lows, highs = zip(*(estimate.ends() for estimate in estimates), strict=True)
            self.reach = self.value - fmean(lows), fmean(highs) - self.value
        self.without: Array | None = None
        folds = [figure.without or () for figure in figures]
        if all(folds) and len(set(map(len, folds))) == 1:
            self.without = np.mean(folds, axis=0)

    @property
    def bounds(self) -> tuple[float, float]:
        if not self._metric.stays_within_one:
            return -math.inf, math.inf
        return -1.0 if self._metric.bounds is minus_one_to_one else 0.0, 1.0

    def estimate(self, design: Design, training: Spread) -> Estimate:
        if self.reach is None:
            return Estimate(self.value, reason="long-tail" if self.is_long_tail else None)
        below, above = (math.hypot(side, _reach(design, training)) for side in self.reach)
        least, most = self.bounds
        return Estimate(self.value, max(self.value - below, least), min(self.value + above, most))

    def unseen(self, design: Design) -> float:
        """How far a few changed answers could move the figure, though the folds show none."""
        least, most = self.bounds if self._metric.stays_within_one else (0, 1)
        size = fmean(self._size(figure, design.level) for figure in self._figures)
        return (most - least) * design.z**2 / (size + design.z**2)

    def _size(self, figure: Figure, level: float) -> float:
        """The samples that the figure rests on: those at which Wilson's would be its interval."""
        estimate, (least, most) = figure.estimate, self.bounds
        if estimate.value is None or estimate.low is None or not self._metric.stays_within_one:
            return figure.size
        sizes = [
            z_for(level) ** 2 * (end - least) * (most - end) / (end - estimate.value) ** 2
            for end in estimate.ends()
            if least < end < most and end != estimate.value
        ]
        return min(max(sizes, default=1.0), figure.size)


def difference(design: Design, before: Pool, after: Pool, training: Spread) -> Estimate:
    """After minus before. Its method is `folds`, or `unpaired` if either lacks them."""
    value, old, new = after.value - before.value, before.without, after.without
    if old is not None and new is not None and len(old) == len(new):
        changes, method = new - old, "folds"
        variance = float(changes.var()) * (len(changes) - 1)
        variance *= _FOR_A_LONG_TAIL if before.is_long_tail or after.is_long_tail else 1
        seen = _reach(design, Spread(variance, len(changes) - 1))
        unseen = max(before.unseen(design), after.unseen(design))
        # As in a score interval, a larger true difference would vary more than the observed one.
        inward, outward = max(seen, unseen), math.hypot(seen, unseen)
        below, above = (inward, outward) if value > 0 else (outward, inward)
    elif before.reach and after.reach:
        widening, method = design.z / z_for(design.level), "unpaired"
        below = widening * math.hypot(after.reach[0], before.reach[1])
        above = widening * math.hypot(after.reach[1], before.reach[0])
    else:
        return Estimate(value, reason="no-interval")
    below, above = (math.hypot(side, _reach(design, training)) for side in (below, above))
    span = before.bounds[1] - before.bounds[0]
    return Estimate(value, max(value - below, -span), min(value + above, span), method)


def _reach(design: Design, spread: Spread) -> float:
    """Each source of luck gets its own Student's t, so that few seeds cannot mislead (Banerjee)."""
    if spread.variance <= 0:
        return 0.0
    quantile = -stdtrit(spread.freedom, (1 - design.level) / 2 / design.looks)
    return float(quantile) * math.sqrt(spread.variance)
