"""Questions that bring their own numbers, and that need thought as well as substitution."""

from fractions import Fraction
from random import Random

from reportgen.teaching.cells import Cells
from reportgen.teaching.questions import Question, Working, choice, count, decimal, four_counts

MODELS = ("X", "Y")
_DENOMINATORS = ("real_positives", "called_positive", "all_samples")
_DIRECTIONS = ("never_falls", "never_rises", "either_way")


def rebuild_a_matrix(random: Random, base_rate: float) -> Question:
    """Its recall and precision are exact in two decimals."""
    tp = random.choice((12, 18, 24, 36, 42, 48, 54, 60, 72))
    sizes = [size for size in range(tp + 1, int(2.6 * tp)) if 100 * tp % size == 0]
    positives, flagged = random.sample(sizes, 2)
    total = int(float(f"{max(positives / base_rate, 1.5 * (positives + flagged)):.2g}"))
    cells = Cells(tp, positives - tp, flagged - tp, total - positives - flagged + tp)
    recall, precision = cells.share("recall"), cells.share("precision")
    workings: dict[str, Working] = {
        "tp": (recall, "×", positives),
        "fn": (positives, "−", tp),
        "fp": (tp, "÷", precision, "−", tp),
        "tn": (total, "−", positives, "−", cells.fp),
    }
    given = {"total": total, "positives": positives, "recall": recall, "precision": precision}
    return Question("rebuild", given, four_counts(cells, workings))


def choose_by_cost(random: Random) -> Question:
    """One model misses fewer and the other raises fewer alarms, and either may be the cheaper."""
    miss, alarm = random.sample((1, random.choice((2, 3, 4, 5, 10))), 2)
    few, many = sorted(random.sample(range(3, 20), 2)), sorted(random.sample(range(20, 60), 2))
    (fewer_misses, more_misses), (fewer_alarms, more_alarms) = (
        (few, many) if miss > alarm else (many, few)
    )
    errors = random.sample([(fewer_misses, more_alarms), (more_misses, fewer_alarms)], 2)
    costs = [miss * fn + alarm * fp for fn, fp in errors]
    if costs[0] == costs[1]:
        return choose_by_cost(random)
    parts = [
        count(
            f"cost_of_{model.lower()}",
            cost,
            *(fn, "×", miss, "+", fp, "×", alarm),
            swapped_prices=alarm * fn + miss * fp,
        )
        for model, cost, (fn, fp) in zip(MODELS, costs, errors, strict=True)
    ]
    cheaper = choice("cheaper", MODELS, MODELS[costs.index(min(costs))])
    return Question("choose", {"miss": miss, "alarm": alarm, "errors": errors}, [*parts, cheaper])


def spot_the_error(random: Random) -> Question:
    fn, fp = random.sample(range(3, 18), 2)
    cells = Cells(random.randrange(18, 40), fn, fp, random.randrange(45, 90))
    key = random.choice(("precision", "recall"))
    sizes = dict(zip(_DENOMINATORS, (cells.positives, cells.flagged, cells.total), strict=True))
    used = random.choice([name for name, size in sizes.items() if size != cells.fraction(key)[1]])
    given = {
        "cells": cells,
        "key": key,
        "bottom": sizes[used],
        "claimed": Fraction(cells.tp, sizes[used]),
    }
    parts = [
        choice("denominator", _DENOMINATORS, used, random),
        decimal("right_value", cells.value(key), cells.fraction(key)),
    ]
    return Question("error", given, parts)


def move_the_threshold(
    random: Random, recall: str = "recall", precision: str = "precision"
) -> Question:
    """A topic passes the names by which it knows the two metrics."""
    is_raised = random.random() < 0.5
    with_it, against_it = _DIRECTIONS[:2] if is_raised else _DIRECTIONS[1::-1]
    effects = {
        f"effect_on_{recall}": against_it,
        "effect_on_fp": against_it,
        "effect_on_fn": with_it,
        f"effect_on_{precision}": "either_way",
    }
    asked = random.sample(list(effects), 2)
    parts = [choice(key, _DIRECTIONS, effects[key]) for key in asked]
    return Question("threshold", {"is_raised": is_raised}, parts)


def complete_a_row(random: Random, classes: tuple[str, ...]) -> Question:
    size = random.choice((40, 50, 60, 80, 120))
    recall = Fraction(random.choice((60, 70, 80)), 100)
    found = int(size * recall)
    known, (label, other) = random.randrange(2, size - found - 1), random.sample(classes, 2)
    given = {"label": label, "other": other, "size": size, "recall": recall, "known": known}
    parts = [
        count("found", found, recall, "×", size),
        count("called_otherwise", size - found - known, size, "−", found, "−", known),
    ]
    return Question("row", given, parts)


def choose_an_average(random: Random) -> Question:
    """One model is better on the large class, and the other on the two small ones."""
    sizes = (random.choice((40, 60, 100, 200)), 20, 20)
    on_large, on_small = random.randrange(16, 20), [random.randrange(6, 12) for _ in range(2)]
    even = [on_large - random.randrange(2, 8), *(own + random.randrange(2, 7) for own in on_small)]
    recalls = [
        [Fraction(own, 20) for own in model]
        for model in random.sample([[on_large, *on_small], even], 2)
    ]
    right = [sum(own * size for own, size in zip(model, sizes, strict=True)) for model in recalls]
    means = list(map(sum, recalls))
    if (right[0] - right[1]) * (means[0] - means[1]) >= 0:
        return choose_an_average(random)
    parts = [
        choice("higher_accuracy", MODELS, MODELS[right.index(max(right))]),
        choice("higher_macro", MODELS, MODELS[means.index(max(means))]),
    ]
    return Question("averages", {"sizes": sizes, "recalls": recalls}, parts)
