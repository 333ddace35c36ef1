"""The samples in bands of about equal size, from the riskiest down."""

import numpy as np

from reportgen.arrays import Array
from reportgen.inference.design import Design
from reportgen.inference.sweep import Sweep
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.quantiles import highest_below, lowest_score, starts_of_bands
from reportgen.metrics.ranking import Ranking
from reportgen.record.estimates import amount
from reportgen.record.scores import Tenth

_BANDS, _FEWEST_IN_A_BAND = 10, 5


def starts_of_tenths(scores: ModelScores) -> Array:
    """Of a few dozen samples, there are fewer bands."""
    assert scores.two_groups is not None
    bands = int(np.clip(scores.total().samples // _FEWEST_IN_A_BAND, 2, _BANDS))
    return starts_of_bands(scores.two_groups, bands)


def tenths(design: Design, scores: ModelScores) -> list[Tenth]:
    ranking, starts = scores.two_groups, starts_of_tenths(scores)
    assert ranking is not None
    (hits, hit_scores), (others, other_scores) = (
        side.in_bands(np.nextafter(starts, -np.inf))
        for side in (ranking.positives, ranking.negatives)
    )
    amounts, events = hits + others, ranking.positives.total
    means = scores.shown((hit_scores + other_scores) / amounts.weight)
    lows, highs = np.sort(scores.shown(_ends(ranking, starts)), axis=0)
    observed = design.estimates(Sweep(scores, starts).hits_in_bands())
    overall, captured = events / amounts.weight.sum(), hits.weight[::-1].cumsum()[::-1]
    return [
        Tenth(
            low=float(lows[at]),
            high=float(highs[at]),
            n=round(amounts.samples[at]),
            events=amount(hits.weight[at]),
            mean_score=float(means[at].clip(0, 1) if scores.probabilities else means[at]),
            observed=observed[at],
            lift=float(hits.weight[at] / amounts.weight[at] / overall) if events else None,
            captured=min(float(captured[at] / events), 1.0) if events else None,
        )
        for at in reversed(range(len(means)))
    ]


def _ends(ranking: Ranking, starts: Array) -> Array:
    """The lowest and the highest score in each band."""
    highs = highest_below(ranking, np.append(starts, np.inf))
    return np.stack([np.append(lowest_score(ranking), starts), highs])
