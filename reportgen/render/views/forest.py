"""Where an estimate and its interval fall on a short line, as tiles and forest tables draw them."""

from collections.abc import Iterable
from typing import NamedTuple

from reportgen.metrics.catalogue import stays_within_one
from reportgen.record.comparison import Difference
from reportgen.record.estimates import Estimate

_MARGIN = 0.06


class Scale(NamedTuple):
    low: float
    high: float
    reference: float | None = None

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def place(self, value: float) -> float:
        """In percent of the line's length."""
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 1)


def fitted_scale(
    figures: Iterable[Estimate | Difference | None], reference: float | None = None
) -> Scale:
    """One that a column of figures shares, and fills."""
    numbers = [end for one in figures if one for end in (one.value, one.low, one.high)]
    ends = [end for end in (*numbers, reference) if end is not None] or [0, 1]
    margin = (max(ends) - min(ends)) * _MARGIN or 0.01
    return Scale(min(ends) - margin, max(ends) + margin, reference)


def whole_scale(key: str, estimate: Estimate, reference: float | None) -> Scale:
    """From 0 to 1 where a metric allows that, so that a figure which stands alone has a context."""
    ends = [end for end in (estimate.value, estimate.low, estimate.high, reference) if end]
    if stays_within_one(key):
        return Scale(-1 if min([0, *ends]) < 0 else 0, 1, reference)
    return Scale(min([0, *ends]), max([2, *ends]), reference)
