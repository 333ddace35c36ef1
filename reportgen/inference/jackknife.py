"""What leaving out one group of related samples at a time shows about a value."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.metrics.grouping import without_each


class Jackknife(Struct, frozen=True):
    """Groups run along the first axis. Any further axes, such as classes, carry through.

    `changes` is how the value moves without each group, and `weights` is each group's part of its
    denominator. `squares` sums the squared weights of the samples there. See Grouping for
    `usual_samples`. For a share, `outcomes` is each group's part of the rarer outcome.
    """

    changes: Array
    weights: Array
    squares: Array
    usual_samples: float
    outcomes: Array | None = None

    @property
    def variance(self) -> Array:
        groups = np.count_nonzero(self.weights, axis=0)
        return np.asarray(ratio(groups - 1, groups, 0.0) * (self.changes**2).sum(axis=0))

    @property
    def groups(self) -> Array:
        """How many equally large groups would be worth as much."""
        return _effective_count(self.weights)

    @property
    def telling(self) -> Array:
        """About how many groups the variance rests on: 0 if none of them moves the value."""
        return _effective_count(ratio(self.changes, np.abs(self.changes).max(axis=0), 0.0) ** 2)

    @property
    def witnesses(self) -> Array:
        """About how many groups show what a group with errors, or with changes, looks like."""
        return 2 * self.telling if self.outcomes is None else _effective_count(self.outcomes)

    @property
    def largest_effect(self) -> Array:
        """How much the variance would grow if each group's samples were copies of one another."""
        return np.maximum(ratio((self.weights**2).sum(axis=0), self.squares, 1.0), 1)


def _effective_count(amounts: Array) -> Array:
    return ratio(amounts.sum(axis=0) ** 2, (amounts**2).sum(axis=0), 0.0)


def changes_of_mean(totals: Array, weights: Array) -> Array:
    """How sum(totals) / sum(weights) moves without each group; 0 where nothing would be left."""
    mean = ratio(totals.sum(axis=0), weights.sum(axis=0), 0.0)
    return without_dust(ratio(mean * weights - totals, without_each(weights), 0.0))


def without_dust(changes: Array) -> Array:
    """Undefined changes, and those that are only rounding, as 0."""
    return np.where(np.abs(changes) > 1e-13, changes, 0.0)
