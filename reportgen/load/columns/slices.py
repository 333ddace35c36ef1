"""Read the values of --slice and --protected."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from reportgen.errors import UsageError, quoted
from reportgen.record.types import TimeUnit
from reportgen.tally.roles import Role, Use


class Factor(NamedTuple):
    """A column to split by: by its values, by bands of numbers, or by periods."""

    column: str
    edges: tuple[float, ...] = ()
    period: TimeUnit | None = None

    def use(self, number: int) -> Use:
        role, columns = Role("slice", number), (self.column,)
        if self.period:
            return Use(role, columns, "periods", period=self.period)
        return Use(role, columns, "bands" if self.edges else "text", edges=self.edges)


def factors_of(table_has: Callable[[str], bool], asked: str, option: str) -> list[Factor]:
    parts = [asked] if table_has(asked) else asked.split("+")
    return [Factor(part.strip()) if table_has(part) else _factor(part, option) for part in parts]


def without_reference(table_has: Callable[[str], bool], asked: str) -> tuple[str, str | None]:
    """A --protected as a slice, and the group that it names after an equals sign."""
    column, _, reference = asked.partition("=")
    return (asked, None) if table_has(asked) else (column.strip(), reference.strip() or None)


def _factor(part: str, option: str) -> Factor:
    column, colon, written = (piece.strip() for piece in part.rpartition(":"))
    if not colon:
        return Factor(written)
    for unit in get_args(TimeUnit):
        if written.lower() in (unit, f"{unit}s"):
            return Factor(column, period=unit)
    try:
        edges = tuple(map(float, written.split(",")))
    except ValueError:
        edges = ()
    pairs = zip((-1e308, *edges), (*edges, 1e308), strict=True)
    if not edges or not all(low < high for low, high in pairs):
        raise UsageError(
            f"{option} {quoted(part)} needs rising numbers, as in age:18,40,65, or one of day, "
            "week, month, quarter and year, as in date:month."
        )
    return Factor(column, edges)
