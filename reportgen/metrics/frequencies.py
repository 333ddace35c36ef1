"""A model's rates as whole numbers of cases, which people reason with more easily."""

import math


def natural_frequencies(
    recall: float, specificity: float, prevalence: float
) -> tuple[int, int, int, int]:
    """TP, FN, FP and TN among 1,000 cases, or enough more that the rarer class has ten."""
    size = 10 ** max(3, math.ceil(round(math.log10(10 / min(prevalence, 1 - prevalence)), 9)))
    positives = round(size * prevalence)
    tp, tn = round(positives * recall), round((size - positives) * specificity)
    return tp, positives - tp, size - positives - tn, tn
