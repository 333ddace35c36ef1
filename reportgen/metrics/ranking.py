"""Scores of two groups, sorted once, and the areas under their curves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.margins import Outcomes

Amounts = dict[str, Array]  # each row's n, w and w2; empty if all are 1


class Side:
    """One group's scores in rising order."""

    def __init__(self, scores: Array, amounts: Amounts, rows: Array) -> None:
        self.scores = scores.compress(rows)
        self.amounts: Amounts = {}
        if amounts:
            order = np.argsort(self.scores)
            self.scores = self.scores[order]
            self.amounts = {name: values[rows][order] for name, values in amounts.items()}
        else:
            self.scores.sort()
        self._above = {
            name: np.append(np.cumsum(values[::-1])[::-1], 0.0)
            for name, values in self.amounts.items()
        }
        self.total = float(self.above(np.array(0)))
        self.effective_n = self.total**2 / float(self.above(np.array(0), "w2")) if self.total else 0

    def above(self, positions: Array, amount: str = "w") -> Array:
        """The amount from each position upwards."""
        if self.amounts:
            return np.asarray(self._above[amount][positions])
        return np.subtract(len(self.scores), positions, dtype=float)

    def at_least(self, cuts: Array, amount: str = "w") -> Array:
        return self.above(np.searchsorted(self.scores, cuts), amount)


@dataclass(frozen=True)
class Influence:
    """How far one unit of weight moves an area, by where its score stands among the cuts.

    `between` has a value for negatives below each cut, and a last one for those above all.
    """

    positive: Array
    tied: Array
    between: Array

    def table(self) -> Array:
        return np.concatenate([self.between, self.tied, self.positive])


class Ranking:
    """Positives against negatives. The cuts are the positives' distinct scores: a curve can only
    turn at one of those, so every exact figure needs no others."""

    def __init__(self, scores: Array, is_positive: Array, amounts: Amounts) -> None:
        self.positives = Side(scores, amounts, is_positive)
        self.negatives = Side(scores, amounts, ~is_positive)

    def outcomes(self, cuts: Array) -> Outcomes:
        return self._outcomes(self.positives.at_least(cuts), self.negatives.at_least(cuts))

    @cached_property
    def sweep(self) -> Outcomes:
        """The outcomes at every cut."""
        return self._outcomes(self._tp, self._fp)

    @cached_property
    def cuts(self) -> Array:
        return np.asarray(self.positives.scores[self._starts[:-1]])

    def auc(self) -> tuple[float, Influence]:
        """The area, and DeLong's placements as its influence."""
        pairs = self.positives.total * self.negatives.total
        fp_above = self.negatives.above(self._past_ties)
        beaten = self.negatives.total - (self._fp + fp_above) / 2
        area = float(self._hits @ beaten) / pairs
        # DeLong's variances divide by n - 1.
        on_positive, on_negative = (
            np.sqrt(n / (n - 1) if n > 1.5 else 1) / pairs
            for n in (self.positives.effective_n, self.negatives.effective_n)
        )
        between = np.append(self._tp, 0.0) - area * self.positives.total
        return min(area, 1.0), Influence(
            (beaten - area * self.negatives.total) * on_positive,
            (between[:-1] - self._hits / 2) * on_negative,
            between * on_negative,
        )

    def average_precision(self) -> tuple[float, Influence]:
        called = np.maximum(self._tp + self._fp, 1e-300)
        precision, share = self._tp / called, self._hits / self.positives.total
        area = float(share @ precision)
        # A sample changes the precision at every cut that it passes.
        pull = share / called
        down = np.cumsum(pull * precision)
        positive = (precision - area) / self.positives.total + np.cumsum(pull) - down
        return min(area, 1.0), Influence(positive, -down, np.append(0.0, -down))

    def precision_bias(self) -> float:
        """How much average precision gains because each positive counts towards its own precision."""
        called = np.maximum(self._tp + self._fp, 1e-300)
        return float(self._squared_weights[0] @ (self._fp / called**2)) / self.positives.total

    def variance(self, influence: Influence) -> float:
        hits, tied, between = self._squared_weights
        return float(
            hits @ influence.positive**2 + tied @ influence.tied**2 + between @ influence.between**2
        )

    def place(self, scores: Array, is_positive: Array) -> Array:
        """Where each row's influence stands in `Influence.table()`."""
        place = np.searchsorted(self.cuts, scores)
        at_cut = np.flatnonzero(self.cuts.take(place, mode="clip") == scores)
        place[at_cut] += 1 + len(self.cuts) * (1 + is_positive[at_cut])
        return place

    def tied_share(self) -> float:
        """The share of pairs of a positive and a negative that have equal scores."""
        tied = self._fp - self.negatives.above(self._past_ties)
        return float(self._hits @ tied) / (self.positives.total * self.negatives.total)

    def _outcomes(self, tp: Array, fp: Array) -> Outcomes:
        return Outcomes(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    @cached_property
    def _starts(self) -> Array:
        scores = self.positives.scores
        return np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1], [True]]))

    @cached_property
    def _at_ties(self) -> Array:
        return np.searchsorted(self.negatives.scores, self.cuts)

    @cached_property
    def _past_ties(self) -> Array:
        scores, past = self.negatives.scores, self._at_ties.copy()
        tied = np.flatnonzero(scores.take(past, mode="clip") == self.cuts)
        past[tied] = np.searchsorted(scores, self.cuts[tied], "right")
        return past

    @cached_property
    def _tp(self) -> Array:
        return self.positives.above(self._starts[:-1])

    @cached_property
    def _fp(self) -> Array:
        return self.negatives.above(self._at_ties)

    @cached_property
    def _hits(self) -> Array:
        return np.asarray(self._tp - np.append(self._tp[1:], 0.0))

    @cached_property
    def _squared_weights(self) -> tuple[Array, Array, Array]:
        at, past = (self.negatives.above(one, "w2") for one in (self._at_ties, self._past_ties))
        between = np.append(self.negatives.above(np.array(0), "w2"), past) - np.append(at, 0.0)
        return -np.diff(self.positives.above(self._starts, "w2")), at - past, between
