"""Refuse shards that are not the parts of one table."""

from collections import Counter

from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.load.columns.glance import glances
from reportgen.load.plan import Part
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.tally.roles import TRUTH
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_ROWS_TO_BE_SURE, _RUN_LENGTH = 20, 8


def check_shards(part: Part, spec: Spec) -> None:
    if len(part.tables) > 1:
        _check_label_columns(part)
        _check_different_rows(part, spec)
        _check_different_truths(part)


def _check_label_columns(part: Part) -> None:
    """A label or a class that only a later shard has a column for would go uncounted."""
    first, *others = part.tables
    uses = [use for use in part.uses if use.form in ("flags", "class-scores") and not use.named]
    families = {_family(column) for use in uses for column in use.columns} - {None}
    for table in others if families else ():
        for column in table.header:
            if _family(column) in families and not first.find(column):
                raise table.fault(
                    f"it has the column {quoted(column)}, which {first.name} lacks. "
                    "Give every shard the same columns of labels."
                )


def _family(column: str) -> str | None:
    if usual.label_columns([column], "true"):
        return "true"
    parsed = usual.class_score(column)
    return parsed.family if parsed else None


def _check_different_rows(part: Part, spec: Spec) -> None:
    """Two models' files, given as shards, would be pooled into one model."""
    first = part.tables[0]
    truth = _truth_column(part)
    ids = [spec.id] if spec.id else [name for name in first.header if plain(name) in usual.ID]
    for column in ids if truth else []:
        truths_by_shard: list[dict[str, str]] = []
        first_seen_in: dict[str, int] = {}
        for at, table in enumerate(part.tables):
            names = [table.find(column), table.find(str(truth))]
            columns = glances(table, [name for name in names if name is not None])
            own = (
                dict(zip(columns[0].keys, columns[1].keys, strict=False))
                if len(columns) == 2
                else {}
            )
            truths_by_shard.append(own)
            earlier = Counter(first_seen_in.setdefault(key, at) for key in own)
            for other in earlier.keys() - {at}:
                if _are_same_rows(own, truths_by_shard[other], is_named=bool(spec.id)):
                    pair = [part.tables[other].name, table.name]
                    raise ReportgenError(
                        f"{pair[0]} and {pair[1]} hold the same ids with the same truth, so they "
                        "are not parts of one table.",
                        Advice("If they are two models", {"id": column}, compare=pair),
                    )


def _check_different_truths(part: Part) -> None:
    """With no ids, the sign of two models is the same irregular sequence of truths."""
    truth = _truth_column(part)
    first_with: dict[tuple[str, ...], Table] = {}
    for table in part.tables:
        name = table.find(truth) if truth else None
        keys = tuple(glances(table, [name])[0].keys) if name else ()
        twin = first_with.setdefault(keys, table)
        if twin is not table and _is_irregular(keys):
            raise ReportgenError(
                f"{twin.name} and {table.name} start with the same {len(keys):,} truths in the "
                "same order, so they are not parts of one table.",
                Advice("If they are two models", {}, compare=[twin.name, table.name]),
            )


def _truth_column(part: Part) -> str | None:
    return next((use.columns[0] for use in part.uses if use.role == TRUTH), None)


def _is_irregular(keys: tuple[str, ...]) -> bool:
    """Folds that are sorted by class, or that take the classes in turn, can agree by design."""
    runs = {keys[at : at + _RUN_LENGTH] for at in range(len(keys))}
    return len(runs) >= _RUN_LENGTH * (len(set(keys)) + 3)


def _are_same_rows(own: dict[str, str], other: dict[str, str], is_named: bool) -> bool:
    shared = own.keys() & other.keys()
    if any(own[key] != other[key] for key in shared):
        return False
    # Row numbers that start again in each shard are shared too, and a few truths agree by chance.
    could_be_row_numbers = not is_named and all(key.isdigit() for key in shared)
    if own.keys() == other.keys() and not could_be_row_numbers:
        return True
    return len(shared) >= _ROWS_TO_BE_SURE and len({own[key] for key in shared}) > 1
