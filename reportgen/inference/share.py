"""A share, with the sums that say how much evidence stands behind it."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio


class Share(Struct, frozen=True):
    """part / whole, as one value or as an array. Only a Design makes one."""

    part: Array
    whole: Array
    part_squares: Array
    whole_squares: Array

    @staticmethod
    def stack(shares: "list[Share]") -> "Share":
        return Share(*np.array([share.sums for share in shares]).T)

    @property
    def sums(self) -> tuple[Array, Array, Array, Array]:
        return self.part, self.whole, self.part_squares, self.whole_squares

    @property
    def value(self) -> Array:
        """0 where the whole is empty."""
        return np.asarray(np.clip(ratio(self.part, self.whole, 0.0), 0, 1))

    @property
    def size(self) -> Array:
        """How many independent, equally weighted samples would pin it down as well.

        It is Kish's figure, or less where the heavy weights sit on the rarer outcome.
        """
        part, whole, part_squares, whole_squares = self.sums
        share = ratio(part, whole, 0.0)
        usual = ratio(whole_squares, whole, 1.0)
        on_part = ratio(part_squares, part, 0.0)
        on_rest = ratio(whole_squares - part_squares, whole - part, 0.0)
        both = (share > 0) & (share < 1 - 1e-12)
        per_sample = np.maximum(usual, both * ((1 - share) * on_part + share * on_rest))
        return np.where(np.greater(whole, 0), np.maximum(ratio(whole, per_sample, 1.0), 1), 0.0)

    def pooled(self) -> "Share":
        return Share(*(sums.sum() for sums in self.sums))

    def without(self, inner: "Share") -> "Share":
        """The share among the samples that are not in `inner`."""
        pairs = zip(self.sums, inner.sums, strict=True)
        return Share(*(np.maximum(own - other, 0) for own, other in pairs))

    def __getitem__(self, at: int | Array) -> "Share":
        return Share(*(sums[at] for sums in self.sums))
