"""How numbers are written. "Almost all" never prints as all, nor "almost none" as none."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from reportgen.text.numbers import parse_number

MINUS, OVER = "−", "over"
_MOST_DECIMALS = 5
_NUDGE = 1 + 1e-12  # so that a half rounds up, as people round it
_NOTATION: ContextVar[Mapping[int, str] | None] = ContextVar("notation", default=None)


@contextmanager
def in_notation(notation: Mapping[int, str]) -> Iterator[None]:
    """Within this, templates and figures alike write numbers as a language does."""
    token = _NOTATION.set(notation)
    try:
        yield
    finally:
        _NOTATION.reset(token)


def _local(written: str) -> str:
    notation = _NOTATION.get()
    return (written.translate(notation) if notation else written).replace("-", MINUS)


def count(value: float) -> str:
    """A count with separators; a sum of weights with as many decimals as it needs."""
    if float(value).is_integer() or abs(value) >= 1000:
        return _local(f"{round(value):,}")
    return _local(f"{value:.4g}" if abs(value) >= 1e-4 else f"{value:.1e}")


def fraction(top: float, bottom: float) -> list[str]:
    """Two counts, with more digits where the usual ones would divide to another result."""
    values = (top, bottom)
    shown = [round(value) if abs(value) >= 1000 else float(f"{value:.4g}") for value in values]
    if not bottom or decimal(shown[0] / shown[1]) == decimal(top / bottom):
        return [count(value) for value in values]
    return [count(value) if abs(value) >= 1e7 else _local(f"{value:,.7g}") for value in values]


def rough_count(value: float) -> str:
    """With no decimals once it has three digits."""
    return count(round(value) if abs(value) >= 100 else float(f"{value:.3g}"))


def compact(value: float) -> str:
    """1,234,567 as 1.2M, where there is no room for more."""
    thousands = min(int(math.log10(max(abs(value), 1) / 0.9995) // 3), 4)
    lead = value / 1000**thousands
    return count(float(f"{lead:.{2 if abs(lead) < 99.5 else 3}g}")) + " kMBT"[thousands].strip()


def decimal(value: float, places: int = 3, ends: tuple[float, ...] = (0, 1, -1)) -> str:
    """With more places where fewer would round to one of `ends`."""
    value = next((end for end in ends if abs(value - end) < 1e-13), value)
    while places < _MOST_DECIMALS and value not in ends and round(value * _NUDGE, places) in ends:
        places += 1
    if value not in ends and round(value * _NUDGE, places) in ends:
        step = 10**-places
        return _local(
            f"<{round(value) + step:.{places}f}"
            if value > round(value)
            else f">{round(value) - step:.{places}f}"
        )
    return _local(f"{value * _NUDGE:,.{places}f}")


def percent(value: float, places: int = 1) -> str:
    write = _percent if _NOTATION.get() else _percent_in_english
    return write(value, places)


def _percent(value: float, places: int) -> str:
    if abs(value - 1) < 1e-13 or value == 0:
        return _local(f"{abs(value):.0%}")
    return decimal(value * 100, places, (0, 100)) + _local("%")


_percent_in_english = lru_cache(maxsize=4096)(_percent)  # the same shares recur in a large review


def plain_percent(value: float) -> str:
    """A share that somebody chose, such as a level of 95%."""
    return _local(f"{value * 100:.10g}%")


def signed(written: str) -> str:
    return written if written.startswith(MINUS) or not written.strip("0.%") else f"+{written}"


def score(value: float, digits: int = 10) -> str:
    return _local(f"{value:.{digits}g}")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}" if value < 0.1 else f"= {value:.2f}"


def below_one(value: float, places: int, ends: tuple[float, ...]) -> str:
    """For a figure such as an area, whose last nines mean nothing."""
    if value < 1 - 1e-13 and round(value * _NUDGE, places) == 1:
        return f"{OVER} {1 - 10**-places:.{places}f}"
    return decimal(value, places, ends)


def is_exact(written: str, value: float) -> bool:
    """Whether a number as written is the value itself, or only near it."""
    shown = parse_number(written.replace(",", ""))
    return shown is not None and math.isclose(shown, value, rel_tol=1e-11, abs_tol=1e-14)
