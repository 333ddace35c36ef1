"""Assemble the part of a record that describes the scores."""

import numpy as np

from reportgen.analysis.measurement import Measurement
from reportgen.analysis.scores.calibration import describe_calibration, handover
from reportgen.analysis.scores.curves import curve, histogram
from reportgen.analysis.scores.cuts import current_cut, lesson_cuts, lesson_scores, useful_cuts
from reportgen.analysis.scores.net_benefit import decision_curve
from reportgen.analysis.scores.tenths import tenths
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.metrics.cuts import roundest
from reportgen.metrics.model_scores import ModelScores
from reportgen.options.spec import Spec
from reportgen.record.scores import Curve, ScoreSummary
from reportgen.settle.scores.reading import Reading

_WEAKEST_CURVES = 4


def summarize_scores(whole: Measurement, spec: Spec, binned: bool) -> ScoreSummary | None:
    if whole.of_scores is None:
        return None
    scores, reading = whole.of_scores.scores, whole.observations.readings[whole.model]
    two_groups = (
        scores.two_groups if scores.two_groups and scores.two_groups.has_both_sides else None
    )
    threshold, cuts, for_lesson, error_bound, decisions = reading.threshold, [], [], None, None
    if whole.task.kind == "binary" and reading.predictions == "column":
        threshold = _implied_threshold(scores, reading)
    if whole.task.kind == "binary" and two_groups:
        cuts = [current_cut(whole, threshold, spec.cost), *useful_cuts(whole, scores, spec.cost)]
        if scores.probabilities:
            decisions = decision_curve(whole.design, scores, spec.cost)
        if not scores.is_scorecard:  # the lesson is about high scores being positive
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
        histogram=histogram(two_groups, scores) if two_groups else None,
        cuts=cuts,
        lesson_cuts=for_lesson,
        lesson_scores=lesson_scores(two_groups, scores.offset)
        if two_groups and for_lesson
        else None,
        calibration=describe_calibration(whole.of_scores, spec.bins is not None),
        handover=handover(whole.of_scores),
        auc_error_bound=error_bound,
        scale=reading.scale,
        is_scorecard=reading.is_scorecard,
        aim=reading.aim,
        tuned_on=reading.tuned_on,
        tenths=tenths(whole.design, scores) if cuts or whole.of_scores.bins else [],
        decision_curve=decisions,
    )


def _curves(whole: Measurement, estimates: ScoreEstimates) -> list[Curve]:
    scores = estimates.scores
    areas = {
        row: area
        for row, index in enumerate(scores.classes)
        if index in estimates.per_class
        and (area := estimates.per_class[index]["average_precision"].value) is not None
    }
    return [
        curve(whole.classes[scores.classes[row]], scores.ranking(row), scores)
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
    return roundest(scores, lowest) if fits else None
