"""The part of a record that describes the scores."""

import numpy as np

from reportgen.analysis.calibration import handover
from reportgen.analysis.curves import curve, histogram
from reportgen.analysis.measures import Measures
from reportgen.analysis.score_estimates import ScoreEstimates
from reportgen.analysis.score_reading import Reading
from reportgen.analysis.thresholds import describe_cut, lesson_cuts, roundest, useful_cuts
from reportgen.metrics.margins import Outcomes
from reportgen.metrics.scored import Scored
from reportgen.record import Curve, Scores

_WEAKEST_CURVES = 4


def summarize_scores(found: Measures, binned: bool) -> Scores | None:
    if found.scores is None:
        return None
    scored, reading, prices = found.scores.scored, found.data.readings[found.model], found.spec.cost
    is_binary = scored.task.negative is not None
    two_groups = scored.ranking(0) if is_binary else scored.by_confidence
    if two_groups and not (two_groups.positives.total and two_groups.negatives.total):
        two_groups = None
    threshold, cuts, lesson = reading.threshold, [], []
    if is_binary and reading.predictions == "column":
        threshold = _implied_threshold(scored, reading)
    if is_binary and two_groups:
        margins, at = found.labels.margins, scored.task.positive
        now = Outcomes(margins.tp[at], margins.fp[at], margins.fn[at], margins.tn[at])
        now.negatives = margins.negatives[at]
        cuts = [
            describe_cut("current", threshold, now, prices),
            *useful_cuts(two_groups, scored.offset, prices),
        ]
        lesson = lesson_cuts(two_groups, scored.offset, scored.probabilities)
    calibration = found.scores.calibration
    return Scores(
        kind=reading.kind,
        reading=reading.reason,
        probabilities=reading.probabilities,
        n=round(scored.total(amount="n")),
        owner=None if reading.owner is None else found.classes[reading.owner],
        threshold=threshold,
        predictions=reading.predictions,
        curves=_curves(found, found.scores),
        histogram=histogram(two_groups, scored.offset, scored.probabilities)
        if two_groups
        else None,
        cuts=cuts,
        lesson_cuts=lesson,
        calibration=calibration[1] if calibration else None,
        handover=handover(scored.by_confidence, found.scores.z) if scored.by_confidence else [],
        # Binning can only turn an ordered pair into a tie, which changes its credit by a half.
        auc_error_bound=two_groups.tied_share() / 2
        if binned and is_binary and two_groups
        else None,
    )


def _curves(found: Measures, scores: ScoreEstimates) -> list[Curve]:
    areas = {
        row: area
        for row, index in enumerate(scores.scored.classes)
        if index in scores.per_class
        and (area := scores.per_class[index]["average_precision"].value) is not None
    }
    scored = scores.scored
    return [
        curve(found.classes[scored.classes[row]], scored.ranking(row), scored.offset)
        for row in sorted(areas, key=areas.__getitem__)[:_WEAKEST_CURVES]
    ]


def _implied_threshold(scored: Scored, reading: Reading) -> float | None:
    """A cut that gives the file's own predictions, if there is one."""
    scores = scored.values[0]
    said_positive = scored.is_right == scored.is_true(reading.classes[0])
    usual = 0.5 if scored.probabilities else 0.0
    # Libraries differ on a score that is exactly at the usual cut.
    differs = reading.passes(scores, usual) != said_positive
    if not (scores[differs] + scored.offset != usual).any():
        return usual
    lowest = float(scores.min(where=said_positive, initial=np.inf))
    fits = np.isfinite(lowest) and np.array_equal(scores >= lowest, said_positive)
    return roundest(scored.ranking(0), lowest, scored.offset) if fits else None
