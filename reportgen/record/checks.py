"""Refuse a saved record that is valid in form, but whose parts do not fit together.

Pages rely on all of this, so that an error in rendering is a bug and never a damaged file.
"""

from collections.abc import Collection, Iterable, Mapping

import msgspec

from reportgen.errors import quoted
from reportgen.record.conventions import SMALL_FILE
from reportgen.record.estimates import Estimate
from reportgen.record.findings import NOTES, VALUES
from reportgen.record.kinds import Record, models_in
from reportgen.record.runs import Contrast, Entry, Runs, TestSet
from reportgen.record.scores import ScoreSummary
from reportgen.record.types import NO_PREDICTION, Comparison, Evaluation, Finding

# What every record holds. A metric that is added later is not listed, since older ones lack it.
_AVERAGES = [
    f"{kind}_{key}" for kind in ("macro", "weighted") for key in ("precision", "recall", "f1")
]
_OF_ONE_LABEL = ["accuracy", "balanced_accuracy", "mcc"]
_OF_EACH_CLASS = ["precision", "recall", "f1", "specificity"]
_METRICS = {
    "binary": [*_OF_ONE_LABEL, *_OF_EACH_CLASS, "npv", "fpr", "fnr"],
    "multiclass": _OF_ONE_LABEL,
    "multilabel": ["subset_accuracy", "micro_f1"],
}
_OF_GRADES = ["within_one", "mean_error"]
_NOT_FRACTIONS = ("calibration_intercept", "calibration_slope")


def check_record(record: Record) -> None:
    """Raises ValueError."""
    for model in models_in(record):
        _check_classes(model)
        _check_metrics(model)
        _check_slices(model)
        _check_fairness(model)
        _check_timelines(model)
        _check_scores(model)
        _check_rows(model)
        _check_folds(model)
        for finding in model.findings:
            _check_finding(model, finding)
    if isinstance(record, Comparison):
        _check_comparison(record)
    if isinstance(record, Runs):
        _check_runs(record)
    for gate in record.gates:
        _require(bool(gate.slice) or not gate.slices_failed, "a requirement lacks its slice")


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _require_all(needed: Iterable[object], present: Collection[object], what: str) -> None:
    for name in needed:
        _require(name in present, f"its parts disagree on {what} {quoted(name)}")


def _check_classes(model: Evaluation) -> None:
    _require(model.labels, "it has no classes")
    answers = {pred for row in model.matrix.values() for pred in row} - {NO_PREDICTION}
    named = {model.positive, model.negative} - {None}
    _require_all(
        [*model.matrix, *answers, *named, *model.per_class], set(model.labels), "the class"
    )
    _require_all(model.labels, model.per_class, "the class")
    _require(len(named) == 2 or model.task != "binary", "it lacks its positive or negative class")
    for label, result in model.per_class.items():
        in_row = sum(model.matrix.get(label, {}).values())
        agrees = model.task == "multilabel" or abs(in_row - result.support) <= 1e-9 * result.support
        _require(agrees, f"its matrix and its results disagree on {quoted(label)}")
        _require(all(model.matrix.get(label, {}).values()), "its matrix lists an empty cell")


def _check_metrics(model: Evaluation) -> None:
    needed = [
        "majority_baseline",
        *model.primary,
        *(["roc_auc"] if model.rests_on_ranking else []),
        *_AVERAGES,
        *_METRICS[model.task],
        *(_OF_GRADES if model.ordinal else []),
    ]
    _check_estimates(model.metrics, needed)
    for key in (model.exact_key, "majority_baseline", *(_OF_GRADES if model.ordinal else [])):
        _require(model.metrics[key].low is not None, f"{key} has no interval")
    first = model.per_class[model.labels[0]].metrics
    for label, result in model.per_class.items():
        _check_estimates(
            result.metrics, [*_OF_EACH_CLASS, *(first.keys() - {"roc_auc", "average_precision"})]
        )
        has_rates = result.recall.value is not None and result.f1.value is not None
        _require(
            has_rates or not result.support, f"the class {quoted(label)} lacks its recall or F1"
        )
        _require(
            result.precision.value is not None or not result.tp,
            f"the class {quoted(label)} lacks its precision",
        )
    exact = model.metrics[model.exact_key]
    _require(exact.whole, "its accuracy lacks a count of samples")
    _require(
        model.effective_n is None or model.effective_n > 0, "its effective size is not positive"
    )
    _require(
        model.task == "binary" or not (model.cost or model.population),
        "its costs lack a positive class",
    )


