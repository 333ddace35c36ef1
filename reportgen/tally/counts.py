"""Counts: what is left of the rows. A batch, a shard and a Spark partition all add with `+`."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array, group
from reportgen.record.conventions import SMALL_FILE
from reportgen.tally.amounts import Amounts
from reportgen.tally.binning import bin_scores
from reportgen.tally.columns import Coded, Columns
from reportgen.tally.folds import by_answers
from reportgen.tally.groups import FOLDS, FOLDS_IF_BINNED, Roster, folded
from reportgen.tally.roles import CELL, GROUP, ROW, ROWS, Role

EXACT_SCORES = 20_000_000
EXAMPLES_PER_CELL = 4


class Counts(Struct, frozen=True):
    """Sparse tables keyed by labels as they were spelled.

    `cells` has a row for each combination of truth, predictions and slices that occurs, with its
    rows and amounts. `scored` pairs each score with its cell. `kept` holds the few rows that a page
    might show. Binning never moves a score across one of `cuts`.

    With groups, each has cells of its own; if there are many, each fold of them has.
    Scores keep their rows' lots. Without scores, `by_fold` sums the rows by each kind of lot.
    """

    cells: Columns
    scored: Columns
    kept: Columns
    cuts: tuple[float, ...] = ()
    binned: bool = False
    roster: Roster | None = None
    is_folded: bool = False
    by_fold: dict[Role, Columns] = {}

    @property
    def rows(self) -> int:
        return int(self.cells.numbers[ROWS].sum())

    @property
    def size(self) -> int:
        """The entries that a merge has to sum."""
        return max([len(self.cells), *map(len, self.by_fold.values())])

    @property
    def can_bin(self) -> bool:
        # Whole vectors of scores hardly ever fall in the same bins, so binning would save nothing.
        return [len(values) for values in self.scored.scores().values()] in ([1], [2])

    def __add__(self, other: Counts) -> Counts:
        return merge([self, other])


def merge(parts: Sequence[Counts]) -> Counts:
    cuts, scores = parts[0].cuts, sum(len(part.scored) for part in parts)
    binned = any(part.binned for part in parts) or (parts[0].can_bin and scores > EXACT_SCORES)
    stacked, is_folded = _with_few_groups(
        Columns.concat([part.cells for part in parts]),
        FOLDS_IF_BINNED if binned else FOLDS,
        is_folded=any(part.is_folded for part in parts),
    )
    cell_of, cells = sum_by_text(stacked)
    renumbered = np.split(
        cell_of.astype(np.min_scalar_type(len(cells))),
        np.cumsum([len(part.cells) for part in parts])[:-1],
    )
    first_rows = np.cumsum([0, *(part.rows for part in parts)])

    scored, kept, rosters = [], [], []
    for part, new, first_row in zip(parts, renumbered, first_rows, strict=False):
        scored.append(_renumber(part.scored, new))
        rows = part.kept.numbers[ROW] + first_row
        kept.append(_renumber(part.kept, new).with_numbers({ROW: rows}))
        rosters += [part.roster.renumbered(new)] if part.roster is not None else []
    by_fold = {
        role: Columns.concat(
            [
                _renumber(part.by_fold[role], new)
                for part, new in zip(parts, renumbered, strict=True)
            ]
        )
        for role in parts[0].by_fold
    }
    return Counts(
        cells=cells,
        scored=bin_scores(scored, cuts) if binned else Columns.concat(scored),
        kept=worth_keeping(Columns.concat(kept)),
        cuts=cuts,
        binned=binned,
        roster=Roster.merged(rosters) if rosters else None,
        is_folded=is_folded,
        by_fold={role: by_answers(table, cells) for role, table in by_fold.items()},
    )


def _with_few_groups(table: Columns, most: int, is_folded: bool) -> tuple[Columns, bool]:
    """Folded, if there are too many groups or some are folded already; and whether it is."""
    groups = table.texts.get(GROUP)
    if groups is None or not (is_folded or len(groups.spellings) > most):
        return table, False
    return replace(table, texts=table.texts | {GROUP: folded(groups, most)}), True


def sum_by_text(table: Columns) -> tuple[Array, Columns]:
    """Add up the rows whose texts are all equal. Also returns where each row went."""
    cell_of, codes = group([text.codes for text in table.texts.values()])
    texts = {
        role: Coded(code, text.spellings)
        for (role, text), code in zip(table.texts.items(), codes, strict=True)
    }
    rows = np.bincount(cell_of, table.numbers.get(ROWS)).astype(float)
    stated = table.stated_amounts
    amounts = stated.summed_by(cell_of) if stated else Amounts.unweighted(rows)
    return cell_of, Columns(texts, {ROWS: rows}, amounts)


def worth_keeping(rows: Columns) -> Columns:
    """The first rows, for a lesson; and each cell's most confident rows, if they have content.

    Which end of a score is confident is not known yet, so both ends are kept.
    """
    number = rows.numbers[ROW]
    keep = number < SMALL_FILE
    if rows.texts:
        scores = next(iter(rows.scores().values()), np.zeros((1, len(rows))))
        kind, _ = group([rows.numbers[CELL], np.nan_to_num(scores).argmax(axis=0)])
        top = scores.max(axis=0)
        for priority in (top, -top):
            order = np.lexsort((number, priority, kind))
            place = np.arange(len(order)) - np.searchsorted(kind[order], kind[order])
            keep[order[place < EXAMPLES_PER_CELL]] = True
    return rows.take(np.flatnonzero(keep)).trimmed()


def _renumber(table: Columns, new_cell: Array) -> Columns:
    return table.with_numbers({CELL: new_cell[table.numbers[CELL]]}) if table.numbers else table
