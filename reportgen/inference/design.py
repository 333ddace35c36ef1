"""The sampling design: how the samples were drawn, and so how uncertain a figure is.

Every estimator and every finding asks it for sizes, variances and tests, so this is the one place
that takes rows to be independent and that knows what weights cost.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.inference import intervals, significance
from reportgen.inference.share import Share
from reportgen.metrics.calibration import ProbabilityBins
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Fraction
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.record.estimates import Estimate
from reportgen.tally.amounts import Amounts

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 1000, 64
_VALUES_IN_ALL, _VALUES_AT_ONCE = 1_000_000, 2_000_000


class Design(Struct, frozen=True, dict=True):
    level: float
    seed: int

    @cached_property
    def z(self) -> float:
        return intervals.z_for(self.level)

    def is_clear(self, p: Any) -> Any:
        return p < 1 - self.level

    # How much evidence there is.

    def size(self, amounts: Amounts) -> float:
        """Kish's effective number of samples."""
        total = amounts.total()
        return float(ratio(total.weight**2, total.squares, 0.0))

    def usual_weight(self, amounts: Amounts) -> float:
        """The weight of one effective sample."""
        total = amounts.total()
        return float(total.squares / total.weight)

    def share(self, part: Amounts, whole: Amounts) -> Share:
        return Share(part.weight, whole.weight, part.squares, whole.squares)

    def share_in(self, margins: Margins, fraction: Callable[[Margins], Fraction]) -> Share:
        """A share of a matrix's samples: one, or one for each class."""
        cells, sums = margins.cells, fraction(margins)
        if np.array_equal(cells.amounts.weight, cells.amounts.squares):
            return Share(*sums, *sums)
        return Share(*sums, *fraction(Margins(cells, cells.amounts.squares)))

    # How uncertain a value is.

    def interval(self, share: Share) -> tuple[Array, Array]:
        return intervals.share_interval(share.value, share.size, self.z)

    def estimates(self, shares: Share) -> list[Estimate]:
        rows = np.column_stack([shares.value, *self.interval(shares)]).tolist()
        return [Estimate(value, low, high, "wilson") for value, low, high in rows]

    def variance(self, influence: Array, amounts: Amounts | None) -> float:
        """Of a value that each unit of a row's weight moves by its `influence`."""
        return float(influence @ (influence * amounts.squares if amounts else influence))

    def variance_of_area(self, influence: Influence, ranking: Ranking) -> float:
        pairs = zip(ranking.squares.parts, influence.parts, strict=True)
        return sum(float(np.einsum("i,i,i", squares, moves, moves)) for squares, moves in pairs)

    def ece_by_chance(self, bins: ProbabilityBins) -> tuple[float, float]:
        """The ECE that a calibrated model would show on average, and would seldom pass."""
        stated, amounts = bins.stated, bins.amounts
        # Each gap would be about normal, and so its size half-normal.
        noise = bins.shares * np.sqrt(stated * (1 - stated) * amounts.squares) / amounts.weight
        mean = float(noise.sum()) * math.sqrt(2 / math.pi)
        return mean, mean + self.z * math.sqrt(float(noise @ noise) * (1 - 2 / math.pi))

    def resamples(self, amounts: Amounts, unseen: Array, work: int) -> Iterator[Array]:
        """Blocks of resampled weights, with a row for each resample and a column for each cell.

        `unseen` holds pseudo-samples for cells appended to the real ones: outcomes that these data
        do not show, but other data might. Only a variance is taken from the resamples, so where
        the `work` of each is large, a few will do.
        """
        weight, squares = amounts.weight, amounts.squares
        unseen_step = np.full(len(unseen), self.usual_weight(amounts))
        step = np.concatenate([ratio(squares, weight, 0.0), unseen_step])
        expected = np.concatenate([ratio(weight**2, squares, 0.0), unseen])
        expected *= expected[: len(weight)].sum() / expected.sum()
        count = int(np.clip(_VALUES_IN_ALL // work, _FEWEST_RESAMPLES, _MOST_RESAMPLES))
        block = max(_VALUES_AT_ONCE // work, 1)
        random = np.random.default_rng(self.seed)
        for start in range(0, count, block):
            yield random.poisson(expected, (min(block, count - start), len(expected))) * step

    # Whether a difference is more than luck.

    def is_clearly_above(self, share: Any, size: Any, bar: float, looks: int = 1) -> Array:
        """Whether a share of an effective `size` is above a bar, though it is one of `looks`."""
        low, _ = intervals.wilson(np.minimum(share, 1), size, intervals.z_for(self.level, looks))
        return np.asarray(low > bar)

    def p_of_higher(self, shares: Share, others: Share) -> Array:
        """For each share against that of other samples, allowing for how many there are."""
        columns = (shares.value, shares.size, others.value, others.size)
        rows = np.column_stack(columns).tolist()
        return np.array(significance.holm([significance.higher_share(*row) for row in rows]))

    def p_of_changes(self, fixed: Amounts, broken: Amounts) -> float:
        """That answers on the same samples would change this unevenly by luck."""
        changed = fixed + broken
        if not changed.weight > 0:
            return 1.0
        unit = self.usual_weight(changed)
        return significance.mcnemar(float(fixed.weight / unit), float(broken.weight / unit))