def _check_estimates(estimates: Mapping[str, Estimate], needed: Iterable[str]) -> None:
    _require_all(needed, estimates, "the metric")
    for key, estimate in estimates.items():
        is_worked = estimate.value is None or (estimate.part is not None and estimate.whole)
        _require(
            is_worked or key in _NOT_FRACTIONS, f"{key} lacks its numerator or its denominator"
        )
        _require(
            (estimate.low is None) == (estimate.high is None),
            f"{key} has only one end of its interval",
        )


def _check_slices(model: Evaluation) -> None:
    for part in model.slices:
        _check_estimates(part.metrics, ["macro_f1", *_METRICS[model.task]])
    _require_all((gap.metric for gap in model.gaps), model.metrics, "the metric")


def _check_fairness(model: Evaluation) -> None:
    groups = {(group.column, group.value) for group in model.fairness}
    _require_all(((group.column, group.reference) for group in model.fairness), groups, "the group")
    _require_all([model.favourable] if groups else [], model.per_class, "the class")
    for group in model.fairness:
        _check_estimates({"impact_ratio": group.impact_ratio, "rate": group.favourable_rate}, [])
        _require(group.favourable_rate.value is not None, "a group lacks its favourable rate")


def _check_timelines(model: Evaluation) -> None:
    slices = {(part.column, part.value) for part in model.slices}
    for timeline in model.timelines:
        positions = [period.position for period in timeline.periods]
        _require(positions and positions == sorted(set(positions)), "its periods are out of order")
        _require_all(
            ((timeline.column, each.value) for each in timeline.periods), slices, "the period"
        )
        for trend in timeline.trends:
            _require_all([trend.metric], model.metrics, "the metric")
            _require_all(trend.positions, positions, "the period")


def _check_scores(model: Evaluation) -> None:
    scores, area = model.scores, model.metrics.get("roc_auc")
    _require(scores or not area, "it has a ROC AUC but no scores")
    if scores is None:
        return
    _require(
        scores.threshold is not None or scores.predictions in ("column", "top"),
        "it lacks its threshold",
    )
    if area:
        _require_all(["average_precision"], model.metrics, "the metric")
        _require(
            bool(scores.curves) == (area.value is not None), "its curves and its ROC AUC disagree"
        )
    if scores.calibration:
        _require(
            "ece" in model.metrics and sum(part.n for part in scores.calibration.bins) > 0,
            "its calibration is incomplete",
        )
    _require(
        model.task == "binary" or (scores.owner is None and scores.reading != "margin"),
        "its scores lack a positive class",
    )
    for curve in scores.curves:
        _require_all([curve.label], model.per_class, "the class")
        lengths = {
            len(points)
            for points in (curve.cuts, curve.fpr, curve.recall, curve.precision, curve.f1)
        }
        _require(len(lengths) == 1, f"the curve of {quoted(curve.label)} is uneven")
    _require(
        bool(scores.aim) == (scores.predictions in ("chosen", "tuned"))
        and bool(scores.tuned_on) == (scores.predictions == "tuned"),
        "it does not say how its threshold was chosen",
    )
    if decisions := scores.decision_curve:
        _require(
            len(decisions.risks) == len(decisions.model) == len(decisions.act_on_all) > 1
            and decisions.listed
            and all(
                0 < row.risk < 1 for row in filter(None, [*decisions.listed, decisions.at_cost])
            )
            and 0 < decisions.risks[0] < decisions.risks[-1],
            "its decision curve is incomplete",
        )
    if scores.cuts or scores.lesson_cuts or (scores.curves and model.task == "binary"):
        _check_cuts(model, scores)
    _require(
        all(
            step.accuracy.high is not None and step.accuracy.low is not None
            for step in scores.handover
        ),
        "a hand-over point has no interval",
    )


