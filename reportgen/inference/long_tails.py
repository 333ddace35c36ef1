"""The bias of a mean over classes, when many of them have only a few samples."""

import numpy as np

from reportgen.arrays import ratio
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import Average


def corrected_mean(average: Average, margins: Margins) -> float:
    """Quenouille's correction: the mean, less the sum of its changes without each sample."""
    squares, task = Margins(margins.cells, margins.cells.amounts.squares), margins.task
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
    return float(mean - bias)
