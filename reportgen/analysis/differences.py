"""Two models' differences on the same samples."""

from msgspec.structs import replace

from reportgen.analysis.measurement import Measurement
from reportgen.inference.differences import Differences, label_differences, score_differences
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.metric import OfCounts


def overall_differences(before: Measurement, after: Measurement) -> Differences:
    design, shared = before.design, before.observations
    differences = label_differences(
        design, shared.model_cells(before.model), shared.model_cells(after.model)
    )
    old, new = (
        shared.model_scores(before.model, after.model),
        shared.model_scores(after.model, before.model),
    )
    if old and new:
        paired = (
            ScoreEstimates(design, scores, before.bin_count, paired=True) for scores in (old, new)
        )
        differences |= score_differences(*paired)
    return differences


def class_differences(before: Measurement, after: Measurement, label: int) -> Differences:
    """In the metrics of counts that every class has."""
    task = before.task
    negative = task.positive if label == task.negative else task.negative
    shared = replace(before.observations, task=replace(task, positive=label, negative=negative))
    metrics = [metric for metric in with_formula(OfCounts) if metric.scope == "every-class"]
    return label_differences(
        before.design, shared.model_cells(before.model), shared.model_cells(after.model), metrics
    )
