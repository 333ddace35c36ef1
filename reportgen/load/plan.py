"""A plan for reading: which tables, which columns in which roles, and how rows are lined up."""

from collections.abc import Sequence

from msgspec import Struct

from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.tally.columns import Columns
from reportgen.tally.description import Description
from reportgen.tally.roles import Use


class Shards(Struct, frozen=True):
    """The tables that make up one input."""

    tables: Sequence[Table]
    skipped: Sequence[str] = ()  # files in its folder that were not read


class Part(Struct, frozen=True):
    """One logical table, and what is read from it."""

    tables: Sequence[Table]
    uses: list[Use]

    @property
    def name(self) -> str:
        more = len(self.tables) - 1
        return self.tables[0].name + (f" and {more:,} more" if more else "")


class Plan(Struct, frozen=True):
    spec: Spec
    description: Description
    parts: Sequence[Part]
    counted: Columns | None = None  # the rows of an input that is a matrix already
