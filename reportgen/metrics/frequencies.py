"""A model's rates as whole numbers of cases, which people reason with more easily."""

import math


def natural_frequencies(
    recall: float, specificity: float, prevalence: float, fewest: int = 1000
) -> tuple[int, int, int, int]:
    """TP, FN, FP and TN among `fewest` cases, or enough more that the rarer class has ten."""
    size = max(fewest, 10 ** math.ceil(round(math.log10(10 / min(prevalence, 1 - prevalence)), 9)))
    positives = round(size * prevalence)
    tp, tn = round(positives * recall), round((size - positives) * specificity)
    return tp, positives - tp, size - positives - tn, tn
