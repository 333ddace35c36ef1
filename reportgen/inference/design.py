"""The sampling design: how the samples were drawn, and so how uncertain a figure is.

Every estimator and every finding asks it for sizes, variances and tests, so this is the one place
that knows what weights and related rows cost.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
lazy from scipy.special import stdtrit

from reportgen.arrays import Array, ratio
from reportgen.inference import intervals
from reportgen.inference.jackknife import Jackknife
from reportgen.inference.share import Share
from reportgen.metrics.calibration import ProbabilityBins
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.record.estimates import Estimate
from reportgen.tally.amounts import Amounts

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 1000, 64
_VALUES_IN_ALL, _VALUES_AT_ONCE = 1_000_000, 2_000_000


class Design(Struct, frozen=True, dict=True):
    """With several `looks`, intervals and p-values are widened for their number (Bonferroni)."""

    level: float
    seed: int
    looks: int = 1

    @cached_property
    def z(self) -> float:
        return intervals.z_for(self.level, self.looks)

    def allowing_for(self, looks: int) -> Design:
        return replace(self, looks=self.looks * max(looks, 1))

    def is_clear(self, p: Any) -> Any:
        """Of a p-value that allows for its looks already."""
        return p < 1 - self.level

    # How much evidence there is.

    def size(self, amounts: Amounts) -> float:
        """Kish's effective number of samples, were they unrelated."""
        total = amounts.total()
        return float(ratio(total.weight**2, total.squares, 0.0))

    def usual_weight(self, amounts: Amounts) -> float:
        """The weight of one effective sample."""
        total = amounts.total()
        return float(total.squares / total.weight)

    def size_of(self, share: Share) -> Array:
        """How many unrelated, equally weighted samples would pin a share down as well."""
        return np.asarray(share.independent_size / self.effect_on(share))

    def effect_on(self, share: Share) -> Array:
        if share.by_group is None:
            return np.ones(np.shape(share.whole))
        variance = ratio(share.value * (1 - share.value), share.independent_size, 0.0)
        return self.effect(variance, share.by_group.jackknife(share.whole_squares))

    def effect(self, variance: Any, jackknife: Jackknife | None) -> Array:
        """How many times its `variance` for unrelated samples a value really has: 1 or more.

        Where few groups move the value, as when there are hardly any errors, the jackknife cannot
        show how alike a group's samples are. The effect then tends to that of exact copies.
        """
        if jackknife is None:
            return np.ones(np.shape(variance))
        seen, largest = (
            np.maximum(ratio(jackknife.variance, variance, 1.0), 1),
            jackknife.largest_effect,
        )
        widened, doubt = seen * self._for_few_groups(jackknife), (1 + jackknife.telling) ** -2
        of_copies = np.maximum(np.minimum(largest, jackknife.usual_samples), widened)
        effect = widened ** (1 - doubt) * of_copies**doubt
        # One stray error does not show that no group ever fails as a whole.
        effect += (of_copies - effect) * 0.5**jackknife.witnesses
        return np.asarray(np.minimum(effect, np.maximum(largest, seen)))

    def variance_between_groups(self, jackknife: Jackknife) -> Array:
        return np.asarray(jackknife.variance * self._for_few_groups(jackknife))

    def _for_few_groups(self, jackknife: Jackknife) -> Array:
        """What turns a normal interval's variance into that of Student's (Korn and Graubard)."""
        # Imported here because only related rows need it, and it takes a tenth of a second.
        # A variance that rests on a few groups is as unsure as one from few groups (Satterthwaite).
        freedom = np.maximum(np.minimum(jackknife.groups - 1, 2 + 2 * jackknife.telling), 1)
        return np.asarray((stdtrit(freedom, (1 - self.level) / 2 / self.looks) / self.z) ** 2)

    # How uncertain a value is.

    def interval(self, share: Share) -> tuple[Array, Array]:
        """Wilson's on the effective samples of each outcome, carried back to their weights."""
        inside, outside = share.units
        hits, others = share.part / inside, np.maximum(share.whole - share.part, 0) / outside
        size = (hits + others) / self.effect_on(share)
        ends = intervals.share_interval(ratio(hits, hits + others, 0.0), size, self.z)
        low, high = (end * inside / (end * inside + (1 - end) * outside) for end in ends)
        value = share.value
        return np.minimum(low, value), np.maximum(high, value)

    def estimates(self, shares: Share) -> list[Estimate]:
        rows = np.column_stack([shares.value, *self.interval(shares)]).tolist()
        return [Estimate(value, low, high, "wilson") for value, low, high in rows]

    def variance(self, influence: Array, amounts: Amounts | None) -> float:
        """Of a value that each unit of an unrelated row's weight moves by its `influence`."""
        return float(influence @ (influence * amounts.squares if amounts else influence))

    def variance_of_area(self, influence: Influence, ranking: Ranking) -> float:
        pairs = zip(ranking.squares.parts, influence.parts, strict=True)
        return sum(float(np.einsum("i,i,i", squares, moves, moves)) for squares, moves in pairs)

    def ece_by_chance(self, bins: ProbabilityBins, came_true: Share) -> tuple[float, float]:
        """The ECE that a calibrated model would show on average, and would seldom pass."""
        stated, squares = bins.stated, bins.amounts.squares * self.effect_on(came_true)
        # Each gap would be about normal, and so its size half-normal.
        noise = bins.shares * np.sqrt(stated * (1 - stated) * squares) / bins.amounts.weight
        mean = float(noise.sum()) * math.sqrt(2 / math.pi)
        return mean, mean + self.z * math.sqrt(float(noise @ noise) * (1 - 2 / math.pi))

    def resamples(self, expected: Array, units: Array, work: int) -> Iterator[Array]:
        """Blocks of resampled weights, with a row for each resample and a column for each cell.

        A cell holds about `expected` effective samples, which weigh its `units` each. Only a
        variance is taken from the resamples, so where the `work` of each is large, a few will do.
        """
        count = int(np.clip(_VALUES_IN_ALL // work, _FEWEST_RESAMPLES, _MOST_RESAMPLES))
        block = max(_VALUES_AT_ONCE // work, 1)
        random = np.random.default_rng(self.seed)
        for start in range(0, count, block):
            yield random.poisson(expected, (min(block, count - start), len(expected))) * units

    def is_clearly_above(self, share: Any, size: Any, bar: float) -> Array:
        """Whether a share of an effective `size` is above a bar by more than luck."""
        low, _ = intervals.wilson(np.minimum(share, 1), size, self.z)
        return np.asarray(low > bar)
