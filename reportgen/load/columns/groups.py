"""Find the column whose repeated values would make rows related."""

from collections.abc import Sequence
from itertools import pairwise

from reportgen.load.columns.glance import Glance, glances
from reportgen.load.plan import Part
from reportgen.options.spec import Spec
from reportgen.record.comparison import Pairing
from reportgen.record.conventions import FEWEST_GROUPS_FOUND, FIRST_AXIS
from reportgen.tally.roles import GROUP, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_ROW_NUMBERS = {"index", "idx", "rowid"}  # these repeat when tables are stacked, and mean nothing


def group_use(parts: Sequence[Part], spec: Spec, pairing: Pairing) -> Use | None:
    """Whether a column that is only found does repeat is known once every row is counted."""
    if spec.group:
        return Use(GROUP, (spec.group,), "hashed", named=True) if spec.group_column else None
    if FIRST_AXIS in parts[0].tables[0].header:
        return Use(GROUP, (FIRST_AXIS,), "hashed", named=True)
    columns = [column for part in parts for column in _candidates(part, spec, pairing)]
    best = min(columns, key=lambda column: (_doubt(column), _rank(column.name, spec)), default=None)
    return Use(GROUP, (best.name,), "hashed") if best else None


def _candidates(part: Part, spec: Spec, pairing: Pairing) -> list[Glance]:
    first, *others = part.tables
    # Ids that files are joined by cannot repeat.
    free_roles = ("show", "key") if pairing == "id" else ("show", "key", "id")
    taken = {name for use in part.uses if use.role.kind not in free_roles for name in use.columns}
    names = [
        name
        for name in dict.fromkeys(first.header)
        if name not in taken
        and (usual.person(name) or _is_id(name, spec) or plain(name) in usual.ID - _ROW_NUMBERS)
        and all(name in other.header for other in others)
    ]
    return list(filter(_holds_names, glances(first, names)))


def _holds_names(column: Glance) -> bool:
    are_objects = any(isinstance(value, dict | bytes) for value in column.values)
    return not (are_objects or column.holds_scores or column.holds_lists)


def _doubt(column: Glance) -> int:
    """Least where the first rows already repeat, and most where they look like a few categories."""
    if len(column.classes) >= FEWEST_GROUPS_FOUND:
        return 0 if len(column.classes) < len(column.values) else 1
    changes = sum(key != following for key, following in pairwise(column.keys))
    is_in_blocks = changes < len(column.classes) and not column.is_whole_column
    return 0 if is_in_blocks and usual.person(column.name) else 2


def _is_id(name: str, spec: Spec) -> bool:
    return spec.id is not None and plain(name) == plain(spec.id)


def _rank(name: str, spec: Spec) -> int:
    """A person comes before an id, since each id belongs to one person."""
    person = usual.person(name)
    return usual.PEOPLE.index(person) if person else len(usual.PEOPLE) + (not _is_id(name, spec))
