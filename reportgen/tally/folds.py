"""Each row draws a lot that does not depend on any prediction, and the lot gives its fold.

Two runs on one test set then have the same folds, so their records can be paired. Saved records
rely on these rules, so they must never change.
"""

from functools import cache

import numpy as np

from reportgen.arrays import Array, group
from reportgen.tally.amounts import Amounts
from reportgen.tally.columns import Columns
from reportgen.tally.roles import CELL, FOLD, GROUP_LOT, ROW_LOT
from reportgen.text.hashing import mixed

PAIRING_FOLDS = 40
_BITS_WITHIN_A_FOLD = 10
LOTS_IN_A_FOLD = 2**_BITS_WITHIN_A_FOLD
_POSITIONS = 40_961  # the lots of positions repeat after this prime, which no batch size divides
LOT_ROLES = (ROW_LOT, GROUP_LOT)


def lots_of_hashes(hashes: Array) -> Array:
    return np.asarray(hashes % np.uint64(PAIRING_FOLDS * LOTS_IN_A_FOLD), np.uint16)


def lots_of_positions(first: int, rows: int) -> Array:
    return np.resize(np.roll(_lots_of_a_period(), -first), rows)


def fold_of(lots: Array) -> Array:
    return np.asarray(lots >> _BITS_WITHIN_A_FOLD)


def place_in_fold(lots: Array) -> Array:
    return np.asarray(lots & LOTS_IN_A_FOLD - 1)


def summed_by_fold(cell: Array, fold: Array, amounts: Amounts | None) -> Columns:
    """A row for each cell and fold that occur together. No amounts means one sample a row."""
    cells, folds = int(cell.max(initial=0)) + 1, int(fold.max(initial=0)) + 1
    if cells * folds > 4 * len(cell):
        entry, (own_cell, own_fold) = group([cell, fold])
        sums = Columns(stated_amounts=amounts).amounts_by(entry)
        return Columns({}, {CELL: own_cell, FOLD: own_fold}, sums)
    # Narrow numbers are several times as fast, and there may be millions of rows.
    keys = cell.astype(np.min_scalar_type(cells * folds))
    keys *= folds
    np.add(keys, fold, out=keys, casting="unsafe")
    sums = Columns(stated_amounts=amounts).amounts_by(keys)
    filled = np.flatnonzero(sums.samples)
    return Columns({}, dict(zip((CELL, FOLD), np.divmod(filled, folds), strict=True)), sums[filled])


def by_answers(folded: Columns, cells: Columns) -> Columns:
    """With one cell standing for all that have its truth and predictions, whatever their slices."""
    answers, _ = group([text.codes for text in cells.texts_of("truth", "pred").values()])
    # The fullest one, since settling drops a cell that has no samples.
    order = np.argsort(cells.amounts.samples)
    stand_in = np.empty(len(cells), np.intp)
    stand_in[answers[order]] = order
    cell = stand_in[answers][folded.numbers[CELL]]
    return summed_by_fold(cell, folded.numbers[FOLD], folded.stated_amounts)


@cache
def _lots_of_a_period() -> Array:
    """Every lot about once, so that the repeats do not make some folds larger than others."""
    return lots_of_hashes(np.argsort(mixed(np.arange(_POSITIONS))).astype(np.uint64))
