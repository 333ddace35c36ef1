"""The samples that one model fixed and broke, and the classes and slices that got worse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.analysis.measurement import Measurement, Model
from reportgen.arrays import Array
from reportgen.inference.design import Design
from reportgen.inference.significance import holm
from reportgen.metrics.cells import Cells
from reportgen.record.conventions import CHANGES_LISTED
from reportgen.record.types import Change, Matchup
from reportgen.tally.amounts import Amounts


class _Moves(NamedTuple):
    """Of some samples: all, those that the baseline has right, and those fixed and broken."""

    every: Amounts
    right: Amounts
    fixed: Amounts
    broken: Amounts


_Group = tuple[str | None, str, _Moves]  # a slice's column and value, or None and a class


def matchup(baseline: Model, other: Model) -> Matchup:
    def both(own: Measurement) -> tuple[Cells, Cells]:
        return own.observations.model_cells(baseline.whole.model), own.observations.model_cells(
            own.model
        )

    whole, design = other.whole, other.whole.design
    every, right, fixed, broken = (round(float(part.samples)) for part in _moves(*both(whole)))
    by_class = zip(whole.classes, _moves_by_class(*both(whole)), strict=True)
    by_slice = [(part.column, part.value, _moves(*both(part.measurement))) for part in other.slices]
    return Matchup(
        model=str(other.name),
        fixed=fixed,
        broken=broken,
        both_right=right - broken,
        both_wrong=every - right - fixed,
        worse_classes=_worse(design, [(None, name, moves) for name, moves in by_class]),
        worse_slices=_worse(design, by_slice),
    )


def _moves(before: Cells, after: Cells) -> _Moves:
    was, now, amounts = before.is_right, after.is_right, before.amounts
    return _Moves(
        amounts.total(), *(amounts[cells].total() for cells in (was, ~was & now, was & ~now))
    )


def _moves_by_class(before: Cells, after: Cells) -> list[_Moves]:
    """Among each class's true samples, so that the share that is right is its recall."""
    classes = before.task.classes

    def keys(cells: Cells, outcome: str) -> Array:
        cell, label = cells.entries[outcome]
        return np.asarray(cell * classes + label)

    def totals(chosen: Array) -> Amounts:
        cell, label = np.divmod(chosen, classes)
        return before.amounts[cell].summed_by(label, classes)

    hits, misses, new_hits = keys(before, "tp"), keys(before, "fn"), keys(after, "tp")
    fixed, broken = misses[np.isin(misses, new_hits)], hits[~np.isin(hits, new_hits)]
    columns = (totals(hits) + totals(misses), totals(hits), totals(fixed), totals(broken))
    return [_Moves(*(column[at] for column in columns)) for at in range(classes)]


def _worse(design: Design, groups: Sequence[_Group]) -> list[Change]:
    """Those that lost most clearly, allowing for how many were looked at."""
    groups = [(column, value, moves) for column, value, moves in groups if moves.every.weight > 0]
    own_p = [design.p_of_changes(moves.fixed, moves.broken) for *_, moves in groups]
    worse = []
    for (column, value, moves), p, adjusted in zip(groups, own_p, holm(own_p), strict=True):
        every, right, gained, lost = (float(part.weight) for part in moves)
        if lost > gained:
            n, _, fixed, broken = (round(float(part.samples)) for part in moves)
            before, after = right / every, max(right + gained - lost, 0) / every
            change = Change(
                column, value, n, before, after, fixed, broken, adjusted, design.is_clear(adjusted)
            )
            worse.append(((p, after - before), change))
    worse.sort(key=lambda ranked: ranked[0])
    return [change for _, change in worse[:CHANGES_LISTED]]
