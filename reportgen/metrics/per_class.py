"""Metrics of one class against the rest. With two classes, the positive one's are headlines."""

import math
from functools import partial
from typing import Any

from reportgen.metrics.metric import BetweenGroups, Metric, OfCounts, RatioOfRates

_of_every_class = partial(Metric[OfCounts], scope="every-class", tasks=("binary",))
_of_the_positive = partial(Metric[OfCounts], scope="positive", tasks=("binary",))
_ratio = partial(
    Metric[RatioOfRates],
    scope="positive",
    tasks=("binary",),
    unit="ratio",
    bounds=lambda task: (0.0, math.inf),
)

PRECISION = _of_every_class(
    "precision",
    OfCounts(lambda c: (c.tp, c.predicted)),
    undefined="never-predicted",
    other_names=("ppv",),
)
RECALL = _of_every_class(
    "recall",
    OfCounts(
        lambda c: (c.tp, c.support), per_cell=lambda cells, at: (cells.say(at), cells.are_true(at))
    ),
    undefined="never-true",
    other_names=("sensitivity", "tpr"),
)
F1 = _of_every_class(
    "f1",
    OfCounts(lambda c: (2 * c.tp, c.support + c.predicted), "wilson-jaccard"),
    undefined="never-occurs",
)
SPECIFICITY = _of_every_class(
    "specificity",
    OfCounts(
        lambda c: (c.tn, c.negatives),
        per_cell=lambda cells, at: (cells.rule_out(at), ~cells.are_true(at)),
    ),
    undefined="no-negatives",
    other_names=("tnr",),
)
FPR = _of_the_positive(
    "fpr",
    OfCounts(
        lambda c: (c.negatives - c.tn, c.negatives),
        per_cell=lambda cells, at: (~cells.rule_out(at), ~cells.are_true(at)),
    ),
    undefined="no-negatives",
    better="lower",
)
FNR = _of_the_positive(
    "fnr",
    OfCounts(
        lambda c: (c.fn, c.support), per_cell=lambda cells, at: (~cells.say(at), cells.are_true(at))
    ),
    undefined="never-true",
    better="lower",
)

PREVALENCE = _of_the_positive(
    "prevalence",
    OfCounts(lambda c: (c.support, c.support + c.negatives)),
    better="neither",
    other_names=("default_rate",),
)
IMPACT_RATIO = Metric(
    "impact_ratio",
    BetweenGroups(),
    unit="ratio",
    bounds=lambda task: (0.0, math.inf),
    undefined="reference-never-favoured",
)

RATES = (
    PRECISION,
    RECALL,
    F1,
    SPECIFICITY,
    _of_the_positive("npv", OfCounts(lambda c: (c.tn, c.ruled_out)), undefined="never-ruled-out"),
    FPR,
    FNR,
    _of_the_positive(
        "selection_rate",
        OfCounts(
            lambda c: (c.predicted, c.support + c.negatives),
            per_cell=lambda cells, at: (cells.say(at), cells.every),
        ),
        better="neither",
    ),
    PREVALENCE,
)
RATIOS: tuple[Metric[Any], ...] = (
    _ratio("lr_positive", RatioOfRates(RECALL, FPR), undefined="no-false-positives"),
    _ratio(
        "lr_negative", RatioOfRates(FNR, SPECIFICITY), undefined="no-true-negatives", better="lower"
    ),
    IMPACT_RATIO,
)
