"""Metrics of the whole matrix."""

from collections.abc import Callable

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import SINGLE_LABEL, Fraction, Metric, signed
from reportgen.metrics.per_class import F1, PRECISION, RECALL

_MULTILABEL = ("multilabel",)
_SAMPLES_TO_SEE_A_CLASS = 25


def _averages(of: Metric) -> tuple[Metric, ...]:
    def mean(margins: Margins, weights: Array) -> Fraction:
        # An undefined term counts as 0, as in scikit-learn.
        return (ratio(*of.formula(margins), 0.0) * weights).sum(-1), weights.sum(-1)

    def pooled(m: Margins) -> Fraction:
        return of.formula(Outcomes(m.tp.sum(-1), m.fp.sum(-1), m.fn.sum(-1), m.tn.sum(-1)))

    def average(kind: str, weights: Callable[[Margins], Array]) -> Metric:
        return Metric(
            f"{kind}_{of.key}",
            lambda m: mean(m, weights(m)),
            "resampling",
            "no-labels",
            without_zeros=lambda m: mean(m, weights(m) * _counts_anyway(of, m)),
        )

    return (
        average("macro", lambda m: m.occurs),
        average("weighted", lambda m: m.support),
        Metric(f"micro_{of.key}", pooled, "resampling", "no-labels", tasks=_MULTILABEL),
    )


def _counts_anyway(of: Metric, m: Margins) -> Array:
    """The defined terms, and stray answers: those stay 0 however large the sample is.

    In a small sample, a few classes that are never true may be real ones that it missed.
    """
    is_true, classes = m.support > 0, m.occurs.sum()
    is_small = m.cells.n.sum() < _SAMPLES_TO_SEE_A_CLASS * classes and classes <= 2 * is_true.sum()
    are_strays = m.task.sets is None and not is_small
    return np.asarray(np.where(is_true, of.formula(m)[1] > 0, are_strays))


def _balanced_accuracy(m: Margins) -> Fraction:
    return ratio(m.tp, m.support, 0.0).sum(-1), (m.support > 0).sum(-1)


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


ACCURACY = Metric("accuracy", lambda m: (m.right, m.total), "wilson", tasks=SINGLE_LABEL)
SUBSET_ACCURACY = Metric("subset_accuracy", ACCURACY.formula, "wilson", tasks=_MULTILABEL)
METRICS = (
    ACCURACY,
    SUBSET_ACCURACY,
    Metric(
        "majority_baseline",
        lambda m: (m.by_answer.max(-1), m.total),
        "wilson-largest",
        better="neither",
    ),
    Metric("balanced_accuracy", _balanced_accuracy, "resampling", tasks=SINGLE_LABEL),
    *(average for of in (PRECISION, RECALL, F1) for average in _averages(of)),
    Metric("mcc", _mcc, "resampling", "no-variation", bounds=signed, tasks=SINGLE_LABEL),
    Metric("kappa", _kappa, "resampling", "one-class", bounds=signed, tasks=SINGLE_LABEL),
    Metric(
        "hamming_loss",
        lambda m: ((m.fp + m.fn).sum(-1), m.total * m.task.classes),
        "resampling",
        better="lower",
        tasks=_MULTILABEL,
    ),
)
