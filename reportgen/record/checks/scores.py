"""Check the part of a record that describes a model's scores."""

from reportgen.errors import quoted
from reportgen.record.checks.demands import require, require_all
from reportgen.record.conventions import SMALL_FILE
from reportgen.record.scores import ScoreSummary
from reportgen.record.types import Evaluation


def check_scores(model: Evaluation) -> None:
    scores, area = model.scores, model.metrics.get("roc_auc")
    require(scores or not area, "it has a ROC AUC but no scores")
    if scores is None:
        return
    require(
        scores.threshold is not None or scores.predictions in ("column", "top"),
        "it lacks its threshold",
    )
    if area:
        require_all(["average_precision"], model.metrics, "the metric")
        require(
            bool(scores.curves) == (area.value is not None), "its curves and its ROC AUC disagree"
        )
    if scores.calibration:
        require(
            "ece" in model.metrics and sum(part.n for part in scores.calibration.bins) > 0,
            "its calibration is incomplete",
        )
    require(
        model.task == "binary" or (scores.owner is None and scores.reading != "margin"),
        "its scores lack a positive class",
    )
    for curve in scores.curves:
        require_all([curve.label], model.per_class, "the class")
        lengths = {
            len(points)
            for points in (curve.cuts, curve.fpr, curve.recall, curve.precision, curve.f1)
        }
        require(len(lengths) == 1, f"the curve of {quoted(curve.label)} is uneven")
    require(
        bool(scores.aim) == (scores.predictions in ("chosen", "tuned"))
        and bool(scores.tuned_on) == (scores.predictions == "tuned"),
        "it does not say how its threshold was chosen",
    )
    if decisions := scores.decision_curve:
        require(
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
    require(
        all(
            step.accuracy.high is not None and step.accuracy.low is not None
            for step in scores.handover
        ),
        "a hand-over point has no interval",
    )


def _check_cuts(model: Evaluation, scores: ScoreSummary) -> None:
    cuts, histogram = {cut.purpose: cut for cut in scores.cuts}, scores.histogram
    require(model.task == "binary" and scores.curves, "its cuts have no curve")
    require_all(["current", "best-f1", "best-youden"], cuts, "the cut")
    for cut in (cuts["best-f1"], cuts["best-youden"]):
        require(
            None not in (cut.threshold, cut.recall, cut.fpr), f"the cut {cut.purpose} is incomplete"
        )
    require(
        all(cut.threshold is not None for cut in scores.lesson_cuts),
        "a lesson's cut has no threshold",
    )
    require(
        all(0 < len(side) <= SMALL_FILE for side in scores.lesson_scores or ()),
        "its lesson lacks the scores of a class",
    )
    require(
        all((cut.cost is None) == (model.cost is None) for cut in scores.cuts),
        "its costs and its cuts disagree",
    )
    require(
        histogram
        and len(histogram.positive) == len(histogram.negative) == len(histogram.edges) - 1 > 0
        and histogram.edges[0] < histogram.edges[-1]
        and max(histogram.positive) > 0,
        "its histogram is incomplete",
    )
