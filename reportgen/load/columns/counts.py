"""Find a column that says how many samples each row stands for."""

from collections.abc import Collection

import numpy as np

from reportgen.errors import Advice, quoted
from reportgen.load.columns.glance import Glance, glances
from reportgen.load.columns.previews import rough_values
from reportgen.load.table import Table
from reportgen.rivals import POSSIBLE, Candidate, weigh
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain


def find_count(table: Table, truth: str, pred: str, taken: Collection[str | None]) -> str | None:
    names = [name for name in dict.fromkeys(table.header) if name not in (truth, pred)]
    named = [name for name in names if plain(name) in usual.COUNT]
    rest = [name for name in names if plain(name) not in usual.ROW_NUMBER | usual.ID]
    lone = rest if len(rest) == 1 else []  # such as `size` or COUNT(*)
    possible = [name for name in named or lone if name not in taken]
    candidates = []
    for count in filter(_is_whole, glances(table, possible)):
        labels = glances(table, [truth, pred])
        others = glances(table, [name for name in names if name != count.name])
        others = [other for other in others if not _adds_nothing(other, count)]
        repeat_their_values = all(len(set(other.keys)) < len(other.keys) for other in others)
        if not (repeat_their_values and _never_repeat([*labels, *others])):
            continue
        if named or _fill_a_matrix(*labels):
            case = f"If each row stands for {quoted(count.name)} samples"
            support = POSSIBLE + 1 if named and not others else POSSIBLE
            candidates.append(Candidate(count.name, support, Advice(case, {"count": count.name})))
    question = (
        f"{table.name}: no combination of values repeats, so the table may be counted already."
    )
    return weigh(candidates, question, Advice("If each row is one sample", {"count": "none"}))


def _fill_a_matrix(truth: Glance, pred: Glance) -> bool:
    """Whether the rows are much like the cells of one: the whole diagonal, and errors as well."""
    right = sum(true == said for true, said in zip(truth.keys, pred.keys, strict=False))
    return 1 < len(truth.classes) == right <= len(truth.keys) / 2


def _is_whole(column: Glance) -> bool:
    without_marks = (key.replace(",", "").replace(" ", "") for key in column.classes)
    return bool(column.classes) and all(key.isdigit() for key in without_marks)


def _adds_nothing(column: Glance, count: Glance) -> bool:
    """A row number, or the counts again as shares."""
    if plain(column.name) in usual.ROW_NUMBER:
        return len(column.classes) in (0, len(column.keys))
    if not column.holds_scores or len(column.values) != len(count.values):
        return False
    shares, counts = np.array(rough_values(column.values)), np.array(rough_values(count.values))
    return shares.shape == counts.shape and np.allclose(
        shares * counts.sum(), counts * shares.sum(), atol=0.01 * shares.sum() * counts.sum()
    )


def _never_repeat(columns: list[Glance]) -> bool:
    rows = list(zip(*(column.keys for column in columns), strict=False))
    return len(set(rows)) == len(rows)
