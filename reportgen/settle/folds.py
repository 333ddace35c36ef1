"""Settle what draws the folds by which this record can be paired with another."""

import numpy as np

from reportgen.arrays import Array
from reportgen.record.types import PairedBy
from reportgen.settle.dataset import Dataset, Folds
from reportgen.tally.counts import Counts
from reportgen.tally.folds import PAIRING_FOLDS, fold_of, summed_by_fold
from reportgen.tally.roles import CELL, COUNT, FOLD, GROUP_LOT, ID, ROW_LOT, Role

_FEWEST_IN_A_FOLD = 10


def settle_folds(dataset: Dataset, counts: Counts) -> Folds | None:
    """None for counted rows, for rows in no order, and for scores that were too many to keep."""
    by, lot = _drawn_by(dataset, counts)
    rows = dataset.whole.scored
    if by == "nothing" or counts.binned:
        return None
    if lot in rows.numbers:
        table = summed_by_fold(rows.numbers[CELL], fold_of(rows.numbers[lot]), rows.stated_amounts)
        return Folds(by, lot, table)
    return Folds(by, lot, dataset.by_fold[lot])


def _drawn_by(dataset: Dataset, counts: Counts) -> tuple[PairedBy, Role]:
    description = dataset.description
    if dataset.groups:
        return "group", GROUP_LOT
    if COUNT in description.uses or not description.uses:
        return "nothing", ROW_LOT
    if ID in description.uses:
        return "id", ROW_LOT
    if counts.roster is not None:
        census = counts.roster.census(np.ones(len(counts.cells), bool))
        if census.groups and census.usual_rows == 1:  # so the column that was tried holds ids
            return "id", GROUP_LOT
    return "position" if description.rows_have_an_order else "nothing", ROW_LOT


def fold_numbers(folds: Folds) -> Array | None:
    """What each of the 40 folds becomes when they are merged until each has ten samples.

    None if that leaves only one.
    """
    table = folds.table
    sizes = np.bincount(table.numbers[FOLD], table.amounts.samples, PAIRING_FOLDS)
    for count in range(PAIRING_FOLDS, 1, -1):
        numbers = np.arange(PAIRING_FOLDS) % count
        merged = np.bincount(numbers, sizes)
        if np.count_nonzero(merged) > 1 and merged[merged > 0].min() >= _FEWEST_IN_A_FOLD:
            return np.asarray((np.cumsum(merged > 0) - 1).clip(0)[numbers])
    return None
