"""Stated probabilities in equal bins, beside how often they came true."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, rounded_off
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.ranking import Side
from reportgen.tally.amounts import Amounts


class ProbabilityBins(Struct, frozen=True):
    """The bins that hold any sample. Each is closed on the right."""

    lows: Array
    highs: Array
    stated: Array
    came_true: Amounts
    amounts: Amounts

    @property
    def shares(self) -> Array:
        return np.asarray(self.amounts.weight / self.amounts.weight.sum())

    @property
    def gaps(self) -> Array:
        return np.asarray(self.stated - self.came_true.weight / self.amounts.weight)


def bin_probabilities(scores: ModelScores, count: int) -> ProbabilityBins | None:
    """The positive class's probabilities or, with more classes, the top one's."""
    ranking = scores.two_groups
    if not scores.probabilities or ranking is None:
        return None
    edges = np.arange(count + 1) / count
    inner_edges = rounded_off(edges[1:-1] - 1) if scores.offset else edges[1:-1]
    hits, hit_scores = _binned(ranking.positives, inner_edges)
    misses, miss_scores = _binned(ranking.negatives, inner_edges)
    filled = np.flatnonzero(hits.weight + misses.weight > 0)
    amounts = (hits + misses)[filled]
    stated = np.clip((hit_scores + miss_scores)[filled] / amounts.weight + scores.offset, 0, 1)
    return ProbabilityBins(edges[filled], edges[filled + 1], stated, hits[filled], amounts)


def _binned(side: Side, inner_edges: Array) -> tuple[Amounts, Array]:
    """The amounts in each bin, and the weighted sum of its scores."""
    starts = np.searchsorted(side.scores, inner_edges, "right")
    above = side.amounts_above(np.concatenate([[0], starts, [len(side.scores)]]))
    weighted = side.scores * side.amounts.weight if side.amounts else side.scores
    sums = np.array([part.sum() for part in np.split(weighted, starts)])
    return above.map(lambda running: np.abs(np.diff(running))), sums
