"""A requirement's verdict, from the figures that it is about."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.inference.sample_size import growth_to_clear
from reportgen.metrics.metric import Bounds
from reportgen.options.requirements import Requirement
from reportgen.record.estimates import Estimate
from reportgen.record.types import Gate

_MOST_GROWTH = 1000  # a figure that needs more is on the bar, and no test would settle it


class PlacedFigure(NamedTuple):
    """With its slice or its class, if the requirement is for every one."""

    estimate: Estimate
    slice: tuple[str, str] | None = None
    label: str | None = None


class TestSize(NamedTuple):
    samples: int
    groups: int | None
    bounds: Bounds  # of the metric


def gate_for(
    requirement: Requirement,
    figures: Sequence[PlacedFigure],
    model: str | None,
    size: TestSize | None,
) -> Gate:
    """Of several figures, the worst is reported. With no `size`, more samples would not help."""
    on_the_value = replace(requirement, end="value")
    failing = [figure for figure in figures if not requirement.is_met(figure.estimate)]
    plainly_failing = [figure for figure in failing if not on_the_value.is_met(figure.estimate)]
    values_pass = all(on_the_value.is_met(figure.estimate) for figure in figures)
    worst = min(plainly_failing or figures, key=lambda each: requirement.headroom(each.estimate))
    growth = math.inf
    if failing and values_pass and size:
        worst = max(failing, key=lambda each: _growth(requirement, each.estimate, size))
        growth = _growth(requirement, worst.estimate, size)
    estimate, can_be_settled = worst.estimate, growth < _MOST_GROWTH
    observed = requirement.observed(estimate)
    return Gate(
        requirement=requirement.written,
        passed=not failing,
        metric=requirement.metric.key,
        bar=requirement.bar,
        observed=observed,
        reason=(estimate.reason or "no-interval") if observed is None else None,
        difference=requirement.difference,
        model=model,
        slice=worst.slice,
        slices_failed=len(failing) if worst.slice else 0,
        label=worst.label,
        classes_failed=0 if worst.label is None else len(failing),
        estimate=None
        if estimate.value is None
        else Estimate(estimate.value, estimate.low, estimate.high),
        in_doubt=sum(requirement.is_in_doubt(each.estimate) for each in figures)
        if values_pass
        else 0,
        more_samples=_more(size.samples, growth) if size and can_be_settled else None,
        more_groups=_more(size.groups, growth) if size and size.groups and can_be_settled else None,
    )


def _growth(requirement: Requirement, estimate: Estimate, size: TestSize) -> float:
    """How many times as large the test must be, if the figure keeps its value."""
    end = requirement.observed(estimate)
    if estimate.value is None or end is None:
        return math.inf
    bounds = (-math.inf, math.inf) if requirement.difference else size.bounds
    return growth_to_clear(estimate.value, end, requirement.bar, bounds)


def _more(count: int, growth: float) -> int:
    """Rounded up to two digits."""
    extra = max(math.ceil(count * (growth - 1)), 1)
    step = 10 ** max(len(str(extra)) - 2, 0)
    return int(math.ceil(extra / step) * step)
