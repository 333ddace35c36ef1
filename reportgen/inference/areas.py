"""The areas under one class's curves, and their means over classes, each with its interval."""

import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.inference import intervals
from reportgen.inference.design import Design
from reportgen.inference.jackknife import Jackknife
from reportgen.inference.linearized import Linearized, jackknife_of
from reportgen.metrics.metric import Bounds
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.record.estimates import Estimate

# Below these, the sample says too little about the variance of an area.
_FEW_FOR_DELONG, _MISRANKED_FOR_DELONG = 8, 1
_FEW_TO_BEAT_GUESSING = 2.5  # one or two positives often rank high by luck


class ClassArea(Struct, frozen=True):
    """One class's area. `heaviness` is how many usual positives an unseen miss would weigh."""

    value: float
    variance: float
    jackknife: Jackknife | None
    ranking: Ranking
    heaviness: float


def correct_for_delong(design: Design, influence: Influence, ranking: Ranking) -> None:
    """In place: DeLong's variances divide by n - 1."""
    positives, negatives = _sizes(design, ranking)
    for moves, size in zip(influence.parts, (negatives, positives, negatives), strict=True):
        moves *= math.sqrt(size / (size - 1)) if size > 1.5 else 1


def by_delong(design: Design, area: ClassArea) -> Linearized:
    value, variance, ranking = area.value, area.variance, area.ranking
    effect = float(design.effect(variance, area.jackknife))
    positives, negatives = _sizes(design, ranking)
    unseen = ((area.heaviness - 1) * min(math.sqrt(1 - value), 0.25) / positives) ** 2
    mistake = 0.25 / min(positives / area.heaviness, negatives)
    positives, negatives = max(positives / effect / area.heaviness, 1), max(negatives / effect, 1)
    fewer = min(positives, negatives)
    misranked = fewer * min(value, 1 - value)
    if fewer >= _FEW_FOR_DELONG and misranked >= _MISRANKED_FOR_DELONG and variance > 0:
        method, ends = (
            "delong",
            intervals.logit_interval(value, variance * effect + unseen, design.z),
        )
    else:
        method, ends = "newcombe", intervals.newcombe_auc(value, positives, negatives, design.z)
    pairs = ranking.positives.total * ranking.negatives.total
    se = math.sqrt(max(variance, float(area.jackknife.variance) if area.jackknife else 0))
    estimate = Estimate(value, *ends, method, part=value * pairs, whole=pairs, se=se)
    return Linearized(estimate, variance, area.jackknife, mistake=mistake, unseen=unseen)


def by_influence(design: Design, area: ClassArea) -> Linearized:
    value, positives = area.value, area.ranking.positives
    mistake = 0.5 * area.heaviness / (design.size(positives.all) - 0.25)
    figure = Linearized(
        Estimate(value, part=value * positives.total, whole=positives.total),
        area.variance,
        area.jackknife,
        mistake=mistake,
        bias=area.ranking.precision_bias(),
    )
    figure = _with_interval(design, figure)
    if design.size(positives.all) >= _FEW_TO_BEAT_GUESSING:
        return figure
    guessing = positives.total / (positives.total + area.ranking.negatives.total)
    low = min(figure.estimate.ends()[0], guessing)
    return replace(figure, estimate=replace(figure.estimate, low=low))


def mean_of_classes(
    design: Design, scores: ModelScores, areas: Sequence[Linearized], by_row: Array
) -> Linearized:
    """`by_row` sums each row's influence on the areas."""
    total, classes = sum(area.estimate.value or 0.0 for area in areas), len(areas)
    value, influence = total / classes, by_row / classes
    # A class with one or two samples shows no spread of its own, and a weak model has more.
    spread = 0.4 + 1.6 * math.sqrt(max(value * (1 - value), 0))
    if jackknife := jackknife_of(scores, influence):
        changes = sum(area.jackknife.changes for area in areas if area.jackknife)
        jackknife = replace(jackknife, changes=changes / classes)
    figure = Linearized(
        Estimate(value, part=total, whole=float(classes)),
        design.variance(influence, scores.amounts),
        jackknife,
        influence,
        mistake=spread * math.hypot(*(area.mistake for area in areas)) / classes,
        bias=sum(area.bias for area in areas) / classes,
    )
    return _with_interval(design, figure)


def _with_interval(design: Design, figure: Linearized) -> Linearized:
    value, effect = (
        figure.estimate.value or 0.0,
        float(design.effect(figure.variance, figure.jackknife)),
    )

    def around(centre: float) -> Bounds:
        variance, mistake = figure.variance * effect, min(figure.mistake * effect, 0.5)
        return intervals.from_variance(centre, variance, mistake, (0.0, 1.0), design.z)

    low, high = around(max(value - figure.bias * effect, 0))[0], around(value)[1]
    return replace(
        figure, estimate=replace(figure.estimate, low=low, high=high, method="influence")
    )


def _sizes(design: Design, ranking: Ranking) -> tuple[float, float]:
    return design.size(ranking.positives.all), design.size(ranking.negatives.all)
