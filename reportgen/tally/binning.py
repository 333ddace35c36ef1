"""Bin scores that are too many to keep. Bins are fixed, so binned tables still add up."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import group
from reportgen.arrow import factorize
from reportgen.tally.columns import Columns
from reportgen.tally.roles import CELL

_DROPPED_BITS = 52 - 15  # of a float's mantissa
_ROWS_AT_ONCE = 3_000_000


def bin_scores(tables: Sequence[Columns], cuts: Sequence[float]) -> Columns:
    """One table in which no score has crossed any of `cuts`."""
    waiting: list[Columns] = []
    rows = 0
    for table in tables:
        if rows > _ROWS_AT_ONCE:
            waiting, rows = [_sum_equal(Columns.concat(waiting))], 0
        waiting.append(_rounded(table, cuts))
        rows += len(table)
    return _sum_equal(Columns.concat(waiting))


def _rounded(table: Columns, cuts: Sequence[float]) -> Columns:
    """Scores to 16 significant bits of their distance from 0 or, if that is nearer, from 1.

    These are in effect bins in log-odds: equal bins would lump tiny scores together.
    """
    ((role, scores),) = table.scores().items()
    near_one = (scores > 0.5) & (scores <= 1)
    bits = np.where(near_one, 1 - scores, scores).view(np.int64)
    rounded = ((bits + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS << _DROPPED_BITS).view(float)
    rounded = np.where(near_one, 1 - rounded, rounded)
    for cut in cuts:
        rounded[(scores >= cut) & (rounded < cut)] = cut
        rounded[(scores < cut) & (rounded >= cut)] = np.nextafter(cut, -np.inf)
    return replace(table.with_numbers({role: rounded}), stated_amounts=table.amounts)


def _sum_equal(table: Columns) -> Columns:
    ((role, scores),) = table.scores().items()
    codes, distinct = zip(*map(factorize, scores), strict=True)
    row_of, (cell, *kept_codes) = group([table.numbers[CELL], *codes])
    values = np.stack([values[code] for values, code in zip(distinct, kept_codes, strict=True)])
    return Columns({}, {CELL: cell.astype(np.uint32), role: values}, table.amounts_by(row_of))
