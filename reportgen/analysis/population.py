"""Restate a two-class model's results for a population with another share of positives."""

import math
from collections.abc import Mapping

from reportgen.inference.prevalence import predictive_value
from reportgen.record.estimates import Estimate
from reportgen.record.types import Population


def restate(metrics: Mapping[str, Estimate], prevalence: float) -> Population | None:
    """None if recall or specificity is undefined."""
    recall, specificity = metrics["recall"], metrics["specificity"]
    if recall.value is None or specificity.value is None:
        return None
    # Enough cases that the rarer class has ten or more, so that whole numbers tell the story.
    size = 10 ** max(3, math.ceil(round(math.log10(10 / min(prevalence, 1 - prevalence)), 9)))
    positives = round(size * prevalence)
    tp, tn = round(positives * recall.value), round((size - positives) * specificity.value)
    return Population(
        prevalence=prevalence,
        size=size,
        tp=tp,
        fp=size - positives - tn,
        fn=positives - tp,
        tn=tn,
        precision=predictive_value(recall, metrics["fpr"], prevalence, "never-predicted"),
        npv=predictive_value(specificity, metrics["fnr"], 1 - prevalence, "never-ruled-out"),
    )
