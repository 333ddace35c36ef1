"""Metrics of scores: areas under a curve, and means over rows or over bins, and fits of risks."""

import math
from functools import partial
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics import risks
from reportgen.metrics.metric import (
    Area,
    MeanOverBins,
    MeanOverRows,
    Metric,
    OfRisks,
    Rescaled,
    WidestGap,
    minus_one_to_one,
)
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.task import Task

_SMALLEST_PROBABILITY = float(np.finfo(float).eps)  # scikit-learn's floor for log loss


def _brier(scores: ModelScores) -> Array:
    loss = scores.of_truth()
    if scores.task.kind != "binary":
        return np.asarray(np.einsum("cr,cr->r", scores.values, scores.values) - 2 * loss + 1)
    loss -= 1
    loss *= loss
    return loss


def _log_loss(scores: ModelScores) -> Array:
    loss = scores.of_truth()
    np.log(loss.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY, out=loss), out=loss)
    loss *= -1
    return loss


def _has_probabilities(scores: ModelScores) -> bool:
    return scores.probabilities and bool(scores.classes) and scores.task.kind != "multilabel"


def _worst_brier(task: Task) -> float:
    return 1.0 if task.kind == "binary" else 2.0


def _in_the_top(k: int) -> MeanOverRows:
    return MeanOverRows(
        lambda scores: scores.rank_of_truth < k,
        is_possible=lambda scores: scores.task.kind == "multiclass" and len(scores.classes) > k,
    )


_area = partial(Metric[Area], scope="every-class", unit="number")
_of_two = partial(Metric[Any], tasks=("binary",), unit="number", undefined="one-true-class")
_loss = partial(Metric[MeanOverRows], unit="number", better="lower")
_risk = partial(
    Metric[OfRisks],
    scope="positive",
    tasks=("binary",),
    unit="ratio",
    better="neither",
    bounds=lambda task: (-math.inf, math.inf),
)

METRICS: tuple[Metric[Any], ...] = (
    _area("roc_auc", Area(Ranking.auc, "delong"), same_for_both_classes=True, other_names=("auc",)),
    _area("average_precision", Area(Ranking.average_precision, "influence")),
    _of_two("gini", Rescaled("roc_auc", 2, -1), bounds=minus_one_to_one),
    _of_two("ks", WidestGap()),
    _loss(
        "brier",
        MeanOverRows(_brier, _has_probabilities, mistake=lambda task: 0.6 * _worst_brier(task)),
        bounds=lambda task: (0.0, _worst_brier(task)),
    ),
    _loss(
        "log_loss",
        MeanOverRows(_log_loss, _has_probabilities, mistake=lambda task: 2.0),
        bounds=lambda task: (0.0, -math.log(_SMALLEST_PROBABILITY)),
    ),
    Metric("top_2_accuracy", _in_the_top(2)),
    Metric("top_5_accuracy", _in_the_top(5)),
    Metric("ece", MeanOverBins(lambda bins: np.abs(bins.gaps)), unit="number", better="lower"),
    _risk(
        "observed_expected",
        OfRisks(risks.observed_over_expected),
        bounds=lambda task: (0.0, math.inf),
        undefined="none-expected",
    ),
    _risk(
        "calibration_intercept", OfRisks(risks.calibration_intercept), undefined="one-true-class"
    ),
    _risk("calibration_slope", OfRisks(risks.calibration_slope), undefined="no-overlap"),
)
