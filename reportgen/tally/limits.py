"""The sizes past which an input is refused."""

import pyarrow.compute as pc
from msgspec.structs import replace

from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.tally.columns import SET_SEPARATOR
from reportgen.tally.counts import Counts, sum_by_text
from reportgen.tally.description import Description
from reportgen.tally.roles import COUNT, ROWS, Use

CLASSES = 50_000
SLICE_VALUES = 1_000
_READINGS_OF_A_PERIOD = 12
LABEL_CHARACTERS = 1_000
LINE_BYTES = 16 * 2**20
# For what cannot be read piece by piece. Each keeps the peak of memory under about 1.5 GB.
UNPACKED_BYTES = 512 * 2**20
WORKBOOK_CELLS = 10_000_000
WHOLE_TEXT_BYTES = 128 * 2**20
JSON_VALUES = 5_000_000
SMALLEST_TOTAL_WEIGHT = 1e-60  # MCC multiplies four sums of weights, which must not round to 0


def check_found_count(description: Description, counts: Counts) -> None:
    """Only the first rows suggested that the table is counted; no pair may repeat in the rest."""
    use = description.uses.get(COUNT)
    if not use or use.named:
        return
    _, pairs = sum_by_text(
        replace(counts.cells, texts=counts.cells.texts_of("truth", "pred", "slice"))
    )
    if pairs.numbers[ROWS].max() > description.shards:
        raise ReportgenError(
            f"{description.input_name()}: the column {quoted(use.columns[0])} may count "
            "the samples in each row, but some pairs of true and predicted labels appear in "
            "several rows.",
            Advice("If the column does count samples", {"count": use.columns[0]}),
            Advice("If each row is one sample", {"count": "none"}),
        )


def too_many_periods(use: Use) -> ReportgenError:
    return ReportgenError(
        f"The dates in {quoted(use.columns[0])} fall in more than the limit of {SLICE_VALUES:,} "
        f"{use.period}s. Give --slice a longer period, such as a month or a year."
    )


def check_distinct_values(description: Description, counts: Counts) -> None:
    for role, text in counts.cells.texts_of("truth", "pred", "slice").items():
        use, spellings = description.uses.get(role), text.spellings
        if use and use.holds_sets:
            spellings = pc.unique(pc.list_flatten(pc.split_pattern(spellings, SET_SEPARATOR)))
        limit = SLICE_VALUES if role.kind == "slice" else CLASSES
        if use and use.period:  # each is still spelled in two ways, and settling counts them
            limit *= _READINGS_OF_A_PERIOD
        if len(spellings) <= limit:
            continue
        if use and use.period:
            raise too_many_periods(use)
        column = use.columns[0] if use else role.kind
        problem = (
            f"{description.input_name(role)}: the column {quoted(column)} has more than the "
            f"limit of {limit:,} values, such as {quoted(spellings[len(spellings) - 1])}."
        )
        if role.kind == "slice":
            bands = Advice(
                "For bands of numbers, with edges of your choice",
                {"slices": f"{column}:10,20,30"},
                replaces="slices",
            )
            raise ReportgenError(problem, bands)
        raise ReportgenError(
            f"{problem} The column may hold ids or free text. Choose the right column with "
            f"--{role.kind}."
        )
