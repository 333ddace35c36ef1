"""Whose a single score is: told from its name, and from how it agrees with the predictions."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.score_reading import (
    CERTAIN,
    CLEAR,
    ROUNDING,
    Evidence,
    Reading,
    Unusable,
    in_unit_range,
)
from reportgen.errors import ReportgenError, quoted
from reportgen.load import column_names as usual
from reportgen.load.table import plain

_FEW_ROWS = 10


def read_single_score(evidence: Evidence, positive_is_guess: bool) -> Reading:
    if evidence.task.negative is not None:
        return _one_of_two(evidence, positive_is_guess)
    if _named_class(evidence) is not None or evidence.task.classes == 1:
        raise Unusable("one-class-only", "is one class's score, but there are not two classes")
    return _confidence(evidence, "many-classes")


def _one_of_two(evidence: Evidence, positive_is_guess: bool) -> Reading:
    use, positive, negative = evidence.use, evidence.task.positive, evidence.task.negative
    assert positive is not None and negative is not None
    scores, probabilities = evidence.sample[0], in_unit_range(evidence.raw)
    separation = evidence.separation(scores)
    lean = 0.0 if separation is None else separation - 0.5
    agrees = (positive if lean > 0 else negative) if abs(lean) >= CLEAR - 0.5 else None
    splits = abs(lean) >= CERTAIN - 0.5
    # The more likely of two classes never has less than half.
    could_be_confidence = probabilities and not (evidence.raw < 0.5 - ROUNDING).any()

    def owned_by(owner: int, reason: str) -> Reading:
        return Reading("class", reason, probabilities, [0], [positive], owner)

    if use.form == "confidence":
        if splits and probabilities and not could_be_confidence:
            raise Unusable("contradicts", "is one class's score. Pass it as --score")
        return _confidence(evidence, "named")
    if (named := _named_class(evidence)) is not None:
        if agrees not in (None, named):
            raise Unusable("contradicts", "is high when the other class is predicted")
        return owned_by(named, "name")
    if could_be_confidence and not use.named:
        sounds_so = plain(use.columns[0]) in usual.CONFIDENCE
        if sounds_so or (evidence.has_predictions and not splits):
            return _confidence(evidence, "agreement")
    if could_be_confidence and separation is not None and not splits and len(scores) >= _FEW_ROWS:
        raise Unusable("contradicts", "looks like the predicted class's. Pass it as --confidence")
    if agrees is not None:
        return owned_by(agrees, "agreement")
    if separation is not None and not use.named and np.ptp(scores) > 0:
        raise Unusable("unrelated")
    if positive_is_guess:
        pair = " or ".join(quoted(evidence.labels.classes[index]) for index in (positive, negative))
        raise ReportgenError(
            f"Nothing says whether a high {quoted(use.columns[0])} means {pair}. "
            "Name that class with --positive."
        )
    return owned_by(positive, "positive")


def _confidence(evidence: Evidence, reason: str) -> Reading:
    probabilities, task = in_unit_range(evidence.raw), evidence.task
    if not evidence.has_predictions:
        raise Unusable(None, "is a confidence, which needs a prediction column. Pass --pred")
    if not probabilities and not evidence.use.named:
        raise Unusable("unrelated")
    reading = Reading("confidence", reason, probabilities, [0], [])
    if task.negative is None or task.positive is None:
        return reading
    if not probabilities:
        raise Unusable(None, "must lie between 0 and 1, or be written with %")
    return replace(reading, classes=[task.positive])


def _named_class(evidence: Evidence) -> int | None:
    """The class that the column is named after."""
    use, task = evidence.use, evidence.task
    if use.form != "score":
        return None
    found = evidence.labels.find(use.names[0], loosely=True)
    if found is None and not use.named and use.names != use.columns:
        raise Unusable("classes-differ", "names no class. Pass it as --score")
    return found if task.negative is None or found in (task.positive, task.negative) else None
