"""--require: parse a bar, and judge a figure against it. Nothing is evaluated as code."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.metrics.catalogue import DIRECTIONS, PER_CLASS_KEYS
from reportgen.record import Estimate, Gate
from reportgen.spec import Spec

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_GRAMMAR = re.compile(
    r"""(?P<diff>diff\s*\(\s*)? (?P<metric>\w+) \s* (?:\[(?P<label>.+)\])? \s* (?(diff)\))
    (?:\.(?P<end>low|high))? \s* (?P<sign>[<>]=?) \s*
    (?P<bar>[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?) \s* (?P<percent>%)?
    (?:\s+(?:in|for)\s+(?:every|each)\s+(?P<every>.+))?""",
    re.VERBOSE | re.IGNORECASE,
)
_UNBOUNDED = ("log_loss", "brier", "mae", "mean_error", "lr_positive", "lr_negative")
_OTHER_NAMES = {
    "sensitivity": "recall",
    "tpr": "recall",
    "tnr": "specificity",
    "ppv": "precision",
    "auc": "roc_auc",
}
_FLOAT_NOISE = 1e-12


@dataclass(frozen=True)
class Requirement:
    written: str
    metric: str
    label: str | None
    end: str
    sign: str
    bar: float
    difference: bool
    every: str | None

    def fault(self, problem: str) -> ReportgenError:
        return ReportgenError(f"--require {quoted(self.written)}: {problem}")

    def judge(
        self, figures: Sequence[tuple[tuple[str, str] | None, Estimate]], model: str | None
    ) -> Gate:
        """The verdict on one figure, or on one for each slice; the worst is the one reported."""
        at_least = self.sign.startswith(">")

        def observed(estimate: Estimate) -> float | None:
            found: float | None = getattr(estimate, self.end)
            return found

        def room(figure: tuple[Any, Estimate]) -> float:
            value = observed(figure[1])
            return -float("inf") if value is None else value if at_least else -value

        where, worst = min(figures, key=room)
        failed = sum(not self._is_met(observed(estimate)) for _, estimate in figures)
        reason = worst.reason or "no-interval" if observed(worst) is None else None
        return Gate(
            self.written,
            not failed,
            self.metric,
            self.bar,
            observed(worst),
            reason,
            self.difference,
            model,
            where,
            failed if where else 0,
        )

    def _is_met(self, value: float | None) -> bool:
        if value is None:
            return False
        # A mean of thirds that is exactly on the bar should not fail by its last bit.
        on_bar = abs(value - self.bar) <= _FLOAT_NOISE * abs(self.bar)
        return bool(_COMPARISONS[self.sign](self.bar if on_bar else value, self.bar))


def parse_requirements(spec: Spec, comparing: bool) -> list[Requirement]:
    requirements = list(map(_parse, spec.require))
    for one in requirements:
        if one.metric not in DIRECTIONS:
            hint = did_you_mean(one.metric, DIRECTIONS) or f" There are {listed(DIRECTIONS, 50)}."
            raise one.fault(f"there is no metric {quoted(one.metric)}.{hint}")
        if one.label is not None and one.metric not in PER_CLASS_KEYS:
            raise one.fault(f"only {listed(PER_CLASS_KEYS)} can name a class.")
        if one.metric not in _UNBOUNDED and abs(one.bar) > 1:
            raise one.fault(
                f"{one.metric} is never above 1. Write {one.bar:g}% or {one.bar / 100:g}."
            )
        if one.difference and not comparing:
            raise one.fault("diff() is for reportgen compare.")
        if one.every and not spec.slices:
            raise one.fault("there are no slices. Add --slice.")
    return requirements


def _parse(written: str) -> Requirement:
    found = _GRAMMAR.fullmatch(written.strip().replace("≥", ">=").replace("≤", "<="))
    if not found:
        raise ReportgenError(
            f"--require {quoted(written)} is not a requirement. Write it in quotes, like "
            "'recall >= 0.9', 'recall[cat].low >= 0.8', 'fpr <= 5% in every slice' or "
            "'diff(accuracy).low >= 0'."
        )
    return Requirement(
        written=written.strip(),
        metric=_OTHER_NAMES.get(found["metric"].lower(), found["metric"].lower()),
        label=found["label"],
        end=(found["end"] or "value").lower(),
        sign=found["sign"],
        bar=float(found["bar"]) / (100 if found["percent"] else 1),
        difference=bool(found["diff"]),
        every=found["every"],
    )
