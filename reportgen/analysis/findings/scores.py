"""Findings on the scores, and on where they were cut."""

import math
from collections.abc import Iterator

from reportgen.analysis.findings.evidence import Evidence
from reportgen.analysis.measurement import Measurement
from reportgen.metrics.overall import ACCURACY
from reportgen.record.conventions import FAIR_RATIO, FEW_TO_CALIBRATE
from reportgen.record.estimates import Estimate
from reportgen.record.scores import Cut
from reportgen.record.types import Cost, Finding

_MISCALIBRATION = 0.02
_F1_GAIN, _COST_SAVING, _SAVING_WORTH_A_LOOK = 0.05, 0.10, 0.25


def reversed_scores(evidence: Evidence) -> Iterator[Finding]:
    area = evidence.whole.metrics.get("roc_auc")
    if area and area.high is not None and area.high < 0.5:
        yield Finding("reversed-scores", "problem", {})


def better_threshold(evidence: Evidence) -> Iterator[Finding]:
    scores, whole = evidence.scores, evidence.whole
    # With blank scores, the cuts cover fewer samples than the predictions do.
    if not scores or not scores.cuts or scores.n < whole.n:
        return
    cuts = {cut.purpose: cut for cut in scores.cuts}
    if evidence.cost:
        yield from _cheaper_cut(cuts["cheapest"], cuts["current"], evidence.cost, whole)
    elif not (whole.cut_is_assumed or scores.aim) and _has_better_f1(
        cuts["best-f1"], cuts["current"], whole
    ):
        yield Finding("better-threshold", "check", {"purpose": "best-f1"})


def _cheaper_cut(best: Cut, now: Cut, price: Cost, whole: Measurement) -> Iterator[Finding]:
    design, cost = whole.design, now.cost or 0
    saving = cost - (best.cost or 0)
    changed = abs(now.fp - best.fp) * price.fp**2 + abs(now.fn - best.fn) * price.fn**2
    unit = design.usual_weight(whole.cells.amounts) * design.effect_on(
        whole.sample.share(ACCURACY.formula.fraction)
    )
    # Three standard errors, not two, since the best of many cuts was picked.
    could_be_luck = saving <= 3 * math.sqrt(changed * unit)
    if saving > 0 and saving >= cost * (_SAVING_WORTH_A_LOOK if could_be_luck else _COST_SAVING):
        yield Finding(
            "better-threshold", "check", {"purpose": "cheapest", "could_be_luck": could_be_luck}
        )


def _has_better_f1(best: Cut, now: Cut, whole: Measurement) -> bool:
    # Calling everything positive can raise F1 too; that is no better model.
    no_blunter = (best.recall or 0) - (best.fpr or 0) > (now.recall or 0) - (now.fpr or 0)
    clearly = (best.f1 or 0) > (whole.metrics["f1"].high or 1)
    return no_blunter and clearly and (best.f1 or 0) - (now.f1 or 0) >= _F1_GAIN


def threshold_picked(evidence: Evidence) -> Iterator[Finding]:
    if evidence.scores and evidence.scores.predictions in ("youden", "chosen"):
        yield Finding("threshold-picked", "check", {})


def target_missed(evidence: Evidence) -> Iterator[Finding]:
    aim = evidence.scores and evidence.scores.aim
    if aim and aim.target and (evidence.whole.metrics[aim.metric].high or 1) < aim.target:
        yield Finding("target-missed", "check", {})


def miscalibrated(evidence: Evidence) -> Iterator[Finding]:
    scores = evidence.scores
    if code := _wrong_level(evidence.whole.metrics.get("observed_expected")):
        yield Finding(code, "check", {})
        return
    if not scores or not scores.calibration or scores.n < FEW_TO_CALIBRATE:
        return
    calibration, ece = scores.calibration, evidence.whole.metrics["ece"].value or 0
    if ece <= calibration.ece_ceiling or ece - calibration.ece_by_chance < _MISCALIBRATION:
        return
    lean = calibration.mean_score - calibration.observed
    if evidence.whole.task.kind == "binary":
        lean = calibration.overconfidence
    if abs(lean) < ece / 2:
        yield Finding("miscalibrated", "check", {})
    else:
        yield Finding("over-confident" if lean > 0 else "under-confident", "check", {})


def _wrong_level(observed_expected: Estimate | None) -> str | None:
    if observed_expected is None or observed_expected.value is None:
        return None
    value, (low, high) = observed_expected.value, observed_expected.ends()
    if high < 1 and value < FAIR_RATIO[0]:
        return "overstates-risk"
    return "understates-risk" if low > 1 and value > FAIR_RATIO[1] else None
