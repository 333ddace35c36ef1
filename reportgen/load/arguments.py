"""In Python, an option that names a column may hold the column's values instead."""

import os
from collections.abc import Collection, Mapping, Sequence, Sized
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from reportgen.errors import UsageError
from reportgen.load.formats.array_likes import has_named_columns, is_pandas
from reportgen.load.tensors import as_rows
from reportgen.record.types import Groups
from reportgen.text.values import as_text

_COLUMN_OPTIONS = ("truth", "pred", "score", "confidence", "weight", "count", "id", "image")
_PER_MODEL = ("pred", "score", "confidence")


class Arrays(Struct, frozen=True):
    """The values that were passed in place of column names, by the names they now have."""

    columns: dict[str, Any] = {}
    reserved: tuple[str, ...] = ()  # those for slices and for showing, whatever their names suggest
    groups: Groups | None = None


def is_values(data: Any) -> bool:
    """Whether it is one column's values, and not a table, a path or a list of paths."""
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        first = data[0] if len(data) else None
        is_path = isinstance(first, os.PathLike) or (isinstance(first, str) and _is_file(first))
        return not (is_path or isinstance(first, Mapping))
    return hasattr(data, "__array__") and not _column_names(data)


def _is_file(text: str) -> bool:
    with suppress(OSError):  # a long label is no file's name
        return bool(text) and Path(text).is_file()
    return False


def take_arrays(options: dict[str, Any], data: Any, tables: Sequence[Any]) -> Arrays:
    """Put column names in place of values. No array takes the name of a column in `tables`."""
    columns: dict[str, Any] = {}
    taken = {name for table in tables for name in _column_names(table)}

    def add(name: str, values: Any) -> str:
        while name in taken:
            name += " (array)"
        taken.add(name)
        columns[name] = values
        return name

    for key in ("slices", "slice", "show"):
        if (named := _named_arrays(key, options.get(key))) is None:
            continue
        options[key] = []
        for request, values in named.items():
            name, colon, bands = str(request).partition(":")
            is_known = columns.get(name) is values or (
                tables and all(_is_column(table, name, values) for table in tables)
            )
            options[key].append((name if is_known else add(name, values)) + colon + bands)
    reserved = tuple(columns)

    for key in _COLUMN_OPTIONS:
        value = options.get(key)
        if isinstance(value, str | int | None) or (
            key in _PER_MODEL and _names_columns(value, data)
        ):
            continue
        value = _as_pandas_if_polars(value)
        if key == "score" and has_named_columns(value):
            options[key] = [add(as_text(name), values) for name, values in value.items()]
        elif tables and all(_is_column(table, key, value) for table in tables):
            options[key] = key
        else:
            options[key] = add(key, value)

    truth = options.get("truth")
    if data is not None or truth not in columns or options.get("multilabel"):
        return Arrays(columns, reserved)
    answers = [
        options[key]
        for key in _PER_MODEL
        if isinstance(options.get(key), str) and options[key] in columns
    ]
    rows, groups = as_rows(columns, truth, answers)
    return Arrays(rows, reserved, groups)


def _named_arrays(key: str, value: Any) -> Any:
    """Arrays by name, or None if the value names columns."""
    value = _as_pandas_if_polars(value)
    if is_pandas(value, "Series") and value.name is not None:
        return {value.name: value}
    if isinstance(value, Mapping) or is_pandas(value, "DataFrame"):
        return value
    if isinstance(value, Collection) and any(
        hasattr(item, "__array__") and not isinstance(item, str) for item in [value, *value][:2]
    ):
        raise UsageError(f'{key}= takes column names, or arrays by name: {{"site": values}}.')
    return None


def _as_pandas_if_polars(value: Any) -> Any:
    if not (type(value).__module__.startswith("polars") and hasattr(value, "columns")):
        return value
    is_numbered = value.columns == [f"column_{at}" for at in range(value.width)]
    return value.to_numpy() if is_numbered else value.to_pandas()


def _column_names(table: Any) -> list[str]:
    if isinstance(table, list) and table and isinstance(table[0], Mapping):
        table = table[0]
    if isinstance(table, Mapping):
        return list(map(str, table))
    has_names = hasattr(type(table), "column_names")
    return list(map(str, table.column_names if has_names else getattr(table, "columns", ())))


def _is_column(table: Any, name: str, values: Any) -> bool:
    if not (isinstance(table, Mapping) or is_pandas(table, "DataFrame")) or name not in table:
        return False
    return table[name] is values or (is_pandas(values, "Series") and values.equals(table[name]))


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
    columns = _column_names(data)
    return len(value) != getattr(data, "shape", [None])[0] or all(name in columns for name in value)
