"""An estimate from scores, with what a mean over classes or a test between two of them needs."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.inference.jackknife import Jackknife, without_dust
from reportgen.metrics.grouping import without_each
from reportgen.metrics.model_scores import ModelScores
from reportgen.record.estimates import Estimate


class Linearized(Struct, frozen=True):
    estimate: Estimate
    variance: float = 0.0  # if the rows were unrelated
    jackknife: Jackknife | None = None
    influence: Array | None = None  # how far each row's weight moves it
    mistake: float = 0.0  # how far one more mistake would
    bias: float = 0.0
    unseen: float = 0.0  # the variance that a miss would add by being heavier than those seen


def jackknife_of(
    scores: ModelScores,
    influence: Array,
    is_positive: Array | None = None,
    leverage: Array | float = 1.0,
) -> Jackknife | None:
    """Leaving out a group removes its rows' influence, spread over the weight that is left.

    An area is a mean over the positives and a mean over the negatives, so each is treated apart.
    Its degrees of freedom are those of the side with fewer groups. In a regression, each row's
    weight counts by its `leverage`.
    """
    grouping = scores.grouping
    if grouping is None:
        return None
    side = np.zeros(len(scores), bool) if is_positive is None else is_positive
    weights = grouping.sums_by(side, 2, scores.weight * leverage)
    totals = grouping.sums_by(side, 2, influence * scores.weight)
    changes = -ratio(totals * weights.sum(axis=0), without_each(weights), 0.0).sum(axis=1)
    of_rows = scores.amounts.squares if scores.amounts else scores.weight
    squares: Array = np.bincount(side, of_rows * leverage**2, 2)
    sides = [
        Jackknife(without_dust(changes), weights[:, at], squares[at], grouping.usual_samples)
        for at in np.flatnonzero(squares)
    ]
    return min(sides, key=lambda jackknife: float(jackknife.groups))
