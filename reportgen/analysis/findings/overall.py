"""Findings on the test as a whole."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.findings.evidence import FEW_SAMPLES, NAMED, Evidence
from reportgen.analysis.primary import has_ranking
from reportgen.metrics.per_class import RECALL
from reportgen.record.estimates import amount
from reportgen.record.types import Finding, exact_key

_FEW_IN_A_CLASS, _WIDE_INTERVAL = 20, 0.20
_MANY_MISSING, _TOO_MANY_MISSING = 0.01, 0.05


def not_above_baseline(evidence: Evidence) -> Iterator[Finding]:
    if evidence.baseline.standing == "accuracy-misleads":
        if evidence.vocabulary == "ml":  # the other fields' pages do not lead with accuracy
            yield Finding("accuracy-misleads", "check", {})
    elif evidence.baseline.standing not in ("above", "ranks"):
        yield Finding("not-above-baseline", "problem", {})


def missing_predictions(evidence: Evidence) -> Iterator[Finding]:
    margins = evidence.whole.margins
    share = float(margins.unanswered / margins.total)
    if share >= _MANY_MISSING:
        values = {"missing": amount(float(margins.unanswered)), "share": share}
        yield Finding(
            "missing-predictions", "problem" if share >= _TOO_MANY_MISSING else "check", values
        )


def too_perfect(evidence: Evidence) -> Iterator[Finding]:
    whole, margins = evidence.whole, evidence.whole.margins
    errors_of_constant = float(margins.total - margins.by_answer.max())
    enough_at_stake = errors_of_constant / float(margins.total) * whole.n >= 2 * FEW_SAMPLES
    if enough_at_stake and margins.sum_of(~whole.cells.is_right) <= errors_of_constant / 1000:
        yield Finding("suspiciously-perfect", "check", {})


def few_samples(evidence: Evidence) -> Iterator[Finding]:
    whole = evidence.whole
    key = "roc_auc" if whole.cut_is_assumed and has_ranking(whole) else exact_key(whole.task.kind)
    low, high = whole.metrics[key].ends()
    is_wide = high - low > _WIDE_INTERVAL
    sizes = whole.design.size_of(whole.sample.share(RECALL.formula.fraction))
    thin = np.flatnonzero((sizes > 0) & (sizes < _FEW_IN_A_CLASS - 1e-9))
    if is_wide or len(thin):
        labels = [whole.classes[index] for index in thin[:NAMED].tolist()]
        values = {
            "wide": is_wide,
            "metric": key,
            "labels": labels,
            "classes": len(thin),
            "few": _FEW_IN_A_CLASS,
        }
        yield Finding("few-samples", "check", values)


def missing_truth(evidence: Evidence) -> Iterator[Finding]:
    unjudged = sum(evidence.rows.left_out.get(reason, 0) for reason in ("blank-truth", "no-truth"))
    if unjudged >= _TOO_MANY_MISSING * evidence.rows.read:
        yield Finding("missing-truth", "check", {"rows": unjudged})
