"""Assemble the part of a record that describes the scores."""

import numpy as np

from reportgen.analysis.measurement import Measurement
from reportgen.analysis.scores.calibration import describe_calibration, handover
from reportgen.analysis.scores.curves import curve, histogram
from reportgen.analysis.scores.cuts import Prices, describe_cut, lesson_cuts, useful_cuts
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.metrics.cuts import roundest
from reportgen.metrics.margins import Outcomes
from reportgen.metrics.model_scores import ModelScores
from reportgen.record.types import Curve, ScoreSummary
from reportgen.settle.scores.reading import Reading

_WEAKEST_CURVES = 4


def summarize_scores(whole: Measurement, prices: Prices, binned: bool) -> ScoreSummary | None:
    if whole.of_scores is None:
        return None
    scores, reading = whole.of_scores.scores, whole.observations.readings[whole.model]
    two_groups = (
        scores.two_groups if scores.two_groups and scores.two_groups.has_both_sides else None
    )
    threshold, cuts, for_lesson, error_bound = reading.threshold, [], [], None
    if whole.task.kind == "binary" and reading.predictions == "column":
        threshold = _implied_threshold(scores, reading)
    if whole.task.kind == "binary" and two_groups:
        current = describe_cut("current", threshold, _current_outcomes(whole), prices)
        cuts = [current, *useful_cuts(two_groups, scores.offset, prices)]
        for_lesson = lesson_cuts(two_groups, scores.offset, scores.probabilities)
        # Binning can only turn an ordered pair into a tie, which changes its credit by a half.
        error_bound = two_groups.tied_share() / 2 if binned else None
    return ScoreSummary(
        kind=reading.kind,
        reading=reading.reason,
        probabilities=reading.probabilities,
        n=round(float(scores.total().samples)),
        owner=None if reading.owner is None else whole.classes[reading.owner],
        threshold=threshold,
        predictions=reading.predictions,
        curves=_curves(whole, whole.of_scores),
        histogram=histogram(two_groups, scores.offset, scores.probabilities)
        if two_groups
        else None,
        cuts=cuts,
        lesson_cuts=for_lesson,
        calibration=describe_calibration(whole.of_scores),
        handover=handover(whole.of_scores),
        auc_error_bound=error_bound,
        scale=reading.scale,
    )


def _current_outcomes(whole: Measurement) -> Outcomes:
    margins, at = whole.margins, whole.task.positive
    outcomes = Outcomes(margins.tp[at], margins.fp[at], margins.fn[at], margins.tn[at])
    outcomes.negatives = margins.negatives[at]  # which include those with no valid prediction
    return outcomes


def _curves(whole: Measurement, estimates: ScoreEstimates) -> list[Curve]:
    scores = estimates.scores
    areas = {
        row: area
        for row, index in enumerate(scores.classes)
        if index in estimates.per_class
        and (area := estimates.per_class[index]["average_precision"].value) is not None
    }
    return [
        curve(whole.classes[scores.classes[row]], scores.ranking(row), scores.offset)
        for row in sorted(areas, key=areas.__getitem__)[:_WEAKEST_CURVES]
    ]


def _implied_threshold(scores: ModelScores, reading: Reading) -> float | None:
    """A cut that gives the file's own predictions, if there is one."""
    values = scores.values[0]
    said_positive = scores.is_right == scores.is_true(reading.classes[0])
    usual = 0.5 if scores.probabilities else 0.0
    # Libraries differ on a score that is exactly at the usual cut.
    differs = reading.passes(values, usual) != said_positive
    if not (values[differs] + scores.offset != usual).any():
        return usual
    lowest = float(values.min(where=said_positive, initial=np.inf))
    fits = np.isfinite(lowest) and np.array_equal(values >= lowest, said_positive)
    return roundest(scores.ranking(0), lowest, scores.offset) if fits else None
