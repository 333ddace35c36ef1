"""The groups of one protected column."""

from typing import NamedTuple

from reportgen.record.conventions import FOUR_FIFTHS
from reportgen.record.types import GroupOutcome, Slice
from reportgen.render.views.forest import fitted_scale
from reportgen.render.views.model import View
from reportgen.render.views.slices import MOST_SHOWN, clearly_worse

_LARGEST_DRAWN = 2.0  # the interval of a tiny group would squeeze all the others


class Row(NamedTuple):
    group: GroupOutcome
    part: Slice | None  # None if no sample of the group has a truth

    @property
    def truly_favourable(self) -> float | None:
        deserving, others = (
            rate.whole or 0 for rate in (self.group.wrongly_denied, self.group.wrongly_favoured)
        )
        return deserving / (deserving + others) if self.part else None


class ProtectedColumn:
    def __init__(self, view: View, name: str, pdf: bool) -> None:
        groups = [group for group in view.record.fairness if group.column == name]
        self.name, self.count = name, len(groups)
        self.reference = next(group for group in groups if group.value == group.reference)
        others = [group for group in groups if group.value not in ("", group.reference)]
        self.ranked = sorted(
            (group for group in others if group.impact_ratio.value is not None), key=_ratio
        )
        self.has_others = bool(others)
        self.disadvantaged = [group for group in self.ranked if group.disadvantaged]
        self.low_in_doubt = [
            group
            for group in self.ranked
            if _ratio(group) < FOUR_FIFTHS - 1e-12 and not group.disadvantaged
        ]
        self.most_favoured = max(
            others, key=lambda group: group.favourable_rate.low or 0, default=None
        )
        self.smaller_group_leads = any(_ratio(group) > 1 for group in self.ranked)
        self.has_a_blank = any(not group.value for group in groups)
        self.differ_in_errors = clearly_worse(view.record, name)

        self.is_cut_short = pdf and len(groups) > MOST_SHOWN
        listed = [group for group in groups if group is not self.reference]
        if self.is_cut_short:
            listed = list(dict.fromkeys([*self.disadvantaged, *self.ranked]))[: MOST_SHOWN - 1]
        parts = {part.value: part for part in view.slices_by_column.get(name, [])}
        self.rows = [Row(group, parts.get(group.value)) for group in (self.reference, *listed)]
        scale = fitted_scale((row.group.impact_ratio for row in self.rows), FOUR_FIFTHS)
        largest = max([_LARGEST_DRAWN, *(_ratio(row.group) for row in self.rows)])
        self.scale = scale._replace(high=min(scale.high, largest))


def _ratio(group: GroupOutcome) -> float:
    return group.impact_ratio.value or 0.0
