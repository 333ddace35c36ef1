"""Check one model's record."""

from collections.abc import Iterable, Mapping

import msgspec

from reportgen.errors import quoted
from reportgen.record.checks.demands import require, require_all
from reportgen.record.checks.findings import check_finding
from reportgen.record.checks.scores import check_scores
from reportgen.record.estimates import Estimate
from reportgen.record.findings import NOTES
from reportgen.record.types import NO_PREDICTION, Evaluation

# What every record holds. A metric that is added later is not listed, since older ones lack it.
_AVERAGES = [
    f"{kind}_{key}" for kind in ("macro", "weighted") for key in ("precision", "recall", "f1")
]

_OF_ONE_LABEL = ["accuracy", "balanced_accuracy", "mcc"]

OF_EACH_CLASS = ["precision", "recall", "f1", "specificity"]

_METRICS = {
    "binary": [*_OF_ONE_LABEL, *OF_EACH_CLASS, "npv", "fpr", "fnr"],
    "multiclass": _OF_ONE_LABEL,
    "multilabel": ["subset_accuracy", "micro_f1"],
}

_OF_GRADES = ["within_one", "mean_error"]

_NOT_FRACTIONS = ("calibration_intercept", "calibration_slope")


def check_model(model: Evaluation) -> None:
    _check_classes(model)
    _check_metrics(model)
    _check_slices(model)
    _check_fairness(model)
    _check_timelines(model)
    check_scores(model)
    _check_rows(model)
    _check_folds(model)
    for finding in model.findings:
        check_finding(model, finding)


def _check_classes(model: Evaluation) -> None:
    require(model.labels, "it has no classes")
    answers = {pred for row in model.matrix.values() for pred in row} - {NO_PREDICTION}
    named = {model.positive, model.negative} - {None}
    require_all([*model.matrix, *answers, *named, *model.per_class], set(model.labels), "the class")
    require_all(model.labels, model.per_class, "the class")
    require(len(named) == 2 or model.task != "binary", "it lacks its positive or negative class")
    for label, result in model.per_class.items():
        in_row = sum(model.matrix.get(label, {}).values())
        agrees = model.task == "multilabel" or abs(in_row - result.support) <= 1e-9 * result.support
        require(agrees, f"its matrix and its results disagree on {quoted(label)}")
        require(all(model.matrix.get(label, {}).values()), "its matrix lists an empty cell")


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
        require(model.metrics[key].low is not None, f"{key} has no interval")
    first = model.per_class[model.labels[0]].metrics
    for label, result in model.per_class.items():
        _check_estimates(
            result.metrics, [*OF_EACH_CLASS, *(first.keys() - {"roc_auc", "average_precision"})]
        )
        has_rates = result.recall.value is not None and result.f1.value is not None
        require(
            has_rates or not result.support, f"the class {quoted(label)} lacks its recall or F1"
        )
        require(
            result.precision.value is not None or not result.tp,
            f"the class {quoted(label)} lacks its precision",
        )
    exact = model.metrics[model.exact_key]
    require(exact.whole, "its accuracy lacks a count of samples")
    require(
        model.effective_n is None or model.effective_n > 0, "its effective size is not positive"
    )
    require(
        model.task == "binary" or not (model.cost or model.population),
        "its costs lack a positive class",
    )


def _check_estimates(estimates: Mapping[str, Estimate], needed: Iterable[str]) -> None:
    require_all(needed, estimates, "the metric")
    for key, estimate in estimates.items():
        is_worked = estimate.value is None or (estimate.part is not None and estimate.whole)
        require(is_worked or key in _NOT_FRACTIONS, f"{key} lacks its numerator or its denominator")
        require(
            (estimate.low is None) == (estimate.high is None),
            f"{key} has only one end of its interval",
        )


def _check_slices(model: Evaluation) -> None:
    for part in model.slices:
        _check_estimates(part.metrics, ["macro_f1", *_METRICS[model.task]])
    require_all((gap.metric for gap in model.gaps), model.metrics, "the metric")


def _check_fairness(model: Evaluation) -> None:
    groups = {(group.column, group.value) for group in model.fairness}
    require_all(((group.column, group.reference) for group in model.fairness), groups, "the group")
    require_all([model.favourable] if groups else [], model.per_class, "the class")
    for group in model.fairness:
        _check_estimates({"impact_ratio": group.impact_ratio, "rate": group.favourable_rate}, [])
        require(group.favourable_rate.value is not None, "a group lacks its favourable rate")


def _check_timelines(model: Evaluation) -> None:
    slices = {(part.column, part.value) for part in model.slices}
    for timeline in model.timelines:
        positions = [period.position for period in timeline.periods]
        require(positions and positions == sorted(set(positions)), "its periods are out of order")
        require_all(
            ((timeline.column, each.value) for each in timeline.periods), slices, "the period"
        )
        for trend in timeline.trends:
            require_all([trend.metric], model.metrics, "the metric")
            require_all(trend.positions, positions, "the period")


def _check_rows(model: Evaluation) -> None:
    for sample in model.samples:
        require(len(sample.truth) == 1, "a sample has no truth")
        require(
            sample.pred or NO_PREDICTION in model.matrix.get(sample.truth[0], {}),
            "a sample has no prediction",
        )
        require_all([*sample.truth, *sample.pred], model.per_class, "the class")
    require(
        model.scores or all(example.score is None for example in model.examples),
        "its examples have stray scores",
    )
    for note in model.provenance.notes:
        msgspec.convert(note.values, NOTES.get(note.code, dict))


def _check_folds(model: Evaluation) -> None:
    without = model.folds.without if model.folds else {}
    require_all(without, model.metrics, "the metric")
    lengths = set(map(len, without.values()))
    require(len(lengths) <= 1 and min(lengths, default=2) > 1, "its folds are uneven")
