"""The sums that the formulas are written in.

Classes run along the last axis. Any axes before it, such as resamples or thresholds, carry through.
"""

from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.cells import Cells
from reportgen.metrics.grouping import without_each
from reportgen.metrics.task import Entries


class Outcomes:
    """One class against the rest."""

    def __init__(self, tp: Array, fp: Array, fn: Array, tn: Array) -> None:
        self.tp, self.fp, self.fn, self.tn = tp, fp, fn, tn

    @cached_property
    def support(self) -> Array:
        return np.asarray(self.tp + self.fn)

    @cached_property
    def predicted(self) -> Array:
        return np.asarray(self.tp + self.fp)

    @cached_property
    def negatives(self) -> Array:
        return np.asarray(self.tn + self.fp)

    @cached_property
    def ruled_out(self) -> Array:
        return np.asarray(self.tn + self.fn)

    @cached_property
    def occurs(self) -> Array:
        return np.asarray(self.support + self.fp > 0)


class Margins(Outcomes):
    """Every class against the rest, for some weights on the cells.

    A sample with no valid prediction is a miss for its class and a true negative for none. So is
    a stray answer when there are two true classes.
    """

    def __init__(self, cells: Cells, weights: Array) -> None:
        self.cells, self.task, self.weights = cells, cells.task, weights
        self.tp, self.fp, self.fn, blank = (
            self._by_class(cells.entries[outcome]) for outcome in ("tp", "fp", "fn", "blank")
        )
        self.total = self.sum_of(np.ones(len(cells.truth)))
        self.unanswered = self.sum_of(cells.pred == self.task.no_answer)
        total, unanswered = self.total[..., None], self.unanswered[..., None]
        self.negatives = self._rest(total - self.support)
        self.tn = self._rest(self.negatives - self.fp - (unanswered - blank))
        self.ruled_out = self._rest(total - unanswered - self.predicted)
        if self.task.kind == "binary":
            pair = np.array(self.task.pair)
            swapped = pair[::-1]
            self.negatives[..., pair] = self.support[..., swapped]
            self.tn[..., pair] = self.tp[..., swapped]
            self.ruled_out[..., pair] = self.predicted[..., swapped]

    def sum_of(self, per_cell: Array) -> Array:
        return np.asarray(np.einsum("...c,c->...", self.weights, per_cell.astype(float)))

    @cached_property
    def right(self) -> Array:
        return self.sum_of(self.cells.is_right)

    @cached_property
    def by_answer(self) -> Array:
        """How much each constant answer would get right: a class, or a set of labels."""
        if self.task.kind != "multilabel":
            return self.support
        return np.bincount(self.cells.truth, self.weights)

    @cached_property
    def graded(self) -> Margins:
        return Margins(self.cells.graded, self.weights)

    def _by_class(self, entries: Entries) -> Array:
        cells, classes = entries
        sums = np.zeros((*self.weights.shape[:-1], self.task.classes))
        if len(cells):
            starts = np.flatnonzero(np.diff(classes, prepend=-1))
            sums[..., classes[starts]] = np.add.reduceat(self.weights.take(cells, -1), starts, -1)
        return sums

    def _rest(self, difference: Array) -> Array:
        """A difference of sums, without the rounding dust that would turn 0/0 into a value."""
        return np.where(difference > 1e-13 * self.total[..., None], difference, 0.0)


class LeftOutMargins(Margins):
    """The whole table minus each group's, with a row for each group."""

    def __init__(self, cells: Cells) -> None:
        assert cells.grouping is not None
        self._grouping = cells.grouping
        super().__init__(cells, cells.amounts.weight)

    def sum_of(self, per_cell: Array) -> Array:
        return without_each(self._grouping.sums(self.weights * per_cell))

    @cached_property
    def by_answer(self) -> Array:
        """Of sets of labels, only the commonest."""
        if self.task.kind != "multilabel":
            return self.support
        commonest = np.bincount(self.cells.truth, self.weights).argmax()
        return self.sum_of(self.cells.truth == commonest)[:, None]

    @cached_property
    def graded(self) -> Margins:
        return LeftOutMargins(self.cells.graded)

    def _by_class(self, entries: Entries) -> Array:
        cells, classes = entries
        grouping = self._grouping.take(cells)
        return without_each(grouping.sums_by(classes, self.task.classes, self.weights[cells]))
