"""Intervals and p-values for a paired difference, made so that the two always agree."""

import math
from collections.abc import Callable

from msgspec import Struct

from reportgen.inference.design import Design
from reportgen.inference.significance import two_sided
from reportgen.record.comparison import Shared

_HALVINGS = 70


class PairedDifference(Struct, frozen=True):
    """Model minus baseline. The interval excludes 0 exactly where the p-value is clear."""

    value: float
    low: float
    high: float
    p: float
    method: str
    scored: Shared | None = None


def tango(design: Design, gained: float, lost: float, samples: float) -> PairedDifference:
    """Tango's score interval for paired shares, and its test of 0, which is McNemar's."""

    def statistic(true: float) -> float:
        # The chance of a loss that is likeliest if the difference is `true` solves a quadratic.
        linear = (2 * samples - gained + lost) * true - gained - lost
        constant = lost * true * (1 - true)
        root = math.sqrt(max(linear**2 + 8 * samples * constant, 0))
        loss = 2 * constant / (root + linear) if linear > 0 else (root - linear) / (4 * samples)
        return _standardized(
            gained - lost - samples * true, samples * (2 * loss + true * (1 - true))
        )

    value = min(max((gained - lost) / samples, -1), 1)
    return _inverted(design, value, statistic, 1.0, "tango")


def like_tango(
    design: Design, value: float, variance: float, step: float, largest: float, method: str
) -> PairedDifference:
    """For any metric: Tango's, on the changed answers that would give this value and variance.

    `step` is how far one changed answer can move the metric, and `largest` how far apart two of
    its values can be.
    """
    samples, net = largest / step, value / step
    changed = min(max(variance / step**2 + net**2 / samples, abs(net)), samples)
    shares = tango(design, (changed + net) / 2, (changed - net) / 2, samples)
    low, high = min(shares.low * largest, value), max(shares.high * largest, value)
    return PairedDifference(value, low, high, shares.p, method)


def normal(
    design: Design, value: float, variance: float, largest: float, method: str
) -> PairedDifference:
    return _inverted(
        design, value, lambda true: _standardized(value - true, variance), largest, method
    )


def _standardized(gap: float, variance: float) -> float:
    if variance > 0:
        return gap / math.sqrt(variance)
    return math.inf if gap else 0.0


def _inverted(
    design: Design, value: float, statistic: Callable[[float], float], largest: float, method: str
) -> PairedDifference:
    """The differences that the test does not reject."""

    def p_of(true: float) -> float:
        return min(design.looks * two_sided(statistic(true)), 1.0)

    def edge(outside: float) -> float:
        inside = value
        if outside * value < 0:  # settled first, so that rounding cannot part interval and p
            inside, outside = (value, 0.0) if design.is_clear(p_of(0)) else (0.0, outside)
        if not design.is_clear(p_of(outside)):
            return outside
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (
                (inside, middle) if design.is_clear(p_of(middle)) else (middle, outside)
            )
        return inside

    return PairedDifference(value, edge(-largest), edge(largest), p_of(0), method)
