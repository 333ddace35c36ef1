"""Plain JSON, in the shapes that people and pandas write. A list is read piece by piece."""

import codecs
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from reportgen.errors import quoted
from reportgen.load.formats.json_tables import HEAD_BYTES, JsonLinesTable
from reportgen.load.table import PREVIEW_ROWS, Batch
from reportgen.tally import limits
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_ROWS_PER_BATCH = 2**16
_IS_PUNCTUATION = bytes(byte in b'"[]{},' for byte in range(256))
_TOO_LARGE = (
    "JSON that is not a list is limited to 5 million values and 128 MiB. "
    "Save it as a list of objects, or as JSON Lines."
)


class JsonTable(JsonLinesTable):
    unit = "record"

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        for records, places in self._batches():
            yield self._batch(records, places, positions)

    def holds_json_lines(self) -> bool:
        lines = self._start.split(b"\n", 2)
        return len(lines) > 1 and lines[0].startswith(b"{") and lines[0].rstrip().endswith(b"}")

    @cached_property
    def _start(self) -> bytes:
        bare = (chunk.removeprefix(codecs.BOM_UTF8).strip() for chunk in self.chunks(HEAD_BYTES))
        return next(filter(None, bare), b"")

    @cached_property
    def _first_records(self) -> list[Any]:
        records = (record for records, _ in self._batches() for record in records)
        return list(islice(records, PREVIEW_ROWS))

    def _batches(self) -> Iterator[tuple[list[Any], range]]:
        first = 1
        for records in self._of_list() if self._start.startswith(b"[") else self._of_object():
            for place, record in enumerate(records, first):
                if not isinstance(record, dict):
                    problem = f"{quoted(record)} is not a JSON object like the others."
                    raise self.fault(problem, place)
            yield records, range(first, first + len(records))
            first += len(records)

    def _of_list(self) -> Iterator[list[Any]]:
        """Each piece ends at a comma between items, which then opens the next as a bracket."""
        rest, line, column = b"", 1, 1
        for chunk in self.chunks():
            rest += chunk if rest else chunk.removeprefix(codecs.BOM_UTF8)
            if comma := _last_comma_between_items(rest):
                text = self.decode(rest[:comma], line)
                yield self._loads(f"{text}]", line, column)
                line += text.count("\n")
                column = len(text) - text.rfind("\n") if "\n" in text else column + len(text)
                rest = b"[" + rest[comma + 1 :]
            if len(rest) > limits.LINE_BYTES:
                raise self.fault("an item of the JSON list is longer than the limit of 16 MiB.")
        yield self._loads(self.decode(rest, line), line, column)

    def _of_object(self) -> Iterator[list[Any]]:
        records = _as_records(self._document)
        if records is None:
            raise self.fault(
                "found no table in it. Save a list of objects, or an object of equally long lists."
            )
        unread = iter(records)
        while batch := list(islice(unread, _ROWS_PER_BATCH)):
            yield batch

    @cached_property
    def _document(self) -> Any:
        if not self._start:
            raise self.fault("the file is empty.")
        text = self.whole_text(_TOO_LARGE)
        if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
            raise self.fault(_TOO_LARGE)
        document = self._loads(text)
        if isinstance(document, dict) and {"format", "document"} <= document.keys():
            raise self.fault("this is a saved record, not predictions. Use reportgen render.")
        return document


def _last_comma_between_items(start_of_list: bytes) -> int:
    """Its position, or 0 if there is none."""
    unescaped = start_of_list.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    places = np.flatnonzero(np.frombuffer(unescaped.translate(_IS_PUNCTUATION), bool))
    marks = np.frombuffer(unescaped, np.uint8)[places]
    is_outside_text = ~np.logical_xor.accumulate(marks == ord('"'))
    places, marks = places[is_outside_text], marks[is_outside_text]
    opens, closes = (np.isin(marks, list(brackets)) for brackets in (b"[{", b"]}"))
    depth = np.cumsum(opens.view(np.int8) - closes.view(np.int8), dtype=np.int32)
    return int(places[(marks == ord(",")) & (depth == 1)].max(initial=0))


def _as_records(document: Any) -> Iterable[Any] | None:
    if not isinstance(document, dict):
        return None
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if _is_one_record(document):
        return [document]
    if "columns" in lists and "data" in lists:
        names, rows = list(map(str, lists["columns"])), lists["data"]
        regular = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return (dict(zip(names, row, strict=True)) for row in rows) if regular else None
    tables = [value for value in lists.values() if isinstance(value[0], dict)]
    if tables:
        return tables[0] if len(tables) == 1 else None
    if lists:
        same_length = len(set(map(len, lists.values()))) == 1
        across = zip(*lists.values(), strict=True)
        return (dict(zip(lists, row, strict=True)) for row in across) if same_length else None
    if not document or not all(isinstance(value, dict) for value in document.values()):
        return None
    inner = dict.fromkeys(key for value in document.values() for key in value)
    # pandas's default is a map from index to value for each column; but it may be the reverse.
    if all(key.isdigit() for key in inner) or _names_columns(document) > _names_columns(inner):
        return ({name: column.get(key) for name, column in document.items()} for key in inner)
    return document.values()


def _is_one_record(document: dict[str, Any]) -> bool:
    """As a part that Spark wrote with a single row is."""
    scalars = [key for key, value in document.items() if not isinstance(value, list | dict)]
    return any(plain(key) in usual.TRUTH | usual.ANY_LABEL | usual.PRED for key in scalars)


def _names_columns(keys: Iterable[str]) -> int:
    return sum(
        plain(key) in usual.TRUTH | usual.ANY_LABEL | usual.PRED | usual.SCORE for key in keys
    )
