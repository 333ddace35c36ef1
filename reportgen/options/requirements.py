"""Parse --require. Nothing is evaluated as code."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.metrics.catalogue import METRICS, metric_named, of_every_class
from reportgen.metrics.metric import BetweenGroups, Metric
from reportgen.options.spec import Spec
from reportgen.record.estimates import Estimate
from reportgen.record.types import Gate
from reportgen.text.numbers import parse_number

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_GRAMMAR = re.compile(
    r"""(?P<diff>diff\s*\(\s*)? (?P<metric>\w+) \s* (?:\[(?P<label>.+)\])? \s* (?(diff)\))
    (?:\.(?P<end>low|high))? \s* (?P<sign>[<>]=?) \s* (?P<bar>[^\s%]+\s*%?)
    (?:\s+(?:in|for)\s+(?:every|each)\s+(?P<every>.+))?""",
    re.VERBOSE | re.IGNORECASE,
)
_FLOAT_NOISE = 1e-12
_LARGEST_RATIO = 10


class Requirement(Struct, frozen=True):
    written: str
    metric: Metric[Any]
    label: str | None
    end: str
    sign: str
    bar: float
    difference: bool
    every: str | None

    @property
    def names_every_class(self) -> bool:
        return (self.every or "").strip().lower() in ("class", "label")

    def fault(self, problem: str) -> ReportgenError:
        return _fault(self.written, problem)

    def observed(self, estimate: Estimate) -> float | None:
        return {"value": estimate.value, "low": estimate.low, "high": estimate.high}[self.end]

    def headroom(self, estimate: Estimate) -> float:
        """Higher for an estimate that is further on the right side of the bar."""
        value = self.observed(estimate)
        if value is None:
            return -float("inf")
        return value if self.sign.startswith(">") else -value

    def is_met(self, estimate: Estimate) -> bool:
        return self.meets(self.observed(estimate))

    def is_in_doubt(self, estimate: Estimate) -> bool:
        """Whether the value meets the bar, and a part of its interval does not."""
        has_interval = estimate.low is not None
        is_sure = self.meets(estimate.low) and self.meets(estimate.high)
        return self.meets(estimate.value) and has_interval and not is_sure

    def meets(self, value: float | None) -> bool:
        if value is None:
            return False
        # A mean of thirds that is exactly on the bar should not fail by its last bit.
        on_bar = abs(value - self.bar) <= _FLOAT_NOISE * abs(self.bar)
        return _COMPARISONS[self.sign](self.bar if on_bar else value, self.bar)


def parse_requirements(spec: Spec, comparing: bool) -> list[Requirement]:
    requirements = list(map(parse_requirement, spec.require))
    for requirement in requirements:
        if requirement.difference and not comparing:
            raise requirement.fault(
                "diff() compares models, so it works only with reportgen compare or runs."
            )
        if isinstance(requirement.metric.formula, BetweenGroups):
            _check_between_groups(requirement, spec)
        if requirement.names_every_class and not spec.breakdowns:
            check_every_class(requirement)
        elif requirement.every and not spec.breakdowns:
            raise requirement.fault("there are no slices. Add --slice.")
    return requirements


def _check_between_groups(requirement: Requirement, spec: Spec) -> None:
    if not spec.protected:
        raise requirement.fault("there are no protected groups. Add --protected and --favourable.")
    if requirement.difference:
        raise requirement.fault("diff() cannot compare the models on this metric.")
    if requirement.bar > _LARGEST_RATIO:
        bar = requirement.bar
        raise requirement.fault(
            f"the ratio is 1 for equal groups. Write {bar:g}% or {bar / 100:g}."
        )


def check_every_class(requirement: Requirement) -> None:
    if requirement.metric.scope != "every-class" or requirement.label is not None:
        keys = [metric.key for metric in of_every_class()]
        raise requirement.fault(
            f"with 'in every class', use one of {listed(keys)}, without a class in brackets."
        )


def parse_requirement(written: str) -> Requirement:
    match = _GRAMMAR.fullmatch(written.strip().replace("≥", ">=").replace("≤", "<="))
    bar = parse_number(match["bar"]) if match else None
    if match is None or bar is None or not math.isfinite(bar):
        raise ReportgenError(
            f"--require {quoted(written)} is not a requirement. Write it in quotes, like "
            "'recall >= 0.9', 'recall[cat].low >= 0.8', 'fpr <= 5% in every slice' or "
            "'diff(accuracy).low >= 0'."
        )
    name = match["metric"].lower()
    metric = metric_named(name)
    if metric is None:
        raise _fault(written.strip(), no_such_metric(name))
    if match["label"] is not None and metric.scope != "every-class":
        keys = listed(other.key for other in of_every_class())
        raise _fault(written.strip(), f"a class in brackets can follow only these metrics: {keys}.")
    if metric.stays_within_one and abs(bar) > 1:
        raise _fault(
            written.strip(), f"{metric.key} is never above 1. Write {bar:g}% or {bar / 100:g}."
        )
    return Requirement(
        written=written.strip(),
        metric=metric,
        label=match["label"],
        end=(match["end"] or "value").lower(),
        sign=match["sign"],
        bar=bar,
        difference=bool(match["diff"]),
        every=match["every"],
    )


def requirement_of(gate: Gate) -> Requirement | None:
    """None if its wording is not the whole requirement, as in the record of some PDFs."""
    try:
        requirement = parse_requirement(gate.requirement)
    except ReportgenError:
        return None
    return (
        requirement
        if (requirement.metric.key, requirement.bar) == (gate.metric, gate.bar)
        else None
    )


def no_such_metric(name: str) -> str:
    hint = did_you_mean(name, METRICS) or f" There are {listed(METRICS, 50)}."
    return f"there is no metric {quoted(name)}.{hint}"


def _fault(written: str, problem: str) -> ReportgenError:
    return ReportgenError(f"--require {quoted(written)}: {problem}")
