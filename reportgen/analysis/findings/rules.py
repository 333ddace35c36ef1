"""Every rule. One that claims a difference needs it to be clear, and large enough to matter."""

from typing import get_args

from reportgen.analysis.findings import classes, overall, scores, slices, timelines
from reportgen.analysis.findings.evidence import Evidence
from reportgen.record.types import Finding, Severity

RULES = (
    overall.not_above_baseline,
    classes.swapped_classes,
    scores.reversed_scores,
    slices.adverse_impact,
    timelines.declining,
    slices.slice_findings,
    overall.missing_predictions,
    classes.absent_classes,
    classes.weak_class,
    classes.confused_pair,
    overall.too_perfect,
    timelines.population_shift,
    scores.target_missed,
    scores.better_threshold,
    scores.threshold_picked,
    scores.miscalibrated,
    overall.few_samples,
    overall.missing_truth,
)
# These would blame the model for a cut that is not its own.
_ABOUT_THE_CUT = (classes.swapped_classes, classes.absent_classes, classes.weak_class)


def find_all(evidence: Evidence) -> list[Finding]:
    """By severity and, within one, in the order of the rules."""
    skipped = _ABOUT_THE_CUT if evidence.whole.cut_is_assumed else ()
    findings = [finding for rule in RULES if rule not in skipped for finding in rule(evidence)]
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))
