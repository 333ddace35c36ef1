"""Restate a two-class model's results for a population with another share of positives."""

import math
from collections.abc import Mapping

from reportgen.analysis.label_estimates import ends
from reportgen.record import Estimate, Population
from reportgen.stats.intervals import ratio_of_shares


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
        precision=_predictive(recall, metrics["fpr"], prevalence, "never-predicted"),
        npv=_predictive(specificity, metrics["fnr"], 1 - prevalence, "never-ruled-out"),
    )


def _predictive(right: Estimate, wrong: Estimate, share: float, undefined: str) -> Estimate:
    """How often an answer is right, from its rate in its own class and in the other."""
    assert right.value is not None and wrong.value is not None
    if not (right.value or wrong.value):
        return Estimate(None, reason=undefined)
    odds = share / (1 - share)
    rates = (right.value, ends(right)), (wrong.value, ends(wrong))
    if wrong.value:
        low, high = (odds * ratio / (odds * ratio + 1) for ratio in ratio_of_shares(*rates))
    else:
        low, high = odds / (odds + ratio_of_shares(*rates[::-1])[1]), 1.0
    part = share * right.value
    value = part / (whole := part + (1 - share) * wrong.value)
    return Estimate(value, min(low, value), max(high, value), "mover", None, part, whole)
