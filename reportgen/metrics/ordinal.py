"""Metrics for ordered classes, where a near miss is better than a far one."""

from functools import partial

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Fraction, Metric, OfCounts, minus_one_to_one
from reportgen.metrics.task import Task

_ordinal = partial(Metric[OfCounts], tasks=("ordinal",), unit="number")


def _steps(cells: Cells) -> Array:
    return np.asarray(abs(cells.graded.pred - cells.truth))


def _errors(m: Margins) -> Array:
    assert m.task.grades is not None
    return np.asarray(m.task.grades[m.cells.graded.pred] - m.task.grades[m.cells.truth])


def _span(task: Task) -> float:
    assert task.grades is not None
    return float(np.ptp(task.grades))


def _linear_kappa(m: Margins) -> Fraction:
    # A pair is one step further apart for each boundary between classes that it straddles.
    true, said = m.support.cumsum(-1), m.graded.predicted.cumsum(-1)
    straddling = true * (said[..., -1:] - said) + said * (true[..., -1:] - true)
    by_chance = ratio(straddling.sum(-1), m.total, 0.0)
    return by_chance - m.sum_of(_steps(m.cells)), by_chance


def _quadratic_kappa(m: Margins) -> Fraction:
    # Counted from the commonest class, so that one class alone gives exactly 0.
    place = np.arange(m.task.classes) - m.support.argmax(-1)[..., None]
    true, said = m.support * place, m.graded.predicted * place
    by_chance = ((true + said) * place).sum(-1) - 2 * ratio(
        true.sum(-1) * said.sum(-1), m.total, 0.0
    )
    return by_chance - m.sum_of(_steps(m.cells) ** 2), by_chance


_kappa = partial(_ordinal, undefined="one-class", bounds=minus_one_to_one)
METRICS = (
    _kappa("linear_kappa", OfCounts(_linear_kappa, "resampling")),
    _kappa("quadratic_kappa", OfCounts(_quadratic_kappa, "resampling")),
    _ordinal(
        "mae",
        OfCounts(lambda m: (m.sum_of(np.abs(_errors(m))), m.total), "resampling"),
        better="lower",
        bounds=lambda task: (0.0, _span(task)),
    ),
    _ordinal(
        "within_one",
        OfCounts(
            lambda m: (m.sum_of(_steps(m.cells) <= 1), m.total),
            per_cell=lambda cells, _: (_steps(cells) <= 1, cells.every),
        ),
        unit="share",
    ),
    _ordinal(
        "mean_error",
        OfCounts(lambda m: (m.sum_of(_errors(m)), m.total), "resampling"),
        better="neither",
        bounds=lambda task: (-_span(task), _span(task)),
    ),
)
