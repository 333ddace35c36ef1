"""A table with columns that its file lacks: from its folders' names, or from inside its lists."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.arrow import strings, to_arrow
from reportgen.load.table import Batch, Table, from_objects
from reportgen.record.types import Source

_MEMBER = re.compile(r"(.+?)\.(\d+(?:\..+)?)")  # such as judgments.0.decision


class ExtendedTable(Table):
    def __init__(self, inner: Table, constants: Mapping[str, str], members: Sequence[str]) -> None:
        self._inner, self._width = inner, len(inner.header)
        self._constants, self._added = constants, [*constants, *members]
        self.name, self.unit, self.paths, self.reserved = (
            inner.name,
            inner.unit,
            inner.paths,
            inner.reserved,
        )

    @cached_property
    def header(self) -> list[str]:
        return [*self._inner.header, *self._added]

    def source(self) -> Source:
        return self._inner.source()

    def class_order(self, column: str, graded: bool) -> list[str]:
        return [] if column in self._added else self._inner.class_order(column, graded)

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        peeked = self._inner.peek([self._origin(at) for at in positions])
        return [
            values if at < self._width else self._column(at, len(values), values).to_pylist()
            for at, values in zip(positions, peeked, strict=True)
        ]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        own = [at for at in positions if self.header[at] not in self._constants] or [0]
        origins = list(dict.fromkeys(map(self._origin, own)))
        for batch in self._inner.read(origins, [at for at in numeric if at < self._width]):
            columns = dict(batch.columns)
            for at in (at for at in positions if at >= self._width):
                is_member = self.header[at] not in self._constants
                lists = batch.columns[self._origin(at)].to_pylist() if is_member else []
                columns[at] = self._column(at, len(batch.places), lists)
            self.share_read = self._inner.share_read
            yield Batch(columns, batch.places)

    def _origin(self, position: int) -> int:
        """The inner table's column that this one is made from."""
        if position < self._width:
            return position
        match = _MEMBER.fullmatch(self.header[position])
        return (
            self._inner.positions(match[1])[0] if match and match[0] not in self._constants else 0
        )

    def _column(self, position: int, rows: int, lists: Sequence[Any]) -> pa.Array:
        name = self.header[position]
        if name in self._constants:
            return pa.DictionaryArray.from_arrays(
                to_arrow(np.zeros(rows, np.int32)), strings([self._constants[name]])
            )
        steps = name.removeprefix(self._inner.header[self._origin(position)] + ".").split(".")
        return from_objects([_member(value, steps) for value in lists])


def extended(table: Table, constants: Mapping[str, str], asked: Iterable[str]) -> Table:
    """With the constants that it has no column for, and the members of its lists among `asked`."""
    constants = {name: value for name, value in constants.items() if not table.find(name)}
    members = [
        name
        for name in dict.fromkeys(asked)
        if (match := _MEMBER.fullmatch(name))
        and match[1] in table.header
        and not table.find(name)
        and _holds_lists(table, match[1])
    ]
    return ExtendedTable(table, constants, members) if constants or members else table


def _holds_lists(table: Table, column: str) -> bool:
    return any(isinstance(value, list) for value in table.preview([column])[0])


def _member(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
