"""Whether stated probabilities come true, and what is gained by answering only when confident."""

import math

import numpy as np

from reportgen.arrays import Array, rounded_off
from reportgen.columns import AMOUNTS
from reportgen.metrics.ranking import Ranking, Side
from reportgen.record import Calibration, CalibrationBin, Estimate, Handover
from reportgen.stats.intervals import effective_n, share_interval

_HANDOVER_STEPS = 20


def calibrate(ranking: Ranking, offset: float, bins: int, z: float) -> tuple[Estimate, Calibration]:
    """The ECE, and the bins behind it. Bins are equal, and closed on the right."""
    edges = np.arange(bins + 1) / bins
    hits, misses = (
        _binned(side, rounded_off(edges[1:-1] - 1) if offset else edges[1:-1])
        for side in (ranking.positives, ranking.negatives)
    )
    filled = np.flatnonzero(hits["w"] + misses["w"] > 0)
    n, weight, squares, scores = (
        (hits[key] + misses[key])[filled] for key in ("n", "w", "w2", "score")
    )
    stated = np.clip(scores / weight + offset, 0, 1)
    observed = _shares(hits["w"][filled], weight, hits["w2"][filled], squares, z)
    gap, share = stated - hits["w"][filled] / weight, weight / weight.sum()

    # Were the model calibrated, each gap would be about normal, and its size half-normal.
    noise = share * np.sqrt(stated * (1 - stated) * squares) / weight
    by_chance = float(noise.sum()) * math.sqrt(2 / math.pi)
    spread = math.sqrt(float(noise @ noise) * (1 - 2 / math.pi))
    ece = float(share @ np.abs(gap))
    return Estimate(ece, part=ece * float(weight.sum()), whole=float(weight.sum())), Calibration(
        bin_count=bins,
        bins=[
            CalibrationBin(
                float(edges[at]), float(edges[at + 1]), round(size), float(mean), came_true
            )
            for at, size, mean, came_true in zip(filled, n, stated, observed, strict=True)
        ],
        mean_score=float(share @ stated),
        observed=ranking.positives.total / float(weight.sum()),
        ece_by_chance=by_chance,
        ece_ceiling=by_chance + z * spread,
        overconfidence=float(share @ (gap * np.sign(stated - 0.5))),
    )


def handover(by_confidence: Ranking, z: float) -> list[Handover]:
    """Accuracy on the most confident twentieth, two twentieths, and so on up to everything."""
    right, wrong = by_confidence.positives, by_confidence.negatives
    every = np.sort(
        np.concatenate([side.scores[:: len(side.scores) // 2000 + 1] for side in (right, wrong)])
    )
    share = (right.at_least(every) + wrong.at_least(every)) / (right.total + wrong.total)
    wanted = np.arange(1, _HANDOVER_STEPS + 1) / _HANDOVER_STEPS
    cuts = np.unique(every[np.maximum(np.searchsorted(-share, -wanted + 1e-12, "right") - 1, 0)])
    hits, hits2 = right.at_least(cuts), right.at_least(cuts, "w2")
    answered = hits + wrong.at_least(cuts)
    accuracy = _shares(hits, answered, hits2, hits2 + wrong.at_least(cuts, "w2"), z)
    return [
        Handover(float(cut), float(amount) / (right.total + wrong.total), estimate)
        for cut, amount, estimate in zip(cuts, answered, accuracy, strict=True)
    ]


def _binned(side: Side, inner_edges: Array) -> dict[str, Array]:
    ends = np.concatenate(
        [[0], np.searchsorted(side.scores, inner_edges, "right"), [len(side.scores)]]
    )
    weighted = side.scores * side.amounts["w"] if side.amounts else side.scores
    sums = {amount: np.abs(np.diff(side.above(ends, amount))) for amount in AMOUNTS}
    return sums | {"score": np.array([part.sum() for part in np.split(weighted, ends[1:-1])])}


def _shares(part: Array, whole: Array, part2: Array, whole2: Array, z: float) -> list[Estimate]:
    share = np.minimum(part / whole, 1)
    low, high = share_interval(share, effective_n(part, whole, part2, whole2), z)
    return [
        Estimate(v, lo, hi, "wilson") for v, lo, hi in np.column_stack([share, low, high]).tolist()
    ]
