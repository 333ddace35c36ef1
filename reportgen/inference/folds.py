"""How each figure moves when one fold of the test set is left out."""

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.inference.jackknife import without_dust
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import LeftOutMargins, Margins
from reportgen.metrics.metric import OfCounts
from reportgen.metrics.model_scores import ModelScores
from reportgen.tally.folds import LOTS_IN_A_FOLD, fold_of, place_in_fold

_ENOUGH_OF_A_CLASS = 30_000


def changes_of_counts(whole: Margins, cells: Cells) -> dict[str, Array]:
    """`cells` are grouped by fold. A figure that is undefined without a fold counts as unmoved."""
    left_out, task, changes = LeftOutMargins(cells), whole.task, {}
    for metric in with_formula(OfCounts):
        if metric.applies(task) and metric.better != "neither":
            moves = without_dust(metric.formula.value(left_out) - metric.formula.value(whole))
            changes[metric.key] = moves if metric.scope == "whole" else moves[:, task.pair[0]]
    return changes


class FoldedRows:
    """The rows from whose influence a figure of scores gets its changes.

    Of a large class of unrelated rows, a sample is enough. It is drawn by lot, so that every model
    has the same one, and scaled so that the changes have the spread of the whole.
    """

    def __init__(self, scores: ModelScores, lots: Array, fold_numbers: Array) -> None:
        """`fold_numbers` says which fold each of the 40 has become."""
        self.rows: Array | slice = slice(None)
        self._scale: Array | float = 1.0
        if (
            scores.task.kind == "binary"
            and not scores.grouping
            and len(scores) > 2 * _ENOUGH_OF_A_CLASS
        ):
            self._sample(scores.is_true(scores.classes[0]), lots)
        self._folds, self._count = fold_numbers[fold_of(lots[self.rows])], fold_numbers.max() + 1
        if scores.amounts:
            self._scale = self._scale * scores.amounts.weight[self.rows]

    def changes(self, influence: Array) -> Array:
        """From the influence of `rows`."""
        sums = np.bincount(self._folds, influence * self._scale, self._count)
        return without_dust(-ratio((sums - sums.mean()) * self._count, self._count - 1, 0.0))

    def _sample(self, is_positive: Array, lots: Array) -> None:
        positives, places = np.count_nonzero(is_positive), place_in_fold(lots)
        sizes = np.array([len(lots) - positives, positives]).clip(_ENOUGH_OF_A_CLASS)
        kept = np.ceil(LOTS_IN_A_FOLD * _ENOUGH_OF_A_CLASS / sizes).astype(np.uint16)
        rarer = is_positive if kept[1] > kept[0] else ~is_positive
        self.rows = np.flatnonzero((places < kept.min()) | (rarer & (places < kept.max())))
        self._scale = np.sqrt(LOTS_IN_A_FOLD / kept)[is_positive[self.rows] * 1]
