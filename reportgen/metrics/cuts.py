"""Choose a place to cut a ranking, and write it shortly."""

from collections.abc import Mapping
from decimal import ROUND_FLOOR, Context, Decimal
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.per_class import F1, PRECISION
from reportgen.metrics.ranking import Ranking
from reportgen.record.scores import Aim

Prices = Mapping[str, float] | None

_NEARLY = 1 - 1e-12  # so that a share which is exactly on its target reaches it


class CutFinder:
    """It looks only at cuts that no other beats on both kinds of error."""

    def __init__(self, ranking: Ranking, prices: Prices) -> None:
        self._positives, self._negatives = ranking.positives.total, ranking.negatives.total
        self._cuts, self._sweep = ranking.corners()
        self._prices = prices

    def cut_for(self, aim: Aim) -> float | None:
        """Among the scores as they are ranked. Infinite for "never", and None if out of reach."""
        sweep, target = self._sweep, (aim.target or 0) * _NEARLY
        match aim.metric:
            case "recall":
                return float(self._cuts[np.count_nonzero(sweep.tp >= target * self._positives) - 1])
            case "specificity":
                return self._lowest(sweep.tn >= target * self._negatives)
            case "precision":
                return self._lowest(self._precision >= target)
            case "f1":
                return self._highest_best(F1.formula.value(sweep))
            case "youden":  # times a constant, which keeps ties exact
                return self._highest_best(sweep.tp * self._negatives - sweep.fp * self._positives)
            case "cost":
                assert self._prices is not None
                total = sweep.fp * self._prices["fp"] + sweep.fn * self._prices["fn"]
                never = self._positives * self._prices["fn"] < total.min()
                return np.inf if never else self._highest_best(-total)

    @cached_property
    def _precision(self) -> Array:
        return PRECISION.formula.value(self._sweep)

    def _lowest(self, reaches: Array) -> float | None:
        return float(self._cuts[np.argmax(reaches)]) if reaches.any() else None

    def _highest_best(self, merit: Array) -> float:
        return float(self._cuts[len(merit) - 1 - np.argmax(merit[::-1])])


def roundest(scores: ModelScores, cut: float) -> float:
    """The shortest number that cuts where `cut` does, so that it can be typed as --threshold."""
    ranking, offset = scores.ranking(0), scores.offset
    sides = (ranking.positives.scores, ranking.negatives.scores)
    below = [float(side[at - 1]) for side in sides if (at := np.searchsorted(side, cut))]
    if scores.is_scorecard:
        return _shortest(-float(cut), -max(below, default=float(cut) - max(abs(cut) / 10, 1)))
    highest = round(float(cut) + offset, 15) if offset else float(cut)
    return _shortest(max(below, default=-np.inf) + offset, highest)


def _shortest(above: float, at_most: float) -> float:
    exact = Decimal(repr(float(at_most)))
    for digits in range(2, 17):
        rounded = float(Context(digits, ROUND_FLOOR).plus(exact))
        if rounded > above:
            return rounded
    return at_most
