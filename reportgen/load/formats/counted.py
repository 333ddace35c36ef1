"""Data that is already counted: a typed confusion matrix, or the four cells of one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Array
from reportgen.arrow import strings
from reportgen.errors import UsageError, quoted
from reportgen.load.columns.cell_values import BadCell, numbers, refuse_where
from reportgen.load.columns.previews import is_numeric
from reportgen.load.formats.matrix_sides import find_orientation, without_axis_words, without_rates
from reportgen.load.table import PREVIEW_ROWS, Table
from reportgen.options.spec import Spec
from reportgen.tally.columns import Coded, Columns
from reportgen.tally.roles import COUNT, TRUTH, Role
from reportgen.text import column_names as usual
from reportgen.text.spelling import TOTAL_WORDS, plain
from reportgen.text.values import cell_text


def from_cells(cells: Mapping[str, float], labels: Sequence[str], positive: str) -> Columns:
    if len(labels) != 2:
        raise UsageError('--cells needs two --labels, the positive class first: "Dog,Not a dog".')
    names = [positive, *(label for label in labels if label != positive)]
    counts = np.array([[cells["tp"], cells["fn"]], [cells["fp"], cells["tn"]]], float)
    return _as_rows(names, names, counts)


class CountedMatrix(NamedTuple):
    rows: Columns
    classes: list[str]
    orientation: str


def looks_like_a_matrix(table: Table, spec: Spec) -> bool:
    """Whether its first column names the classes that its header names."""
    names = {plain(name) for name in table.header}
    if spec.columns_named() or spec.truth_file or len(table.header) < 3:
        return False
    if names & (usual.TRUTH | usual.ANY_LABEL) and names & (usual.PRED | usual.SCORE):
        return False
    rows = [cell_text(cell).strip() for cell in table.peek([0])[0]]
    if len(set(rows)) < len(rows) or not len(table.header) / 2 - 2 <= len(rows) <= 2 * len(
        table.header
    ):
        return len(rows) == PREVIEW_ROWS and rows == table.header[1 : PREVIEW_ROWS + 1]
    # Under a name for the truth, cells that are all classes are answers, such as ranked choices.
    if plain(table.header[0]) in usual.TRUTH | usual.ANY_LABEL:
        cells = table.peek(range(1, len(table.header)))
        if {cell_text(cell).strip() for column in cells for cell in column} <= set(rows):
            return False
    shared = set(without_axis_words(rows)[0]) & set(without_axis_words(table.header[1:])[0])
    return len(shared) >= max(2, len(rows) / 2)


def from_matrix(table: Table, spec: Spec) -> CountedMatrix:
    corner, columns, rows, body = _parts(table)
    (rows, row_side), (columns, column_side) = without_axis_words(rows), without_axis_words(columns)
    columns, rows, body = without_rates(columns, rows, body)
    try:
        counts = np.nan_to_num(numbers(strings([cell for row in body for cell in row]), whole=True))
        refuse_where((counts < 0) | (counts % 1 != 0) | (counts > 1e15), "is not a count")
    except BadCell as bad:
        row, column = divmod(bad.row, len(columns))
        raise table.fault(
            f"{quoted(body[row][column])} in the row {quoted(rows[row])} and the column "
            f"{quoted(columns[column])} {bad.problem}. A matrix holds whole counts."
        ) from None
    counts = counts.reshape(len(rows), len(columns))
    total_row = _ends_in_totals(table, counts, rows, columns)
    total_column = _ends_in_totals(table, counts.T, columns, rows)
    rows, columns = rows[: len(rows) - total_row], columns[: len(columns) - total_column]
    counts = counts[: len(rows), : len(columns)]
    for names in (rows, columns):
        if len(set(names)) < len(names):
            raise table.fault(f"the class {quoted(max(names, key=names.count))} is listed twice.")
    numbered = [str(number) for number in range(len(spec.labels))]
    if rows == columns == numbered and set(spec.labels) != set(numbered):
        rows = columns = list(spec.labels)
    orientation = find_orientation(table.name, corner, row_side, column_side, spec.matrix)
    if orientation == "predicted-rows":
        rows, columns, counts = columns, rows, counts.T
    return CountedMatrix(
        _as_rows(rows, columns, counts), list(dict.fromkeys([*rows, *columns])), orientation
    )


def _parts(table: Table) -> tuple[str, list[str], list[str], list[list[str]]]:
    """The corner, the column names, the row names and the cells, without titles or margins."""
    lines = [[cell.strip() for cell in line] for line in table.grid()]
    lines = [line for line in lines if sum(map(bool, line)) >= 2]
    width = max(map(len, lines), default=0)
    lines = [line + [""] * (width - len(line)) for line in lines]
    # A column with one entry at most is a margin, or holds an axis title.
    used = [at for at in range(width) if sum(bool(line[at]) for line in lines) > 1]
    lines = [[line[at] for at in used] for line in lines]
    are_numbers = [all(is_numeric([cell]) for cell in line) for line in lines]
    if len(lines) == len(used) > 1 and all(are_numbers):
        numbered = [str(number) for number in range(len(lines))]
        return "", numbered, numbered, lines
    if len(lines) == len(used) + 1 > 2 and all(are_numbers[1:]) and all(lines[0]):
        # A square under a header, unless its first column repeats the header as row names.
        is_corner = not is_numeric(lines[0][:1])
        if not (is_corner and set(lines[0][1:]) <= {line[0] for line in lines[1:]}):
            return "", lines[0], lines[0], lines[1:]
    if len(lines) < 3 or len(used) < 3:
        raise table.fault(
            "this is not a confusion matrix. A confusion matrix has class names along its "
            "first row and down its "
            "first column. For a row per sample, leave out --matrix."
        )
    header, *body = lines
    if header[0] and not header[-1] and header[0] == body[0][0]:  # typed with no corner cell
        header = ["", *header[:-1]]
    return header[0], header[1:], [line[0] for line in body], [line[1:] for line in body]


def _ends_in_totals(table: Table, counts: Array, names: list[str], across: list[str]) -> bool:
    """Whether the last row holds totals: by its name, or because it adds up and is no class."""
    adds_up = len(counts) > 2 and np.array_equal(counts[:-1].sum(axis=0), counts[-1])
    if names[-1].casefold().strip(":") in TOTAL_WORDS:
        # Where totals meet, the corner is often left empty.
        end = -1 if across[-1].casefold().strip(":") in TOTAL_WORDS else None
        if not np.array_equal(counts[:-1, :end].sum(axis=0), counts[-1, :end]):
            raise table.fault(
                f"the counts do not add up to the totals labelled {quoted(names[-1])}. Check "
                "the counts and the totals."
            )
        return True
    both_add_up = adds_up and np.array_equal(counts[:, :-1].sum(axis=1), counts[:, -1])
    return both_add_up or (adds_up and (not names[-1] or names[-1] not in across))


def _as_rows(truths: Sequence[str], predictions: Sequence[str], counts: Array) -> Columns:
    truth, pred = np.indices(counts.shape).reshape(2, -1)
    texts = {TRUTH: Coded(truth, strings(truths)), Role("pred"): Coded(pred, strings(predictions))}
    return Columns(texts, {COUNT: counts.ravel()})
