"""Match several score columns to their classes: by name or, in a list, by order."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.options.values import joined_names
from reportgen.rivals import Candidate, weigh
from reportgen.settle.scores.reading import CLEAR, Reading, ScoreColumns, Unusable
from reportgen.settle.scores.scale import ROUNDING, in_unit_range, sum_to_one

Matching = dict[int, int]  # the class of each column in use; task.classes stands for none
_CONTRADICTS = "mostly gives the top score to a class that was not predicted. Check its order"


def read_label_scores(columns: ScoreColumns) -> Reading:
    matching = _matching(columns, list(range(columns.task.classes)), _orders(columns, True)[0])
    rows = [
        row
        for row in sorted(matching, key=matching.__getitem__)
        if matching[row] < columns.task.classes
    ]
    return Reading(
        "per-class", "names", columns.in_unit_range, rows, [matching[row] for row in rows]
    )


def read_class_scores(columns: ScoreColumns, true_classes: list[int], declared: bool) -> Reading:
    task, raw = columns.task, columns.raw
    _check_not_several_models(columns)
    matching = _best_matching(columns, true_classes, declared)
    matched = raw if len(matching) == len(raw) else raw[list(matching)]
    probabilities = sum_to_one(matched) and in_unit_range(matched)
    if columns.use.form == "bare-class-scores" and not probabilities:
        raise Unusable(None)  # features that happen to be named like classes
    reason = "order" if columns.use.form == "score-list" else "names"

    row_of = {index: row for row, index in matching.items()}
    if task.kind == "binary" and row_of.keys() >= set(task.pair):
        rows = [row_of[index] for index in task.pair]
        separation = columns.separation(columns.sample[rows[0]] - columns.sample[rows[1]])
        if separation is not None and separation < 1 - CLEAR:
            raise Unusable("contradicts", _CONTRADICTS)
        rivals = matching if len(matching) > 2 else None
        if probabilities:
            return Reading("class", reason, True, rows[:1], [task.pair[0]], rivals=rivals)
        return Reading("class", "margin", False, rows, [task.pair[0]], margin=True, rivals=rivals)
    if _agreement(columns, matching, columns.pred) < 0.5:
        raise Unusable("contradicts", _CONTRADICTS)
    rows = sorted(matching, key=matching.__getitem__)
    return Reading("per-class", reason, probabilities, rows, [matching[row] for row in rows])


def _check_not_several_models(columns: ScoreColumns) -> None:
    """The scores of rival classes fall as each other rises. Those of two models rise together."""
    use, sample = columns.use, np.nan_to_num(columns.sample)
    if columns.task.kind != "binary" or use.form != "class-scores" or not columns.in_unit_range:
        return
    centred = sample - sample.mean(axis=1, keepdims=True)
    rise_together = (centred[1:] @ centred[0] > 0).all()
    names_classes = all(columns.labels.find(name, loosely=True) is not None for name in use.names)
    if rise_together and not sum_to_one(sample) and not (use.named and names_classes):
        names = list(use.columns)
        replaces = "score" if use.named else None
        raise Unusable(
            "several",
            "looks like the scores of several models, not of one model's classes",
            Advice("To compare the models", {"score": names}, columns.paths),
            *(
                Advice(f"To review {quoted(name)}", {"score": name}, replaces=replaces)
                for name in names[:3]
            ),
        )


def _best_matching(columns: ScoreColumns, needed: list[int], declared: bool) -> Matching:
    first, *others = matchings = [
        _matching(columns, needed, order) for order in _orders(columns, declared)
    ]
    if not others:
        return first
    if columns.has_predictions:
        return max(matchings, key=lambda matching: _agreement(columns, matching, columns.pred))
    # Only numbers and named ids have an order that goes without saying; and even that is in doubt
    # if scikit-learn's order fits the truth far better.
    is_usual = declared or all(key.lstrip("-").isdigit() for key in columns.labels.keys)
    own_fit, other_fit = (_agreement(columns, matching, columns.truth) for matching in matchings)
    supports = (2 if is_usual and other_fit <= own_fit + 0.25 else 1, 1)

    def candidate(matching: Matching, support: int) -> Candidate[Matching]:
        names = [columns.labels.classes[index] for index in matching.values()]
        return Candidate(
            matching,
            support,
            Advice(f"If the order is {listed(names, 4)}", {"labels": joined_names(names)}),
        )

    question = (
        f"{columns.where}: the order of the scores in {quoted(columns.use.columns[0])} is in doubt."
    )
    if columns.labels.declared and supports[0] == 1:
        raise ReportgenError(
            f"{question} If the order in --labels is right, name the score columns after their "
            "classes.",
            candidate(others[0], 1).advice,
        )
    return weigh(map(candidate, matchings, supports, strict=True), question) or first


def _orders(columns: ScoreColumns, declared: bool) -> list[list[int | None]]:
    """The class of each column: the likely order, and then any other that is possible."""
    labels, width = columns.labels, len(columns.raw)
    if columns.use.form != "score-list":
        return [[labels.find(name, loosely=True) for name in columns.use.names]]
    by_number = [labels.find(str(number)) for number in range(width)]
    if width != columns.task.classes:
        # Unless there is a class 0, numbers might count from 1.
        return [
            by_number if by_number[0] is not None or columns.has_predictions else [None] * width
        ]
    likely: list[int | None] = list(range(width))
    if len(labels.as_declared) == width:
        likely = [labels.find(name) for name in labels.as_declared]
    elif None not in by_number and not declared:
        likely = by_number
    # scikit-learn sorts names by code point, which is not the natural order.
    by_code_point: list[int | None] = [*sorted(range(width), key=lambda at: labels.classes[at])]
    return [likely] if by_code_point == likely else [likely, by_code_point]


def _matching(columns: ScoreColumns, needed: list[int], order: list[int | None]) -> Matching:
    matched = {row: index for row, index in enumerate(order) if index is not None}
    missing = [columns.labels.classes[index] for index in set(needed) - set(matched.values())]
    is_bare = columns.use.form == "bare-class-scores"
    if missing and is_bare:
        raise Unusable(None)
    if missing or len(set(matched.values())) < len(matched):
        problem = (
            f"has no score for {listed(sorted(missing), 3)}" if missing else "names a class twice"
        )
        raise Unusable("classes-differ", f"{problem}. List every class in order with --labels")
    every = {row: matched.get(row, columns.task.classes) for row in range(len(order))}

    def distance_from_1(rows: Matching) -> float:
        return float(np.nanmax(np.abs(columns.sample[list(rows)].sum(axis=0) - 1), initial=0))

    # A bare name that is no class's is a score only if it completes the sum to 1.
    return (
        matched
        if is_bare and distance_from_1(matched) <= distance_from_1(every) + ROUNDING
        else every
    )


def _agreement(columns: ScoreColumns, matching: Matching, classes: Array) -> float:
    """The share of the sample's `classes` that have the top score. Blanks are not counted."""
    row_of = np.full(columns.task.classes + 1, -1)
    row_of[list(matching.values())] = np.arange(len(matching))
    given = np.flatnonzero(classes < columns.task.no_answer)
    scores, own = columns.sample[list(matching)][:, given], row_of[classes[given]]
    is_top = (own >= 0) & ~(scores[own, np.arange(len(own))] < scores.max(axis=0))
    return float(is_top.mean()) if len(own) else 1.0
