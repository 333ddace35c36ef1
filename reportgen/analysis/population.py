"""Restate a two-class model's results for a population with another share of positives."""

from collections.abc import Mapping

from reportgen.inference.prevalence import predictive_value
from reportgen.metrics.frequencies import natural_frequencies
from reportgen.record.estimates import Estimate
from reportgen.record.types import Population


def restate(metrics: Mapping[str, Estimate], prevalence: float) -> Population | None:
    """None if recall or specificity is undefined."""
    recall, specificity = metrics["recall"], metrics["specificity"]
    if recall.value is None or specificity.value is None:
        return None
    tp, fn, fp, tn = natural_frequencies(recall.value, specificity.value, prevalence)
    return Population(
        prevalence=prevalence,
        size=tp + fn + fp + tn,
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
        precision=predictive_value(recall, metrics["fpr"], prevalence, "never-predicted"),
        npv=predictive_value(specificity, metrics["fnr"], 1 - prevalence, "never-ruled-out"),
    )
