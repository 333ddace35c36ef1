"""Paired differences between two models' metrics of scores."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, ratio
from reportgen.inference.differences import Differences
from reportgen.inference.jackknife import without_dust
from reportgen.inference.linearized import Linearized
from reportgen.inference.moves import Moves
from reportgen.inference.paired import PairedDifference, like_tango, normal
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.metrics.catalogue import METRICS, with_formula
from reportgen.metrics.metric import MeanOverRows, Rescaled
from reportgen.metrics.model_scores import ModelScores
from reportgen.record.comparison import Shared
from reportgen.tally.amounts import Amounts

_ENOUGH_TO_BE_NORMAL = 10  # samples or groups that the variance rests on
_MISTAKE_AMONG_ENOUGH = 0.25 / 20  # how far one sample of a class of 20 moves ROC AUC
_FOR_UNEVEN_WEIGHTS = 2.5  # about what Student's t adds to a variance, times its degrees of freedom


def score_differences(before: ScoreEstimates, after: ScoreEstimates) -> Differences:
    """Both must have been measured on the same rows, with `paired`."""
    differences = Differences()
    for key in [key for key in before.linearized if key in after.linearized]:
        old, new, formula = before.linearized[key], after.linearized[key], METRICS[key].formula
        if old.estimate.value is None or new.estimate.value is None:
            differences[key] = None
        elif isinstance(formula, MeanOverRows) and formula.mistake is None:
            differences[key] = _of_shares(
                before, formula.per_row(before.scores), formula.per_row(after.scores)
            )
        else:
            differences[key] = _of_influences(before, key, old, new)
        if paired := differences[key]:
            n = round(float(before.scores.total().samples))
            differences[key] = replace(
                paired, scored=Shared(n, old.estimate.value or 0.0, new.estimate.value or 0.0)
            )
    for metric in with_formula(Rescaled):
        if metric.applies(before.scores.task) and metric.formula.area in differences:
            of_area = differences[metric.formula.area]
            differences[metric.key] = of_area and _rescaled(of_area, metric.formula)
    return differences


def _rescaled(paired: PairedDifference, formula: Rescaled) -> PairedDifference:
    assert paired.scored is not None
    value, low, high = (formula.factor * end for end in (paired.value, paired.low, paired.high))
    before, after = (
        formula.factor * area + formula.shift
        for area in (paired.scored.before, paired.scored.after)
    )
    return replace(
        paired, value=value, low=low, high=high, scored=Shared(paired.scored.n, before, after)
    )


def _of_shares(before: ScoreEstimates, was: Array, now: Array) -> PairedDifference | None:
    scores, every = before.scores, np.ones(len(was), bool)
    amounts = scores.amounts or Amounts.unweighted(scores.weight)
    moves = Moves.among(every, (was, now), amounts, scores.grouping, before.weight_of_error.max())
    return moves.difference(before.design)


def _of_influences(
    before: ScoreEstimates, key: str, old: Linearized, new: Linearized
) -> PairedDifference:
    assert old.influence is not None and new.influence is not None
    design, scores, influence = before.design, before.scores, new.influence - old.influence
    value = (new.estimate.value or 0.0) - (old.estimate.value or 0.0)
    variance, telling = design.variance(influence, scores.amounts), _telling(influence, scores)
    effect = 1.0
    if old.jackknife and new.jackknife:
        jackknife = replace(old.jackknife, changes=new.jackknife.changes - old.jackknife.changes)
        effect, telling = (
            float(design.effect(variance, jackknife)),
            min(telling, float(jackknife.telling)),
        )
    is_delong = key == "roc_auc" and scores.task.kind == "binary"
    variance += old.unseen if is_delong else old.mistake**2 / 4
    if is_delong:  # a class of a few samples shows little of its own spread
        variance += max(old.mistake**2 - _MISTAKE_AMONG_ENOUGH**2, 0)
        if design.size(scores.total()) < 0.99 * scores.total().samples:
            variance *= 1 + _FOR_UNEVEN_WEIGHTS / max(telling, 1)
    least, most = METRICS[key].bounds(scores.task)
    if telling >= _ENOUGH_TO_BE_NORMAL:
        return normal(
            design, value, variance * effect, most - least, "delong" if is_delong else "influence"
        )
    # So few samples differ that others might hold a change unlike any here.
    step = min(old.mistake * effect * (1 - telling / _ENOUGH_TO_BE_NORMAL), most - least)
    return like_tango(design, value, variance * effect, step, most - least, "influence-tango")


def _telling(influence: Array, scores: ModelScores) -> float:
    """About how many samples the variance rests on."""
    samples = scores.amounts.samples if scores.amounts else np.ones(len(influence))
    moves = without_dust(influence * scores.weight / samples)
    squared = ratio(moves, np.abs(moves).max(), 0.0) ** 2
    return float(ratio((samples @ squared) ** 2, samples @ squared**2, 0.0))
