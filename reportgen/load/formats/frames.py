"""Data that is already in memory: frames, Arrow streams, and loose arrays."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError
from reportgen.load import hugging_face
from reportgen.load.formats.array_likes import as_column, is_pandas
from reportgen.load.table import PREVIEW_ROWS, Batch, Table, flattened
from reportgen.record.types import Source
from reportgen.text.values import cell_text

_VALUES_PER_BATCH = 2**21


class MemoryTable(Table):
    """Named columns of any kind, converted only if they are used."""

    name = "the data"

    def __init__(
        self,
        columns: Iterable[tuple[Any, Any]],
        class_names: Mapping[str, dict[str, str]] | None = None,
    ) -> None:
        self._class_names = class_names or {}
        pairs = list(columns)
        self._header = [cell_text(name).strip() for name, _ in pairs]
        self._values = [values for _, values in pairs]
        self._converted: dict[int, pa.Array] = {}

    @property
    def header(self) -> list[str]:
        return self._header

    def source(self) -> Source:
        return Source("memory", "")

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        columns = map(self._column, positions)
        return [
            column[: PREVIEW_ROWS // (25 if column.type.num_fields else 1)].to_pylist()
            for column in columns
        ]

    def class_names(self, column: str) -> dict[str, str]:
        return self._class_names.get(column, {})

    def class_order(self, column: str, graded: bool) -> list[str]:
        values = self._values[self.positions(column)[0]]
        kind = getattr(values, "dtype", None)
        is_ordered = getattr(kind, "ordered", False)
        return (
            list(map(cell_text, getattr(kind, "categories", [])))
            if is_ordered or not graded
            else []
        )

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        columns = {position: self._column(position) for position in positions}
        lengths = {self.header[position]: len(column) for position, column in columns.items()}
        if len(set(lengths.values())) > 1:
            sizes = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
            raise self.fault(f"the columns must be equally long, but {sizes} values.")
        if not any(lengths.values()):
            raise self.fault("there are no rows.")
        self._check_indexes(positions)
        rows, size = max(lengths.values()), max(_VALUES_PER_BATCH // len(positions), 2**12)
        for start in range(0, rows, size):
            part = {position: column[start : start + size] for position, column in columns.items()}
            yield Batch(part, range(start + 1, min(start + size, rows) + 1))

    def _column(self, position: int) -> pa.Array:
        if position not in self._converted:
            self._converted[position] = as_column(self._values[position], self.header[position])
        return self._converted[position]

    def _check_indexes(self, positions: Sequence[int]) -> None:
        indexed = [
            at
            for at in positions
            if any(is_pandas(self._values[at], kind) for kind in ("Series", "DataFrame"))
        ]
        for other in indexed[1:]:
            if not self._values[other].index.equals(self._values[indexed[0]].index):
                raise self.fault(
                    f"the indexes of {self.header[indexed[0]]} and {self.header[other]} disagree. "
                    "Align them with .reindex(), or pass .to_numpy() to pair them by position."
                )


class StreamTable(Table):
    """Arrow record batches that can be read once."""

    name = "the data"

    def __init__(self, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
        self._schema = schema
        self._tables = self._flattened(batches)

    @cached_property
    def header(self) -> list[str]:
        names = flattened(pa.Table.from_batches([], self._schema)).column_names
        return [name.strip() for name in names]

    def source(self) -> Source:
        return Source("memory", "")

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        return [
            [value for table in self._first for value in table[at][:PREVIEW_ROWS].to_pylist()]
            for at in positions
        ]

    def class_order(self, column: str, graded: bool) -> list[str]:
        values = [table[self.positions(column)[0]].chunk(0) for table in self._first]
        ordered = [chunk.dictionary for chunk in values if getattr(chunk.type, "ordered", False)]
        return [cell_text(value) for dictionary in ordered for value in dictionary.to_pylist()]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        done = 0
        for table in chain(self._first, self._tables):
            places = range(done + 1, done + len(table) + 1)
            yield Batch({position: table[position].chunk(0) for position in positions}, places)
            done += len(table)

    def _flattened(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
        with source_errors():
            yield from (
                flattened(pa.Table.from_batches([batch])) for batch in batches if len(batch)
            )

    @cached_property
    def _first(self) -> list[pa.Table]:
        first = next(self._tables, None)
        return [] if first is None else [first]


@contextmanager
def source_errors() -> Iterator[None]:
    """A lazy frame runs its query as it is read, and each engine has errors of its own."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        first_line = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ReportgenError(
            f"The data could not be read from their source: {first_line[:300]}"
        ) from error


def frame_table(data: Any, arrays: Mapping[str, Any], is_matrix: bool = False) -> Table:
    """A table of a frame's columns, with `arrays` beside them."""
    if hugging_face.is_dataset(data):
        whole = flattened(data.with_format("arrow")[:])
        own = zip(whole.column_names, whole.columns, strict=True)
        return MemoryTable([*own, *arrays.items()], hugging_face.class_names(data))
    if is_matrix:
        grid, is_named = np.asarray(data, object), is_pandas(data, "DataFrame")
        if grid.ndim != 2 or (is_named and data.index.nlevels + data.columns.nlevels > 2):
            raise ReportgenError(
                "The confusion matrix must be two-dimensional, with one row and one column for "
                "each class."
            )
        rows, names = (data.index, data.columns) if is_named else map(range, grid.shape)
        if is_pandas(rows, "RangeIndex") and len(rows) == len(names):
            rows = names
        return MemoryTable(zip(["", *names], [list(rows), *grid.T], strict=True))

    if is_pandas(data, "DataFrame") or isinstance(data, Mapping):
        columns = list(data.items())
    elif hasattr(data, "__arrow_c_stream__") and not is_pandas(data, "Series"):
        with source_errors():
            reader = pa.RecordBatchReader.from_stream(data)
            if not arrays:
                return StreamTable(reader.schema, reader)
            table = flattened(reader.read_all())
        columns = list(zip(table.column_names, table.columns, strict=True))
    elif isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        columns = [(key, [row.get(key) for row in data]) for key in keys]
    elif data is None:
        columns = []
    else:
        raise ReportgenError(
            f"Cannot read a {type(data).__name__} as a table. Pass a path or a data frame, "
            "or pass both the truth and the predictions, as in evaluate(y_true, y_pred)."
        )
    return MemoryTable([*columns, *arrays.items()])
