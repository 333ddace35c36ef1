"""In Python, an option that names a column may hold the column's values instead."""

import os
from collections.abc import Collection, Mapping, Sized
from typing import Any

from msgspec import Struct

from reportgen.errors import UsageError
from reportgen.load.formats.array_likes import has_named_columns, is_pandas
from reportgen.text.values import as_text

_COLUMN_OPTIONS = ("truth", "pred", "score", "confidence", "weight", "count", "id", "image")
_PER_MODEL = ("pred", "score", "confidence")


class Arrays(Struct, frozen=True):
    """The values that were passed in place of column names, by the names they now have."""

    columns: dict[str, Any] = {}


def take_arrays(options: dict[str, Any], data: Any) -> Arrays:
    """Put column names in place of values, and return the values by those names."""
    arrays: dict[str, Any] = {}
    value: Any
    for key in _COLUMN_OPTIONS:
        value = options.get(key)
        if isinstance(value, str | int | None) or (
            key in _PER_MODEL and _names_columns(value, data)
        ):
            continue
        if key == "score" and has_named_columns(value):
            columns = {as_text(name): values for name, values in value.items()}
            arrays, options[key] = arrays | columns, list(columns)
        else:
            arrays[key], options[key] = value, key
    for key in ("slices", "slice", "show"):
        value = options.get(key)
        if is_pandas(value, "Series") and value.name is not None:
            value = {value.name: value}
        if isinstance(value, Mapping) or is_pandas(value, "DataFrame"):
            arrays |= {str(name).partition(":")[0]: values for name, values in value.items()}
            options[key] = list(value)
        elif isinstance(value, Collection) and any(
            hasattr(item, "__array__") and not isinstance(item, str) for item in [value, *value][:2]
        ):
            raise UsageError(f'{key}= takes column names, or arrays by name: {{"site": values}}.')
    return Arrays(arrays)


def as_tables(models: Mapping[Any, Any], options: dict[str, Any]) -> dict[Any, Any]:
    """Make a table of each model that is a bare array, with any scores given by model name."""
    per_model = {
        key: options.pop(key) for key in _PER_MODEL if isinstance(options.get(key), Mapping)
    }
    tables = {}
    for name, value in models.items():
        is_table = isinstance(value, Mapping | str | os.PathLike) or hasattr(value, "columns")
        more = {key: values[name] for key, values in per_model.items() if name in values}
        tables[name] = value if is_table else {"pred": value, **more}
    return tables


def _names_columns(value: Any, data: Any) -> bool:
    if (
        data is None
        or not isinstance(value, list | tuple)
        or not all(isinstance(item, str) for item in value)
    ):
        return False
    # Beside a frame, a list of text may be the predictions themselves: one for each row.
    if isinstance(data, Mapping):
        first = next(iter(data.values()), "")
        rows = (
            len(first)
            if isinstance(first, Sized) and not isinstance(first, str | Mapping)
            else None
        )
        return len(value) != rows or all(name in data for name in value)
    columns = (
        data.column_names if hasattr(type(data), "column_names") else getattr(data, "columns", ())
    )
    return len(value) != getattr(data, "shape", [None])[0] or all(name in columns for name in value)
