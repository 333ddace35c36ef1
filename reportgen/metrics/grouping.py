"""Which group of related samples each cell or row belongs to."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array


class Grouping(Struct, frozen=True):
    """`codes` are below `size`. If each code is a fold of several groups, `usual_samples` is how
    many samples one group really has; otherwise it is infinite.
    """

    codes: Array
    size: int
    usual_samples: float = np.inf

    def take(self, entries: Array) -> Grouping:
        return replace(self, codes=self.codes[entries])

    def sums(self, values: Array) -> Array:
        return np.bincount(self.codes, values, self.size).astype(float)

    def sums_by(self, keys: Array, width: int, values: Array) -> Array:
        """A row for each group, and a column for each key."""
        sums = np.bincount(self.codes * width + keys, values, self.size * width)
        return sums.reshape(self.size, width).astype(float)


def without_each(by_group: Array) -> Array:
    """The total of the other groups. It is exactly 0 where one group holds everything."""
    return np.asarray(by_group.sum(axis=0) - by_group)
