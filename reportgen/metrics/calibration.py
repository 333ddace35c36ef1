"""Stated probabilities in equal bins, beside how often they came true."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, rounded_off
from reportgen.metrics.model_scores import ModelScores
from reportgen.tally.amounts import Amounts


class ProbabilityBins(Struct, frozen=True):
    """The bins that hold any sample. Each is closed on the right."""

    lows: Array
    highs: Array
    stated: Array
    came_true: Amounts
    amounts: Amounts
    inner_edges: Array  # between these bins, among the scores as they are ranked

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
    hits, hit_scores = ranking.positives.in_bands(inner_edges)
    misses, miss_scores = ranking.negatives.in_bands(inner_edges)
    filled = np.flatnonzero(hits.weight + misses.weight > 0)
    amounts = (hits + misses)[filled]
    stated = np.clip((hit_scores + miss_scores)[filled] / amounts.weight + scores.offset, 0, 1)
    return ProbabilityBins(
        edges[filled], edges[filled + 1], stated, hits[filled], amounts, inner_edges[filled[:-1]]
    )
