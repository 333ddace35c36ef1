"""The topic `basics`: count the outcomes of some samples, and work out the metrics."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from reportgen.record.conventions import SMALL_FILE
from reportgen.teaching import puzzles
from reportgen.teaching.cells import OUTCOMES, Cells
from reportgen.teaching.questions import Card, Part, Question, choice, decimal, four_counts, metric
from reportgen.teaching.topic import Draft, Request

_USUAL_SIZE, _FEWEST_POSITIVES, _POSITIVES_IF_RARE = 20, 4, 30


def draft(random: Random, request: Request) -> Draft | None:
    """Without a size, a rare class gets as many samples as its true share needs."""
    size, rate = request.size or _USUAL_SIZE, request.base_rate
    while request.size is None and size * rate < (
        _FEWEST_POSITIVES if size == _USUAL_SIZE else _POSITIVES_IF_RARE
    ):
        size = max(size * 10, 1000)
    cells = _cells(random, size, rate, request.leeway)
    if cells is None or cells in request.used:
        return None
    positive, negative = request.classes
    pairs = [(truth, pred) for truth in (positive, negative) for pred in (positive, negative)]
    cards = [
        Card(*pair, outcome)
        for pair, outcome in zip(pairs, OUTCOMES, strict=True)
        for _ in range(getattr(cells, outcome) if size <= SMALL_FILE else 0)
    ]
    random.shuffle(cards)
    return Draft(
        identity=cells,
        share=cells.positives / size,
        setting=setting_of(cells, cards, random),
        questions=questions_on(cells, cells.of_the_other_class),
        puzzles=[
            lambda: puzzles.rebuild_a_matrix(random, rate),
            lambda: puzzles.choose_by_cost(random),
            lambda: puzzles.spot_the_error(random),
            lambda: puzzles.move_the_threshold(random),
        ],
    )


def _cells(random: Random, size: int, rate: float, leeway: float) -> Cells | None:
    """With all four outcomes, and a precision and a recall that cannot be swapped unnoticed."""
    share = max(rate, _FEWEST_POSITIVES / size) * random.uniform(0.7 - leeway / 3, 1.3 + leeway)
    positives = round(size * share)
    unit = 5 if positives >= 100 else 1
    tp = round(positives * random.uniform(0.55 - leeway / 2, 0.95) / unit) * unit
    fn = round((positives - tp) / unit) * unit
    fp = round(tp * random.uniform(0.1, 1.3 + 3 * leeway) / unit) * unit
    cells = Cells(tp, fn, fp, size - tp - fn - fp)
    if min(cells[:4]) < 1 or abs(cells.share("precision") - cells.share("recall")) < 0.03:
        return None
    is_plausible = tp * cells.tn > fp * fn and tp != cells.tn and cells.positives != cells.negatives
    return cells if is_plausible or leeway == 1 else None


def setting_of(cells: Cells, cards: Sequence[Card], random: Random) -> Question:
    """Samples that are too many to list come as four groups, in any order."""
    if cards:
        return Question("samples", {"cards": cards, "counts": cells})
    return Question("groups", {"order": random.sample(OUTCOMES, 4), "counts": cells})


def questions_on(cells: Cells, other: Cells | None) -> list[Question]:
    """`other` has the cells of the other class, if there are just two."""
    keys = ("accuracy", "precision", "recall", "f1")[0 if other else 1 :]
    questions = [
        Question("matrix", {"counts": cells}, four_counts(cells), True),
        Question("metrics", {}, [metric(key, cells) for key in keys], True),
    ]
    judgement = [Part("costlier", "essay")]
    if other:
        parts = [metric(key, other) for key in ("precision", "recall")]
        questions.append(Question("other_class", {}, parts, True))
        judgement = [*_against_a_constant(cells), *judgement]
    return [*questions, Question("judge", {}, judgement, True)]


def _against_a_constant(cells: Cells) -> list[Part]:
    commoner, right = max(cells.positives, cells.negatives), cells.tp + cells.tn
    standing = "higher" if right > commoner else "lower" if right < commoner else "same"
    return [
        decimal("baseline", Fraction(commoner, cells.total), (commoner, cells.total)),
        choice("against_baseline", ("higher", "same", "lower"), standing),
    ]
