"""Whether stated probabilities come true, and what is gained by answering only when confident."""

import numpy as np

from reportgen.inference.design import Design
from reportgen.metrics.calibration import ProbabilityBins
from reportgen.metrics.ranking import Ranking
from reportgen.record.types import Calibration, CalibrationBin, Handover

_HANDOVER_STEPS = 20


def describe_calibration(design: Design, bins: ProbabilityBins, bin_count: int) -> Calibration:
    observed = design.estimates(design.share(bins.came_true, bins.amounts))
    columns = np.column_stack([bins.lows, bins.highs, bins.amounts.samples, bins.stated]).tolist()
    by_chance, ceiling = design.ece_by_chance(bins)
    return Calibration(
        bin_count=bin_count,
        bins=[
            CalibrationBin(low, high, round(samples), stated, came_true)
            for (low, high, samples, stated), came_true in zip(columns, observed, strict=True)
        ],
        mean_score=float(bins.shares @ bins.stated),
        observed=float(bins.came_true.weight.sum() / bins.amounts.weight.sum()),
        ece_by_chance=by_chance,
        ece_ceiling=ceiling,
        overconfidence=float(bins.shares @ (bins.gaps * np.sign(bins.stated - 0.5))),
    )


def handover(design: Design, by_confidence: Ranking) -> list[Handover]:
    """Accuracy on the most confident twentieth, two twentieths, and so on up to everything."""
    right, wrong = by_confidence.positives, by_confidence.negatives
    total = right.total + wrong.total
    every = np.sort(
        np.concatenate([side.scores[:: len(side.scores) // 2000 + 1] for side in (right, wrong)])
    )
    share = (right.at_least(every) + wrong.at_least(every)) / total
    wanted = np.arange(1, _HANDOVER_STEPS + 1) / _HANDOVER_STEPS
    cuts = np.unique(every[np.maximum(np.searchsorted(-share, -wanted + 1e-12, "right") - 1, 0)])
    hits = right.amounts_at_least(cuts)
    answered = hits + wrong.amounts_at_least(cuts)
    accuracies = design.estimates(design.share(hits, answered))
    return [
        Handover(float(cut), float(weight) / total, accuracy)
        for cut, weight, accuracy in zip(cuts, answered.weight, accuracies, strict=True)
    ]
