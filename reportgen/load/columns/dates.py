"""A column of dates to the periods that they fall in."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrow import strings, to_arrow, to_numpy
from reportgen.load.columns.cell_values import coded, refuse_where
from reportgen.record.types import TimeUnit
from reportgen.tally.columns import Coded
from reportgen.text.periods import period_of
from reportgen.text.spelling import NOT_AVAILABLE

_TIME_OF_DAY = r"(,? +|T|:)\d\d?:\d\d.*$"
_SINCE_1970 = r"^(\d{10})(\d{3}){0,3}(\.\d*)?$"  # in seconds, or in thousandths and so on
_BLANKS = {"", "nat", *NOT_AVAILABLE}
_SECONDS_IN_A_DAY = 86_400


def periods(column: pa.Array, unit: TimeUnit) -> Coded:
    """A date counts as it is written, in its own time zone."""
    days = _days(column)
    written = [day.strip() for day in days.spellings.to_pylist()]
    names = ["" if day.lower() in _BLANKS else period_of(day, unit) for day in written]
    refuse_where(
        np.array([name is None for name in names])[days.codes],
        f"is not a date that falls in one {unit}. Write dates like 2025-06-30",
    )
    return Coded.concat([Coded(days.codes, strings([name or "" for name in names]))])


def _days(column: pa.Array) -> Coded:
    """Without the time of day, so that few spellings are left to parse."""
    if pa.types.is_timestamp(column.type):
        return coded(pc.local_timestamp(column).cast(pa.date32(), safe=False))
    if pa.types.is_floating(column.type):  # as whole numbers become beside a blank
        column = pc.if_else(pc.is_finite(column), column, None).cast(pa.int64(), safe=False)
    text = coded(column)
    days = pc.replace_substring_regex(text.spellings, _TIME_OF_DAY, "")
    days = pc.replace_substring_regex(days, r"^(\d+)\.0$", r"\1")
    are_seconds = pc.match_substring_regex(days, _SINCE_1970)
    if pc.any(are_seconds).as_py():
        seconds = pc.replace_substring_regex(pc.filter(days, are_seconds), _SINCE_1970, r"\1")
        numbers = (to_numpy(seconds.cast(pa.int64())) // _SECONDS_IN_A_DAY).astype(np.int32)
        dates = to_arrow(numbers).cast(pa.date32()).cast(pa.string())
        days = pc.replace_with_mask(days, are_seconds, dates)
    return Coded.concat([Coded(text.codes, days)])
