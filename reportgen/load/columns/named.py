"""The columns that the user named, and so those that are left to be found."""

from msgspec import Struct

from reportgen.load.table import Table
from reportgen.options.spec import Spec


class ModelColumns(Struct, frozen=True):
    """The columns that the user named for one model."""

    pred: str | None = None
    score: tuple[str, ...] = ()
    confidence: str | None = None
    shares_table: bool = False


def free_columns(table: Table, named: ModelColumns, spec: Spec) -> list[str]:
    asked = [
        spec.weight,
        spec.count,
        spec.id,
        spec.group_column,
        spec.image,
        *named.score,
        named.confidence,
    ]
    if named.shares_table:
        asked += [*spec.pred, *spec.score, *spec.confidence]
    taken = {table.find(name) for name in asked if name} | set(table.reserved)
    if spec.truth_file and len(table.header) > 1:
        taken.add("")  # an index
    return [name for name in dict.fromkeys(table.header) if name not in taken]
