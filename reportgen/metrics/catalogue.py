"""Every metric, by key. A new one is a declaration in its family's module, and a term."""

from collections.abc import Sequence
from typing import Any

from reportgen.metrics import of_scores, ordinal, overall, per_class
from reportgen.metrics.metric import Metric

_FAMILIES: tuple[Sequence[Metric[Any]], ...] = (
    overall.METRICS,
    per_class.RATES,
    ordinal.METRICS,
    per_class.RATIOS,
    of_scores.METRICS,
)
METRICS = {metric.key: metric for family in _FAMILIES for metric in family}


def with_formula[Formula](shape: type[Formula]) -> list[Metric[Formula]]:
    return [metric for metric in METRICS.values() if isinstance(metric.formula, shape)]


def metric_named(name: str) -> Metric[Any] | None:
    """By its key, or by another name that users know it by."""
    name = name.strip().lower()
    return next(
        (metric for metric in METRICS.values() if name in (metric.key, *metric.other_names)), None
    )


def of_every_class() -> list[Metric[Any]]:
    return [metric for metric in METRICS.values() if metric.scope == "every-class"]


def direction(key: str) -> int:
    """1 if higher is better, -1 if lower is, and 0 if neither is or the metric is not known."""
    return {"higher": 1, "lower": -1}.get(METRICS[key].better if key in METRICS else "", 0)


def stays_within_one(key: str) -> bool:
    return key in METRICS and METRICS[key].stays_within_one
