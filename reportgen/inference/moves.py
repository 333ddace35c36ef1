"""The samples that a model gained and lost against the baseline, in a share that both have."""

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, ratio
from reportgen.inference.design import Design
from reportgen.inference.paired import PairedDifference, tango
from reportgen.inference.share import ByGroup
from reportgen.inference.significance import two_sided
from reportgen.metrics.grouping import Grouping
from reportgen.tally.amounts import Amounts


class Moves(Struct, frozen=True):
    """Each sum has a value for each key, such as a class.

    `unseen_weight` is the most that a changed sample is likely to weigh.
    """

    every: Amounts
    gained: Amounts
    lost: Amounts
    unseen_weight: Array | float
    by_group: ByGroup | None

    @staticmethod
    def by_key(
        keys: Array,
        width: int,
        counted: tuple[Array, Array],
        amounts: Amounts,
        grouping: Grouping | None,
        unseen_weight: Array | float,
    ) -> Moves:
        """`counted` marks the entries that are in the share for the baseline, and for the model."""
        was, now = counted
        every, gained, lost = (
            amounts[chosen].summed_by(keys[chosen], width)
            for chosen in (np.ones(len(keys), bool), now & ~was, was & ~now)
        )
        net = amounts.weight * (now * 1.0 - was)
        by_group = ByGroup.of(grouping, keys, width, net, amounts.weight) if grouping else None
        return Moves(every, gained, lost, unseen_weight, by_group)

    @staticmethod
    def among(
        chosen: Array,
        counted: tuple[Array, Array],
        amounts: Amounts,
        grouping: Grouping | None,
        unseen_weight: float,
    ) -> Moves:
        """With a single key, for the chosen entries."""
        at, (was, now) = np.flatnonzero(chosen), counted
        grouping = grouping and grouping.take(at)
        return Moves.by_key(
            np.zeros_like(at), 1, (was[at], now[at]), amounts[at], grouping, unseen_weight
        )

    def difference(self, design: Design) -> PairedDifference | None:
        """Of moves with a single key."""
        gained, lost, every = (sums.item() for sums in self._effective(design))
        return tango(design, gained, lost, every) if every > 0 else None

    def p_values(self, design: Design) -> list[float]:
        """McNemar's test for each key, which does not yet allow for any looks."""
        gained, lost, _ = self._effective(design)
        return list(map(two_sided, ratio(gained - lost, np.sqrt(gained + lost), 0.0).tolist()))

    def _effective(self, design: Design) -> tuple[Array, Array, Array]:
        """Gained, lost and all, as numbers of unrelated and equally weighted samples."""
        changed, whole = self.gained + self.lost, self.every.weight
        unseen = np.maximum(self.unseen_weight, ratio(self.every.squares, whole, 1.0))
        # Gains may come from heavy rows and losses from light ones, and either may be unseen.
        unit = np.maximum(
            *(
                (side.squares + unseen**2) / (side.weight + unseen)
                for side in (self.gained, self.lost)
            )
        )
        if self.by_group:
            net = ratio(self.gained.weight - self.lost.weight, whole, 0.0)
            variance = ratio(unit * (changed.weight - whole * net**2), whole**2, 0.0)
            unit = unit * design.effect(variance, self.by_group.jackknife(self.every.squares))
        return self.gained.weight / unit, self.lost.weight / unit, whole / unit
