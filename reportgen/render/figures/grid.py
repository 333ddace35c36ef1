"""A matrix with a number in each cell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reportgen.render import numbers
from reportgen.render.figures.canvas import FULL_WIDTH, INK, MUTED, Canvas, text_width
from reportgen.render.figures.colours import shade
from reportgen.render.figures.labels import fitted, widest

Words = Mapping[str, str]
_SMALLEST_TEXT = 5.5
_SLANT = 0.71  # the height and the width of a unit of text at 45 degrees


class Cell(NamedTuple):
    amount: float
    is_good: bool
    strength: float


def grid(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[tuple[str, str], Cell],
    totals: tuple[Sequence[float], Sequence[float]],
    words: Words,
    signed: bool = False,
    focus: str | None = None,
) -> Canvas:
    """The rows must be the first of the columns. Either list of totals may be empty.

    The row and the column of the class `focus` are outlined, and the other cells are pale.
    """
    size = 8 if len(columns) <= 12 else 7
    names, keys = fitted([label or words["none"] for label in columns], 104, size)
    row_totals = [numbers.count(total) for total in totals[0]]
    left = 21 + widest(names[: len(rows)], size)
    left = max(left, text_width(words["total"], size) + 6) if totals[1] else left
    right = widest([*row_totals, words["total"]], size) + 8 if row_totals else 2
    room = (FULL_WIDTH - left - max(right, 20)) / len(columns)
    amounts = [*(cell.amount for cell in cells.values()), *totals[1]]
    for write in (numbers.count, numbers.compact):
        written = {
            amount: numbers.signed(write(amount)) if signed else write(amount) for amount in amounts
        }
        needed = widest(list(written.values()), size)
        if needed * _SMALLEST_TEXT / size <= room - 2:
            break
    for_names = min(widest(names, size) + 8, 62) if len(columns) <= 8 else 0
    width = min(max(needed + 8, for_names, 40 if len(columns) <= 6 else 26), room)
    height = 24 if len(rows) <= 6 else 17 if len(rows) <= 12 else 12
    number_size = round(min(size, size * (width - 3) / max(needed, 1)), 1)

    slanted = widest(names, size) > width - 4
    top = 26 + (widest(names, size) * _SLANT - 2 if slanted else 4)
    overhang = slanted * max(
        text_width(name, size) * _SLANT + 4 - (len(names) - at - 0.5) * width
        for at, name in enumerate(names)
    )
    end, bottom = left + width * len(columns), top + height * len(rows)
    canvas = Canvas(end + max(right, overhang), bottom + (15 if totals[1] else 2))
    canvas.keys = keys
    axis_titles(canvas, words, (left + end) / 2, (top + bottom) / 2)

    boxes, labels, diagonal = defaultdict(list), [], []
    for row, truth in enumerate(rows):
        for column, pred in enumerate(columns):
            x, y = left + column * width, top + row * height
            fill = "#fafbfc" if truth != pred else "#e9ecf0"
            if cell := cells.get((truth, pred)):
                fill, ink = shade(cell.is_good, cell.strength)
                if focus not in (None, truth, pred):
                    fill, ink = "white", MUTED
                labels.append(
                    (x + width / 2, y + height / 2, written[cell.amount], number_size, ink)
                )
            boxes[fill].append((x + 0.5, y + 0.5, width - 1, height - 1))
            diagonal += boxes[fill][-1:] if truth == pred else []
    for fill, same_shade in boxes.items():
        canvas.boxes(same_shade, fill)
    # So that a photocopy still shows the right answers.
    canvas.boxes(diagonal if focus is None else [], None, INK, 0.7)
    if focus in rows:
        x, y = left + columns.index(focus) * width, top + rows.index(focus) * height
        canvas.boxes([(left, y, end - left, height), (x, top, width, bottom - top)], None, INK, 1.5)
    for label in labels:
        canvas.text(*label)

    for at, name in enumerate(names):
        x, y = left + (at + 0.5) * width, top + (at + 0.5) * height
        canvas.text(
            x, top - 7, name, size, align="left" if slanted else "centre", angle=45 * slanted
        )
        if at < len(rows):
            canvas.text(left - 5, y, name, size, align="right")
        if at < len(row_totals):
            canvas.text(end + right - 3, y, row_totals[at], size, MUTED, "right")
        if totals[1]:
            canvas.text(x, bottom + 8, written[totals[1][at]], number_size, MUTED)
    if totals[1]:
        canvas.text(left - 5, bottom + 8, words["total"], size, MUTED, "right")
    if row_totals and not slanted:
        canvas.text(end + right - 3, top - 7, words["total"], size, MUTED, "right")
    return canvas


def axis_titles(canvas: Canvas, words: Words, middle_x: float, middle_y: float) -> None:
    canvas.text(middle_x, 6, words["predicted"], 8, MUTED, bold=True)
    canvas.text(6, middle_y, words["truth"], 8, MUTED, bold=True, angle=90)
