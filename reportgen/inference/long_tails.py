"""The bias of a mean over classes, when many of them have only a few samples."""

import numpy as np

from reportgen.arrays import ratio
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import Average

_FEW_SAMPLES, _MANY_CLASSES, _SHARE_OF_CLASSES = 3, 12, 0.1


def has_a_long_tail(margins: Margins) -> bool:
    """Whether so many classes have so few samples that no interval for a mean over them holds."""
    if margins.task.classes < _MANY_CLASSES:
        return False
    samples = Margins(margins.cells, margins.cells.amounts.samples).support
    thin = np.count_nonzero((samples > 0) & (samples < _FEW_SAMPLES))
    return bool(thin >= max(_MANY_CLASSES, _SHARE_OF_CLASSES * np.count_nonzero(samples)))


class WithoutOneSample:
    """Every class's counts: as they are, and then less one TP, one FP and one FN."""

    def __init__(self, margins: Margins, squares: Margins) -> None:
        counts, squared = (np.stack([own.tp, own.fp, own.fn]) for own in (margins, squares))
        unit = ratio(squared, counts, 0.0)
        left = counts[:, None] - unit[:, None] * np.eye(3, 4, 1)[..., None]
        tp, fp, fn = np.where(left > 1e-9 * counts[:, None], left, 0.0)
        self._task, self._outcomes = margins.task, Outcomes(tp, fp, fn, margins.tn)
        self._samples = ratio(counts, unit, 0.0)

    def bias(self, average: Average) -> float:
        """Quenouille's estimate: the sum of the mean's changes without each sample."""
        part, whole = (sums * 1.0 for sums in average.terms(self._outcomes, self._task))
        residuals = part - part[0].sum() / whole[0].sum() * whole
        return float((self._samples * (residuals[1:] - residuals[0])).sum() / whole[0].sum())
