"""What every input format provides: a header, and batches of just the columns asked for."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa
from msgspec import Struct

from reportgen.arrow import strings
from reportgen.errors import Advice, ReportgenError, did_you_mean, listed, quoted
from reportgen.load.vectors import dense_vectors, is_spark_vector
from reportgen.record.types import Source
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain
from reportgen.text.values import cell_text

PREVIEW_ROWS = 500
_LISTED = 12


class Batch(Struct, frozen=True):
    """Columns by their position in the header, and each row's line or row number."""

    columns: dict[int, pa.Array]
    places: Sequence[int]


class Table(ABC):
    name: str
    unit = "row"
    share_read = 0.0
    may_lack_header = False
    paths: Sequence[str] = ()  # as the user gave them, for advice that repeats the command
    reserved: Collection[str] = ()  # columns that play only the role that they were given

    @property
    @abstractmethod
    def header(self) -> list[str]: ...

    @abstractmethod
    def source(self) -> Source: ...

    @abstractmethod
    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        """All rows. Columns in `numeric` may come parsed; no other is retyped."""

    @abstractmethod
    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        """The first values of some columns."""

    def grid(self) -> list[list[str]]:
        """Every cell as text, for an input that is a confusion matrix."""
        positions = range(len(self.header))
        rows = [self.header]
        for batch in self.read(positions, ()):
            columns = [batch.columns[position].to_pylist() for position in positions]
            rows += [list(map(cell_text, row)) for row in zip(*columns, strict=True)]
        return rows

    def class_order(self, column: str, graded: bool) -> list[str]:
        """The order of a categorical column, if there is one. `graded` wants a declared order."""
        return []

    def class_names(self, column: str) -> dict[str, str]:
        """The names that the table itself gives to a column's class ids."""
        return {}

    def preview(self, columns: Sequence[str]) -> list[list[Any]]:
        """The first values of some columns, without blanks."""
        peeked = self.peek([self.positions(column)[0] for column in columns]) if columns else []
        return [[value for value in values if cell_text(value).strip()] for values in peeked]

    def find(self, column: str) -> str | None:
        """The header's name for a column, whatever its case, spaces, dots and underscores."""
        if column in self._positions:
            return column
        if column == usual.UNNAMED_FIRST and self.header[:1] == [""]:
            return ""
        alike = [name for name in self._positions if plain(name) == plain(column)]
        if len(alike) > 1:
            raise self.fault(f"{quoted(column)} could be any of {listed(alike)}. Spell it exactly.")
        return alike[0] if alike else None

    def require(self, column: str, option: str) -> str:
        name = self.find(column)
        if name is None:
            hint = did_you_mean(column, self.header)
            raise self.fault(f"no column {quoted(column)} for {option}.{hint} {self.contents()}")
        return name

    def positions(self, column: str) -> list[int]:
        return self._positions[column]

    def contents(self) -> str:
        """A sentence that lists the columns: of many, those whose names hint at a role."""
        names = [name for name in self.header if name]
        if len(names) <= _LISTED:
            return f"The columns are {listed(names, _LISTED) or 'unnamed'}."
        likeliest = sorted(names, key=lambda name: not usual.words(name) & usual.ROLE_WORDS)
        return f"The likeliest columns are {listed(likeliest, _LISTED)}."

    def fault(
        self, message: str, place: int | None = None, *, advice: Iterable[Advice] = ()
    ) -> ReportgenError:
        where = "" if place is None else f", {self.unit} {place}"
        return ReportgenError(f"{self.name}{where}: {message}", *advice)

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            positions.setdefault(name, []).append(position)
        return positions


def from_objects(values: Iterable[Any]) -> pa.Array:
    """Python values as a column. Where their types are mixed, all become text."""
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, TypeError, ValueError:
        return strings([cell_text(value) for value in values])


def flattened(table: pa.Table) -> pa.Table:
    """With nested fields as columns named like output.answer, and Spark's vectors as lists."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        for at, field in enumerate(table.schema):
            if is_spark_vector(field.type):
                table = table.set_column(at, field.name, dense_vectors(table[at].combine_chunks()))
        table = table.flatten()
    return table
