"""One figure of the runs on one test set, as pools and stages to hold against each other."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from reportgen.analysis.runs.members import Member, Pooled, grouped
from reportgen.inference.between_runs import Figure, Pool, Spread, Training, difference
from reportgen.inference.design import Design
from reportgen.metrics.catalogue import direction
from reportgen.metrics.metric import Metric
from reportgen.record.estimates import Estimate
from reportgen.record.runs import Contrast
from reportgen.record.types import Verdict

_ENOUGH_ALONE = 2  # degrees of freedom


class Stage(NamedTuple):
    """A pool's runs of one date. It is held against the pool's last stage, or else any last one."""

    pool: int
    places: list[int]
    against: int | None


def stages_of(members: Sequence[Member], pools: Sequence[Pooled]) -> list[Stage]:
    days = [
        (number, places)
        for number, pool in enumerate(pools)
        for places in grouped(pool.places, lambda place: members[place].model.document.date)
    ]
    days.sort(key=lambda day: day[1][-1])
    stages, last_of_pool = [], dict[int, int]()
    for at, (number, places) in enumerate(days):
        stages.append(Stage(number, places, last_of_pool.get(number, at - 1 if at else None)))
        last_of_pool[number] = at
    return stages


class Contest:
    def __init__(
        self,
        metric: Metric[Any],
        members: Sequence[Member],
        pools: Sequence[Pooled],
        figure_of: Callable[[Member], Figure],
    ) -> None:
        self.metric, self.pools = metric, pools
        self.figures = list(map(figure_of, members))

    def mean(self, places: Sequence[int]) -> Pool | None:
        """None if a run lacks the figure, since the rest alone would flatter the pool."""
        figures = [self.figures[place] for place in places]
        if any(figure.estimate.value is None for figure in figures):
            return None
        return Pool(self.metric, figures)

    @cached_property
    def means(self) -> list[Pool | None]:
        return [self.mean(pool.places) for pool in self.pools]

    @cached_property
    def training(self) -> Training:
        return Training(mean.spread for mean in self.means if mean)

    def estimate(self, design: Design, mean: Pool) -> Estimate:
        return mean.estimate(design, self.training.of_mean(mean.spread, len(mean.values)))

    def contrast(
        self, design: Design, before: Pool, after: Pool, training: Training | None = None
    ) -> Contrast:
        training = training or self.training
        noise = (training.of_mean(mean.spread, len(mean.values)) for mean in (before, after))
        change = difference(design, before, after, training.of_difference(*noise))
        verdict: Verdict = "unclear"
        if change.low is not None and not change.low <= 0 <= change.ends()[1]:
            verdict = "better" if change.low * direction(self.metric.key) > 0 else "worse"
        return Contrast(
            after.value - before.value,
            change.low,
            change.high,
            verdict,
            paired=change.method == "folds",
            covers_training=training.is_seen,
        )


class StageTests:
    """Changes between stages. A real change must not count as spread between seeds."""

    def __init__(self, contest: Contest, stages: Sequence[Stage]) -> None:
        self._contest, self._stages = contest, stages
        self.means = [contest.mean(stage.places) for stage in stages]
        self._within_stages = Training(mean.spread for mean in self.means if mean)

    def change(self, design: Design, before: int, after: int) -> Contrast | None:
        old, new = self.means[before], self.means[after]
        if old is None or new is None:
            return None
        return self._contest.contrast(design, old, new, self._training(before, after))

    def estimate(self, design: Design, stage: int) -> Estimate:
        mean = self.means[stage]
        if mean is None:
            return Estimate(None, reason="either-undefined")
        return mean.estimate(design, self._within_stages.of_mean(mean.spread, len(mean.values)))

    def _training(self, before: int, after: int) -> Training:
        """With one run a day, the spread is that within pools, on either side of the change."""
        contest, stage = self._contest, self._stages[after]
        own = contest.means[stage.pool]
        if self._within_stages.is_seen or not contest.training.is_seen:
            return self._within_stages
        if own is None or self._stages[before].pool != stage.pool:
            return contest.training
        start = contest.pools[stage.pool].places.index(stage.places[0])
        sides = [Spread.of(own.values[:start]), Spread.of(own.values[start:])]
        if sum(side.freedom for side in sides) >= _ENOUGH_ALONE:
            return Training(sides)  # another pool's spread may hold a real change too
        others = [mean.spread for mean in contest.means if mean and mean is not own]
        split = Training([*sides, *others])
        return split if split.is_seen else contest.training
