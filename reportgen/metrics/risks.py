"""Probabilities of the positive class against what happened: their level, and their slope."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array
from reportgen.metrics.ranking import Ranking, Side
from reportgen.tally.amounts import Amounts

_SUREST = 1e-8  # a probability of exactly 0 or 1 has no log-odds
_MOST_POINTS = 50_000
_GRID_IN_LOG_ODDS = np.linspace(-18.5, 18.5, 18_501)
_MOST_STEPS = 100


class Risks(Struct, frozen=True, dict=True):
    """Points that each stand for some samples with one outcome and about one probability."""

    stated: Array
    happened: Array
    amounts: Amounts

    @cached_property
    def log_odds(self) -> Array:
        held = self.stated.clip(_SUREST, 1 - _SUREST)
        return np.asarray(np.log(held / (1 - held)))


class Fit(Struct, frozen=True):
    """`influence` is how far a unit of weight at each point moves the value. `model_variance` is
    what the value's variance would be if the fitted probabilities were the true ones. `leverage` is
    how much a unit of weight at each point helps to pin the value down, if that varies.
    """

    value: float
    influence: Callable[[Risks], Array]
    model_variance: float
    part: float | None = None
    whole: float | None = None
    leverage: Callable[[Risks], Array] | None = None


def risks_of(ranking: Ranking, offset: float) -> Risks:
    (high, of_high), (low, of_low) = (
        _thinned(side, offset) for side in (ranking.positives, ranking.negatives)
    )
    stated = (np.concatenate([high, low]) + offset).clip(0, 1)
    return Risks(stated, np.arange(len(stated)) < len(high), Amounts.concat([of_high, of_low]))


def observed_over_expected(risks: Risks) -> Fit | None:
    weight = risks.amounts.weight
    observed, expected = float(weight @ risks.happened), float(weight @ risks.stated)
    if not expected > 1e-12 * weight.sum():
        return None
    value = observed / expected
    fitted = np.minimum(value * risks.stated, 1)
    return Fit(
        value,
        lambda points: (points.happened - value * points.stated) / expected,
        float(risks.amounts.squares @ (fitted * (1 - fitted))) / expected**2,
        observed,
        expected,
    )


def calibration_intercept(risks: Risks) -> Fit | None:
    """What must be added to the log-odds, with their slope held at 1."""
    if risks.happened.all() or not risks.happened.any():
        return None
    return _logistic(risks, lambda points: (np.ones((1, len(points.stated))), points.log_odds))


def calibration_slope(risks: Risks) -> Fit | None:
    """What the log-odds must be multiplied by. It is infinite unless the classes overlap."""
    high, low = risks.log_odds[risks.happened], risks.log_odds[~risks.happened]
    if not (len(high) and len(low) and high.min() < low.max() and low.min() < high.max()):
        return None
    centre, spread = risks.log_odds.mean(), risks.log_odds.std()

    def terms(points: Risks) -> tuple[Array, float]:
        return np.stack([np.full(len(points.stated), spread), points.log_odds - centre]), 0.0

    return _logistic(risks, terms)


def _logistic(risks: Risks, terms: Callable[[Risks], tuple[Array, Array | float]]) -> Fit | None:
    """The last coefficient of a logistic regression. `terms` gives predictors and an offset."""
    (predictors, offset), sign = terms(risks), np.where(risks.happened, 1.0, -1.0)
    total = risks.amounts.weight.sum()
    share, coefficients = risks.amounts.weight / total, np.zeros(len(predictors))

    def loss(trial: Array) -> float:
        return float(share @ np.logaddexp(0, -sign * (trial @ predictors + offset)))

    for _ in range(_MOST_STEPS):  # of Newton's method, each halved until it helps
        fitted = _expit(coefficients @ predictors + offset)
        noise = fitted * (1 - fitted)
        inverse = np.linalg.pinv((predictors * share * noise) @ predictors.T)
        step = inverse @ (predictors @ (share * (risks.happened - fitted)))
        if np.abs(step).max() <= 1e-7 * (1 + np.abs(coefficients).max()):
            break
        now = loss(coefficients)
        while loss(coefficients + step) > now + 1e-14:
            step /= 2
        coefficients += step
    else:
        return None
    coefficients += step
    last = inverse[-1] / total

    def influence(points: Risks) -> Array:
        own, own_offset = terms(points)
        return np.asarray(last @ own * (points.happened - _expit(coefficients @ own + own_offset)))

    def leverage(points: Risks) -> Array:
        own, own_offset = terms(points)
        chance = _expit(coefficients @ own + own_offset)
        return np.asarray(chance * (1 - chance) * (last @ own) ** 2)

    variance = float(risks.amounts.squares @ leverage(risks))
    return Fit(float(coefficients[-1]), influence, variance, leverage=leverage)


def _expit(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def _thinned(side: Side, offset: float) -> tuple[Array, Amounts]:
    """Many scores as the mean of each narrow band, which moves a fit in its seventh digit."""
    if len(side.scores) <= _MOST_POINTS:
        return side.scores, side.amounts or Amounts.unweighted(np.ones(len(side.scores)))
    amounts, sums = side.in_bands(_expit(_GRID_IN_LOG_ODDS) - offset)
    filled = np.flatnonzero(amounts.weight > 0)
    return sums[filled] / amounts.weight[filled], amounts[filled]