def _check_cuts(model: Evaluation, scores: ScoreSummary) -> None:
    cuts, histogram = {cut.purpose: cut for cut in scores.cuts}, scores.histogram
    _require(model.task == "binary" and scores.curves, "its cuts have no curve")
    _require_all(["current", "best-f1", "best-youden"], cuts, "the cut")
    for cut in (cuts["best-f1"], cuts["best-youden"]):
        _require(
            None not in (cut.threshold, cut.recall, cut.fpr), f"the cut {cut.purpose} is incomplete"
        )
    _require(
        all(cut.threshold is not None for cut in scores.lesson_cuts),
        "a lesson's cut has no threshold",
    )
    _require(
        all(0 < len(side) <= SMALL_FILE for side in scores.lesson_scores or ()),
        "its lesson lacks the scores of a class",
    )
    _require(
        all((cut.cost is None) == (model.cost is None) for cut in scores.cuts),
        "its costs and its cuts disagree",
    )
    _require(
        histogram
        and len(histogram.positive) == len(histogram.negative) == len(histogram.edges) - 1 > 0
        and histogram.edges[0] < histogram.edges[-1]
        and max(histogram.positive) > 0,
        "its histogram is incomplete",
    )


def _check_rows(model: Evaluation) -> None:
    for sample in model.samples:
        _require(len(sample.truth) == 1, "a sample has no truth")
        _require(
            sample.pred or NO_PREDICTION in model.matrix.get(sample.truth[0], {}),
            "a sample has no prediction",
        )
        _require_all([*sample.truth, *sample.pred], model.per_class, "the class")
    _require(
        model.scores or all(example.score is None for example in model.examples),
        "its examples have stray scores",
    )
    for note in model.provenance.notes:
        msgspec.convert(note.values, NOTES.get(note.code, dict))


def _check_folds(model: Evaluation) -> None:
    without = model.folds.without if model.folds else {}
    _require_all(without, model.metrics, "the metric")
    lengths = set(map(len, without.values()))
    _require(len(lengths) <= 1 and min(lengths, default=2) > 1, "its folds are uneven")


def _check_finding(model: Evaluation, finding: Finding) -> None:
    code, values, scores = finding.code, finding.values, model.scores
    _require(
        code in VALUES,
        f"this version has no finding {quoted(code)}. Upgrade reportgen if a later one wrote it",
    )
    msgspec.convert(values, VALUES[code])
    _require_all(
        [values[key] for key in ("label", "first", "second") if key in values],
        model.per_class,
        "the class",
    )
    match code:
        case "slice-gap" | "case-mix":
            own = [
                part
                for part in model.slices
                if (part.column, part.value) == (values["column"], values["value"])
            ]
            has_evidence = bool(own) and (
                values["label"] in own[0].per_class and values.get("metric") == "recall"
                if "label" in values
                else values.get("metric", model.exact_key) in own[0].metrics
            )
        case "adverse-impact":
            has_evidence = any(
                (group.column, group.value) == (values["column"], values["value"])
                and group.disadvantaged
                for group in model.fairness
            )
        case "declining":
            has_evidence = any(
                (timeline.column, trend.metric) == (values["column"], values["metric"])
                and trend.declining
                for timeline in model.timelines
                for trend in timeline.trends
            )
        case "population-shift":
            has_evidence = any(
                (timeline.column, period.value) == (values["column"], values["value"])
                and period.stability
                for timeline in model.timelines
                for period in timeline.periods
            )
        case "target-missed":
            has_evidence = bool(
                scores and scores.aim and scores.aim.target and scores.aim.metric in model.metrics
            )
        case "few-samples":
            has_evidence = values.get("metric", model.exact_key) in model.metrics
        case "overstates-risk" | "understates-risk":
            has_evidence = (
                bool(scores and scores.calibration) and "observed_expected" in model.metrics
            )
        case "better-threshold":
            has_evidence = bool(
                scores and any(cut.purpose == values["purpose"] for cut in scores.cuts)
            )
        case "threshold-picked":
            has_evidence = bool(scores and scores.threshold is not None)
        case "reversed-scores":
            has_evidence = "roc_auc" in model.metrics
        case "miscalibrated" | "over-confident" | "under-confident":
            has_evidence = bool(scores and scores.calibration)
        case _:
            has_evidence = True
    _require(has_evidence, f"the finding {code} lacks the results that it is based on")


