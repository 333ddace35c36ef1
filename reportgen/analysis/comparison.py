"""Assemble the record of several models on the same rows."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.differences import Paired, paired_differences
from reportgen.analysis.evaluation import evaluate_model
from reportgen.analysis.gates import judge
from reportgen.analysis.requirements import Requirement
from reportgen.analysis.settle import Settled
from reportgen.analysis.slices import Model
from reportgen.arrays import Array
from reportgen.metrics.catalogue import DIRECTIONS
from reportgen.metrics.cells import Cells
from reportgen.record import FORMAT, Change, Comparison, Difference, Document, Pair
from reportgen.stats.significance import holm, mcnemar

_CHANGES_LISTED = 10
# For a class or a slice: what names it, and the n, w and w2 of all, of the right, of the fixed
# and of the broken samples.
_Tally = tuple[str | None, str, Array]


def compare_models(
    settled: Settled,
    models: Sequence[Model],
    requirements: Sequence[Requirement],
    document: Document,
) -> Comparison:
    baseline, *others = models
    spec = settled.plan.spec
    paired = [paired_differences(settled.data, 0, other.whole.model, spec) for other in others]
    return Comparison(
        format=FORMAT,
        models={
            str(one.name): evaluate_model(settled, one, (), Document(document.date))
            for one in models
        },
        differences=_differences([str(one.name) for one in models], paired, 1 - spec.level),
        pairs=[_pair(baseline, other, 1 - spec.level) for other in others],
        pairing=settled.plan.pairing,
        gates=[judge(one, settled, other, baseline) for one in requirements for other in others],
        document=document,
    )


def _differences(
    names: list[str], paired: list[dict[str, Paired | None]], alpha: float
) -> list[Difference]:
    found = []
    for metric in dict.fromkeys(key for one in paired for key in one):
        models = {
            name: one[metric] for name, one in zip(names[1:], paired, strict=True) if metric in one
        }
        adjusted = holm([one.p if one else 1.0 for one in models.values()])
        for (name, one), p in zip(models.items(), adjusted, strict=True):
            if one is None:
                found.append(
                    Difference(
                        names[0],
                        name,
                        metric,
                        None,
                        None,
                        None,
                        None,
                        "unclear",
                        reason="either-undefined",
                    )
                )
                continue
            improves = (one.value > 0) == (DIRECTIONS[metric] == "higher")
            is_clear = p < alpha and DIRECTIONS[metric] != "neither"
            found.append(
                Difference(
                    names[0],
                    name,
                    metric,
                    one.value,
                    one.low,
                    one.high,
                    one.p,
                    ("better" if improves else "worse") if is_clear else "unclear",
                    one.method,
                )
            )
    return found


def _pair(baseline: Model, other: Model, alpha: float) -> Pair:
    def both(measures_of: Model, at: int | None = None) -> tuple[Cells, Cells]:
        data = (measures_of.whole if at is None else measures_of.slices[at].measures).data
        return data.model_cells(baseline.whole.model), data.model_cells(other.whole.model)

    every, right, fixed, broken = (round(float(n)) for n in _tally(*both(other))[:, 0])
    slices: list[_Tally] = [
        (one.column, one.value, _tally(*both(other, at))) for at, one in enumerate(other.slices)
    ]
    classes: list[_Tally] = [
        (None, name, tally)
        for name, tally in zip(other.whole.classes, _class_tallies(*both(other)), strict=True)
    ]
    return Pair(
        model=str(other.name),
        fixed=fixed,
        broken=broken,
        both_right=right - broken,
        both_wrong=every - right - fixed,
        worse_classes=_worse(classes, alpha),
        worse_slices=_worse(slices, alpha),
    )


def _amounts(cells: Cells) -> Array:
    return np.column_stack([cells.n, cells.w, cells.w2])


def _tally(before: Cells, after: Cells) -> Array:
    was, now = before.is_right, after.is_right
    return np.asarray(np.array([np.ones_like(was), was, ~was & now, was & ~now]) @ _amounts(before))


def _class_tallies(before: Cells, after: Cells) -> Array:
    """A tally for each class, of its true samples: the share that is right is its recall."""
    classes, amounts = before.task.classes, _amounts(before)

    def keys(cells: Cells, outcome: str) -> Array:
        cell, label = cells.entries[outcome]
        return np.asarray(cell * classes + label)

    def total(chosen: Array) -> Array:
        cell, label = np.divmod(chosen, classes)
        return np.column_stack([np.bincount(label, amount[cell], classes) for amount in amounts.T])

    found, missed, now_found = keys(before, "tp"), keys(before, "fn"), keys(after, "tp")
    fixed, broken = missed[np.isin(missed, now_found)], found[~np.isin(found, now_found)]
    return np.stack(
        [total(found) + total(missed), total(found), total(fixed), total(broken)], axis=1
    )


def _worse(tallies: Sequence[_Tally], alpha: float) -> list[Change]:
    """Those that lost most clearly, allowing for how many were looked at."""
    tallies = [one for one in tallies if one[2][0, 1] > 0]

    def p_of(tally: Array) -> float:
        _, weight, squares = tally[2] + tally[3]
        return mcnemar(*(tally[2:, 1] * weight / squares)) if weight > 0 else 1.0

    plain_p = [p_of(tally) for _, _, tally in tallies]
    worse = []
    for (column, value, tally), p, own_p in zip(tallies, holm(plain_p), plain_p, strict=True):
        (n, _, fixed, broken), (whole, right, gained, lost) = (
            tally[:, 0].tolist(),
            tally[:, 1].tolist(),
        )
        if lost > gained:
            before, after = right / whole, max(right + gained - lost, 0) / whole
            change = Change(
                column, value, round(n), before, after, round(fixed), round(broken), p, p < alpha
            )
            worse.append((own_p, after - before, change))
    return [change for *_, change in sorted(worse, key=lambda one: one[:2])[:_CHANGES_LISTED]]
