"""One model's confusion matrix as a list of its non-empty cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.arrays import Array, group

Entries = tuple[Array, Array]  # cells, and the class that each counts for


@dataclass(frozen=True)
class LabelSets:
    """Sets of labels, by code. Of L labels, codes below L are one label and L is the empty set."""

    starts: Array
    members: Array

    def expand(self, codes: Array) -> Entries:
        sizes = self.starts[codes + 1] - self.starts[codes]
        owner = np.repeat(np.arange(len(codes)), sizes)
        within = np.arange(len(owner)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return owner, self.members[self.starts[codes][owner] + within]

    def labels_of(self, code: int) -> list[int]:
        return list(self.members[self.starts[code] : self.starts[code + 1]].tolist())

    def holding(self, label: int) -> Array:
        """For each code, whether its set has the label."""
        found = np.zeros(len(self.starts) - 1, bool)
        found[np.searchsorted(self.starts, np.flatnonzero(self.members == label), "right") - 1] = (
            True
        )
        return found


@dataclass(frozen=True)
class Task:
    """What kind of problem it is. The code `classes` stands for no valid prediction."""

    classes: int
    positive: int | None = None
    negative: int | None = None
    sets: LabelSets | None = None
    grades: Array | None = None  # where each class stands on an ordered scale

    @property
    def kind(self) -> Literal["binary", "multiclass", "multilabel"]:
        return "multilabel" if self.sets else "multiclass" if self.negative is None else "binary"


@dataclass(frozen=True)
class Cells:
    """Pairs of truth and prediction, with their samples, weight and squared weight."""

    task: Task
    truth: Array
    pred: Array
    n: Array
    w: Array
    w2: Array

    def merged(self) -> "Cells":
        """With each pair once, in a fixed order."""
        cell, (truth, pred) = group([self.truth, self.pred])
        n, w, w2 = (np.bincount(cell, amount) for amount in (self.n, self.w, self.w2))
        return Cells(self.task, truth, pred, n, w, w2)

    @cached_property
    def is_right(self) -> Array:
        return np.equal(self.truth, self.pred)

    @cached_property
    def entries(self) -> dict[str, Entries]:
        """Where each kind of outcome is, sorted by class."""
        sets, classes = self.task.sets, self.task.classes
        if sets is None:
            every = np.arange(len(self.truth))
            true, said = (every, self.truth), (every, self.pred)
            found = said_rightly = self.is_right
        else:
            true, said = sets.expand(self.truth), sets.expand(self.pred)
            true_keys, said_keys = (cell * classes + label for cell, label in (true, said))
            found = np.isin(true_keys, said_keys, assume_unique=True)
            said_rightly = np.isin(said_keys, true_keys, assume_unique=True)

        def chosen(entries: Entries, which: Array) -> Entries:
            cells, labels = entries[0][which], entries[1][which]
            order = np.argsort(labels.astype(np.min_scalar_type(classes)), kind="stable")
            return cells[order], labels[order]

        return {
            "tp": chosen(true, found),
            "fn": chosen(true, ~found),
            "fp": chosen(said, ~said_rightly & (said[1] < classes)),
            "blank": chosen(true, (self.pred[true[0]] == classes) & (sets is None)),
        }
