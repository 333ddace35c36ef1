"""Intervals. Each holds its estimate, stays in range, and has width even for a perfect model."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from reportgen.arrays import Array, ratio, within
from reportgen.metrics.metric import Bounds


def z_for(level: float, chances: int = 1) -> float:
    """The normal quantile of a two-sided interval, shared among `chances` looks."""
    return NormalDist().inv_cdf(1 - (1 - level) / 2 / chances)


def wilson(share: Any, n: Any, z: float) -> tuple[Array, Array]:
    pull = ratio(z * z, n, np.nan)
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull * pull / 4) / (1 + pull)
    # The ends multiply to this, which finds the lower one without subtracting near-equal numbers.
    low = share * share / ((1 + pull) * (centre + half))
    return within(low, 0, share), within(centre + half, share, 1)


def share_interval(share: Any, n: Any, z: float) -> tuple[Array, Array]:
    """Wilson's interval, mended where one outcome was seen just once in more than ten.

    There its near end is too close and coverage drops to 84%, so the Poisson bound takes its
    place (Brown, Cai and DasGupta, 2001).
    """
    low, high = wilson(share, n, z)
    rarer = np.minimum(share, 1 - share)
    once = (rarer * n < 1.5) & np.greater(n, 10.5)
    if not once.any():
        return low, high
    floor = -math.log1p(-math.erfc(z / math.sqrt(2)))
    low = np.where(once & (share < 0.5), np.minimum(low, floor * rarer), low)
    return low, np.where(once & (share > 0.5), np.maximum(high, 1 - floor * rarer), high)


def cautious_low(share: Any, n: Any, z: float) -> Array:
    """Wilson's lower end with a continuity correction: as if half a sample fewer were seen."""
    return wilson(np.maximum(share - 0.5 / n, share / 2), n, z)[0]


def wilson_like(value: float, mean: float, variance: float, bounds: Bounds, z: float) -> Bounds:
    """Wilson's interval for the sample size at which a share of `mean` would have `variance`."""
    least, span = bounds[0], bounds[1] - bounds[0]
    if span <= 0:
        return value, value
    middle = min(max((mean - least) / span, 1e-15), 1 - 1e-15)
    n = middle * (1 - middle) * span**2 / variance if variance > 0 else 1 / min(middle, 1 - middle)
    low, high = wilson(min(max((value - least) / span, 0), 1), n, z)
    return min(least + span * float(low), value), max(least + span * float(high), value)


def from_variance(
    value: float, variance: float, mistake: float, bounds: Bounds, z: float
) -> Bounds:
    """`mistake` is how far one more bad sample would move the value: the data may hold none."""
    towards_middle = 1 if value < sum(bounds) / 2 else -1
    return wilson_like(value, value + towards_middle * mistake, variance + mistake**2, bounds, z)


def ratio_of_shares(top: tuple[float, Bounds], bottom: tuple[float, Bounds]) -> Bounds:
    """An interval for top / bottom from the intervals of two independent shares (MOVER-R)."""
    (a, (a_low, a_high)), (b, (b_low, b_high)) = top, bottom

    def root(near_a: float, near_b: float) -> float:
        return math.sqrt(
            max((a * b) ** 2 - near_a * (2 * a - near_a) * near_b * (2 * b - near_b), 0)
        )

    # Written so that neither end divides by something that can vanish.
    low = a_low * (2 * a - a_low) / (a * b + root(a_low, b_high)) if a_low > 0 else 0.0
    high = (a * b + root(a_high, b_low)) / (b_low * (2 * b - b_low))
    return min(low, a / b), max(high, a / b)


def difference_of_shares(
    first: tuple[float, Bounds],
    second: tuple[float, Bounds],
    times: float = 1.0,
    correlation: float = 0.0,
) -> Bounds:
    """An interval for first - times * second, from the intervals of the two (MOVER)."""
    (a, (a_low, a_high)), (b, (b_low, b_high)) = first, second

    def reach(of_a: float, of_b: float) -> float:
        return math.sqrt(max(of_a**2 + of_b**2 - 2 * correlation * of_a * of_b, 0))

    value = a - times * b
    return (
        value - reach(a - a_low, times * (b_high - b)),
        value + reach(a_high - a, times * (b - b_low)),
    )


def logit_interval(value: float, variance: float, z: float) -> Bounds:
    half = math.exp(min(z * math.sqrt(variance) / (value * (1 - value)), 500))
    odds = value / (1 - value)
    return odds / (odds + half), odds * half / (odds * half + 1)


def newcombe_auc(area: float, positives: float, negatives: float, z: float) -> Bounds:
    """The areas from which the observed one is within z of their own standard errors."""
    others = (positives + negatives) / 2 - 1

    def is_plausible(true: float) -> bool:
        shape = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
        return (area - true) ** 2 <= z * z * true * (1 - true) * shape / (positives * negatives)

    def edge(outside: float) -> float:
        # By bisection, since importing SciPy's root finders takes as long as a small report.
        inside = area
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return edge(0.0), edge(1.0)
