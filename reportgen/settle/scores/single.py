"""Whose a single score is: a class's, or that of whichever class was predicted."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.rivals import Candidate, weigh
from reportgen.settle.scores.reading import CERTAIN, CLEAR, Reading, ScoreColumns, Unusable
from reportgen.settle.scores.scale import ROUNDING
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_FEW_ROWS = 10
# How well one cut of a reading gives the predictions.
_LEANS, _NEARLY, _EXACTLY, _AT_ONE_HALF = 1, 2, 3, 4


def read_single_score(
    columns: ScoreColumns, score_of: int | None, positive_is_guess: bool
) -> Reading:
    if columns.task.kind == "binary":
        return _one_of_two(columns, score_of, positive_is_guess)
    if score_of is not None or _named_class(columns) is not None or columns.task.classes == 1:
        raise Unusable("one-class-only", "is one class's score, but there are not two classes")
    if not columns.use.named and _one_cut_gives_two_answers(columns):
        raise Unusable("one-class-only")
    return _confidence(columns, "many-classes")


def _one_cut_gives_two_answers(columns: ScoreColumns) -> bool:
    """As a two-class model's score does, when a stray truth makes a third class."""
    scores, answers = columns.sample[0], np.unique(columns.pred)
    if len(answers) != 2 or len(scores) < _FEW_ROWS:
        return False
    first, second = (scores[columns.pred == answer] for answer in answers)
    return bool(first.max() <= second.min() or second.max() <= first.min()) and np.ptp(scores) > 0


def _one_of_two(columns: ScoreColumns, score_of: int | None, positive_is_guess: bool) -> Reading:
    use, column = columns.use, columns.use.columns[0]
    fitting = _fitting(columns)
    best_fit = max((candidate.support for candidate in fitting), default=0)
    best = [candidate.reading for candidate in fitting if candidate.support == best_fit]
    if use.form == "confidence":
        if best_fit >= _NEARLY and all(reading.kind == "class" for reading in best):
            advice = Advice("To read it as that", {"score": column}, replaces="confidence")
            raise Unusable("contradicts", "looks like the score of one class", advice)
        return _confidence(columns, "named")
    owner = _named_class(columns) if score_of is None else score_of
    if owner is not None:
        if any(candidate.reading.owner not in (None, owner) for candidate in fitting):
            raise Unusable("contradicts", "is high when the other class is predicted")
        return _owned_by(columns, owner, "name" if score_of is None else "given")
    if use.named:
        if best and all(reading.kind == "confidence" for reading in best) and _are_enough(columns):
            advice = Advice("To read it as that", {"confidence": column}, replaces="score")
            raise Unusable("contradicts", "looks like the score of the predicted class", advice)
        fitting = [candidate for candidate in fitting if candidate.reading.kind == "class"]
    elif plain(column) in usual.CONFIDENCE and _never_below_half(columns):
        return _confidence(columns, "agreement")
    question = f"{columns.where}: the column {quoted(column)} fits the predictions in two ways."
    return weigh(fitting, question) or _without_predictions_to_go_by(columns, positive_is_guess)


def _fitting(columns: ScoreColumns) -> list[Candidate[Reading]]:
    """The readings that agree with the predictions."""
    scores, column, task = columns.sample[0], columns.use.columns[0], columns.task
    probabilities, candidates = columns.in_unit_range, []
    for owner, for_positive in zip(task.pair, (scores, 1 - scores), strict=True):
        if fit := _fit(columns, for_positive, probabilities):
            case = f"If it is the score of {quoted(columns.labels.classes[owner])}"
            reading = _owned_by(columns, owner, "agreement")
            candidates.append(Candidate(reading, fit, Advice(case, {"score": column})))
    if probabilities and columns.has_predictions:
        fit = _fit(columns, np.where(columns.pred == task.positive, scores, 1 - scores), False)
        # A confidence is made from the predictions, so merely leaning towards them shows nothing.
        if fit >= _NEARLY or _never_below_half(columns):
            advice = Advice(
                "If it is the score of whichever class was predicted", {"confidence": column}
            )
            candidates.append(
                Candidate(_confidence(columns, "agreement"), max(fit, _NEARLY), advice)
            )
    return candidates


def _fit(columns: ScoreColumns, for_positive: Array, probabilities: bool) -> int:
    separation = columns.separation(for_positive)
    if separation is None or separation < CLEAR:
        return 0
    highest_negative, lowest_positive = columns.gap(for_positive)
    if highest_negative > lowest_positive + 1e-12:
        return _NEARLY if separation >= CERTAIN else _LEANS
    return (
        _AT_ONE_HALF if probabilities and highest_negative <= 0.5 <= lowest_positive else _EXACTLY
    )


def _without_predictions_to_go_by(columns: ScoreColumns, positive_is_guess: bool) -> Reading:
    use, scores = columns.use, columns.sample[0]
    if columns.separation(scores) is not None and not use.named and np.ptp(scores) > 0:
        raise Unusable("unrelated")
    if positive_is_guess:
        pair = [columns.labels.classes[index] for index in columns.task.pair]
        raise ReportgenError(
            f"{columns.where}: nothing says which class a high "
            f"{quoted(use.columns[0])} stands for.",
            *(Advice(f"If it stands for {quoted(name)}", {"positive": name}) for name in pair),
        )
    return _owned_by(columns, columns.task.pair[0], "positive")


def _are_enough(columns: ScoreColumns) -> bool:
    scores = columns.sample[0]
    return len(scores) >= _FEW_ROWS and columns.separation(scores) is not None


def _never_below_half(columns: ScoreColumns) -> bool:
    """As the more likely of two classes never is."""
    return columns.in_unit_range and not (columns.raw < 0.5 - ROUNDING).any()


def _owned_by(columns: ScoreColumns, owner: int, reason: str) -> Reading:
    return Reading("class", reason, columns.in_unit_range, [0], [columns.task.pair[0]], owner)


def _confidence(columns: ScoreColumns, reason: str) -> Reading:
    probabilities, task = columns.in_unit_range, columns.task
    if not columns.has_predictions:
        raise Unusable(None, "is a confidence, which needs a prediction column. Pass --pred")
    if not probabilities and not columns.use.named:
        raise Unusable("unrelated")
    if task.kind != "binary":
        return Reading("confidence", reason, probabilities, [0], [])
    if not probabilities:
        raise Unusable(None, "must lie between 0 and 1, or be written with %")
    return Reading("confidence", reason, True, [0], [task.pair[0]])


def _named_class(columns: ScoreColumns) -> int | None:
    """The class that the column is named after."""
    use, task, labels = columns.use, columns.task, columns.labels
    if use.form != "score":
        return None
    index = labels.find(use.names[0], loosely=True)
    names_something_else = index is None and not use.named and use.names != use.columns
    if names_something_else and not (task.kind == "binary" and columns.has_predictions):
        pair = [labels.classes[at] for at in task.pair] if task.kind == "binary" else []
        raise Unusable(
            "classes-differ",
            "names no class",
            *(Advice(f"If it is the score of {quoted(name)}", {"score_of": name}) for name in pair),
        )
    return index if task.kind != "binary" or index in task.pair else None
