"""Choose a place to cut a ranking, and write it shortly."""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.margins import Outcomes
from reportgen.metrics.ranking import Ranking


def best_youden(ranking: Ranking) -> float:
    cuts, sweep = ranking.corners()
    return highest_best(cuts, youden(ranking, sweep))


def roundest(ranking: Ranking, cut: float, offset: float) -> float:
    """The shortest number that cuts where `cut` does, so that it can be typed as --threshold."""
    sides = (ranking.positives.scores, ranking.negatives.scores)
    below = [float(side[at - 1]) + offset for side in sides if (at := np.searchsorted(side, cut))]
    exact = Decimal(repr(round(float(cut) + offset, 15) if offset else float(cut)))
    for digits in range(2, 17):
        rounded = float(Context(digits, ROUND_FLOOR).plus(exact))
        if rounded > max(below, default=-np.inf):
            return rounded
    return float(exact)


def youden(ranking: Ranking, sweep: Outcomes) -> Array:
    """The index times a constant, which keeps ties exact."""
    return np.asarray(sweep.tp * ranking.negatives.total - sweep.fp * ranking.positives.total)


def highest_best(cuts: Array, merit: Array) -> float:
    return float(cuts[len(merit) - 1 - np.argmax(merit[::-1])])
