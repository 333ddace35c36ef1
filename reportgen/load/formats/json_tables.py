"""JSON Lines, streamed, and plain JSON in the shapes that people and pandas write."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import msgspec
import pyarrow as pa
from pyarrow import json as arrow_json

from reportgen.errors import quoted
from reportgen.load.formats.files import FileTable, parse_ahead
from reportgen.load.table import PREVIEW_ROWS, Batch, flattened, from_objects
from reportgen.tally import limits
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_HEAD_BYTES = 2**18
_ROWS_PER_BATCH = 2**16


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
        return self._records(next(self.blocks(_HEAD_BYTES), b""), 1)[0][:PREVIEW_ROWS]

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
        for place, line in enumerate(self.decode(block, first_line).split("\n"), first_line):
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

    def _loads(self, text: str, line: int | None = None) -> Any:
        try:
            try:
                return msgspec.json.decode(text)
            except msgspec.DecodeError:
                # Python writes NaN, which only its own parser takes; its messages name the line.
                return json.loads(text)
        except json.JSONDecodeError as error:
            raise self.fault(
                f"not valid JSON at line {line or error.lineno}, column {error.colno} "
                f"({error.msg}). Is the file cut short, or not JSON?"
            ) from None
        except (RecursionError, ValueError):
            raise self.fault("the JSON is nested too deeply or has a huge number.", line) from None

    def _batch(self, records: list[Any], places: Sequence[int], positions: Sequence[int]) -> Batch:
        columns = {at: _column(records, self._paths[at]) for at in positions}
        for at, values in columns.items():
            if dict in set(map(type, values)):
                row = next(row for row, value in enumerate(values) if isinstance(value, dict))
                raise self.fault(
                    f"{quoted(self.header[at])} holds an object where others hold a value.",
                    places[row],
                )
        return Batch({at: from_objects(values) for at, values in columns.items()}, places)


class JsonTable(JsonLinesTable):
    unit = "record"

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        for start in range(0, len(self._all_records), _ROWS_PER_BATCH):
            records = self._all_records[start : start + _ROWS_PER_BATCH]
            self.share_read = start / len(self._all_records)
            yield self._batch(records, range(start + 1, start + 1 + len(records)), positions)

    def holds_json_lines(self) -> bool:
        lines = next(self.chunks(_HEAD_BYTES), b"").strip().split(b"\n", 2)
        first = lines[0].strip().removeprefix(b"\xef\xbb\xbf")
        return len(lines) > 1 and first.startswith(b"{") and first.endswith(b"}")

    @cached_property
    def _first_records(self) -> list[Any]:
        return self._all_records[:PREVIEW_ROWS]

    @cached_property
    def _all_records(self) -> list[Any]:
        # Measure before loading, so that a file past the limit is refused in little memory.
        sizes = chain([self.path.stat().st_size], accumulate(map(len, self.chunks())))
        if any(size > limits.UNPACKED_BYTES for size in sizes):
            raise self.fault("plain JSON is limited to 2 GiB unpacked. Save it as JSON Lines.")
        text = self.decode(b"".join(self.chunks())).lstrip("\ufeff")
        if not text.strip():
            raise self.fault("the file is empty.")
        document = self._loads(text)
        if isinstance(document, dict) and {"format", "document"} <= document.keys():
            raise self.fault("this is a saved record, not predictions. Use reportgen render.")
        records = _as_records(document)
        if records is None:
            raise self.fault(
                "found no table in it. Save a list of objects, or an object of equally long lists."
            )
        for place, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise self.fault(f"{quoted(record)} is not a JSON object like the others.", place)
        return records


def _as_records(document: Any) -> list[Any] | None:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return None
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if _is_one_record(document):
        return [document]
    if "columns" in lists and "data" in lists:
        names, rows = list(map(str, lists["columns"])), lists["data"]
        regular = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(names, row, strict=True)) for row in rows] if regular else None
    tables = [value for value in lists.values() if isinstance(value[0], dict)]
    if tables:
        return tables[0] if len(tables) == 1 else None
    if lists:
        same_length = len(set(map(len, lists.values()))) == 1
        across = zip(*lists.values(), strict=True)
        return [dict(zip(lists, row, strict=True)) for row in across] if same_length else None
    if not document or not all(isinstance(value, dict) for value in document.values()):
        return None
    inner = dict.fromkeys(key for value in document.values() for key in value)
    # pandas's default is a map from index to value for each column; but it may be the reverse.
    if all(key.isdigit() for key in inner) or _names_columns(document) > _names_columns(inner):
        return [{name: column.get(key) for name, column in document.items()} for key in inner]
    return list(document.values())


def _is_one_record(document: dict[str, Any]) -> bool:
    """As a part that Spark wrote with a single row is."""
    scalars = [key for key, value in document.items() if not isinstance(value, list | dict)]
    return any(plain(key) in usual.TRUTH | usual.ANY_LABEL | usual.PRED for key in scalars)


def _names_columns(keys: Iterable[str]) -> int:
    return sum(
        plain(key) in usual.TRUTH | usual.ANY_LABEL | usual.PRED | usual.SCORE for key in keys
    )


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
