"""How a metric of labels is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from reportgen.arrays import Array, ratio
from reportgen.metrics.cells import Task
from reportgen.stats.intervals import Bounds

Fraction = tuple[Array, Array]
SINGLE_LABEL = ("binary", "multiclass")
ANY_TASK = (*SINGLE_LABEL, "multilabel")


@dataclass(frozen=True)
class Metric:
    """`formula` turns Margins (or, per class, Outcomes) into a numerator and a denominator.

    Where the denominator is 0 the value is undefined, for the reason whose code is `undefined`.
    """

    key: str
    formula: Callable[[Any], Fraction]
    interval: Literal["wilson", "wilson-jaccard", "wilson-largest", "resampling"]
    undefined: str = "no-samples"
    better: Literal["higher", "lower", "neither"] = "higher"
    bounds: Callable[[Task], Bounds] = lambda task: (0.0, 1.0)
    tasks: tuple[str, ...] = ANY_TASK
    per_class: bool = False
    without_zeros: Callable[[Any], Fraction] | None = None  # an average of the defined terms alone

    def applies(self, task: Task) -> bool:
        return task.kind in self.tasks or (task.grades is not None and "ordinal" in self.tasks)

    def value(self, margins: Any) -> Array:
        return ratio(*self.formula(margins))


@dataclass(frozen=True)
class RatioMetric:
    """One of the positive class's rates over another."""

    key: str
    top: Metric
    bottom: Metric
    undefined: str
    better: Literal["higher", "lower"]


def signed(task: Task) -> Bounds:
    return -1.0, 1.0
