"""Practice problems: different for each student, and workable by hand."""

from fractions import Fraction
from itertools import product

import numpy as np
from msgspec import Struct

from reportgen.errors import UsageError
from reportgen.options.spec import SCENARIOS, Spec

_CLASSES = {
    "spam": ("Spam", "Genuine"),
    "screening": ("Sick", "Healthy"),
    "fraud": ("Fraud", "Honest"),
    "defects": ("Faulty", "Sound"),
}
_MOST_UNITS = 40  # larger problems are multiples of a small one, so their fractions still cancel


class Problem(Struct, frozen=True):
    """`cells` are TP, FP, FN and TN; `order` lists the samples by the position of their cell."""

    scenario: str | None
    classes: tuple[str, ...]
    cells: tuple[int, ...]
    order: list[int]

    def rows(self) -> dict[str, list[str]]:
        positive, negative = self.classes
        truth = [positive, negative, positive, negative]
        pred = [positive, positive, negative, negative]
        return {
            "truth": [truth[cell] for cell in self.order],
            "pred": [pred[cell] for cell in self.order],
        }


def make_problems(spec: Spec) -> list[Problem]:
    if spec.labels and len(spec.labels) != 2:
        raise UsageError('Worksheets need two --labels, the positive class first: "Ripe,Unripe".')
    random = np.random.default_rng(spec.seed)
    matrices = _matrices(spec.size)
    if len(matrices) < spec.variants:
        raise UsageError(
            f"{spec.size} samples allow only {len(matrices)} different problems. "
            "Raise --size or lower --variants."
        )
    # Plausible models first; odd ones only if a large class needs them.
    ranked = sorted((matrices[at] for at in random.permutation(len(matrices))), key=_oddness)
    problems = []
    for variant, cells in enumerate(ranked[: spec.variants]):
        scenario = None if spec.labels else spec.scenario or SCENARIOS[variant % len(SCENARIOS)]
        order = random.permutation(np.repeat(np.arange(4), cells)).tolist()
        problems.append(Problem(scenario, spec.labels or _CLASSES[scenario or ""], cells, order))
    return problems


def _matrices(size: int) -> list[tuple[int, ...]]:
    """Every matrix with all four outcomes in which precision and recall differ."""
    round_units = [unit * 10**power for power in range(4) for unit in (1, 2, 5)]
    unit = next(unit for unit in round_units if size // unit <= _MOST_UNITS)
    counts = range(unit, size, unit)
    return [
        (tp, fp, fn, size - tp - fp - fn)
        for tp, fp, fn in product(counts, repeat=3)
        if fp != fn and size - tp - fp - fn >= unit
    ]


def _oddness(cells: tuple[int, ...]) -> int:
    tp, fp, fn, tn = cells
    precision, recall = Fraction(tp, tp + fp), Fraction(tp, tp + fn)
    return sum(
        [
            tp * tn <= fp * fn,  # no better than chance
            min(precision, recall) < 0.3,
            abs(precision - recall) < 0.05,  # swapping the two must show in two decimals
            not 0.15 <= (tp + fn) / sum(cells) <= 0.55,
            tp == tn,
        ]
    )
