"""Written dates, and the names of the periods that they fall in."""

import datetime
import re
from functools import lru_cache

lazy from dateutil.parser import parse

# A date such as 03/06/2025 has two periods: with the day first, and with the month first.
OR, IMPOSSIBLE = "|", "!"

_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])", re.ASCII | re.IGNORECASE)
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])", re.ASCII)
_HAS_A_YEAR = re.compile(r"\d{4}|\d+\W\w+\W\d\d$|^\d\d?[a-z]{3}\d\d$", re.ASCII | re.IGNORECASE)
_TWO_NUMBERS_FIRST = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d", re.ASCII)


def period_name(day: datetime.date, unit: str) -> str:
    """Names sort in the order of time."""
    week = day.isocalendar()
    return {
        "day": day.isoformat(),
        "week": f"{week.year:04}-W{week.week:02}",
        "month": f"{day.year:04}-{day.month:02}",
        "quarter": f"{day.year:04}-Q{(day.month + 2) // 3}",
        "year": f"{day.year:04}",
    }[unit]


def period_number(name: str, unit: str) -> int:
    """One more for each period than for the one before it."""
    if unit in ("day", "week"):
        return datetime.date.fromisoformat(name).toordinal() // (7 if unit == "week" else 1)
    year, _, part = name.partition("-")
    return int(year) * {"month": 12, "quarter": 4, "year": 1}[unit] + int(part.lstrip("Q") or 0)


@lru_cache(maxsize=50_000)
def period_of(written: str, unit: str) -> str | None:
    """The period, or the two that it could be. None if the text is no date, or too vague a one."""
    if numbers := _TWO_NUMBERS_FIRST.match(written):
        day_first, month_first = (
            _period(written, unit, is_day_first) if int(month) <= 12 else None
            for is_day_first, month in ((True, numbers[2]), (False, numbers[1]))
        )
        if not (day_first or month_first):
            return None
        return f"{day_first or IMPOSSIBLE}{OR}{month_first or IMPOSSIBLE}"
    if quarter := _QUARTER.fullmatch(written):
        written = f"{quarter[1]}-{3 * int(quarter[2]):02}"
        return _period(written, unit, False) if unit in ("quarter", "year") else None
    if month := _YEAR_AND_MONTH.fullmatch(written):
        written = f"{month[1]}-{month[2]}"
    if written.isdigit() and len(written) not in (4, 8):
        return None
    return _period(written, unit, is_day_first=not written[:4].isdigit())


def _period(written: str, unit: str, is_day_first: bool) -> str | None:
    """What the text leaves out is filled in two ways, which must give the same period."""
    if not _HAS_A_YEAR.search(written):
        return None
    try:
        names = {
            period_name(
                parse(written, default=filler, dayfirst=is_day_first, ignoretz=True).date(), unit
            )
            for filler in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 12, 28))
        }
    except ValueError, OverflowError:
        return None
    return names.pop() if len(names) == 1 else None
