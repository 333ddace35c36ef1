"""Whatever Python users pass as a column, as an Arrow array."""

import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.arrow import lists, strings, to_arrow
from reportgen.errors import ReportgenError
from reportgen.load.table import from_objects
from reportgen.text.values import cell_text


def is_pandas(value: Any, kind: str) -> bool:
    # Whoever has a pandas object has imported pandas; nobody else should pay for that.
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def has_named_columns(value: Any) -> bool:
    """Whether it is a pandas frame of several columns that are not just numbered from 0."""
    return (
        is_pandas(value, "DataFrame")
        and value.shape[1] > 1
        and not is_pandas(value.columns, "RangeIndex")
    )


def as_numpy(values: Any) -> Array:
    """NumPy has no bfloat16, but each such number is a float32 too."""
    is_bfloat16 = "bfloat16" in str(getattr(values, "dtype", ""))
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        return np.asarray(values.float() if is_bfloat16 else values)
    return np.asanyarray(values, np.float32 if is_bfloat16 else None)


def as_column(values: Any, name: str) -> pa.Array:
    if hasattr(values, "__arrow_c_stream__") and not type(values).__module__.startswith("pandas"):
        return pa.chunked_array(values).combine_chunks()
    if isinstance(values, pa.Array):
        return values
    if hasattr(values, "detach"):
        values = as_numpy(values)
    if hasattr(values, "toarray"):
        values = values.toarray()
    if isinstance(values, str | Mapping | Set) or not isinstance(values, Iterable):
        raise ReportgenError(f"{name} must be a sequence of values, not a {type(values).__name__}.")
    if has_named_columns(values):
        return _from_indicators(values, name)
    if is_pandas(values, "Series") or is_pandas(values, "Categorical"):
        values = _spelled_by_pandas(sys.modules["pandas"].Series(values))
    elif hasattr(values, "__array__"):
        values = as_numpy(values)
        if values.ndim not in (1, 2):
            raise ReportgenError(f"{name} has the shape {values.shape}; it needs a row per sample.")
        if values.ndim == 2:
            members, width = from_objects(np.ravel(values)), values.shape[1]
            return members if width == 1 else lists(np.full(len(values), width), members)
    else:
        values = list(values)
        if values and isinstance(values[0], set | frozenset | tuple):
            values = [
                list(members) if isinstance(members, Iterable) else None for members in values
            ]
        if values and hasattr(values[0], "tolist"):
            values = [value.tolist() if hasattr(value, "tolist") else value for value in values]
    column = from_objects(values)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _spelled_by_pandas(series: Any) -> Any:
    """Intervals and periods as pandas prints them; Arrow would hold them as structs and numbers."""
    kind = getattr(getattr(series.dtype, "categories", None), "dtype", series.dtype)
    if not str(kind).startswith(("interval", "period")):
        return series
    return series.astype("category").cat.rename_categories(str)


def _from_indicators(frame: Any, name: str) -> pa.Array:
    """Each row's labels, from a column of 0 and 1 for each label."""
    if not frame.isin([0, 1]).all(axis=None):
        raise ReportgenError(
            f"{name} has several columns, so each must hold just 0 and 1. "
            "If they are scores, pass the frame as score=."
        )
    flags = frame.to_numpy(bool)
    names = strings([cell_text(column) for column in frame.columns])
    return lists(flags.sum(axis=1), names.take(to_arrow(np.nonzero(flags)[1])))
