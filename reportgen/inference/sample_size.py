"""How much larger a test must be before an interval clears a bar."""

import math

from reportgen.metrics.metric import Bounds


def growth_to_clear(value: float, end: float, bar: float, bounds: Bounds) -> float:
    """How many times the samples would move an interval's `end` to the bar, if the value held.

    As in Wilson's interval, the variance is taken to shrink towards any bound. It is infinite for a
    value that is on the bar.
    """
    least, most = bounds

    def spread(at: float) -> float:
        return math.prod(abs(at - bound) for bound in (least, most) if math.isfinite(bound))

    if math.isclose(value, bar, rel_tol=1e-9, abs_tol=1e-12):
        return math.inf
    change_in_spread = spread(bar) / spread(end) if spread(end) > 0 else 1.0
    growth = ((value - end) / (value - bar)) ** 2
    return growth * change_in_spread if growth * change_in_spread > 1 else growth
