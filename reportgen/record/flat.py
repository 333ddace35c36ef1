"""A record's numbers as one flat mapping, with keys that any tracker accepts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256

from reportgen.record.comparison import Comparison
from reportgen.record.estimates import Estimate
from reportgen.record.kinds import Record
from reportgen.record.runs import Runs
from reportgen.record.types import Evaluation

_MOST_PARTS = 100  # classes, or slices of a column: trackers draw a chart for every key


def flat_metrics(record: Record) -> dict[str, float]:
    """Undefined values are left out."""
    if isinstance(record, Evaluation):
        flat = dict(_of_model(record))
    elif isinstance(record, Comparison):
        flat = dict(_of_comparison(record))
    else:
        flat = dict(_of_runs(record))
    if record.gates:
        flat["requirements_failed"] = sum(not gate.passed for gate in record.gates)
    return flat


def _of_comparison(record: Comparison) -> Iterator[tuple[str, float]]:
    names = _safe(record.models)
    for name, model in record.models.items():
        yield from ((f"{names[name]}/{key}", value) for key, value in _of_model(model))
    for change in record.differences:
        if change.value is not None and change.p is not None:
            prefix = f"{names[change.model]}/diff_"
            yield from _estimates(
                prefix, {change.metric: Estimate(change.value, change.low, change.high)}
            )
            yield f"{prefix}{change.metric}_p", change.p


def _of_runs(record: Runs) -> Iterator[tuple[str, float]]:
    key = record.primary[0]
    for number, test_set in enumerate(record.test_sets, 1):
        prefix = f"test_set_{number}/" if len(record.test_sets) > 1 else ""
        yield f"{prefix}runs", len(test_set.runs)
        best, latest = test_set.ranking[0], test_set.history[-1]
        yield from _estimates(f"{prefix}best/", {key: Estimate(best.value, best.low, best.high)})
        yield from _estimates(f"{prefix}latest/", {key: latest.estimate})
        if change := latest.change:
            difference = Estimate(change.value, change.low, change.high)
            yield from _estimates(f"{prefix}latest/diff_", {key: difference})


def _of_model(record: Evaluation) -> Iterator[tuple[str, float]]:
    yield "n", record.n
    yield from _estimates("", record.metrics)
    if len(record.labels) <= _MOST_PARTS:
        for label, name in _safe(record.labels).items():
            yield from _values(f"class/{name}/", record.per_class[label].metrics)
    for column, name in _safe(part.column for part in record.slices).items():
        parts = {part.value: part for part in record.slices if part.column == column}
        for value, safe_value in _safe(parts if len(parts) <= _MOST_PARTS else ()).items():
            yield f"slice/{name}/{safe_value}/n", parts[value].n
            yield from _values(f"slice/{name}/{safe_value}/", parts[value].metrics)
    columns = _safe(group.column for group in record.fairness)
    values = _safe(group.value for group in record.fairness)
    for group in record.fairness:
        prefix = f"fairness/{columns[group.column]}/{values[group.value]}/"
        yield from _estimates(prefix, {"impact_ratio": group.impact_ratio})


def _values(prefix: str, estimates: Mapping[str, Estimate]) -> Iterator[tuple[str, float]]:
    for key, estimate in estimates.items():
        if estimate.value is not None:
            yield f"{prefix}{key}", estimate.value


def _estimates(prefix: str, estimates: Mapping[str, Estimate]) -> Iterator[tuple[str, float]]:
    for key, estimate in estimates.items():
        ends = {"": estimate.value, "_low": estimate.low, "_high": estimate.high}
        yield from (
            (f"{prefix}{key}{end}", value) for end, value in ends.items() if value is not None
        )


def _safe(names: Iterable[str]) -> dict[str, str]:
    """A name that had to change gets its hash, so keys never collide or move between runs."""

    def key(name: str) -> str:
        bare = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:60]
        return (
            name
            if name and bare == name
            else f"{bare.strip('_')}_{sha256(name.encode()).hexdigest()[:6]}"
        )

    return {name: key(name) for name in names}
