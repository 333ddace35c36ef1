"""One model's confusion matrix as a list of its non-empty cells."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array, group
from reportgen.metrics.grouping import Grouping
from reportgen.metrics.task import Entries, Task
from reportgen.tally.amounts import Amounts


class Cells(Struct, frozen=True, dict=True):
    """Pairs of truth and prediction, and how much of each there is."""

    task: Task
    truth: Array
    pred: Array
    amounts: Amounts
    grouping: Grouping | None = None

    def merged(self) -> Cells:
        """With each pair once, in a fixed order, whatever its groups."""
        cell, (truth, pred) = group([self.truth, self.pred])
        return Cells(self.task, truth, pred, self.amounts.summed_by(cell))

    @cached_property
    def compact(self) -> Cells:
        """Renumbered without the classes that no cell holds, as in a small slice of many classes.

        Figures of the whole matrix stay as they are.
        """
        task = self.task
        if task.kind != "multiclass" or task.is_ordinal:
            return self
        kept = np.unique(np.concatenate([self.truth, self.pred, [task.no_answer]]))
        truth, pred = np.searchsorted(kept, self.truth), np.searchsorted(kept, self.pred)
        task = replace(task, classes=len(kept) - 1, positive=None)
        return replace(self, task=task, truth=truth, pred=pred)

    @cached_property
    def is_right(self) -> Array:
        return np.equal(self.truth, self.pred)

    @property
    def every(self) -> Array:
        return np.ones(len(self.truth), bool)

    def are_true(self, label: int) -> Array:
        return self.task.holds(self.truth, label)

    def say(self, label: int) -> Array:
        return self.task.holds(self.pred, label)

    def rule_out(self, label: int) -> Array:
        """With no valid prediction, or a stray one among two true classes, nothing is ruled out."""
        task = self.task
        if task.kind == "binary" and label in task.pair:
            return self.say(sum(task.pair) - label)
        return np.asarray(~self.say(label) & (self.pred != task.no_answer))

    @cached_property
    def graded(self) -> Cells:
        """With each missing prediction as the grade furthest from the truth."""
        last = self.task.classes - 1
        furthest = np.where(self.truth > last / 2, 0, last)
        return replace(self, pred=np.where(self.pred > last, furthest, self.pred))

    @cached_property
    def entries(self) -> dict[str, Entries]:
        """Where each kind of outcome is, sorted by class."""
        task = self.task
        true, said = task.expand(self.truth), task.expand(self.pred)
        if task.kind == "multilabel":
            true_keys, said_keys = (cell * task.classes + label for cell, label in (true, said))
            was_said = np.isin(true_keys, said_keys, assume_unique=True)
            was_true = np.isin(said_keys, true_keys, assume_unique=True)
        else:
            was_said, was_true = self.is_right, self.is_right[said[0]]

        def chosen(entries: Entries, which: Array) -> Entries:
            cells, labels = entries[0][which], entries[1][which]
            order = np.argsort(labels.astype(np.min_scalar_type(task.classes)), kind="stable")
            return cells[order], labels[order]

        return {
            "tp": chosen(true, was_said),
            "fn": chosen(true, ~was_said),
            "fp": chosen(said, ~was_true),
            "blank": chosen(true, self.pred[true[0]] == task.no_answer),
        }