def _check_comparison(record: Comparison) -> None:
    baseline, *others = record.models
    _require([pair.model for pair in record.pairs] == others, "its pairs and its models disagree")
    shapes = {(model.task, tuple(model.labels)) for model in record.models.values()}
    _require(len(shapes) == 1, "its models disagree on the classes")
    for change in record.differences:
        _require(
            change.baseline == baseline and change.model in others, "a difference names no model"
        )
        for side in (baseline,) if change.value is None else (baseline, change.model):
            _require_all([change.metric], record.models[side].metrics, "the metric")
        numbers = (change.value, change.low, change.high, change.p)
        _require(numbers.count(None) in (0, 4), f"the difference in {change.metric} is incomplete")
    _require(record.differences and record.differences[0].p is not None, "it lacks its first test")
    rows = {(change.model, change.metric): change for change in record.differences}
    for pair in record.pairs:
        keys = ["recall", "specificity"] if pair.rests_on in ("errors", "cost") else []
        for key in (*record.primary, *keys):
            _require((pair.model, key) in rows, f"it lacks the difference in {key}")
        _require(pair.cost or pair.rests_on != "cost", "it lacks the difference in cost")
        own = record.models[pair.model]
        known = {*own.metrics, *_OF_EACH_CLASS}
        _require_all(
            (change.metric for change in (*pair.worse_classes, *pair.worse_slices)),
            known,
            "the metric",
        )


def _check_runs(record: Runs) -> None:
    _require_all(record.primary, record.figures, "the metric")
    _require_all(record.figures, record.example.metrics, "the metric")
    places = range(len(record.test_sets))
    _require_all((gate.test_set for gate in record.gates), places, "the test set")
    for at, test_set in enumerate(record.test_sets):
        _require_all([test_set.resembles], [None, *range(at)], "the test set")
        for run in test_set.runs:
            _require_all(record.figures, run.metrics, "the metric")
        _check_test_set(test_set)


def _check_test_set(test_set: TestSet) -> None:
    every_run, steps = list(range(len(test_set.runs))), test_set.history
    for parts in (test_set.ranking, steps):
        listed = sorted(place for part in parts for place in part.runs)
        _require(listed == every_run, "its ranking or its history does not hold each run once")
    for at, step in enumerate(steps):
        is_in_order = (
            step.against in range(at) if at else (step.against, step.change) == (None, None)
        )
        _require(is_in_order, "its history is out of order")
    contrasts = [*(entry.from_best for entry in test_set.ranking), *(step.change for step in steps)]
    intervals: list[Entry | Estimate | Contrast] = [
        *test_set.ranking,
        *(step.estimate for step in steps),
        *filter(None, contrasts),
    ]
    _require(
        all((each.low is None) == (each.high is None) for each in intervals),
        "a figure has only one end of its interval",
    )
    drops = [at for at, step in enumerate(steps) if step.change and step.change.verdict == "worse"]
    _require(drops[-1:] == ([test_set.drop.step] if test_set.drop else []), "it lacks its drop")
