"""Rules that point out what a reviewer should know. A new finding is a rule and a template.

A rule that claims a difference needs it to be supported by the data, and large enough to matter.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.label_estimates import ends
from reportgen.analysis.measures import Measures
from reportgen.analysis.slices import Sliced
from reportgen.analysis.thresholds import amount
from reportgen.arrays import Array, group, ratio
from reportgen.metrics.metric import Metric
from reportgen.metrics.overall import ACCURACY
from reportgen.metrics.per_class import FNR, FPR, RECALL
from reportgen.record import Baseline, Finding, Rows, Scores
from reportgen.stats.intervals import effective_n, wilson, z_for
from reportgen.stats.significance import higher_share, holm

_SEVERITIES = ("problem", "check", "note")
_WEAK_CLASS_GAP = 0.10
_SLICE_GAP, _SLICE_GAP_IF_DOUBLED = 0.05, 0.02
_PAIR_SHARE = 0.15
_FEW_SAMPLES, _FEW_IN_A_CLASS, _WIDE_INTERVAL = 10, 20, 0.20
_MISCALIBRATION, _FEW_TO_CALIBRATE = 0.02, 30
_F1_GAIN, _COST_SAVING = 0.05, 0.10
_MANY_MISSING, _TOO_MANY_MISSING = 0.01, 0.05
_NAMED = 5


@dataclass(frozen=True)
class Evidence:
    whole: Measures
    slices: Sequence[Sliced]
    baseline: Baseline
    scores: Scores | None
    rows: Rows

    @property
    def alpha(self) -> float:
        return 1 - self.whole.spec.level


Rule = Callable[[Evidence], Iterator[Finding]]
RULES: list[Rule] = []


def rule(find: Rule) -> Rule:
    RULES.append(find)
    return find


def find_all(evidence: Evidence) -> list[Finding]:
    """By severity and, within one, in the order of the rules."""
    found = [finding for find in RULES for finding in find(evidence)]
    return sorted(found, key=lambda finding: _SEVERITIES.index(finding.severity))


def judge_baseline(found: Measures) -> Baseline:
    margins, exact = found.labels.margins, found.metrics[found.exact_key]
    answer, constant = (
        found.names(int(margins.by_answer.argmax())),
        found.metrics["majority_baseline"],
    )
    answers, (low, high) = int(np.count_nonzero(margins.by_answer)), ends(exact)
    assert constant.value is not None
    if found.cells.task.sets:
        results = [
            one for one in found.per_class.values() if one.recall.low and one.specificity.low
        ]
        beats_chance = 2 * sum(
            (one.recall.low or 0) + (one.specificity.low or 0) > 1 for one in results
        ) > len(results)
    else:
        beats_chance = ends(found.metrics["balanced_accuracy"])[0] > 1 / answers
    if answers == 1:
        return Baseline(answer, "one-class")
    if low > constant.value:
        return Baseline(answer, "above")
    if beats_chance:
        return Baseline(answer, "accuracy-misleads")
    return Baseline(answer, "below" if high < constant.value else "not-shown")


@rule
def _baseline(evidence: Evidence) -> Iterator[Finding]:
    if evidence.baseline.standing == "accuracy-misleads":
        yield Finding("accuracy-misleads", "check", {})
    elif evidence.baseline.standing != "above":
        yield Finding("not-above-baseline", "problem", {})


@rule
def _swapped_classes(evidence: Evidence) -> Iterator[Finding]:
    found, cells = evidence.whole, evidence.whole.cells
    if cells.task.sets:
        return
    share = ratio(cells.w, found.labels.margins.support[cells.truth], 0.0)
    low = wilson(np.minimum(share, 1), found.labels.size(RECALL)[cells.truth], found.labels.z)[0]
    mostly = (low > 0.5) & ~cells.is_right & (cells.pred < cells.task.classes)
    goes_to = dict(zip(cells.truth[mostly].tolist(), cells.pred[mostly].tolist(), strict=True))
    pairs = [(a, b) for a, b in goes_to.items() if a < b and goes_to.get(b) == a]
    if pairs:
        first, second = (found.classes[index] for index in pairs[0])
        yield Finding(
            "swapped-classes", "problem", {"first": first, "second": second, "pairs": len(pairs)}
        )


@rule
def _reversed_scores(evidence: Evidence) -> Iterator[Finding]:
    area = evidence.whole.metrics.get("roc_auc")
    if area and area.high is not None and area.high < 0.5:
        yield Finding("reversed-scores", "problem", {})


@rule
def _slice_gap(evidence: Evidence) -> Iterator[Finding]:
    """Each slice against the rest of the samples, allowing for how many were looked at."""
    metrics = [ACCURACY, FNR, FPR] if evidence.whole.cells.task.negative is not None else [ACCURACY]
    overall = {metric.key: _errors(evidence.whole, metric) for metric in metrics}
    looks = []
    for one in evidence.slices:
        for metric in metrics:
            own = _errors(one.measures, metric)
            (rate, n), (rest, rest_n) = map(_rate, (own, overall[metric.key] - own))
            looks.append((higher_share(rate, n, rest, rest_n), rate, rest, one, metric))
    worse: dict[str, list[tuple[float, float, float, Sliced, Metric]]] = {}
    for p, (_, rate, rest, one, metric) in zip(
        holm([look[0] for look in looks]), looks, strict=True
    ):
        matters = rate - rest >= (_SLICE_GAP_IF_DOUBLED if rate >= 2 * rest else _SLICE_GAP)
        if p < evidence.alpha and matters:
            worse.setdefault(one.column, []).append((rate - rest, rest, p, one, metric))
    for column, gaps in worse.items():
        _, rest, p, one, metric = max(gaps, key=lambda gap: gap[0])
        is_accuracy = metric is ACCURACY
        values = {
            "column": column,
            "value": one.value,
            "metric": evidence.whole.exact_key if is_accuracy else metric.key,
            "rest": 1 - rest if is_accuracy else rest,
            "p": p,
            "worse": list(dict.fromkeys(gap[3].value for gap in gaps)),
        }
        yield Finding("slice-gap", "problem", values)


@rule
def _missing_predictions(evidence: Evidence) -> Iterator[Finding]:
    margins = evidence.whole.labels.margins
    share = float(margins.unanswered / margins.total)
    if share >= _MANY_MISSING:
        values = {"missing": amount(float(margins.unanswered)), "share": share}
        yield Finding(
            "missing-predictions", "problem" if share >= _TOO_MANY_MISSING else "check", values
        )


@rule
def _absent_classes(evidence: Evidence) -> Iterator[Finding]:
    found, margins = evidence.whole, evidence.whole.labels.margins
    for code, has, lacks in (
        ("never-predicted", margins.support, margins.predicted),
        ("never-true", margins.predicted, margins.support),
    ):
        absent = np.flatnonzero((has > 0) & (lacks == 0))
        absent = absent[np.argsort(-has[absent], kind="stable")]
        if len(absent):
            labels = [found.classes[index] for index in absent[:_NAMED]]
            samples = amount(float(has[absent].sum()))
            grave = code == "never-predicted" and samples >= _FEW_SAMPLES
            values = {"labels": labels, "classes": len(absent), "samples": samples}
            yield Finding(code, "problem" if grave else "check", values)


@rule
def _weak_class(evidence: Evidence) -> Iterator[Finding]:
    found, margins = evidence.whole, evidence.whole.labels.margins
    own = np.array([*FNR.formula(margins), *FNR.formula(found.labels.squares)])
    (rate, n), (rest, rest_n) = _rates(own), _rates(own.sum(axis=1, keepdims=True) - own)
    p = holm(list(map(higher_share, rate, n, rest, rest_n)))
    gap = rate - margins.fn.sum() / max(margins.support.sum(), 1e-300)
    weak = np.flatnonzero(
        np.less(p, evidence.alpha) & (gap >= _WEAK_CLASS_GAP) & (margins.predicted > 0)
    )
    if len(weak):
        worst = int(weak[np.argmax(rate[weak])])
        values = {
            "label": found.classes[worst],
            "classes": len(weak),
            "rest": 1 - float(rest[worst]),
        }
        yield Finding("weak-class", "check", values)


@rule
def _confused_pair(evidence: Evidence) -> Iterator[Finding]:
    found, cells = evidence.whole, evidence.whole.cells
    wrong = ~cells.is_right & (cells.pred < cells.task.classes)
    classes = np.count_nonzero(found.labels.margins.occurs)
    if cells.task.kind != "multiclass" or classes < 3 or not cells.w[wrong].sum():
        return
    truth, pred = cells.truth[wrong], cells.pred[wrong]
    pair, (first, second) = group([np.minimum(truth, pred), np.maximum(truth, pred)])
    weights, errors = np.bincount(pair, cells.w[wrong]), cells.w[~cells.is_right].sum()
    top, pairs = int(weights.argmax()), classes * (classes - 1) // 2
    share, n = float(weights[top] / errors), errors**2 / cells.w2[~cells.is_right].sum()
    low = wilson(min(share, 1), n, z_for(found.spec.level, int(pairs)))[0]
    if share >= max(_PAIR_SHARE, 1.5 / pairs) and low > 1 / pairs and share * n >= _FEW_SAMPLES:
        names = {"first": found.classes[first[top]], "second": found.classes[second[top]]}
        yield Finding("confused-pair", "check", {**names, "share": share})


@rule
def _too_perfect(evidence: Evidence) -> Iterator[Finding]:
    margins = evidence.whole.labels.margins
    at_stake = float(margins.total - margins.by_answer.max())
    errors = float(margins.sum_of(~evidence.whole.cells.is_right))
    if (
        at_stake / float(margins.total) * evidence.whole.n >= 2 * _FEW_SAMPLES
        and errors <= at_stake / 1000
    ):
        yield Finding("suspiciously-perfect", "check", {})


@rule
def _better_threshold(evidence: Evidence) -> Iterator[Finding]:
    cuts = {cut.purpose: cut for cut in evidence.scores.cuts} if evidence.scores else {}
    found, prices = evidence.whole, evidence.whole.spec.cost
    if not cuts or (evidence.scores and evidence.scores.n < found.n):
        return  # with blank scores, the cuts cover fewer samples than the predictions do
    now, best = cuts["current"], cuts["cheapest" if prices else "best-f1"]
    if prices:
        saving = (now.cost or 0) - (best.cost or 0)
        changed = (
            abs(now.fp - best.fp) * prices["fp"] ** 2 + abs(now.fn - best.fn) * prices["fn"] ** 2
        )
        noise = math.sqrt(changed * found.cells.w2.sum() / found.cells.w.sum())
        # Three standard errors, not two, since the best of many cuts was picked.
        better = saving >= _COST_SAVING * (now.cost or 0) and saving > 3 * noise
    else:
        # Calling everything positive can raise F1 too; that is no better model.
        no_blunter = (best.recall or 0) - (best.fpr or 0) >= (now.recall or 0) - (now.fpr or 0)
        clearly = (best.f1 or 0) > (found.metrics["f1"].high or 1)
        better = no_blunter and clearly and (best.f1 or 0) - (now.f1 or 0) >= _F1_GAIN
    if better:
        yield Finding("better-threshold", "check", {"purpose": best.purpose})


@rule
def _threshold_picked(evidence: Evidence) -> Iterator[Finding]:
    if evidence.scores and evidence.scores.predictions == "youden":
        yield Finding("threshold-picked", "check", {})


@rule
def _confidence(evidence: Evidence) -> Iterator[Finding]:
    enough = evidence.scores and evidence.scores.n >= _FEW_TO_CALIBRATE
    calibration = evidence.scores.calibration if evidence.scores and enough else None
    ece = evidence.whole.metrics["ece"].value or 0 if calibration else 0
    if (
        calibration
        and ece > calibration.ece_ceiling
        and ece - calibration.ece_by_chance >= _MISCALIBRATION
    ):
        lean = calibration.overconfidence
        if evidence.whole.cells.task.negative is None:
            lean = calibration.mean_score - calibration.observed
        code = (
            "miscalibrated"
            if abs(lean) < ece / 2
            else "over-confident"
            if lean > 0
            else "under-confident"
        )
        yield Finding(code, "check", {})


@rule
def _few_samples(evidence: Evidence) -> Iterator[Finding]:
    found = evidence.whole
    low, high = ends(found.metrics[found.exact_key])
    sizes = found.labels.size(RECALL)
    thin = np.flatnonzero((sizes > 0) & (sizes < _FEW_IN_A_CLASS))
    if high - low > _WIDE_INTERVAL or len(thin):
        labels = [found.classes[index] for index in thin[:_NAMED]]
        values = {
            "wide": high - low > _WIDE_INTERVAL,
            "labels": labels,
            "classes": len(thin),
            "few": _FEW_IN_A_CLASS,
        }
        yield Finding("few-samples", "check", values)


@rule
def _rows_left_out(evidence: Evidence) -> Iterator[Finding]:
    unjudged = sum(evidence.rows.left_out.get(reason, 0) for reason in ("blank-truth", "no-truth"))
    if unjudged >= _TOO_MANY_MISSING * evidence.rows.read:
        yield Finding("missing-truth", "check", {"rows": unjudged})


def _errors(found: Measures, metric: Metric) -> Array:
    """The weight of the errors and of all that could be errors; then their squared weights."""
    sums = []
    for margins in (found.labels.margins, found.labels.squares):
        part, whole = metric.formula(margins)
        at = found.cells.task.positive
        sums += [whole - part, whole] if metric is ACCURACY else [part[at], whole[at]]
    return np.array(sums)


def _rates(errors: Array) -> tuple[Array, Array]:
    errors = np.maximum(errors, 0)
    return np.minimum(ratio(errors[0], errors[1], 0.0), 1), effective_n(*errors)


def _rate(errors: Array) -> tuple[float, float]:
    rate, n = _rates(errors)
    return float(rate), float(n)
