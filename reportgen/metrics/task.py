"""What kind of problem the classes make. Ask `kind`."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array
from reportgen.record.types import TaskKind

Entries = tuple[Array, Array]  # positions, and a class for each


class LabelSets(Struct, frozen=True):
    """Sets of labels, by code.

    Of L labels, codes below L are one label, L is the empty set and L + 1 is no answer at all.
    """

    starts: Array
    members: Array

    def expand(self, codes: Array) -> Entries:
        sizes = self.starts[codes + 1] - self.starts[codes]
        owner = np.repeat(np.arange(len(codes)), sizes)
        within = np.arange(len(owner)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return owner, self.members[self.starts[codes][owner] + within]

    def holding(self, label: int) -> Array:
        """For each code, whether its set has the label."""
        codes = np.searchsorted(self.starts, np.flatnonzero(self.members == label), "right") - 1
        holds = np.zeros(len(self.starts) - 1, bool)
        holds[codes] = True
        return holds


class Task(Struct, frozen=True):
    """A truth or a prediction is a code: a class's number or, with sets of labels, a set's."""

    classes: int
    positive: int | None = None
    negative: int | None = None
    sets: LabelSets | None = None
    grades: Array | None = None  # where each class stands on an ordered scale
    # In a slice, one wrong answer from a class that lives elsewhere would add a 0 to an average.
    averages_true_classes: bool = False

    @property
    def kind(self) -> TaskKind:
        if self.sets:
            return "multilabel"
        return "multiclass" if self.negative is None else "binary"

    @property
    def is_ordinal(self) -> bool:
        """Ordered grades may be two classes or many."""
        return self.grades is not None

    @property
    def no_answer(self) -> int:
        """The code for no valid prediction."""
        return self.classes + 1 if self.sets else self.classes

    @property
    def pair(self) -> tuple[int, int]:
        """The positive and the negative class of a binary task."""
        assert self.positive is not None and self.negative is not None
        return self.positive, self.negative

    def expand(self, codes: Array) -> Entries:
        """Each class that the codes stand for, with the position of its code."""
        if self.sets:
            return self.sets.expand(codes)
        answered = np.flatnonzero(codes < self.no_answer)
        return answered, codes[answered]

    def holds(self, codes: Array, label: int) -> Array:
        return np.asarray(self.sets.holding(label)[codes] if self.sets else codes == label)
