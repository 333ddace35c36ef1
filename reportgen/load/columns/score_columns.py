"""Find the columns that hold a model's scores. What they mean is settled after counting."""

import re
from collections.abc import Sequence
from typing import Any

from reportgen.errors import UsageError
from reportgen.load.columns.previews import (
    are_probabilities,
    has_fractions,
    is_numeric,
    list_members,
)
from reportgen.load.table import Table
from reportgen.tally.roles import Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain
from reportgen.text.values import cell_text


def named_score(
    table: Table, role: Role, score: Sequence[str], confidence: str | None
) -> Use | None:
    if confidence and score:
        raise UsageError("Pass --score or --confidence for a model, not both.")
    if confidence:
        return Use(role, (table.require(confidence, "--confidence"),), "confidence", named=True)
    columns = tuple(table.require(column, "--score") for column in score)
    if len(columns) > 1:
        return Use(role, columns, "class-scores", tuple(map(_class_named, columns)), named=True)
    return _single_score(table, role, columns[0], named=True) if columns else None


def found_score(
    table: Table, role: Role, free: list[str], fractions: list[str], seen: list[Any]
) -> Use | None:
    classes = {plain(re.sub(r"\.0+$", "", cell_text(value))) for value in seen}
    families: dict[str, list[str]] = {}
    for name in _numeric(table, [name for name in free if usual.class_score(name)]):
        families.setdefault((usual.class_score(name) or ("",))[0], []).append(name)
    # pred_1 and pred_2 may be the first and second choice, not scores.
    for prefix in {"pred", "prediction"} & families.keys():
        if not any(map(has_fractions, table.preview(families[prefix]))):
            del families[prefix]
    likely = [
        columns
        for columns in families.values()
        if any(plain(_class_named(name)) in classes for name in columns)
    ]
    singles = fractions + _numeric(table, [name for name in free if plain(name) in usual.SCORE])
    # The first rows may not show every class, so a family that names none is still worth a try.
    if not likely and not singles and len(families) == 1:
        likely = list(families.values())
    if table.only([columns[0] for columns in likely], "the scores", "--score"):
        columns = tuple(likely[0])
        if len(columns) == 1:
            return Use(role, columns, "score", (_class_named(columns[0]),))
        return Use(role, columns, "class-scores", tuple(map(_class_named, columns)))
    if _numeric(table, [name for name in free if plain(name) in classes], probabilities=True):
        columns = tuple(_numeric(table, [name for name in free if name], probabilities=True))
        if len(columns) > 1:
            return Use(role, columns, "bare-class-scores", columns)
    single = table.only(singles, "the score", "--score or --confidence")
    return _single_score(table, role, single, named=False) if single else None


def _single_score(table: Table, role: Role, column: str, named: bool) -> Use:
    if list_members(table.preview([column])[0]) is not None:
        return Use(role, (column,), "score-list", named=named)
    return Use(role, (column,), "score", (_class_named(column),), named)


def _class_named(column: str) -> str:
    return (usual.class_score(column) or ("", column))[1]


def _numeric(table: Table, columns: list[str], probabilities: bool = False) -> list[str]:
    # A few values settle it, and there may be a thousand columns.
    few = {name: values[:50] for name, values in zip(columns, table.preview(columns), strict=True)}
    return [
        name
        for name in columns
        if is_numeric(few[name]) and (not probabilities or are_probabilities(few[name]))
    ]
