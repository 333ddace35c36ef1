"""Whose a single score is: told from its name, and from how it agrees with the predictions."""

import numpy as np
from msgspec.structs import replace

from reportgen.errors import ReportgenError, quoted
from reportgen.settle.scores.reading import (
    CERTAIN,
    CLEAR,
    ROUNDING,
    Reading,
    ScoreColumns,
    Unusable,
    in_unit_range,
)
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_FEW_ROWS = 10


def read_single_score(columns: ScoreColumns, positive_is_guess: bool) -> Reading:
    if columns.task.kind == "binary":
        return _one_of_two(columns, positive_is_guess)
    if _named_class(columns) is not None or columns.task.classes == 1:
        raise Unusable("one-class-only", "is one class's score, but there are not two classes")
    return _confidence(columns, "many-classes")


def _one_of_two(columns: ScoreColumns, positive_is_guess: bool) -> Reading:
    use, (positive, negative) = columns.use, columns.task.pair
    scores, probabilities = columns.sample[0], in_unit_range(columns.raw)
    separation = columns.separation(scores)
    lean = 0.0 if separation is None else separation - 0.5
    agrees = (positive if lean > 0 else negative) if abs(lean) >= CLEAR - 0.5 else None
    splits = abs(lean) >= CERTAIN - 0.5
    # The more likely of two classes never has less than half.
    could_be_confidence = probabilities and not (columns.raw < 0.5 - ROUNDING).any()

    def owned_by(owner: int, reason: str) -> Reading:
        return Reading("class", reason, probabilities, [0], [positive], owner)

    if use.form == "confidence":
        if splits and probabilities and not could_be_confidence:
            raise Unusable("contradicts", "is one class's score. Pass it as --score")
        return _confidence(columns, "named")
    if (named := _named_class(columns)) is not None:
        if agrees not in (None, named):
            raise Unusable("contradicts", "is high when the other class is predicted")
        return owned_by(named, "name")
    if could_be_confidence and not use.named:
        sounds_so = plain(use.columns[0]) in usual.CONFIDENCE
        if sounds_so or (columns.has_predictions and not splits):
            return _confidence(columns, "agreement")
    if could_be_confidence and separation is not None and not splits and len(scores) >= _FEW_ROWS:
        raise Unusable("contradicts", "looks like the predicted class's. Pass it as --confidence")
    if agrees is not None:
        return owned_by(agrees, "agreement")
    if separation is not None and not use.named and np.ptp(scores) > 0:
        raise Unusable("unrelated")
    if positive_is_guess:
        pair = " or ".join(quoted(columns.labels.classes[index]) for index in (positive, negative))
        raise ReportgenError(
            f"Nothing says whether a high {quoted(use.columns[0])} means {pair}. "
            "Name that class with --positive."
        )
    return owned_by(positive, "positive")


def _confidence(columns: ScoreColumns, reason: str) -> Reading:
    probabilities, task = in_unit_range(columns.raw), columns.task
    if not columns.has_predictions:
        raise Unusable(None, "is a confidence, which needs a prediction column. Pass --pred")
    if not probabilities and not columns.use.named:
        raise Unusable("unrelated")
    reading = Reading("confidence", reason, probabilities, [0], [])
    if task.kind != "binary":
        return reading
    if not probabilities:
        raise Unusable(None, "must lie between 0 and 1, or be written with %")
    return replace(reading, classes=[task.pair[0]])


def _named_class(columns: ScoreColumns) -> int | None:
    """The class that the column is named after."""
    use, task = columns.use, columns.task
    if use.form != "score":
        return None
    index = columns.labels.find(use.names[0], loosely=True)
    if index is None and not use.named and use.names != use.columns:
        raise Unusable("classes-differ", "names no class. Pass it as --score")
    return index if task.kind != "binary" or index in task.pair else None
