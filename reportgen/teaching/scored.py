"""A few scored samples, and the ROC curve that they give by hand."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from reportgen.teaching.cells import Cells

Score = float | Fraction


class Scored(NamedTuple):
    """Each class's scores, the highest first."""

    positives: Sequence[Score]
    negatives: Sequence[Score]

    @property
    def samples(self) -> list[tuple[Score, bool]]:
        """Each score and whether its sample is positive, the highest first."""
        positives = [(score, True) for score in self.positives]
        return sorted([*positives, *((score, False) for score in self.negatives)], reverse=True)

    @property
    def distinct(self) -> list[Score]:
        return sorted({*self.positives, *self.negatives}, reverse=True)

    def at(self, threshold: Score) -> Cells:
        tp, fp = (sum(score >= threshold for score in side) for side in self)
        return Cells(tp, len(self.positives) - tp, fp, len(self.negatives) - fp)

    @property
    def pairs(self) -> int:
        return len(self.positives) * len(self.negatives)

    @property
    def ordered_pairs(self) -> int:
        return sum(high > low for high in self.positives for low in self.negatives)

    @property
    def tied_pairs(self) -> int:
        return sum(first == second for first in self.positives for second in self.negatives)

    @property
    def area(self) -> Fraction:
        return Fraction(2 * self.ordered_pairs + self.tied_pairs, 2 * self.pairs)
