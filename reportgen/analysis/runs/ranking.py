"""Rank the pools of one test set, and say which of them are clearly behind the best."""

import math

from reportgen.analysis.runs.contest import Contest
from reportgen.inference.design import Design
from reportgen.metrics.league import ranks
from reportgen.record.estimates import Estimate
from reportgen.record.runs import Entry, Standing


def rank(contest: Contest, design: Design, widened: Design) -> list[Entry]:
    """`widened` allows for the number of comparisons. Of equal pools, the earliest comes first."""
    means = contest.means
    places = ranks(contest.metric.key, [mean.value if mean else None for mean in means])
    best = means[places.index(1)] if 1 in places else None
    entries = []
    for pool, mean, place in zip(contest.pools, means, places, strict=True):
        estimate = contest.estimate(design, mean) if mean else Estimate(None)
        gap = contest.contrast(widened, best, mean) if best and mean and place != 1 else None
        standing: Standing = "best" if place == 1 else "unranked"
        if gap:
            standing = "behind" if gap.verdict == "worse" else "close"
        spread = math.sqrt(mean.spread.variance) if mean and mean.spread.freedom else None
        entries.append(
            Entry(
                name=pool.name,
                runs=pool.places,
                value=estimate.value,
                low=estimate.low,
                high=estimate.high,
                spread=spread,
                rank=place,
                standing=standing,
                from_best=gap,
            )
        )
    return sorted(entries, key=lambda entry: entry.rank or math.inf)
