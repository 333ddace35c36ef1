"""Several models in the order of their primary figure."""

from typing import NamedTuple

from reportgen.metrics.league import ranks
from reportgen.record.comparison import Comparison, Difference, Matchup
from reportgen.record.estimates import NO_SCORES, Estimate
from reportgen.render.views.forest import fitted_scale


class Standing(NamedTuple):
    """The baseline has no difference and no matchup. Equal figures share a rank."""

    name: str
    rank: int | None
    estimate: Estimate
    difference: Difference | None
    matchup: Matchup | None


class Standings:
    def __init__(self, comparison: Comparison) -> None:
        self.key = key = comparison.primary[0]
        estimates = {
            name: model.metrics.get(key) or NO_SCORES for name, model in comparison.models.items()
        }
        differences = {row.model: row for row in comparison.differences if row.metric == key}
        matchups = {pair.model: pair for pair in comparison.pairs}
        # A figure that rests on an assumed cut gives no rank.
        values = [
            None if name in matchups and matchups[name].rests_on == "nothing" else estimate.value
            for name, estimate in estimates.items()
        ]
        rows = [
            Standing(name, rank, estimate, differences.get(name), matchups.get(name))
            for (name, estimate), rank in zip(estimates.items(), ranks(key, values), strict=True)
        ]
        self.rows = sorted(rows, key=lambda row: row.rank or len(rows) + 1)
        self.baseline = rows[0]
        self.best = [row for row in self.rows if row.rank == 1 and self.rows[1].rank]
        self.scale = fitted_scale(estimates.values(), self.baseline.estimate.value)

    def leaders(self, most: int) -> list[str]:
        """The baseline, and the best of the others."""
        return [self.baseline.name, *(row.name for row in self.rows if row.matchup)][:most]
