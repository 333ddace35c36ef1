"""One model's scores, row by row, once it is known what they mean."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, tops
from reportgen.metrics.grouping import Grouping
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.task import Task
from reportgen.tally.amounts import Amounts
from reportgen.tally.roles import Role


class ModelScores(Struct, frozen=True, dict=True):
    """`values` has a row of scores for each of `classes`; with two classes, only the positive's.

    Values are ranked as they are, and `offset` is added to show them. That way the other class's
    probability p serves as -p, which keeps the order that 1 - p would round away. A scorecard's
    points are negated in the same way, and are shown as they were written.
    """

    task: Task
    truth: Array
    is_right: Array
    values: Array
    classes: list[int]
    amounts: Amounts | None  # None if each row is one sample of weight 1
    probabilities: bool
    offset: float = 0.0
    confidence: Array | None = None
    grouping: Grouping | None = None
    is_scorecard: bool = False
    lots: dict[Role, Array] = {}

    def __len__(self) -> int:
        return len(self.truth)

    def shown(self, values: Array) -> Array:
        return np.asarray(0.0 - values if self.is_scorecard else values + self.offset)

    def is_true(self, index: int) -> Array:
        return self.task.holds(self.truth, index)

    def total(self, per_row: Array | None = None) -> Amounts:
        """The amounts of all rows, each times its `per_row` if that is given."""
        if self.amounts is None:
            return Amounts.unweighted(
                np.array(len(self) if per_row is None else per_row.sum(), float)
            )
        return (
            self.amounts.total()
            if per_row is None
            else self.amounts.map(lambda sums: sums @ per_row)
        )

    def ranking(self, row: int) -> Ranking:
        if self.task.kind == "binary":
            return self._positive_ranking
        return Ranking(self.values[row], self.is_true(self.classes[row]), self.amounts)

    def of_truth(self) -> Array:
        """The score that each row's true class was given, as a new array."""
        if self.task.kind != "binary":
            return np.asarray(self.values[self._true_row, np.arange(len(self))])
        scores: Array = np.subtract(self.offset, self.truth != self.task.positive)
        scores += self.values[0]
        return np.abs(scores, out=scores)

    @cached_property
    def rank_of_truth(self) -> Array:
        """How many classes outrank the true one. Ties go to the later class, as in scikit-learn."""
        rank, own = np.zeros(len(self), np.int32), self.of_truth()
        for row, scores in enumerate(self.values):
            rank += (scores > own) | ((scores == own) & (row > self._true_row))
        return rank

    @cached_property
    def by_confidence(self) -> Ranking | None:
        """Right answers against wrong ones, by the score of the answer."""
        has_confidence = self.confidence is not None or self.task.kind == "multiclass"
        return Ranking(*self.confidence_rows(), self.amounts) if has_confidence else None

    def confidence_rows(self) -> tuple[Array, Array]:
        """Each row's confidence, and whether that answer is right."""
        if self.confidence is not None:
            return self.confidence, self.is_right
        top, top_row = tops(self.values)
        return top, top_row == self._true_row

    def two_group_rows(self) -> tuple[Array, Array]:
        """The scores behind `two_groups`, and whether each is in the first."""
        if self.task.kind == "binary":
            return self.values[0], self.is_true(self.classes[0])
        return self.confidence_rows()

    @property
    def weight(self) -> Array:
        return self.amounts.weight if self.amounts else np.ones(len(self))

    @property
    def two_groups(self) -> Ranking | None:
        """Positives against negatives or, with more classes, right answers against wrong ones."""
        return self.ranking(0) if self.task.kind == "binary" else self.by_confidence

    @cached_property
    def _positive_ranking(self) -> Ranking:
        return Ranking(self.values[0], self.is_true(self.classes[0]), self.amounts)

    @cached_property
    def _true_row(self) -> Array:
        row_of = np.zeros(self.task.classes + 1, np.int32)
        row_of[self.classes] = np.arange(len(self.classes))
        return np.asarray(row_of[self.truth])
