"""The figures that verdicts rest on. They depend on the truth and the kind of input alone."""

from collections.abc import Sequence

from reportgen.analysis.measurement import Measurement
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.metrics.catalogue import METRICS
from reportgen.record.types import exact_key
from reportgen.settle.dataset import Dataset


def primary_of(dataset: Dataset, models: Sequence[Measurement], given: Sequence[str]) -> list[str]:
    """Of one model, or of those in a comparison."""
    for whole in models:
        for key in given:
            _check_given(dataset, whole, key)
    return list(given) or [_default(models)]


def has_ranking(whole: Measurement) -> bool:
    return "roc_auc" in whole.metrics and whole.metrics["roc_auc"].value is not None


def _default(models: Sequence[Measurement]) -> str:
    first, task = models[0], models[0].task
    if any(whole.cut_is_assumed for whole in models) and all(map(has_ranking, models)):
        return "roc_auc"
    if task.is_ordinal and (first.margins.support > 0).sum() > 1:
        return "quadratic_kappa"
    if task.kind == "multilabel" and first.margins.support.any():
        return "micro_f1"
    if first.is_uneven:
        return "balanced_accuracy" if task.kind == "binary" else "macro_f1"
    return exact_key(task.kind)


def _check_given(dataset: Dataset, whole: Measurement, key: str) -> None:
    if key not in whole.metrics:
        averaged = f"macro_{key}" in whole.metrics
        hint = (
            f"For the mean over the classes, give macro_{key}."
            if averaged
            else f"They have {listed(whole.metrics, 50)}."
        )
        raise ReportgenError(f"--primary {quoted(key)}: these data have no {key}. {hint}")
    if whole.task.kind == "binary" and METRICS[key].depends_on_the_positive:
        dataset.require_positive(f"--primary {quoted(key)}")
