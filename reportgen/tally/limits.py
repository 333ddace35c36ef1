"""The sizes past which an input is refused."""

import pyarrow.compute as pc

from reportgen.errors import ReportgenError, quoted
from reportgen.tally.columns import SET_SEPARATOR
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description

CLASSES = 50_000
SLICE_VALUES = 1_000
LABEL_CHARACTERS = 1_000
LINE_BYTES = 16 * 2**20
UNPACKED_BYTES = 2 * 2**30
SMALLEST_TOTAL_WEIGHT = 1e-60  # MCC multiplies four sums of weights, which must not round to 0


def check_distinct_values(description: Description, counts: Counts) -> None:
    for role, text in counts.cells.texts.items():
        use, spellings = description.uses.get(role), text.spellings
        if use and use.holds_sets:
            spellings = pc.unique(pc.list_flatten(pc.split_pattern(spellings, SET_SEPARATOR)))
        column = use.columns[0] if use else role.kind
        if role.kind == "slice":
            limit, advice = SLICE_VALUES, f"For numbers, give bands: --slice {column}:10,20,30."
        else:
            limit, advice = CLASSES, f"Is it an id or a text? Choose the column with --{role.kind}."
        if len(spellings) > limit:
            raise ReportgenError(
                f"{description.input_name(role)}: the column {quoted(column)} has more than the "
                f"limit of {limit:,} values, such as {quoted(spellings[len(spellings) - 1])}. "
                f"{advice}"
            )
