"""Tables and paragraphs for the terminal."""

import textwrap
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup
lazy from rich.cells import cell_len

from reportgen.errors import printable

_WIDTH = 96
_CELL_END, _ROW_END = "\t", "\v"  # neither can be left in printable text


def as_row(cells: Iterable[Any]) -> Markup:
    return Markup(_CELL_END.join(printable(str(cell)) for cell in cells) + _ROW_END)


def aligned(rows: str) -> str:
    """Rows from `as_row` as a table: the first column to the left, the others to the right."""
    table = [row.lstrip("\n").split(_CELL_END) for row in rows.split(_ROW_END)[:-1]]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]

    def line(row: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        rest = [gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True)]
        return "  ".join([row[0] + gaps[0], *rest]).rstrip()

    return "".join(f"{line(row)}\n" for row in table)


def wrapped(words: str, indent: str = "") -> Markup:
    lines = textwrap.wrap(printable(words), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return Markup(f"\n{indent}".join(lines))
