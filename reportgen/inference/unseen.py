"""Outcomes that these data do not show but other data might, and what their rows would weigh."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.tally.amounts import Amounts


class Unseen(Struct, frozen=True):
    """`cells` has one imagined sample with a right answer, and one with a wrong, in each class.

    `samples` says how many of each to add to resamples: without them, a class with no errors would
    have none in any resample either. The amounts were set by benchmarks/interval_coverage.py.
    """

    cells: Cells
    samples: Array

    def weight_of_error(self) -> Array:
        """For each class, that of a sample that has it and that the model misses."""
        return self._weight_of("fn")

    def weight_of_any(self) -> Array:
        """The same for the heavier of a miss and a right answer."""
        return np.asarray(np.maximum(self._weight_of("fn"), self._weight_of("tp")))

    def _weight_of(self, outcome: str) -> Array:
        weights = np.zeros(self.cells.task.classes)
        at, label = self.cells.entries[outcome]
        weights[label] = self.cells.amounts.weight[at]
        return weights


def unseen_outcomes(margins: Margins) -> Unseen:
    task = margins.task
    true = np.flatnonzero(margins.support > 0)
    if task.kind == "binary":
        true = np.array(task.pair)
    elif task.kind == "multilabel":
        true = np.flatnonzero(margins.occurs) if margins.occurs.any() else np.arange(task.classes)
    nothing = np.full(len(true), task.classes)  # no answer, or the empty set
    other = nothing if task.kind == "multilabel" or len(true) == 1 else np.roll(true, 1)
    if task.is_ordinal and task.classes > 1:
        other = np.where(true > 0, true - 1, 1)

    # About one sample for each class, wrong as often as the model is; and a little more wrong.
    recall = margins.tp.sum() / max(margins.support.sum(), 1e-300)
    right, wrong = recall, 1 - recall + 0.7 / len(true)
    if task.kind == "binary":
        right, wrong = 1.0, 0.8
    patterns = [(true, true, right), (true, other, wrong)]
    if task.kind == "multilabel":  # a label can be missed, and it can also be a false alarm
        patterns.append((nothing, true, wrong))
    truths, answers, samples = zip(*patterns, strict=True)
    truth, pred = np.concatenate(truths), np.concatenate(answers)
    amounts = Amounts.weighted(np.ones(len(truth)), _likely_weights(margins.cells, truth, pred))
    return Unseen(Cells(task, truth, pred, amounts), np.repeat(samples, len(true)))


def _likely_weights(seen: Cells, truth: Array, pred: Array) -> Array:
    """Weights go by the truth where classes were sampled apart, and by the prediction where only
    some unflagged rows were checked. If neither is clear, the larger is taken.
    """
    amounts, total = seen.amounts, seen.amounts.total()
    usual = float(total.squares / total.weight)
    if seen.task.kind == "multilabel" or np.array_equal(amounts.weight, amounts.squares):
        return np.full(len(truth), usual)

    def by(codes: Array, wanted: Array) -> tuple[Array, float]:
        """The weight that goes with each wanted code, and the spread that the codes leave."""
        sums = amounts.summed_by(codes, seen.task.no_answer + 1)
        spread = float((sums.squares - ratio(sums.weight**2, sums.samples, 0.0)).sum())
        return ratio(sums.squares, sums.weight, usual)[wanted], spread + 1e-12 * float(
            total.squares
        )

    (of_truth, truth_leaves), (of_pred, pred_leaves) = by(seen.truth, truth), by(seen.pred, pred)
    if 2 * truth_leaves < pred_leaves:
        return of_truth
    return of_pred if 2 * pred_leaves < truth_leaves else np.maximum(of_truth, of_pred)
