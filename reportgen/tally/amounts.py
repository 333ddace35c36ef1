"""How much each entry of a table stands for."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array


class Amounts(Struct, frozen=True):
    """Sums over the rows behind each entry. Only the sampling design interprets `squares`."""

    samples: Array
    weight: Array
    squares: Array  # of the weights

    @staticmethod
    def unweighted(samples: Array) -> Amounts:
        return Amounts(samples, samples, samples)

    @staticmethod
    def weighted(samples: Array, weight_of_each: Array) -> Amounts:
        return Amounts(samples, samples * weight_of_each, samples * weight_of_each**2)

    @staticmethod
    def concat(parts: Sequence[Amounts]) -> Amounts:
        return Amounts(
            np.concatenate([part.samples for part in parts]),
            np.concatenate([part.weight for part in parts]),
            np.concatenate([part.squares for part in parts]),
        )

    def map(self, change: Callable[[Array], Array]) -> Amounts:
        """The same linear change to every sum."""
        if self.samples is self.weight is self.squares:
            return Amounts.unweighted(change(self.samples))
        return Amounts(change(self.samples), change(self.weight), change(self.squares))

    def summed_by(self, groups: Array, size: int = 0) -> Amounts:
        return self.map(lambda sums: np.bincount(groups, sums, size))

    def total(self) -> Amounts:
        return self.map(np.sum)

    def __getitem__(self, entries: Array | slice | int) -> Amounts:
        return self.map(lambda sums: sums[entries])

    def __add__(self, other: Amounts) -> Amounts:
        return Amounts(
            self.samples + other.samples, self.weight + other.weight, self.squares + other.squares
        )
