"""Curves and distributions, thinned for drawing. No reported value is taken from them."""

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.per_class import F1, FPR, PRECISION, RECALL
from reportgen.metrics.ranking import Ranking
from reportgen.record.scores import Curve, Histogram

_EVEN_POINTS, _TAIL_POINTS, _HISTOGRAM_BINS = 80, 20, 20


def curve(label: str, ranking: Ranking, scores: ModelScores) -> Curve:
    sides = (ranking.positives.scores, ranking.negatives.scores)
    cuts = np.unique(np.concatenate(list(map(_landmarks, sides))))[::-1]
    outcomes = ranking.outcomes(cuts)
    fpr, recall, precision, f1 = (
        np.round(metric.formula.value(outcomes), 5).tolist()
        for metric in (FPR, RECALL, PRECISION, F1)
    )
    share = ranking.positives.total / (ranking.positives.total + ranking.negatives.total)
    shown = [float(f"{cut:.7g}") for cut in scores.shown(cuts)]
    return Curve(label, shown, fpr, recall, precision, f1, share)


def histogram(ranking: Ranking, scores: ModelScores) -> Histogram:
    sides, offset = (ranking.positives, ranking.negatives), scores.offset
    low = min(side.scores[len(side.scores) // 500] for side in sides) + offset
    high = max(side.scores[-1 - len(side.scores) // 500] for side in sides) + offset
    if scores.probabilities and (high - low > 0.25 or high == low):
        low, high = 0.0, 1.0
    elif not high - low > 1e-9 * abs(low):
        low, high = low - max(abs(low) / 10, 1), high + max(abs(high) / 10, 1)
    edges = np.linspace(low, high, _HISTOGRAM_BINS + 1)
    # The outer bins take the few scores beyond them.
    cuts = np.concatenate([[-np.inf], edges[1:-1] - offset, [np.inf]])
    shares = [
        np.round(np.abs(np.diff(side.at_least(cuts))) / side.total, 5).tolist() for side in sides
    ]
    if scores.is_scorecard:
        return Histogram(scores.shown(edges)[::-1].tolist(), shares[0][::-1], shares[1][::-1])
    return Histogram(edges.tolist(), shares[0], shares[1])


def _landmarks(scores: Array) -> Array:
    """Evenly spaced scores, and more near the top, where precision changes fast."""
    even = np.linspace(0, len(scores) - 1, min(_EVEN_POINTS, len(scores)))
    top = len(scores) - np.geomspace(1, len(scores), _TAIL_POINTS)
    return np.asarray(scores[np.concatenate([even, top]).round().astype(int)])
