"""Metrics of scores: areas under a curve, and means of a value per row."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.metrics.scored import Scored

_SMALLEST_PROBABILITY = float(np.finfo(float).eps)  # scikit-learn's floor for log loss


@dataclass(frozen=True)
class AreaMetric:
    key: str
    formula: Callable[[Ranking], tuple[float, Influence]]
    better: Literal["higher"] = "higher"


@dataclass(frozen=True)
class RowMetric:
    """The mean of `per_row`, a new array whose values lie between 0 and `most`.

    `bad` is what a clear mistake adds to a loss; without it, the values are yes or no.
    """

    key: str
    per_row: Callable[[Scored], Array]
    applies: Callable[[Scored], bool]
    better: Literal["higher", "lower"]
    most: Callable[[Scored], float] = lambda scored: 1.0
    bad: Callable[[Scored], float] | None = None


def _brier(scored: Scored) -> Array:
    loss = scored.of_truth()
    if scored.task.negative is None:
        return np.asarray(np.einsum("cr,cr->r", scored.values, scored.values) - 2 * loss + 1)
    loss -= 1
    loss *= loss
    return loss


def _log_loss(scored: Scored) -> Array:
    loss = scored.of_truth()
    np.log(loss.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY, out=loss), out=loss)
    loss *= -1
    return loss


def _has_probabilities(scored: Scored) -> bool:
    return scored.probabilities and bool(scored.classes) and scored.task.sets is None


def _worst_brier(scored: Scored) -> float:
    return 2.0 if scored.task.negative is None else 1.0


def _top(k: int) -> RowMetric:
    return RowMetric(
        f"top_{k}_accuracy",
        lambda scored: scored.rank_of_truth < k,
        lambda scored: scored.task.kind == "multiclass" and len(scored.classes) > k,
        "higher",
    )


ROC_AUC = AreaMetric("roc_auc", Ranking.auc)
AREAS = (ROC_AUC, AreaMetric("average_precision", Ranking.average_precision))
ROW_METRICS = (
    RowMetric(
        "brier", _brier, _has_probabilities, "lower", _worst_brier, lambda s: _worst_brier(s) * 0.6
    ),
    RowMetric(
        "log_loss",
        _log_loss,
        _has_probabilities,
        "lower",
        lambda scored: -math.log(_SMALLEST_PROBABILITY),
        lambda scored: 2.0,
    ),
    _top(2),
    _top(5),
)
