"""The four counts of one class, and the formulas on them, term by term as students write them."""

from fractions import Fraction
from typing import NamedTuple

OUTCOMES = ("tp", "fn", "fp", "tn")
Terms = dict[str, int]  # each count that is added, and its factor

_RECALL = {"tp": 1}, {"tp": 1, "fn": 1}
_PRECISION = {"tp": 1}, {"tp": 1, "fp": 1}
FORMULAS: dict[str, tuple[Terms, Terms]] = {
    "accuracy": ({"tp": 1, "tn": 1}, {"total": 1}),
    "precision": _PRECISION,
    "ppv": _PRECISION,
    "recall": _RECALL,
    "sensitivity": _RECALL,
    "specificity": ({"tn": 1}, {"tn": 1, "fp": 1}),
    "npv": ({"tn": 1}, {"tn": 1, "fn": 1}),
    "fpr": ({"fp": 1}, {"fp": 1, "tn": 1}),
    "prevalence": ({"tp": 1, "fn": 1}, {"total": 1}),
    "f1": ({"tp": 2}, {"tp": 2, "fp": 1, "fn": 1}),
}


class Cells(NamedTuple):
    """`stray` counts the negative samples whose answer is neither of two classes."""

    tp: int
    fn: int
    fp: int
    tn: int
    stray: int = 0

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.total - self.positives

    @property
    def flagged(self) -> int:
        return self.tp + self.fp

    @property
    def of_the_other_class(self) -> Cells:
        return Cells(self.tn, self.fp, self.fn, self.tp)

    def fraction(self, key: str) -> tuple[int, int]:
        top, bottom = (
            sum(factor * getattr(self, name) for name, factor in terms.items())
            for terms in FORMULAS[key]
        )
        return top, bottom

    def value(self, key: str) -> Fraction | None:
        top, bottom = self.fraction(key)
        return Fraction(top, bottom) if bottom else None

    def share(self, key: str) -> Fraction:
        """With an undefined value as 0."""
        return self.value(key) or Fraction(0)


def rounded(value: Fraction) -> Fraction:
    """To two decimals, and a half upwards."""
    return Fraction(int(value * 100 + Fraction(1, 2)), 100)


def f1_of(precision: Fraction, recall: Fraction) -> Fraction:
    return 2 * precision * recall / (precision + recall) if precision + recall else Fraction(0)
