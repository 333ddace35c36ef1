"""The topic `base-rate`: what a positive result means when the class is rare."""

from fractions import Fraction
from random import Random

from reportgen.teaching import puzzles
from reportgen.teaching.cells import Cells
from reportgen.teaching.questions import Question, Working, choice, count, four_counts, metric
from reportgen.teaching.topic import Draft, Request

_CLAIMS = ("claim_is_reversed", "claim_is_specificity", "claim_is_right")


def draft(random: Random, request: Request) -> Draft | None:
    """Positives and negatives come in hundreds, so that whole percentages give whole counts."""
    size, rate = 10_000, request.base_rate
    while size * rate < 150:
        size *= 10
    spread = random.uniform(0.7 - request.leeway / 3, 1.3 + request.leeway)
    positives = min(max(round(size * rate * spread / 100), 1) * 100, size - 500)
    found = random.randrange(75 - round(15 * request.leeway), 99)
    # A test for something very rare must raise few false alarms to be of any use.
    alarms = random.randint(1, min(max(round(rate * 1000), 2), 10) + round(4 * request.leeway))
    cells = _cells(size, positives, found, alarms)
    sensitivity, specificity = cells.share("sensitivity"), cells.share("specificity")
    workings: dict[str, Working] = {
        "tp": (sensitivity, "×", positives),
        "fn": (positives, "−", cells.tp),
        "fp": (cells.negatives, "−", cells.tn),
        "tn": (specificity, "×", cells.negatives),
    }
    elsewhere = Fraction(random.choice((10, 20, 30) if positives < size / 15 else (1, 2, 3)), 100)
    there = _cells(size, int(size * elsewhere), found, alarms)
    given = {
        "total": size,
        "prevalence": cells.share("prevalence"),
        "sensitivity": sensitivity,
        "specificity": specificity,
    }
    results = [
        metric("ppv", cells),
        count("right_answers", cells.tp + cells.tn, cells.tp, "+", cells.tn),
        count("right_if_never", cells.negatives, size, "−", positives),
    ]
    moved = [metric("ppv", there), choice("sensitivity_there", ("higher", "same", "lower"), "same")]
    # Either change multiplies FP / TP: by the sensitivity, or by the share of alarms left.
    avoided = Fraction(random.choice((5, 10, 15, 20, 25)), 100)
    if abs(1 - avoided - sensitivity) < 0.03 or abs(cells.share("ppv") - sensitivity) < 0.05:
        return None
    better = "fewer_alarms" if 1 - avoided < sensitivity else "find_all"
    improved = choice("improvement", ("find_all", "fewer_alarms"), better)
    questions = [
        Question("frequencies", {"counts": cells}, four_counts(cells, workings), True),
        Question("meaning", {}, results, True),
        Question("elsewhere", {"prevalence": elsewhere}, moved, True),
        Question(
            "claim",
            {"sensitivity": sensitivity},
            [choice("claim", _CLAIMS, _CLAIMS[0], random)],
            True,
        ),
        Question("improve", {"avoided": avoided}, [improved], True),
    ]
    return Draft(
        identity=cells,
        share=positives / size,
        setting=Question("rates", given),
        questions=questions,
        puzzles=[
            lambda: puzzles.choose_by_cost(random),
            lambda: puzzles.move_the_threshold(random, "sensitivity", "ppv"),
        ],
    )


def _cells(size: int, positives: int, found: int, alarms: int) -> Cells:
    """`found` and `alarms` are percentages of the positives and of the negatives."""
    tp, fp = positives * found // 100, (size - positives) * alarms // 100
    return Cells(tp, positives - tp, fp, size - positives - fp)
