"""Metrics of the whole matrix."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import (
    SINGLE_LABEL,
    Average,
    Fraction,
    Metric,
    OfCounts,
    minus_one_to_one,
)
from reportgen.metrics.per_class import F1, PRECISION, RECALL
from reportgen.metrics.task import Task

_MULTILABEL = ("multilabel",)
_SAMPLES_TO_SEE_A_CLASS = 25


def _mean(of: OfCounts, weights: Callable[[Outcomes, Task], Array]) -> OfCounts:
    def terms(classes: Outcomes, task: Task) -> Fraction:
        # An undefined term counts as 0, as in scikit-learn.
        weight = weights(classes, task)
        return ratio(*of.fraction(classes), 0.0) * weight, weight

    def summed(m: Margins, counted: Array | None = None) -> Fraction:
        part, whole = terms(m, m.task)
        if counted is not None:
            part, whole = part * counted, whole * counted
        return part.sum(-1), whole.sum(-1)

    return OfCounts(
        summed, "resampling", Average(terms, lambda m: summed(m, _counts_anyway(of, m)))
    )


def _equally(classes: Outcomes, task: Task) -> Array:
    return classes.support > 0 if task.averages_true_classes else classes.occurs


def _averages(of: Metric[OfCounts]) -> tuple[Metric[OfCounts], ...]:
    def pooled(m: Margins) -> Fraction:
        return of.formula.fraction(Outcomes(m.tp.sum(-1), m.fp.sum(-1), m.fn.sum(-1), m.tn.sum(-1)))

    declared = partial(Metric[OfCounts], undefined="no-labels")
    return (
        declared(f"macro_{of.key}", _mean(of.formula, _equally)),
        declared(f"weighted_{of.key}", _mean(of.formula, lambda classes, _: classes.support)),
        declared(f"micro_{of.key}", OfCounts(pooled, "resampling"), tasks=_MULTILABEL),
    )


def _counts_anyway(term: OfCounts, m: Margins) -> Array:
    """The defined terms, and stray answers: those stay 0 however large the sample is.

    In a small sample, a few classes that are never true may be real ones that it missed.
    """
    is_true, classes = m.support > 0, m.occurs.sum()
    samples = m.cells.amounts.samples.sum()
    is_small = samples < _SAMPLES_TO_SEE_A_CLASS * classes and classes <= 2 * is_true.sum()
    are_strays = m.task.kind != "multilabel" and not is_small
    return np.asarray(np.where(is_true, term.fraction(m)[1] > 0, are_strays))


def _beyond_chance(m: Margins) -> Array:
    return np.asarray(m.right * m.total - (m.support * m.predicted).sum(-1))


def _spread(totals: Array) -> Array:
    """The sum squared minus the sum of squares, in a form that is exactly 0 for a single total."""
    return np.asarray((totals * (totals.sum(-1, keepdims=True) - totals)).sum(-1))


def _mcc(m: Margins) -> Fraction:
    answers = np.concatenate([m.predicted, m.unanswered[..., None]], -1)
    return _beyond_chance(m), np.sqrt(_spread(m.support) * _spread(answers))


def _kappa(m: Margins) -> Fraction:
    return _beyond_chance(m), (m.predicted * m.negatives).sum(-1) + m.unanswered * m.total


_agreement = partial(Metric[OfCounts], tasks=SINGLE_LABEL, unit="number", bounds=minus_one_to_one)

ACCURACY = Metric(
    "accuracy",
    OfCounts(lambda m: (m.right, m.total), per_cell=lambda cells, _: (cells.is_right, cells.every)),
    tasks=SINGLE_LABEL,
)
MAJORITY_BASELINE = Metric(
    "majority_baseline",
    OfCounts(lambda m: (m.by_answer.max(-1), m.total), "wilson-largest"),
    better="neither",
)
KAPPA = _agreement("kappa", OfCounts(_kappa, "resampling"), undefined="one-class")
METRICS = (
    ACCURACY,
    Metric("subset_accuracy", ACCURACY.formula, tasks=_MULTILABEL),
    MAJORITY_BASELINE,
    Metric(
        "balanced_accuracy",
        _mean(RECALL.formula, lambda classes, _: classes.support > 0),
        tasks=SINGLE_LABEL,
    ),
    *(average for of in (PRECISION, RECALL, F1) for average in _averages(of)),
    _agreement("mcc", OfCounts(_mcc, "resampling"), undefined="no-variation"),
    KAPPA,
    Metric(
        "hamming_loss",
        OfCounts(lambda m: ((m.fp + m.fn).sum(-1), m.total * m.task.classes), "resampling"),
        tasks=_MULTILABEL,
        better="lower",
    ),
)
