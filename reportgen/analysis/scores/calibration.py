"""Whether stated probabilities come true, and what is gained by answering only when confident."""

import numpy as np

from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.inference.sweep import Sweep
from reportgen.record.scores import Calibration, CalibrationBin, Handover

_HANDOVER_STEPS = 20


def describe_calibration(estimates: ScoreEstimates, bins_were_given: bool) -> Calibration | None:
    design, bins = estimates.design, estimates.bins
    if bins is None:
        return None
    observed = design.estimates(estimates.came_true)
    columns = np.column_stack([bins.lows, bins.highs, bins.amounts.samples, bins.stated]).tolist()
    by_chance, ceiling = design.ece_by_chance(bins, estimates.came_true)
    return Calibration(
        bin_count=estimates.bin_count,
        bins=[
            CalibrationBin(low, high, round(samples), stated, came_true)
            for (low, high, samples, stated), came_true in zip(columns, observed, strict=True)
        ],
        mean_score=float(bins.shares @ bins.stated),
        observed=float(bins.came_true.weight.sum() / bins.amounts.weight.sum()),
        ece_by_chance=by_chance,
        ece_ceiling=ceiling,
        overconfidence=float(bins.shares @ (bins.gaps * np.sign(bins.stated - 0.5))),
        bins_were_given=bins_were_given,
    )


def handover(estimates: ScoreEstimates) -> list[Handover]:
    """Accuracy on the most confident twentieth, two twentieths, and so on up to everything."""
    by_confidence = estimates.scores.by_confidence
    if by_confidence is None:
        return []
    right, wrong = by_confidence.positives, by_confidence.negatives
    total = right.total + wrong.total
    every = np.sort(
        np.concatenate([side.scores[:: len(side.scores) // 2000 + 1] for side in (right, wrong)])
    )
    share = (right.at_least(every) + wrong.at_least(every)) / total
    wanted = np.arange(1, _HANDOVER_STEPS + 1) / _HANDOVER_STEPS
    cuts = np.unique(every[np.maximum(np.searchsorted(-share, -wanted + 1e-12, "right") - 1, 0)])
    answered = Sweep(estimates.scores, cuts, by_confidence=True).hits_reaching()
    accuracies = estimates.design.estimates(answered)
    return [
        Handover(float(cut), float(weight) / total, accuracy)
        for cut, weight, accuracy in zip(cuts, answered.whole, accuracies, strict=True)
    ]
