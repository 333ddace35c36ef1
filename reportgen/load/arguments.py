"""In Python, an option that names a column may hold the column's values instead."""

import os
import re
from collections.abc import Collection, Mapping, Sequence, Sized
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from reportgen.errors import UsageError
from reportgen.load.formats.array_likes import has_named_columns, is_pandas
from reportgen.load.hugging_face import (
    from_pipeline,
    is_pipeline_output,
    is_trainer_output,
    trainer_logits,
)
from reportgen.load.tensors import as_rows, depth
from reportgen.record.conventions import FIRST_AXIS
from reportgen.text.values import as_text

_COLUMN_OPTIONS = (
    "truth",
    "pred",
    "score",
    "confidence",
    "weight",
    "count",
    "id",
    "group",
    "image",
)
_PER_MODEL = ("pred", "score", "confidence")


class Arrays(Struct, frozen=True):
    """The values that were passed in place of column names, by the names they now have."""

    columns: dict[str, Any] = {}
    reserved: tuple[str, ...] = ()  # those for slices and for showing, whatever their names suggest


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


class _Namer:
    """Gives each array a name that no other array, and no column of the tables, has."""

    def __init__(self, tables: Sequence[Any]) -> None:
        self.columns: dict[str, Any] = {}
        self._tables = tables
        self._taken = {name for table in tables for name in _column_names(table)}

    def name(self, wanted: str, values: Any) -> str:
        is_their_own = self._tables and all(
            _is_column(table, wanted, values) for table in self._tables
        )
        if is_their_own or self.columns.get(wanted) is values:
            return wanted
        while wanted in self._taken:
            wanted += " (array)"
        self._taken.add(wanted)
        self.columns[wanted] = values
        return wanted


def take_arrays(options: dict[str, Any], data: Any, tables: Sequence[Any]) -> Arrays:
    """Put column names in place of values. No array takes the name of a column in `tables`."""
    namer = _Namer(tables)
    for key in ("slices", "slice", "protected", "show"):
        if (named := _named_arrays(key, options.get(key))) is not None:
            options[key] = []
            for request, values in named.items():
                name, *rest = re.split("([:=])" if key == "protected" else "(:)", str(request))
                options[key].append(namer.name(name, values) + "".join(rest))
    reserved = tuple(namer.columns)

    for key in _COLUMN_OPTIONS:
        value = _as_pandas_if_polars(options.get(key))
        if isinstance(value, str | int | None):
            continue
        if key in _PER_MODEL and _names_columns(value, data):
            continue
        if key == "score" and has_named_columns(value):
            options[key] = [namer.name(as_text(name), values) for name, values in value.items()]
        else:
            options[key] = namer.name(key, value)
    return Arrays(namer.columns, reserved)


def in_rows(arrays: Arrays, options: Mapping[str, Any]) -> Arrays:
    """With batches joined, and a row for each token or pixel."""
    named = [options.get(key) for key in _PER_MODEL]
    answers = [name for name in named if isinstance(name, str) and name in arrays.columns]
    return _in_rows(arrays, options, answers)


def models_in_rows(
    tables: dict[Any, Any], arrays: Arrays, options: Mapping[str, Any]
) -> tuple[dict[Any, Any], Arrays]:
    """The same for a comparison, if each model is just its answers."""
    if not all(
        isinstance(table, dict) and table.keys() <= set(_PER_MODEL) for table in tables.values()
    ):
        return tables, arrays
    flat_tables, shared = {}, arrays
    for name, table in tables.items():
        flat = _in_rows(replace(arrays, columns=arrays.columns | table), options, list(table))
        flat_tables[name] = {key: flat.columns.pop(key) for key in table}
        shared = flat
    return flat_tables, shared


def _in_rows(arrays: Arrays, options: Mapping[str, Any], answers: Sequence[str]) -> Arrays:
    if options.get("truth") not in arrays.columns or options.get("multilabel"):
        return arrays
    rows = as_rows(arrays.columns, options["truth"], answers)
    return Arrays(rows, (*arrays.reserved, FIRST_AXIS))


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
        if isinstance(value, Mapping | str | os.PathLike) or hasattr(value, "columns"):
            tables[name] = value
            continue
        answers = {key: values[name] for key, values in per_model.items() if name in values}
        if is_trainer_output(value):
            answers["score"] = trainer_logits(value)
        elif is_pipeline_output(value):
            answers |= from_pipeline(value)
        else:
            answers["score" if _has_a_class_axis(value, options["truth"]) else "pred"] = value
        tables[name] = answers
    return tables


def _has_a_class_axis(answers: Any, truth: Any) -> bool:
    """Whether an array, or a batch of it, has one more axis than the truth."""
    return depth(answers) > depth(truth) > 0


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
