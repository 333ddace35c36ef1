"""Check the record of several models."""

from reportgen.record.checks.demands import require, require_all
from reportgen.record.checks.model import OF_EACH_CLASS
from reportgen.record.comparison import Comparison


def check_comparison(record: Comparison) -> None:
    baseline, *others = record.models
    require([pair.model for pair in record.pairs] == others, "its pairs and its models disagree")
    shapes = {(model.task, tuple(model.labels)) for model in record.models.values()}
    require(len(shapes) == 1, "its models disagree on the classes")
    for change in record.differences:
        require(
            change.baseline == baseline and change.model in others, "a difference names no model"
        )
        for side in (baseline,) if change.value is None else (baseline, change.model):
            require_all([change.metric], record.models[side].metrics, "the metric")
        numbers = (change.value, change.low, change.high, change.p)
        require(numbers.count(None) in (0, 4), f"the difference in {change.metric} is incomplete")
    require(record.differences and record.differences[0].p is not None, "it lacks its first test")
    rows = {(change.model, change.metric): change for change in record.differences}
    for pair in record.pairs:
        keys = ["recall", "specificity"] if pair.rests_on in ("errors", "cost") else []
        for key in (*record.primary, *keys):
            require((pair.model, key) in rows, f"it lacks the difference in {key}")
        require(pair.cost or pair.rests_on != "cost", "it lacks the difference in cost")
        own = record.models[pair.model]
        known = {*own.metrics, *OF_EACH_CLASS}
        require_all(
            (change.metric for change in (*pair.worse_classes, *pair.worse_slices)),
            known,
            "the metric",
        )
