"""Bin scores that are too many to keep. Bins are fixed, so binned tables still add up."""

import math
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Array, group
from reportgen.arrow import factorize
from reportgen.tally.columns import Columns
from reportgen.tally.roles import CELL

_DROPPED_BITS = 52 - 15  # of a float's mantissa
_ROWS_AT_ONCE = 3_000_000
_LAST_BITS = 1e-12


def cuts_to_protect(thresholds: Sequence[float]) -> tuple[float, ...]:
    """Where each threshold lies among scores that may be the other class's, or logits."""
    cuts = {0.0, 0.5}
    for cut in thresholds:
        cuts |= {cut, -cut, 1 - cut}
        if 0 < cut < 1:
            cuts |= {math.log(cut / (1 - cut)), math.log((1 - cut) / cut)}
    return tuple(sorted(cuts))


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
    at_risk = np.flatnonzero(_could_cross(scores, rounded, cuts))
    rounded[:, at_risk] = scores[:, at_risk]
    return Columns({}, {CELL: table.numbers[CELL], role: rounded}, table.amounts)


def _could_cross(scores: Array, rounded: Array, cuts: Sequence[float]) -> Array:
    """The rows that rounding could carry across a cut, however their columns come to be read."""
    reach = np.nansum(np.abs(rounded - scores), axis=0)
    near = np.zeros(scores.shape[1], bool)
    for cut in cuts:
        distances = list(scores - cut)
        if len(scores) == 2:  # which may be ranked by their difference, or read as shares
            distances += [scores[0] - scores[1] - cut, scores[0] - cut * scores.sum(axis=0)]
        # One minus a score is itself rounded, so its last bits are at risk too.
        allowed = reach * (1 + abs(cut)) + _LAST_BITS * abs(cut)
        for distance in distances:
            near |= np.abs(distance) <= allowed
    return near


def _sum_equal(table: Columns) -> Columns:
    ((role, scores),) = table.scores().items()
    codes, distinct = zip(*map(factorize, scores), strict=True)
    row_of, (cell, *kept_codes) = group([table.numbers[CELL], *codes])
    values = np.stack([values[code] for values, code in zip(distinct, kept_codes, strict=True)])
    return Columns({}, {CELL: cell.astype(np.uint32), role: values}, table.amounts_by(row_of))
