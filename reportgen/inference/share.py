"""A share, with the sums that say how much evidence stands behind it."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array, ratio, within
from reportgen.inference.jackknife import Jackknife, changes_of_mean
from reportgen.metrics.grouping import Grouping
from reportgen.tally.amounts import Amounts


class ByGroup(Struct, frozen=True):
    """A numerator and a denominator, with a row for each group of related samples."""

    part: Array
    whole: Array
    usual_samples: float

    @staticmethod
    def of(grouping: Grouping, keys: Array, width: int, part: Array, whole: Array) -> ByGroup:
        """With a column for each key below `width`."""
        part, whole = (grouping.sums_by(keys, width, values) for values in (part, whole))
        return ByGroup(part, whole, grouping.usual_samples)

    def jackknife(self, squares: Array) -> Jackknife:
        changes = changes_of_mean(self.part, self.whole)
        part = np.abs(self.part)  # which is signed, if it is a net change
        rarer = np.where(2 * part.sum(axis=0) <= self.whole.sum(axis=0), part, self.whole - part)
        rarer = np.where(rarer > 1e-12 * self.whole, rarer, 0.0)
        return Jackknife(changes, self.whole, squares, self.usual_samples, rarer)

    def map(self, change: Callable[[Array], Array]) -> ByGroup:
        return ByGroup(change(self.part), change(self.whole), self.usual_samples)


class Share(Struct, frozen=True):
    """part / whole, as one value or as an array.

    `unseen` has the same sums for a few imagined samples with each outcome. They say what a sample
    would weigh on a side of the share that the data leave empty.
    """

    part: Array
    whole: Array
    part_squares: Array
    whole_squares: Array
    unseen: Share | None = None
    by_group: ByGroup | None = None

    @staticmethod
    def of(part: Amounts, whole: Amounts, by_group: ByGroup | None = None) -> Share:
        return Share(part.weight, whole.weight, part.squares, whole.squares, by_group=by_group)

    @staticmethod
    def by_key(
        keys: Array, width: int, counts: Array, amounts: Amounts, grouping: Grouping | None
    ) -> Share:
        """For each key below `width`, the share of its entries that `counts` marks."""
        part = amounts.map(lambda sums: sums * counts)
        by_group = (
            ByGroup.of(grouping, keys, width, part.weight, amounts.weight) if grouping else None
        )
        return Share.of(part.summed_by(keys, width), amounts.summed_by(keys, width), by_group)

    @property
    def sums(self) -> tuple[Array, Array, Array, Array]:
        return self.part, self.whole, self.part_squares, self.whole_squares

    @property
    def value(self) -> Array:
        """0 where the whole is empty."""
        return within(ratio(self.part, self.whole, 0.0), 0, 1)

    @property
    def units(self) -> tuple[Array, Array]:
        """The weight of one effective sample inside the part, and of one outside it."""
        if self.part is self.part_squares and self.whole is self.whole_squares:  # with no weights
            return np.ones(()), np.ones(())
        usual = ratio(self.whole_squares, self.whole, 0.0)
        usual = np.where(usual > 0, usual, 1.0)  # very light weights may be lost to rounding
        unseen = self.unseen.sums if self.unseen else (usual, 2 * usual, usual**2, 2 * usual**2)
        part, whole, part_squares, whole_squares = (
            seen + imagined for seen, imagined in zip(self.sums, unseen, strict=True)
        )
        inside, outside = (
            ratio(part_squares, part, 0.0),
            ratio(whole_squares - part_squares, whole - part, 0.0),
        )
        return np.where(inside > 0, inside, usual), np.where(outside > 0, outside, usual)

    @property
    def independent_size(self) -> Array:
        """How many equally weighted samples would pin it down as well, if these were unrelated."""
        (inside, outside), share = self.units, self.value
        size = ratio(self.whole, (1 - share) * inside + share * outside, 1.0)
        return np.where(np.greater(self.whole, 0), np.maximum(size, 1), 0.0)

    def opposite(self) -> Share:
        """The share of the other outcome."""
        part, whole, part_squares, whole_squares = self.sums
        groups = self.by_group
        by_group = groups and replace(groups, part=groups.whole - groups.part)
        unseen = self.unseen and self.unseen.opposite()
        return Share(
            whole - part, whole, whole_squares - part_squares, whole_squares, unseen, by_group
        )

    def pooled(self) -> Share:
        return self.map(lambda sums: sums.sum(-1))

    def without(self, inner: Share) -> Share:
        """The share among the samples that are not in `inner`."""

        def less(own: Array, other: Array) -> Array:
            own = own.reshape(own.shape + (1,) * (other.ndim - own.ndim))
            return np.where(own - other > 1e-12 * own, own - other, 0.0)

        part, whole, part_squares, whole_squares = map(less, self.sums, inner.sums, strict=True)
        own, other = self.by_group, inner.by_group
        by_group = (
            own
            and other
            and replace(own, part=less(own.part, other.part), whole=less(own.whole, other.whole))
        )
        return Share(part, whole, part_squares, whole_squares, self.unseen, by_group)

    def map(self, change: Callable[[Array], Array]) -> Share:
        """The same linear change to the last axis of every sum."""
        part, whole, part_squares, whole_squares = (np.asarray(change(sums)) for sums in self.sums)
        unseen, by_group = (
            self.unseen and self.unseen.map(change),
            self.by_group and self.by_group.map(change),
        )
        return Share(part, whole, part_squares, whole_squares, unseen, by_group)

    def __getitem__(self, at: int | Array) -> Share:
        return self.map(lambda sums: sums[..., at])
