"""The figures that verdicts rest on. They depend on the truth and the kind of input alone."""

from collections.abc import Sequence

from reportgen.analysis.measurement import Measurement
from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.metric import OfCounts
from reportgen.record.types import exact_key
from reportgen.settle.dataset import Dataset


def primary_of(dataset: Dataset, whole: Measurement, given: Sequence[str]) -> list[str]:
    """A comparison takes its baseline's, so that adding a model never changes it."""
    for key in given:
        _check_given(dataset, whole, key)
    return list(given) or [_default(whole)]


def has_ranking(whole: Measurement) -> bool:
    return "roc_auc" in whole.metrics and whole.metrics["roc_auc"].value is not None


def _default(whole: Measurement) -> str:
    task, support = whole.task, whole.margins.support
    if whole.cut_is_assumed and has_ranking(whole):
        return "roc_auc"
    if task.is_ordinal and (support > 0).sum() > 1:
        return "quadratic_kappa"
    if task.kind == "multilabel" and support.any():
        return "micro_f1"
    if whole.is_uneven:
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
    if whole.cut_is_assumed and isinstance(METRICS[key].formula, OfCounts):
        raise ReportgenError(
            f"--primary {quoted(key)} depends on the score threshold, and no threshold was given.",
            Advice(
                "If this is the right threshold",
                {"threshold": whole.observations.readings[whole.model].threshold},
            ),
        )
