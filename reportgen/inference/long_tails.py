"""The bias of a mean over classes, when many of them have only a few samples."""

import numpy as np

from reportgen.arrays import ratio
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import Average

_FEW_SAMPLES, _MANY_CLASSES, _SHARE_OF_CLASSES = 3, 12, 0.1


def has_a_long_tail(margins: Margins) -> bool:
    """Whether so many classes have so few samples that no interval for a mean over them holds."""
    samples = Margins(margins.cells, margins.cells.amounts.samples).support
    thin = np.count_nonzero((samples > 0) & (samples < _FEW_SAMPLES))
    return bool(thin >= max(_MANY_CLASSES, _SHARE_OF_CLASSES * np.count_nonzero(samples)))


def bias_of_mean(average: Average, margins: Margins, squares: Margins) -> float:
    """Quenouille's estimate: the sum of the mean's changes without each sample."""
    task = margins.task
    part, whole = average.terms(margins, task)
    mean, bias = part.sum() / whole.sum(), 0.0
    for outcome in ("tp", "fp", "fn"):
        counts = {key: getattr(margins, key) for key in ("tp", "fp", "fn", "tn")}
        weight = counts[outcome]
        unit = ratio(getattr(squares, outcome), weight, 0.0)
        counts[outcome] = np.where(weight - unit > 1e-9 * weight, weight - unit, 0.0)
        new_part, new_whole = average.terms(Outcomes(**counts), task)
        changes = new_part - part - mean * (new_whole * 1.0 - whole)
        bias += float(ratio(weight, unit, 0.0) @ changes / whole.sum())
    return bias
