"""Where delimited text has its header, if it has one, and what splits its lines."""

import csv
from collections.abc import Sequence
from typing import NamedTuple

from reportgen.errors import Advice, quoted
from reportgen.load.formats.files import FileTable
from reportgen.load.formats.header import LINES_SEARCHED, NAMES_ALL, best_header
from reportgen.text import column_names as usual
from reportgen.text.numbers import parse_number

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1d"  # for lines that are one cell each


class Layout(NamedTuple):
    header_line: int  # from 1; 0 if there is none
    delimiter: str
    header: list[str]


def split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return line.split(delimiter)


def find_layout(table: FileTable, head: Sequence[str]) -> Layout:
    numbered = [
        (number, line) for number, line in enumerate(head[:LINES_SEARCHED], 1) if line.strip()
    ]
    if not numbered:
        if len(head) < LINES_SEARCHED:
            raise table.fault("the file is empty.")
        raise table.fault(f"its first {LINES_SEARCHED} lines are empty. Delete them.")
    lines = [line for _, line in numbered]
    candidates = (
        (Layout(number, delimiter, cells), cells)
        for number, line in numbered
        for delimiter in sorted(DELIMITERS, key=lambda mark: -len(split(line, mark)))
        for cells in [_cells(line, delimiter)]
    )
    layout = best_header(candidates, table.rank)
    assert layout is not None
    if table.rank(layout.header) < NAMES_ALL and not any(
        _width(lines[-5:], mark) > 1 for mark in DELIMITERS
    ):
        layout = _without_usual_delimiter(table, lines, numbered[0][0], layout)
    if table.spec.no_header:
        delimiter = max(
            DELIMITERS + layout.delimiter,
            key=lambda mark: (_width(lines, mark), mark == layout.delimiter),
        )
        return Layout(0, delimiter, [str(at + 1) for at in range(len(_cells(lines[0], delimiter)))])
    if _has_row_names(layout, head[layout.header_line : layout.header_line + 5]):
        return layout._replace(header=["", *layout.header])
    return layout


def _cells(line: str, delimiter: str) -> list[str]:
    # np.savetxt writes its header as a comment.
    line = line.removeprefix("# ")
    return [cell.strip() for cell in split(line.strip() if delimiter == " " else line, delimiter)]


def _width(lines: Sequence[str], delimiter: str) -> int:
    """The number of cells, if every line has as many; otherwise 0."""
    widths = {len(_cells(line, delimiter)) for line in lines}
    return widths.pop() if len(widths) == 1 else 0


def _without_usual_delimiter(
    table: FileTable, lines: list[str], first: int, usual_layout: Layout
) -> Layout:
    """Cells split by spaces or, in one of two files, a single cell on each line."""
    by_spaces, spec = Layout(first, " ", _cells(lines[0], " ")), table.spec
    are_split = _width(lines[1:] or lines, " ") > 1
    # Beside a truth file, "New York" is one label unless columns were asked for.
    if are_split and (not spec.truth_file or spec.id or spec.pred or spec.score):
        return by_spaces
    if not spec.truth_file:
        return usual_layout
    name, *values = (line.strip() for line in lines)
    if spec.no_header or not _is_a_name(table, name, values):
        return Layout(0, _NO_DELIMITER, ["1"])
    return Layout(first, _NO_DELIMITER, [name.strip('"')])


def _is_a_name(table: FileTable, first: str, values: list[str]) -> bool:
    """Whether the first line of a single column is its name, rather than a label."""
    if first in values or first[0] in "[(":
        return False
    if parse_number(first) is not None:
        # pandas calls a series without a name 0, which stands out above anything but whole numbers.
        return first == "0" and not any(value.lstrip("-").isdigit() for value in values)
    named = first.strip('"') in table.spec.columns_named()
    if (
        named
        or usual.words(first) & usual.ROLE_WORDS
        or all(parse_number(value) is not None for value in values)
    ):
        return True
    if len(set(values)) > len(values) / 2:  # most labels here occur just once
        return False
    option = "truth" if table.path == table.spec.truth_file else "pred"
    raise table.fault(
        f"its first line, {quoted(first)}, appears nowhere else, so it could be either a column "
        "heading or a label.",
        advice=[
            Advice("If it is a heading", {option: first}),
            Advice("If it is a label", {"no_header": True}),
        ],
    )


def _has_row_names(layout: Layout, rows: Sequence[str]) -> bool:
    """R's write.table numbers the rows, and gives that column no place in the header."""
    cells = [_cells(row, layout.delimiter) for row in rows if row.strip()]
    first = [row[0] for row in cells if len(row) == len(layout.header) + 1 and row[-1]]
    return len(first) > 1 and first == [str(number) for number in range(1, len(cells) + 1)]
