"""Settle the values of the slice columns, and split the samples by them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, group
from reportgen.errors import ReportgenError, quoted
from reportgen.settle.dataset import Subset
from reportgen.settle.observations import Observations
from reportgen.tally import limits
from reportgen.tally.columns import Coded
from reportgen.tally.description import Description
from reportgen.tally.roles import Use
from reportgen.text.periods import IMPOSSIBLE, OR
from reportgen.text.spelling import blanks_among_numbers, natural_key, same_key, tidy


def subsets(whole: Observations, description: Description) -> Iterator[Subset]:
    """A slice whose weights are all 0 has no figures, and is left out."""
    whole = replace(whole, task=replace(whole.task, averages_true_classes=True))
    for column, roles in description.slices.items():
        factors = [_values(whole.cells.texts[role], description.uses[role]) for role in roles]
        slice_of_cell, codes = group([code for code, _ in factors])
        if len(codes[0]) > limits.SLICE_VALUES:
            raise ReportgenError(
                f"--slice {quoted(column)} makes {len(codes[0]):,} slices, past the limit of "
                f"{limits.SLICE_VALUES:,}. Use fewer columns, or wider bands."
            )
        for at, own in enumerate(whole.split(slice_of_cell, len(codes[0]))):
            values = [names[code[at]] for (_, names), code in zip(factors, codes, strict=True)]
            if own.cells.amounts.weight.sum() > 0:
                yield Subset(column, "+".join(values), own)


def _values(column: Coded, use: Use) -> tuple[Array, list[str]]:
    """Each cell's value as a number, and the values in order, the blank last."""
    spellings: list[str] = column.spellings.to_pylist()
    if use.edges:
        ends = [f"{edge:.15g}" for edge in use.edges]
        between = [f"{low} to <{high}" for low, high in pairwise(ends)]
        names = [f"<{ends[0]}", *between, f"≥{ends[-1]}", ""]
        return np.array([int(band or len(names) - 1) for band in spellings])[column.codes], names

    if use.period:
        keys = _periods(spellings, use)
    else:
        keys = [same_key(tidy(spelling)) for spelling in spellings]
        blanks = blanks_among_numbers(keys)
        keys = ["" if key in blanks else key for key in keys]
    place = {same_key(tidy(name)): at for at, name in enumerate(use.names) if not use.period}
    names = [*sorted(set(keys) - {""}, key=lambda key: (place.get(key, 0), natural_key(key))), ""]
    number = {name: at for at, name in enumerate(names)}
    return np.array([number[key] for key in keys])[column.codes], names


def _periods(spellings: list[str], use: Use) -> list[str]:
    """Dates such as 03/06/2025 are read in whichever order the whole column allows."""
    readings = [[spelling.split(OR)[side] for spelling in spellings] for side in (0, -1)]
    possible = [names for names in readings if IMPOSSIBLE not in names]
    if not possible or possible[0] != possible[-1]:
        doubt = (
            "could have the day or the month first"
            if possible
            else "have the day first in some rows, and the month first in others"
        )
        raise ReportgenError(
            f"The dates in {quoted(use.columns[0])} {doubt}. Write them like 2025-06-30."
        )
    if len(set(possible[0])) > limits.SLICE_VALUES:
        raise limits.too_many_periods(use)
    return possible[0]
