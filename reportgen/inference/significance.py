"""P-values."""

import math
from collections.abc import Sequence

import numpy as np


def two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def higher_share(share: float, n: float, other_share: float, other_n: float) -> float:
    """The one-sided p of a higher share in the first of two groups.

    A likelihood-ratio test with a continuity correction: close to Fisher's exact test, and it
    takes the fractional sizes that weights give.
    """
    if n <= 0 or other_n <= 0:
        return 1.0
    hits, other_hits = share * n - 0.5, other_share * other_n + 0.5
    pooled = (hits + other_hits) / (n + other_n)
    if hits / n <= pooled:
        return 1.0
    observed = (hits, n - hits, other_hits, other_n - other_hits)
    expected = (n * pooled, n * (1 - pooled), other_n * pooled, other_n * (1 - pooled))
    deviance = 2 * sum(
        o * math.log(o / e) for o, e in zip(observed, expected, strict=True) if o > 0
    )
    return two_sided(math.sqrt(max(deviance, 0))) / 2


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted for how many were looked at."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return list(adjusted.tolist())
