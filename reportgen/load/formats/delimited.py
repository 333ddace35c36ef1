"""CSV, TSV and other delimited text.

Arrow parses each block in which every line is one well-formed row. Any other block goes to
`irregular_rows`, which reads it or refuses it by line.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from pyarrow import csv as arrow_csv

from reportgen.arrays import Array
from reportgen.arrow import strings, to_arrow, to_numpy
from reportgen.load.formats.files import BLOCK_BYTES, FileTable, parse_ahead
from reportgen.load.formats.irregular_rows import Dialect, irregular_rows, lines_of, unclosed_quote
from reportgen.load.formats.layout import DELIMITERS, find_layout, split
from reportgen.load.table import PREVIEW_ROWS, Batch
from reportgen.tally import limits

_SPARK_PART = re.compile(r"part-\d+-.*c\d{3}\.")  # Spark writes a quote inside a cell as \"
_HEAD_BYTES = 2**18
_BYTES_PER_COLUMN = 2**14  # wide tables need larger blocks, or the work per column dominates
_CODED = pa.dictionary(pa.int32(), pa.string())


class _Parsed(Struct, frozen=True):
    columns: dict[int, pa.Array]
    lines: int
    kept: Array | None = None


class DelimitedTable(FileTable):
    unit = "line"
    may_lack_header = True

    @property
    def header(self) -> list[str]:
        return self._layout[1].header

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        return [[row[position] for row in self._first_rows] for position in positions]

    def grid(self) -> list[list[str]]:
        text = self.whole_text("a matrix is limited to 128 MiB. Save a row for each of its cells.")
        lines = lines_of(text.rstrip())
        delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
        if not any(delimiter in line for line in lines):
            return [split(line.strip(), " ") for line in lines]
        return [split(line, delimiter) for line in lines]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        header_line, dialect = self._layout
        size = min(max(BLOCK_BYTES, _BYTES_PER_COLUMN * len(positions)), limits.LINE_BYTES)
        # One column at least is read as text, since that shows which lines are fillers.
        labels = [position for position in positions if position not in numeric] or [positions[0]]
        numeric = [position for position in numeric if position not in labels]
        line, unfinished = header_line + 1, b""
        for block, parsed in parse_ahead(
            lambda block: self._parse_regular(block, labels, numeric), self._body(size)
        ):
            if parsed and not unfinished:
                places = range(line, line + parsed.lines)
                kept = places if parsed.kept is None else (parsed.kept + line).tolist()
                yield Batch(parsed.columns, kept)
                line += parsed.lines
                continue
            text = self.decode(unfinished + block, line)
            irregular = irregular_rows(text, line, dialect, labels, self.fault)
            columns = {at: strings([row[at] for row in irregular.rows]) for at in positions}
            yield Batch(columns, irregular.lines)
            line, unfinished = irregular.next_line, irregular.unfinished.encode()
            if len(unfinished) > limits.LINE_BYTES:
                break
        if unfinished:
            raise unclosed_quote(self.fault, line)

    @cached_property
    def _head(self) -> list[str]:
        return lines_of(self.decode(next(self.blocks(_HEAD_BYTES), b"")))

    @cached_property
    def _layout(self) -> tuple[int, Dialect]:
        """The header's line number, and how to split lines."""
        number, delimiter, header = find_layout(self, self._head)
        escape = "\\" if _SPARK_PART.match(self.path.name) else None
        return number, Dialect(
            delimiter, header, self.spec.multilabel is not None, number > 0, escape
        )

    @cached_property
    def _first_rows(self) -> list[list[str]]:
        header_line, dialect = self._layout
        text = "".join(self._head[header_line : header_line + PREVIEW_ROWS])
        return irregular_rows(text, header_line + 1, dialect, [], self.fault).rows

    def _body(self, size: int) -> Iterator[bytes]:
        to_skip = sum(len(line.encode()) for line in self._head[: self._layout[0]])
        for block in self.blocks(size):
            if to_skip < len(block):
                yield block[to_skip:]
            to_skip = max(0, to_skip - len(block))

    def _parse_regular(
        self, block: bytes, labels: Sequence[int], numeric: Collection[int]
    ) -> _Parsed | None:
        dialect = self._layout[1]
        if block.isspace() and dialect.is_filler(
            [""] * (1 + (dialect.delimiter.encode() in block))
        ):
            ends = block.count(b"\n") + block.count(b"\r") - block.count(b"\r\n")
            return _Parsed(dict.fromkeys([*labels, *numeric], strings([])), ends, np.arange(0))
        lines = None
        if b'"' in block:
            if dialect.escape and dialect.escape.encode() in block:
                return None
            last_line = block[block.rfind(b"\n", 0, -1) + 1 :]
            if last_line.count(b'"') % 2 or f'{dialect.delimiter} "'.encode() in block:
                return None
            lines = block.count(b"\n")
        width = max(len(self.header), *map(len, self._first_rows[:1]), 0)
        spare = range(len(self.header), width)
        for number_type in (pa.float64(), pa.string())[: 2 if numeric else 1]:
            types = dict.fromkeys([*labels, *spare], _CODED) | dict.fromkeys(numeric, number_type)
            try:
                columns = _arrow_columns(block, dialect.delimiter, width, types)
            except pa.ArrowInvalid:
                continue
            rows = len(columns[labels[0]])
            spare_values = {value for at in spare for value in columns[at].dictionary.to_pylist()}
            if lines not in (None, rows) or spare_values - {""}:
                return None
            return _without_filler(_Parsed(columns, rows), block, labels[0], dialect)
        return None


def _arrow_columns(
    block: bytes, delimiter: str, width: int, types: dict[int, pa.DataType]
) -> dict[int, pa.Array]:
    table = arrow_csv.read_csv(
        pa.BufferReader(block),
        arrow_csv.ReadOptions(
            column_names=list(map(str, range(width))), use_threads=False, block_size=len(block) + 1
        ),
        arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            column_types={str(position): kind for position, kind in types.items()},
            include_columns=list(map(str, types)),
        ),
    )
    return {
        position: column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        for position, column in zip(types, table.columns, strict=True)
    }


def _without_filler(parsed: _Parsed, block: bytes, probe: int, dialect: Dialect) -> _Parsed:
    """Drop empty lines and repeats of the header. One column's values show where they may be."""
    column = parsed.columns[probe]
    spellings = pc.utf8_trim(column.dictionary, ' \t"\ufeff')
    suspect = to_numpy(pc.is_in(spellings, value_set=strings(["", dialect.header[probe]])))
    if not suspect.any():
        return parsed
    lines = block.splitlines()

    @cache
    def is_row(line: bytes) -> bool:
        return not dialect.is_filler(split(line.decode(errors="replace"), dialect.delimiter))

    keep = np.ones(parsed.lines, bool)
    suspects = np.flatnonzero(suspect[to_numpy(column.indices)])
    keep[suspects] = [is_row(lines[row]) for row in suspects.tolist()]
    kept = np.flatnonzero(keep)
    columns = {position: values.take(to_arrow(kept)) for position, values in parsed.columns.items()}
    return _Parsed(columns, parsed.lines, kept)
