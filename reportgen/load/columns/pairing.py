"""Find the columns that show whether the rows of several files are in the same order."""

from collections.abc import Sequence

from reportgen.load.columns.glance import Glance, glances
from reportgen.load.plan import Part
from reportgen.options.spec import Spec
from reportgen.record.comparison import Pairing
from reportgen.tally.roles import Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_MOST_LOOKED_AT, _MOST_KEYS = 30, 3


def add_ids(parts: Sequence[Part], spec: Spec) -> Pairing:
    if len(parts) == 1:
        if spec.id:
            parts[0].tables[0].require(spec.id, "--id")
        return "columns"
    headers = [{plain(name) for name in part.tables[0].header} for part in parts]
    columns = [spec.id] if spec.id else sorted(usual.ID.intersection(*headers))
    for part in parts:
        for at, column in enumerate(columns):
            part.uses.append(Use(Role("id", at), (part.tables[0].require(column, "--id"),)))
    if columns:
        return "id" if spec.id else "position-and-id"
    for at, column in enumerate(_possible_keys(parts)[:_MOST_KEYS]):
        for part in parts:
            part.uses.append(Use(Role("key", at), (column,)))
    return "position"


def _possible_keys(parts: Sequence[Part]) -> list[str]:
    """Shared columns that never repeat a value, and whose first rows differ between the files."""
    used = {column for part in parts for use in part.uses for column in use.columns}
    first, *others = (part.tables[0] for part in parts)
    shared = [
        name
        for name in dict.fromkeys(first.header)
        if name not in used and all(name in other.header for other in others)
    ][:_MOST_LOOKED_AT]
    by_file = [glances(table, shared) for table in (first, *others)]
    return [
        columns[0].name
        for columns in zip(*by_file, strict=True)
        if all(map(_could_be_a_key, columns))
        and any(column.keys != columns[0].keys for column in columns)
    ]


def _could_be_a_key(column: Glance) -> bool:
    return len(column.classes) == len(column.keys) > 1 and not (
        column.holds_scores or column.holds_lists
    )
