"""Findings on slices."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.findings.evidence import Evidence
from reportgen.analysis.measurement import Measurement
from reportgen.inference.share import Share
from reportgen.metrics.per_class import FNR, FPR
from reportgen.record.conventions import SLICE_GAP, SLICE_GAP_IF_DOUBLED
from reportgen.record.types import Finding, exact_key


def slice_gap(evidence: Evidence) -> Iterator[Finding]:
    """Each slice against the rest of the samples, allowing for how many were looked at."""
    if not evidence.slices:
        return
    design, overall = evidence.whole.design, _error_rates(evidence.whole)
    looks = [
        (part, key, rate)
        for part in evidence.slices
        for key, rate in _error_rates(part.measurement).items()
    ]
    own = Share.stack([rate for *_, rate in looks])
    rest = Share.stack([overall[key] for _, key, _ in looks]).without(own)
    p, gap = design.p_of_higher(own, rest), own.value - rest.value
    matters = gap >= np.where(own.value >= 2 * rest.value, SLICE_GAP_IF_DOUBLED, SLICE_GAP)
    worse: dict[str, list[int]] = {}
    for look in np.flatnonzero(design.is_clear(p) & matters).tolist():
        worse.setdefault(looks[look][0].column, []).append(look)
    for column, in_column in worse.items():
        widest = max(in_column, key=gap.__getitem__)
        (part, key, _), on_rest = looks[widest], float(rest.value[widest])
        values = {
            "column": column,
            "value": part.value,
            "metric": key,
            "rest": on_rest if key in (FNR.key, FPR.key) else 1 - on_rest,
            "p": float(p[widest]),
            "worse": list(dict.fromkeys(looks[look][0].value for look in in_column)),
        }
        yield Finding("slice-gap", "problem", values)


def _error_rates(own: Measurement) -> dict[str, Share]:
    """Under the key of the metric that each is reported as."""
    rates = {
        exact_key(own.task.kind): own.design.share_in(
            own.margins, lambda m: (m.total - m.right, m.total)
        )
    }
    if own.task.kind == "binary":
        for metric in (FNR, FPR):
            rates[metric.key] = own.design.share_in(own.margins, metric.formula.fraction)[
                own.task.pair[0]
            ]
    return rates
