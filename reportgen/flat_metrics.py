"""A record's numbers as one flat mapping, with keys that any tracker accepts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256

from reportgen.record import Comparison, Estimate, Evaluation, Record

_MOST_CLASSES = 100  # trackers draw a chart for every key
_PER_CLASS = ("precision", "recall", "f1", "specificity", "roc_auc", "average_precision")


def flat_metrics(record: Record) -> dict[str, float]:
    """Undefined values are left out."""
    if isinstance(record, Evaluation):
        found = dict(_of_model(record))
    else:
        found = dict(_of_comparison(record))
    if record.gates:
        found["requirements_failed"] = sum(not gate.passed for gate in record.gates)
    return found


def _of_comparison(record: Comparison) -> Iterator[tuple[str, float]]:
    names = _safe(record.models)
    for name, model in record.models.items():
        yield from ((f"{names[name]}/{key}", value) for key, value in _of_model(model))
    for one in record.differences:
        if one.value is not None and one.p is not None:
            prefix = f"{names[one.model]}/diff_"
            yield from _estimates(prefix, {one.metric: Estimate(one.value, one.low, one.high)})
            yield f"{prefix}{one.metric}_p", one.p


def _of_model(record: Evaluation) -> Iterator[tuple[str, float]]:
    yield "n", record.n
    yield from _estimates("", record.metrics)
    if len(record.labels) <= _MOST_CLASSES:
        for label, name in _safe(record.labels).items():
            for key in _PER_CLASS:
                estimate = getattr(record.per_class[label], key)
                if estimate and estimate.value is not None:
                    yield f"class/{name}/{key}", estimate.value


def _estimates(prefix: str, estimates: Mapping[str, Estimate]) -> Iterator[tuple[str, float]]:
    for key, one in estimates.items():
        ends = {"": one.value, "_low": one.low, "_high": one.high}
        yield from (
            (f"{prefix}{key}{end}", value) for end, value in ends.items() if value is not None
        )


def _safe(names: Iterable[str]) -> dict[str, str]:
    """A name that had to change gets its hash, so keys never collide or move between runs."""

    def key(name: str) -> str:
        bare = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:60]
        return (
            name if bare == name else f"{bare.strip('_')}_{sha256(name.encode()).hexdigest()[:6]}"
        )

    return {name: key(name) for name in names}
