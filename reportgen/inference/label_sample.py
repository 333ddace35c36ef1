"""One model's cells, with all that the design needs to know about a figure of them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.inference import long_tails
from reportgen.inference.jackknife import Jackknife, without_dust
from reportgen.inference.share import ByGroup, Share
from reportgen.inference.unseen import Unseen, unseen_outcomes
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import LeftOutMargins, Margins
from reportgen.metrics.metric import Average, Fraction, OfCounts


class LabelSample:
    def __init__(self, cells: Cells) -> None:
        self.unmerged, self.grouping = cells, cells.grouping
        self.cells = cells.merged()
        self.margins = Margins(self.cells, self.cells.amounts.weight)

    @cached_property
    def unseen(self) -> Unseen:
        return unseen_outcomes(self.margins)

    def share(self, fraction: Callable[[Margins], Fraction]) -> Share:
        """A share of the samples: one, or one for each class."""
        part, whole = fraction(self.margins)
        share = Share(part, whole, part, whole)
        if self._for_weights:
            squares, unseen, unseen_squares = map(fraction, self._for_weights)
            share = Share(part, whole, *squares, unseen=Share(*unseen, *unseen_squares))
        if self.grouping is None:
            return share
        own_part, own_whole = (
            np.where(sums - rest > 1e-12 * whole, sums - rest, 0.0)
            for sums, rest in zip((part, whole), fraction(self._left_out), strict=True)
        )
        return replace(share, by_group=ByGroup(own_part, own_whole, self.grouping.usual_samples))

    @cached_property
    def has_a_long_tail(self) -> bool:
        return long_tails.has_a_long_tail(self.margins)

    def bias(self, average: Average) -> float:
        return self._without_one_sample.bias(average)

    @cached_property
    def _without_one_sample(self) -> long_tails.WithoutOneSample:
        squares = self._for_weights[0] if self._for_weights else self.margins
        return long_tails.WithoutOneSample(self.margins, squares)

    def changes(self, formula: OfCounts) -> Array:
        """How a metric moves without each group: in one column, or one for each class."""
        changes = formula.value(self._left_out) - formula.value(self.margins)
        return without_dust(changes).reshape(len(changes), -1)

    def jackknife(self, changes: Array) -> Jackknife:
        """For a value that rests on every sample."""
        assert self.grouping is not None
        amounts = self.unmerged.amounts
        weights = self.grouping.sums(amounts.weight)
        return Jackknife(changes, weights, amounts.squares.sum(), self.grouping.usual_samples)

    @cached_property
    def _left_out(self) -> Margins:
        return LeftOutMargins(self.unmerged)

    @cached_property
    def _for_weights(self) -> list[Margins]:
        """Of the squared weights, and of the unseen samples' weights and squares. None are needed
        without weights.
        """
        cells = self.cells
        if np.array_equal(cells.amounts.weight, cells.amounts.squares):
            return []
        unseen = self.unseen.cells
        return [
            Margins(cells, cells.amounts.squares),
            Margins(unseen, unseen.amounts.weight),
            Margins(unseen, unseen.amounts.squares),
        ]
