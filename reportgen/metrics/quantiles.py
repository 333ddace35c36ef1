"""Quantiles of a ranking's two sides together, found without merging them."""

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.ranking import Ranking, Side


def starts_of_bands(ranking: Ranking, bands: int) -> Array:
    """Rising scores that each start a band of about equal weight, but for the first band.

    Tied scores stay together, on whichever side of a boundary is nearer.
    """
    wanted = (ranking.positives.total + ranking.negatives.total) * np.arange(1, bands) / bands
    short = np.min([_lowest_within(ranking, side, wanted) for side in _sides(ranking)], axis=0)
    long = highest_below(ranking, short)
    is_nearer = _at_least(ranking, long) - wanted < wanted - _at_least(ranking, short)
    starts = np.unique(np.where(is_nearer & (long > lowest_score(ranking)), long, short))
    return np.asarray(starts[np.isfinite(starts) & (starts > lowest_score(ranking))])


def highest_below(ranking: Ranking, cuts: Array) -> Array:
    """Minus infinity where there is no such score."""
    highest = []
    for side in _sides(ranking):
        below = np.searchsorted(side.scores, cuts)
        highest.append(np.where(below > 0, side.scores[below - 1], -np.inf))
    return np.asarray(np.max(highest, axis=0))


def lowest_score(ranking: Ranking) -> float:
    return float(min(side.scores[0] for side in _sides(ranking)))


def _sides(ranking: Ranking) -> list[Side]:
    return [side for side in (ranking.positives, ranking.negatives) if len(side.scores)]


def _at_least(ranking: Ranking, cuts: Array) -> Array:
    return np.asarray(ranking.positives.at_least(cuts) + ranking.negatives.at_least(cuts))


def _lowest_within(ranking: Ranking, side: Side, weights: Array) -> Array:
    """By bisection, the side's lowest scores that no more than these weights reach."""
    low, high = np.zeros(len(weights), int), np.full(len(weights), len(side.scores))
    while (low < high).any():
        middle = (low + high) // 2
        fits = _at_least(ranking, side.scores.take(middle, mode="clip")) <= weights
        low, high = np.where(fits, low, np.minimum(middle + 1, high)), np.where(fits, middle, high)
    return np.where(low < len(side.scores), side.scores.take(low, mode="clip"), np.inf)
