"""The topic `roc`: cut a few scores, draw their curve, and count the pairs under it."""

from fractions import Fraction
from random import Random

from reportgen.errors import UsageError
from reportgen.teaching import puzzles
from reportgen.teaching.questions import Part, Question, added, choice, count, decimal, metric
from reportgen.teaching.scored import Scored
from reportgen.teaching.topic import Draft, Request

_USUAL_SIZE, _MOST_SAMPLES, _FEWEST_OF_A_CLASS = 10, 20, 3


def draft(random: Random, request: Request) -> Draft | None:
    size = request.size or _USUAL_SIZE
    if size > _MOST_SAMPLES:
        raise UsageError(f"A ROC curve is drawn by hand, so --size can be at most {_MOST_SAMPLES}.")
    expected = round(size * request.base_rate * random.uniform(0.8, 1.4 + request.leeway))
    positives = min(max(expected, _FEWEST_OF_A_CLASS), size - _FEWEST_OF_A_CLASS)
    # No score is a multiple of 0.05, and every threshold is one, so that none lies on a threshold.
    scores = sorted(
        random.sample([score for score in range(3, 99) if score % 5], size), reverse=True
    )
    lifted = sorted(range(size), key=lambda at: -random.gauss(at < positives, 1))
    scored = Scored(
        *(
            [
                Fraction(score, 100)
                for score, at in zip(scores, lifted, strict=True)
                if (at < positives) == side
            ]
            for side in (True, False)
        )
    )
    threshold = Fraction(random.randrange(4, 17), 20)
    cells = scored.at(threshold)
    if min(cells[:4]) < 1 or not 0.55 <= scored.area < 1:
        return None
    at_the_cut = [
        count("tp", cells.tp),
        count("fp", cells.fp, swapped_errors=cells.fn),
        metric("recall", cells),
        metric("fpr", cells),
    ]
    passed_by_each = (scored.at(score).tn for score in scored.positives)
    pairs = [
        count("pairs", scored.pairs, positives, "×", size - positives),
        count("ordered_pairs", scored.ordered_pairs, *added(passed_by_each)),
        decimal(
            "auc", scored.area, (scored.ordered_pairs, scored.pairs), wrong_pairs=1 - scored.area
        ),
    ]
    thought = [
        count("alarms_to_find_all", scored.at(scored.positives[-1]).fp),
        choice("halved_scores", ("higher", "same", "lower"), "same"),
    ]
    return Draft(
        identity=(tuple(lifted[at] < positives for at in range(size)), cells),
        share=positives / size,
        setting=Question("scored", {"scored": scored}),
        questions=[
            Question("cut", {"threshold": threshold}, at_the_cut, True),
            Question("curve", {}, [Part("curve", "drawing")], True),
            Question("pairs", {}, pairs, True),
            Question("ranking", {}, thought, True),
        ],
        puzzles=[
            lambda: puzzles.move_the_threshold(random),
            lambda: puzzles.choose_by_cost(random),
        ],
    )
