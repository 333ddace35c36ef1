"""When a stated figure and one that was worked out again count as the same."""

import math

from reportgen.record.checks.demands import require


def is_same(first: float | None, second: float | None) -> bool:
    """But for the rounding of sums that were added in another order."""
    if first is None or second is None:
        return first is second
    return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-9)


def require_same(stated: float | None, worked_out: float | None, what: str) -> None:
    require(is_same(stated, worked_out), f"{what} does not follow from its counts")
