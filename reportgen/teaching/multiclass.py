"""The topic `multiclass`: read one class out of a larger matrix, and average over them all."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from reportgen.errors import UsageError
from reportgen.teaching import puzzles
from reportgen.teaching.cells import Cells, rounded
from reportgen.teaching.questions import Question, Working, added, choice, count, decimal, metric
from reportgen.teaching.topic import Draft, Request

_USUAL_SIZE, _FEWEST_FOR_EACH_CLASS = 100, 12


def draft(random: Random, request: Request) -> Draft | None:
    classes, size = request.classes, request.size or _USUAL_SIZE
    if size < (fewest := _FEWEST_FOR_EACH_CLASS * len(classes)):
        raise UsageError(f"With {len(classes)} classes, --size must be at least {fewest}.")
    rows = _matrix(random, len(classes), size, request.base_rate)
    every = [_cells(rows, at) for at in range(len(rows))]
    recalls = [cells.share("recall") for cells in every]
    at = random.randrange(len(classes))
    own, right = every[at], sum(cells.tp for cells in every)
    if min(map(min, rows)) < 1 or own.fp == own.fn or len(set(map(rounded, recalls))) < len(rows):
        return None
    of_one = [
        count("fn", own.fn, *_sum_without(rows[at], at), swapped_errors=own.fp),
        count("fp", own.fp, *_sum_without([row[at] for row in rows], at), swapped_errors=own.fn),
        count(
            "tn", own.tn, size, "−", own.tp, "−", own.fn, "−", own.fp, only_diagonal=right - own.tp
        ),
        *(metric(key, own) for key in ("precision", "recall", "f1")),
    ]
    terms = added(cells.fraction("recall") for cells in every)
    accuracy, macro = Fraction(right, size), sum(recalls, Fraction(0)) / len(rows)
    if rounded(accuracy) == rounded(macro):  # then taking the weighted average would earn the mark
        return None
    of_all = [
        decimal("accuracy", accuracy, (right, size)),
        choice("weakest", classes, classes[recalls.index(min(recalls))]),
        decimal(
            "macro_recall",
            macro,
            "(",
            *terms,
            ")",
            "÷",
            len(rows),
            weighted=accuracy,
        ),
    ]
    return Draft(
        identity=tuple(map(tuple, rows)),
        share=every[0].positives / size,
        setting=Question("grid", {"rows": rows}),
        questions=[
            Question("one_class", {"label": classes[at]}, of_one, True),
            Question("all_classes", {}, of_all, True),
        ],
        puzzles=[
            lambda: puzzles.complete_a_row(random, classes),
            lambda: puzzles.choose_an_average(random),
            lambda: puzzles.spot_the_error(random),
        ],
    )


def _matrix(random: Random, classes: int, size: int, first_share: float) -> list[list[int]]:
    """Each class gets a few samples, and the first about its share of the rest."""
    others = [random.uniform(1, 2.5) for _ in range(classes - 1)]
    shares = [first_share, *((1 - first_share) * own / sum(others) for own in others)]
    drawn = random.choices(range(classes), shares, k=size - 2 * classes * classes)
    rows = []
    for truth in range(classes):
        errors = [random.uniform(0.1, 1) * (pred != truth) for pred in range(classes)]
        errors[truth] = sum(errors) * random.uniform(1.5, 12)
        answers = random.choices(range(classes), errors, k=drawn.count(truth) + classes + 1)
        rows.append([answers.count(pred) + (pred != truth) for pred in range(classes)])
    return rows


def _cells(rows: Sequence[Sequence[int]], at: int) -> Cells:
    tp, true, said = rows[at][at], sum(rows[at]), sum(row[at] for row in rows)
    return Cells(tp, true - tp, said - tp, sum(map(sum, rows)) - true - said + tp)


def _sum_without(line: Sequence[int], at: int) -> Working:
    return added(n for place, n in enumerate(line) if place != at)
