"""Whether a figure drifts over time, and whether the scores do."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, stdtr

from reportgen.arrays import Array
from reportgen.inference.design import Design
from reportgen.inference.share import Share
from reportgen.record.estimates import Estimate
from reportgen.record.types import Stability


class Line(NamedTuple):
    """Its values at the first and the last time, and the two-sided p of its slope."""

    start: float
    end: float
    p: float


def fit_line(design: Design, times: Array, estimates: Sequence[Estimate], sizes: Array) -> Line:
    """By least squares. Periods count by their `sizes`, since their own variances are lowest
    where the figure happens to be high.
    """
    values, low, high = np.array([(each.value, *each.ends()) for each in estimates]).T
    variances = np.maximum(((high - low) / (2 * design.z)) ** 2, 1e-24)
    centred = times - np.average(times, weights=sizes)
    pulls = sizes * centred / (sizes @ centred**2)
    slope = float(pulls @ values)
    fitted = np.average(values, weights=sizes) + slope * centred
    # Periods may differ by more than luck and still have no trend, as seasons do.
    freedom, by_luck = len(values) - 2, float(pulls**2 @ variances)
    by_scatter = float(sizes @ (values - fitted) ** 2) / freedom * float(pulls**2 @ (1 / sizes))
    variance = max(by_luck, by_scatter)
    # Only the part beyond luck is estimated from so few periods (Satterthwaite).
    freedom_left = freedom / max(1 - by_luck / variance, 1e-6) ** 2
    p = 2 * float(stdtr(freedom_left, -abs(slope) / math.sqrt(variance)))
    return Line(float(fitted[0]), float(fitted[-1]), p)


def stability(design: Design, first: Share, own: Share) -> Stability:
    """From each period's shares of the same bands. An empty band gets half a sample."""
    before, after = (
        np.where(bands.value > 0, bands.value, 0.5 / _size(design, bands)) for bands in (first, own)
    )
    index = float((after - before) @ np.log(after / before))
    # With no shift, the index is chi-squared times this (Yurdakul and Naranjo).
    unit = 1 / _size(design, first) + 1 / _size(design, own)
    return Stability(
        index, unit * float(chdtri(len(before) - 1, (1 - design.level) / design.looks))
    )


def _size(design: Design, bands: Share) -> float:
    return float(1 / np.average(1 / design.size_of(bands), weights=bands.value))
