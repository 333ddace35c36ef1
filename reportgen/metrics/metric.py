"""How a metric is declared, and the shapes that its formula can have."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.metrics.calibration import ProbabilityBins
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.metrics.risks import Fit, Risks
from reportgen.metrics.task import Task

Fraction = tuple[Array, Array]  # a numerator and a denominator
Bounds = tuple[float, float]
SINGLE_LABEL = ("binary", "multiclass")
ANY_TASK = (*SINGLE_LABEL, "multilabel")


class Average(Struct, frozen=True):
    """How a mean over classes is made up."""

    terms: Callable[[Outcomes, Task], Fraction]  # each class's part of its two sums
    without_zeros: Callable[[Margins], Fraction]  # the mean of the defined terms alone


class OfCounts(Struct, frozen=True):
    """A fraction of Margins or, for a metric of one class, of Outcomes.

    `per_cell` is for a share whose denominator depends only on the truth, so that two models can
    be compared sample by sample. Given a class, it says which cells count, and out of which.
    """

    fraction: Callable[[Any], Fraction]
    interval: Literal["wilson", "wilson-jaccard", "wilson-largest", "resampling"] = "wilson"
    average: Average | None = None
    per_cell: Callable[[Cells, int], Fraction] | None = None

    def value(self, margins: Any) -> Array:
        return ratio(*self.fraction(margins))


class RatioOfRates(Struct, frozen=True):
    """One of the positive class's rates over another."""

    top: Metric[OfCounts]
    bottom: Metric[OfCounts]


class Area(Struct, frozen=True):
    """The area under a curve of a ranking."""

    measure: Callable[[Ranking], tuple[float, Influence]]
    interval: Literal["delong", "influence"]


class Rescaled(Struct, frozen=True):
    """An area of two classes, times `factor`, plus `shift`."""

    area: str
    factor: float
    shift: float


class WidestGap(Struct, frozen=True):
    """The gap between the shares of two classes that reach a cut, where it is widest."""


class BetweenGroups(Struct, frozen=True):
    """A protected group's rate over its reference group's. It is in `fairness`, not `metrics`."""


class MeanOverRows(Struct, frozen=True):
    """The mean of `per_row`, which must return a new array.

    For a loss, `mistake` is what one clear mistake adds. Without it, the values are yes or no.
    """

    per_row: Callable[[ModelScores], Array]
    is_possible: Callable[[ModelScores], bool]
    mistake: Callable[[Task], float] | None = None


class MeanOverBins(Struct, frozen=True):
    """The mean, by weight, of a value for each bin of probabilities."""

    per_bin: Callable[[ProbabilityBins], Array]


class OfRisks(Struct, frozen=True):
    """How the positive class's probabilities stand to what happened. None if undefined."""

    fit: Callable[[Risks], Fit | None]


def zero_to_one(task: Task) -> Bounds:
    return 0.0, 1.0


def minus_one_to_one(task: Task) -> Bounds:
    return -1.0, 1.0


class Metric[Formula](Struct, frozen=True):
    """`scope` says what it is about: the whole model; the positive class of two; or that and
    every class too, in the record's `per_class`.
    """

    key: str
    formula: Formula
    scope: Literal["whole", "positive", "every-class"] = "whole"
    tasks: tuple[str, ...] = ANY_TASK  # kinds of task, or "ordinal", for which `metrics` has it
    unit: Literal["share", "number", "ratio"] = "share"
    better: Literal["higher", "lower", "neither"] = "higher"
    bounds: Callable[[Task], Bounds] = zero_to_one
    undefined: str = "no-samples"  # the code of the reason, where its denominator is 0
    same_for_both_classes: bool = False
    other_names: tuple[str, ...] = ()  # for --require

    def applies(self, task: Task) -> bool:
        return task.kind in self.tasks or (task.is_ordinal and "ordinal" in self.tasks)

    @property
    def stays_within_one(self) -> bool:
        return self.bounds in (zero_to_one, minus_one_to_one)

    @property
    def depends_on_the_positive(self) -> bool:
        return self.scope != "whole" and not self.same_for_both_classes
