"""Groups of related rows. They are known only by a hash, and many are folded into a few."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array, group
from reportgen.arrow import factorize, to_arrow, to_numpy
from reportgen.tally.columns import Coded
from reportgen.text.hashing import mixed

NO_GROUP = 0  # the hash of a blank, whose row is related to no other
# The second divides the first, so that folds can be folded again. Binned scores need few folds,
# since each fold has bins of its own.
FOLDS, FOLDS_IF_BINNED = 500, 20
ROSTER_ENTRIES = 500_000
_FIRST_ROWS = 5000


def _with_lone_rows(groups: Coded) -> Coded:
    """With a group of its own for each row that has a blank."""
    keys = to_numpy(groups.spellings)
    if not (keys == NO_GROUP).any():
        return groups
    lone, codes = np.flatnonzero(keys[groups.codes] == NO_GROUP), groups.codes.astype(np.intp)
    codes[lone] = len(keys) + np.arange(len(lone))
    return Coded(codes, to_arrow(np.concatenate([keys, mixed(lone)])))


def in_cells(groups: Coded) -> tuple[Coded, bool]:
    """What a batch's rows are counted under, and whether that is folds."""
    groups = _with_lone_rows(groups)
    # Most often the first rows settle it.
    for rows in (slice(_FIRST_ROWS), slice(None)):
        distinct = Coded.concat([groups.take(rows).trimmed()])
        if len(distinct.spellings) > FOLDS:
            return folded(groups, FOLDS), True
    return distinct, False


def folded(groups: Coded, folds: int) -> Coded:
    fold = to_numpy(groups.spellings) % np.uint64(folds)
    every_fold = to_arrow(np.arange(folds, dtype=np.uint64))
    return Coded(fold.astype(np.int32)[groups.codes], every_fold)


class Census(Struct, frozen=True):
    groups: int
    lone_rows: int
    is_exact: bool
    usual_rows: float  # in the group that a random row belongs to


class Roster(Struct, frozen=True):
    """How many rows each group has in each cell, which folds alone would not tell.

    When it grows too long, it keeps only the hashes in the lowest half, quarter and so on of their
    range. That is a fair sample of the groups, and the same in whatever order the rows come.
    """

    cell: Array
    key: Array
    rows: Array
    halvings: int = 0

    @staticmethod
    def of_rows(cell: Array, groups: Coded) -> Roster:
        return Roster(
            cell, to_numpy(groups.spellings)[groups.codes], np.ones(len(cell), np.float32)
        )

    @staticmethod
    def merged(parts: Sequence[Roster]) -> Roster:
        halvings = max(part.halvings for part in parts)
        columns = zip(*(part.sampled(halvings)._columns for part in parts), strict=True)
        cell, key, rows = map(np.concatenate, columns)
        samples = [Roster(cell, key, rows, halvings)]
        # The rows of one huge group may be in every sample, so halving has an end.
        while len(samples[-1]) > ROSTER_ENTRIES and samples[-1].halvings < halvings + 20:
            samples.append(samples[-1].sampled(samples[-1].halvings + 1))
        # Summing is slow, so the largest sample that then fits is sought from the smallest up.
        fitting = samples.pop()
        while samples and len(summed := samples.pop()._summed()) <= ROSTER_ENTRIES:
            fitting = summed
        return fitting

    def renumbered(self, new_cell: Array) -> Roster:
        return replace(self, cell=new_cell[self.cell])

    def census(self, is_used: Array) -> Census:
        """Of the rows in the cells that are used."""
        entries = is_used[self.cell]
        codes, keys = factorize(self.key[entries])
        rows = np.bincount(codes, self.rows[entries])
        lone, sizes = float(rows[keys == NO_GROUP].sum()), rows[keys != NO_GROUP]
        scale = 2**self.halvings
        usual = (scale * float(sizes @ sizes) + lone) / max(scale * float(sizes.sum()) + lone, 1)
        return Census(len(sizes) * scale, round(lone), self.halvings == 0, usual)

    def __len__(self) -> int:
        return len(self.cell)

    @property
    def _columns(self) -> tuple[Array, Array, Array]:
        return self.cell, self.key, self.rows

    def sampled(self, halvings: int) -> Roster:
        if halvings <= self.halvings:
            return self
        kept = np.flatnonzero(self.key < np.uint64(2 ** (64 - halvings)))
        return Roster(self.cell[kept], self.key[kept], self.rows[kept], halvings)

    def _summed(self) -> Roster:
        codes, keys = factorize(self.key)
        entry, (cell, code) = group([self.cell, codes])
        return Roster(cell, keys[code], np.bincount(entry, self.rows), self.halvings)
