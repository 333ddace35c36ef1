"""Parquet, streamed."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from reportgen.errors import file_errors
from reportgen.load.formats.files import FileTable
from reportgen.load.table import PREVIEW_ROWS, Batch, flattened

_VALUES_PER_BATCH = 2**20


class ParquetTable(FileTable):
    @cached_property
    def header(self) -> list[str]:
        return [name.strip() for name in self._schema.names]

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        columns = self._first_columns(positions)
        return [columns[at].to_pylist() if columns else [] for at in positions]

    def class_order(self, column: str, graded: bool) -> list[str]:
        position = self.positions(column)[0]
        if not getattr(self._schema.field(position).type, "ordered", False):
            return []
        with self._opened() as file:
            chunks = [
                file.metadata.row_group(0).column(at)
                for at in range(file.metadata.num_columns)
                if file.num_row_groups
            ]
        # Without a dictionary in the file, Arrow makes up an order from the rows.
        if not any(
            chunk.path_in_schema == self._schema.names[position] and chunk.has_dictionary_page
            for chunk in chunks
        ):
            return []
        first = self._first_columns([position])
        return list(first[position].dictionary.cast(pa.string()).to_pylist()) if first else []

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        labels = [self._schema.names[at] for at in positions if at not in numeric]
        size, done = max(_VALUES_PER_BATCH // len(positions), 2**12), 0
        with self._opened(labels) as file:
            for columns in self._batches(file, positions, size):
                rows = len(columns[positions[0]])
                self.share_read = (done + rows) / max(file.metadata.num_rows, 1)
                yield Batch(columns, range(done + 1, done + rows + 1))
                done += rows

    @cached_property
    def _schema(self) -> pa.Schema:
        with self._opened() as file:
            return flattened(pa.Table.from_batches([], file.schema_arrow)).schema

    def _first_columns(self, positions: Sequence[int]) -> dict[int, pa.Array]:
        with self._opened() as file:
            return next(self._batches(file, positions, PREVIEW_ROWS), {})

    def _batches(self, file: Any, positions: Sequence[int], size: int) -> Iterator[dict[int, Any]]:
        names = {position: self._schema.names[position] for position in positions}
        # A row group at a time: given the whole file, Arrow keeps reading ahead.
        for row_group in range(file.num_row_groups):
            for batch in file.iter_batches(size, [row_group], list(dict.fromkeys(names.values()))):
                batch.validate(full=True)
                table = flattened(pa.Table.from_batches([batch]))
                yield {position: table[name].chunk(0) for position, name in names.items()}

    @contextmanager
    def _opened(self, coded: Sequence[str] = ()) -> Iterator[Any]:
        with file_errors("read", self.path), self.path.open("rb") as raw:
            try:
                nested = (
                    {field.name for field in self._schema if field.type.num_fields} if coded else ()
                )
                plain = [name for name in coded if "." not in name and name not in nested]
                yield pq.ParquetFile(raw, read_dictionary=plain)
            except (pa.ArrowException, OSError, KeyError, ValueError) as error:
                raise self.fault(
                    f"cannot be read as Parquet ({str(error).splitlines()[0][:80]}). "
                    "It is cut short, damaged or wrongly named."
                ) from None
