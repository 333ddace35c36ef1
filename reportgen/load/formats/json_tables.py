"""JSON Lines: an object to a line."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec
import pyarrow as pa
from pyarrow import json as arrow_json

from reportgen.errors import quoted
from reportgen.load.formats.files import FileTable, parse_ahead
from reportgen.load.table import PREVIEW_ROWS, Batch, flattened, from_objects

HEAD_BYTES = 2**18


class JsonLinesTable(FileTable):
    unit = "line"

    @cached_property
    def header(self) -> list[str]:
        # Spark ML writes a vector as an object, of which only the values are data.
        vectors = {
            path[:-1]
            for path in self._paths
            if path[-1] == "values" and (*path[:-1], "type") in self._paths
        }
        vectors -= {(), *(path[:-1] for path in self._paths if path[-1] == "indices")}
        return [
            ".".join(path[:-1] if path[-1] == "values" and path[:-1] in vectors else path).strip()
            for path in self._paths
        ]

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        return [_column(self._first_records, self._paths[position]) for position in positions]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        schema, line = self._schema(positions), 1
        for block, table in parse_ahead(lambda block: _parse_typed(block, schema), self.blocks()):
            lines = block.count(b"\n")
            names = {at: ".".join(self._paths[at]) for at in positions}
            if table and len(table) == lines and len(set(table.column_names)) == len(names):
                columns = {at: table[name].combine_chunks() for at, name in names.items()}
                yield Batch(columns, range(line, line + lines))
            else:
                yield self._batch(*self._records(block, line), positions)
            line += lines

    @cached_property
    def _first_records(self) -> list[Any]:
        line = 1
        for block in self.blocks(HEAD_BYTES):
            if records := self._records(block, line)[0]:
                return records[:PREVIEW_ROWS]
            line += block.count(b"\n")
        return []

    @cached_property
    def _paths(self) -> list[tuple[str, ...]]:
        if not self._first_records:
            raise self.fault("the file holds no records.")
        paths = dict.fromkeys(path for record in self._first_records for path in _leaves(record))
        parents = {path[:depth] for path in paths for depth in range(1, len(path))}
        # A key that is null in some records and an object in others is no column of its own.
        return [
            path
            for path in paths
            if path not in parents
            or any(
                not isinstance(value, dict | None) for value in _column(self._first_records, path)
            )
        ]

    def _schema(self, positions: Sequence[int]) -> pa.Schema:
        """The types that the first records suggest. A block that differs is parsed in Python."""
        tree: dict[str, Any] = {}
        for position, values in zip(positions, self.peek(positions), strict=True):
            *parents, leaf = self._paths[position]
            branch = tree
            for parent in parents:
                if not isinstance(branch.get(parent), dict):
                    branch[parent] = {}
                branch = branch[parent]
            branch[leaf] = from_objects(values).type

        def fields(branch: dict[str, Any]) -> list[tuple[str, pa.DataType]]:
            return [
                (k, pa.struct(fields(v)) if isinstance(v, dict) else v) for k, v in branch.items()
            ]

        return pa.schema(fields(tree))

    def _records(self, block: bytes, first_line: int) -> tuple[list[Any], list[int]]:
        records, places = [], []
        lines = [] if block.isspace() else self.decode(block, first_line).split("\n")
        for place, line in enumerate(lines, first_line):
            for part in filter(str.strip, line.lstrip("\ufeff").split("\r")):
                record = self._loads(part, place)
                if not isinstance(record, dict):
                    raise self.fault(
                        f"{quoted(part)} is not a JSON object. "
                        "If the file is one JSON document, give it the ending .json.",
                        place,
                    )
                records.append(record)
                places.append(place)
        return records, places

    def _loads(self, text: str, line: int = 1, column: int = 1) -> Any:
        """`line` and `column` say where in the file the text starts."""
        try:
            try:
                return msgspec.json.decode(text)
            except msgspec.DecodeError:
                # Python writes NaN, which only its own parser takes; its messages name the line.
                return json.loads(text)
        except json.JSONDecodeError as error:
            column = error.colno + (column - 1 if error.lineno == 1 else 0)
            raise self.fault(
                f"not valid JSON at line {line + error.lineno - 1}, column {column} "
                f"({error.msg}). Is the file cut short, or not JSON?"
            ) from None
        except RecursionError, ValueError:
            raise self.fault(
                f"the JSON from line {line} is nested too deeply or has a huge number."
            ) from None

    def _batch(self, records: list[Any], places: Sequence[int], positions: Sequence[int]) -> Batch:
        columns = {at: _column(records, self._paths[at]) for at in positions}
        for at, values in columns.items():
            if dict in set(map(type, values)):
                row = next(row for row, value in enumerate(values) if isinstance(value, dict))
                raise self.fault(
                    f"{quoted(self.header[at])} holds a JSON object in this record, but a plain "
                    "value in other records. Use the same form in every record.",
                    places[row],
                )
        return Batch({at: from_objects(values) for at, values in columns.items()}, places)


def _parse_typed(block: bytes, schema: pa.Schema) -> pa.Table | None:
    try:
        table = arrow_json.read_json(
            pa.BufferReader(block),
            arrow_json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return flattened(table)


def _leaves(record: dict[str, Any], prefix: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(prefix) < 16:
            yield from _leaves(value, (*prefix, key))
        else:
            yield (*prefix, key.encode(errors="replace").decode())


def _column(records: list[Any], path: tuple[str, ...]) -> list[Any]:
    for key in path:
        records = [record.get(key) if isinstance(record, dict) else None for record in records]
    return records
