"""Split the samples by the values of columns. Nothing here knows which metrics are measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.measures import Measures
from reportgen.analysis.settle import Settled
from reportgen.arrays import Array, group
from reportgen.columns import Coded
from reportgen.errors import ReportgenError, quoted
from reportgen.load import limits
from reportgen.load.cell_values import NOT_AVAILABLE
from reportgen.load.plan import Plan
from reportgen.load.spelling import natural_key, number_of, same_key, tidy
from reportgen.load.uses import Use
from reportgen.record import Gap, Slice

SMALL_SLICE = 30
_CLASSES_PER_SLICE = 20  # beyond this, a slice's record leaves out the per-class results
_GAP_METRICS = ("selection_rate", "fpr", "fnr")


@dataclass(frozen=True)
class Sliced:
    column: str
    value: str
    measures: Measures

    def record(self) -> Slice:
        found = self.measures
        per_class = found.per_class if len(found.classes) <= _CLASSES_PER_SLICE else {}
        return Slice(
            self.column,
            self.value,
            found.n,
            found.n < SMALL_SLICE,
            found.matrix,
            found.metrics,
            per_class,
        )


@dataclass(frozen=True)
class Model:
    """One model's measures, on the whole and on each slice."""

    name: str | None
    whole: Measures
    slices: list[Sliced]


def measure_models(settled: Settled, names: Sequence[str | None]) -> list[Model]:
    parts = list(_split(settled.data, settled.plan))

    def measures(data: Dataset, model: int) -> Measures:
        return Measures(data, model, settled.labels.classes, settled.plan.spec)

    return [
        Model(
            name,
            measures(settled.data, at),
            [Sliced(c, v, measures(own, at)) for c, v, own in parts],
        )
        for at, name in enumerate(names)
    ]


def _split(data: Dataset, plan: Plan) -> Iterator[tuple[str, str, Dataset]]:
    """Each slice's column, value and samples. A slice whose weights are all 0 has no figures."""
    uses = plan.uses
    for column, roles in plan.slices.items():
        parts = [_values(data.cells.texts[role], uses[role]) for role in roles]
        slice_of_cell, codes = group([code for code, _ in parts])
        if len(codes[0]) > limits.SLICE_VALUES:
            raise ReportgenError(
                f"--slice {quoted(column)} makes {len(codes[0]):,} slices, past the limit of "
                f"{limits.SLICE_VALUES:,}. Use fewer columns, or wider bands."
            )
        for at, own in enumerate(data.split(slice_of_cell, len(codes[0]))):
            values = [names[code[at]] for (_, names), code in zip(parts, codes, strict=True)]
            if own.cells.numbers["w"].sum() > 0:
                yield column, "+".join(values), own


def gaps(slices: list[Slice]) -> list[Gap]:
    """Small slices would be the extremes by chance, so they count only if there are no others."""
    found = []
    for column in dict.fromkeys(one.column for one in slices):
        own = [one for one in slices if one.column == column]
        large = [one for one in own if not one.small]
        for metric in _GAP_METRICS:
            rates = {
                one.value: rate
                for one in (large if len(large) > 1 else own)
                if metric in one.metrics and (rate := one.metrics[metric].value) is not None
            }
            if len(rates) > 1:
                lowest, *_, highest = sorted(rates, key=rates.__getitem__)
                found.append(Gap(column, metric, highest, lowest, rates[highest] - rates[lowest]))
    return found


def _values(column: Coded, use: Use) -> tuple[Array, list[str]]:
    """Each cell's value as a number, and the values in order, the blank last."""
    spellings: list[str] = column.spellings.to_pylist()
    if use.edges:
        ends = [f"{edge:.15g}" for edge in use.edges]
        between = [f"{low} to <{high}" for low, high in pairwise(ends)]
        names = [f"<{ends[0]}", *between, f"≥{ends[-1]}", ""]
        return np.array([int(band or len(names) - 1) for band in spellings])[column.codes], names
    keys = [same_key(tidy(spelling)) for spelling in spellings]
    present = {key for key in keys if key and key.lower() not in NOT_AVAILABLE}
    if present and all(number_of(key) is not None for key in present):
        keys = [key if key in present else "" for key in keys]
    place = {same_key(tidy(name)): at for at, name in enumerate(use.names)}
    names = [*sorted(set(keys) - {""}, key=lambda key: (place.get(key, 0), natural_key(key))), ""]
    number = {name: at for at, name in enumerate(names)}
    return np.array([number[key] for key in keys])[column.codes], names
