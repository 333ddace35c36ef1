"""Confusion matrices: four named cells, a grid of counts, or an overview of many classes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen.record import NO_PREDICTION, Matrix
from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    FULL_WIDTH,
    HALF_WIDTH,
    INK,
    MUTED,
    PALE,
    RULE,
    Canvas,
    text_width,
)
from reportgen.render.figures.colours import ramp, shade
from reportgen.render.figures.labels import fitted, widest
from reportgen.render.view import View

Words = Mapping[str, str]
_OVERVIEW_PIXELS = 250
_CLOSE_UP_CLASSES = 14


def four_cells(
    cells: Mapping[str, float], names: Sequence[str], words: Words, highlight: str = ""
) -> Canvas:
    """`highlight` is "row" or "column", to single out the positive class's."""
    (rows, keys), columns = fitted(names, 58, 8), fitted(names, 70, 8)[0]
    grid = [[cells["tp"], cells["fn"]], [cells["fp"], cells["tn"]]]
    totals = [numbers.count(total) for total in (*map(sum, grid), sum(cells.values()))]
    left, top, height = 19 + widest(rows, 8), 30, 50
    width = max((HALF_WIDTH - left - widest(totals, 8.5) - 10) / 2, 74)
    canvas = Canvas(left + 2 * width + widest(totals, 8.5) + 10, top + 2 * height + 17)
    canvas.keys = keys
    _axis_titles(canvas, words, left + width, top + height)
    for row in (0, 1):
        y = top + row * height
        canvas.text(left - 5, y + height / 2, rows[row], align="right")
        canvas.text(left + (row + 0.5) * width, top - 8, columns[row])
        canvas.text(left + 2 * width + 5, y + height / 2, totals[row], 8, MUTED, "left")
        canvas.text(
            left + (row + 0.5) * width,
            top + 2 * height + 9,
            numbers.count(grid[0][row] + grid[1][row]),
            8,
            MUTED,
        )
        for column in (0, 1):
            amount, x = grid[row][column], left + column * width
            fill, ink = (
                shade(row == column, 0.45 * amount / sum(grid[row])) if amount else (PALE, MUTED)
            )
            if (highlight == "row" and row) or (highlight == "column" and column):
                fill, ink = "white", MUTED
            canvas.boxes(
                [(x + 1, y + 1, width - 2, height - 2)],
                fill,
                RULE if fill == "white" else None,
                0.5,
            )
            written = numbers.count(amount)
            canvas.text(
                x + width / 2,
                y + 19,
                written,
                min(17, 17 * (width - 8) / text_width(written, 17, True)),
                ink,
                bold=True,
            )
            canvas.text(
                x + width / 2, y + 38, words[("tp", "fn", "fp", "tn")[2 * row + column]], 7.5, ink
            )
    canvas.text(left + 2 * width + 5, top + 2 * height + 9, totals[2], 8, INK, "left")
    if highlight:
        size = (2 * width, height) if highlight == "row" else (width, 2 * height)
        canvas.boxes([(left, top, *size)], None, INK, 1.6)
    return canvas


def matrix(view: View, words: Words) -> Canvas:
    """Every class or, of many, the most confused."""
    record = view.record
    classes = most_confused(view) if view.is_many else view.order
    rows = [label for label in classes if record.task != "binary" or label in classes[:2]]
    columns = [*classes, *[NO_PREDICTION] * bool(view.unanswered)]
    shares = {
        (truth, pred): view.cell(truth, pred) / record.per_class[truth].support
        for truth in rows
        for pred in columns
        if view.cell(truth, pred)
    }
    worst = max((share for (truth, pred), share in shares.items() if truth != pred), default=1)
    cells = {
        pair: (
            numbers.count(view.cell(*pair)),
            pair[0] == pair[1],
            share if pair[0] == pair[1] else share / worst * 0.85,
        )
        for pair, share in shares.items()
    }
    predicted = [sum(view.cell(truth, pred) for truth in rows) for pred in columns]
    totals = [record.per_class[truth].support for truth in rows], [] if view.is_many else predicted
    return _grid(rows, columns, cells, totals, words)


def difference_matrix(before: View, after: View, words: Words) -> Canvas:
    """Blue where the change is for the better: more on the diagonal, or fewer off it."""
    change: Matrix = defaultdict(lambda: defaultdict(int))
    for view, sign in ((before, -1), (after, 1)):
        for truth, row in view.record.matrix.items():
            for pred, amount in row.items():
                change[truth][pred] += sign * amount
    classes = after.order
    if after.is_many:
        errors = [
            (abs(n), truth, pred)
            for truth, row in change.items()
            for pred, n in row.items()
            if pred != truth
        ]
        classes = _first_classes([pair for _, *pair in sorted(errors, reverse=True)], after.order)
    columns = [*classes, *[NO_PREDICTION] * bool(before.unanswered or after.unanswered)]
    changed = {
        (truth, pred): n
        for truth in classes
        for pred in columns
        if abs(n := change[truth][pred]) > 1e-9
    }
    largest = max(map(abs, changed.values()), default=1)
    cells = {
        pair: (
            numbers.signed(numbers.count(n)),
            (n > 0) == (pair[0] == pair[1]),
            abs(n) / largest * 0.85,
        )
        for pair, n in changed.items()
    }
    return _grid(classes, columns, cells, ([], []), words)


def overview(view: View, words: Words) -> Canvas:
    """Where several classes share a pixel, it shows the largest share among them."""
    record = view.record
    size = min(len(record.labels), _OVERVIEW_PIXELS)
    pixel = {
        label: at * size // len(record.labels) for at, label in enumerate(_confused_together(view))
    }
    support = {label: result.support for label, result in record.per_class.items()}
    errors = [error for error in view.confusions if error.pred != NO_PREDICTION]
    wrong, right = np.zeros((size, size)), np.zeros(size)
    places = ([pixel[error.truth] for error in errors], [pixel[error.pred] for error in errors])
    np.maximum.at(
        wrong,
        tuple(np.array(places, int)),
        [error.amount / support[error.truth] for error in errors],
    )
    found = [record.per_class[label].recall.value or 0 for label in view.true]
    np.maximum.at(right, [pixel[label] for label in view.true], found)

    colours = np.where(
        wrong[..., None] > 0, ramp(False, np.sqrt(wrong / (wrong.max() or 1)) * 0.9 + 0.1), 1.0
    )
    diagonal = np.flatnonzero(right)
    colours[diagonal, diagonal] = ramp(True, right[diagonal])
    pixels = np.dstack([colours * 255, np.full((size, size), 255)]).round().astype(np.uint8)
    left, side = 16, HALF_WIDTH - 18
    canvas = Canvas(HALF_WIDTH, HALF_WIDTH)
    _axis_titles(canvas, words, left + side / 2, left + side / 2)
    canvas.image(left, left, side, pixels)
    canvas.boxes([(left, left, side, side)], None, RULE, 0.6)
    return canvas


def most_confused(view: View) -> list[str]:
    return _first_classes([error[:2] for error in view.confusions[:2000]], view.order)


def _first_classes(pairs: Sequence[Sequence[str]], every: Sequence[str]) -> list[str]:
    """The classes of the first pairs, partners side by side."""
    chosen: list[str] = []
    for pair in pairs:
        new = [label for label in pair if label not in chosen and label != NO_PREDICTION]
        if len(chosen) + len(new) > _CLOSE_UP_CLASSES:
            break
        at = next((chosen.index(label) + 1 for label in pair if label in chosen), len(chosen))
        chosen[at:at] = new
    return chosen or list(every[:_CLOSE_UP_CLASSES])


def _confused_together(view: View) -> list[str]:
    """Join classes into runs, the most confused pairs first (single linkage)."""
    run_of = {label: [label] for label in view.record.labels}
    for truth, pred, _ in view.confusions:
        if pred != NO_PREDICTION and run_of[truth] is not run_of[pred]:
            small, large = sorted((run_of[truth], run_of[pred]), key=len)
            large += small
            run_of.update(dict.fromkeys(small, large))
    runs = {id(run): run for run in run_of.values()}
    return [label for run in sorted(runs.values(), key=len, reverse=True) for label in run]


def _grid(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[tuple[str, str], tuple[str, bool, float]],
    totals: tuple[Sequence[float], Sequence[float]],
    words: Words,
) -> Canvas:
    """Each cell is its text, whether it is good, and how strongly to colour it."""
    size = 8 if len(columns) <= 12 else 7
    names, keys = fitted([label or words["none"] for label in columns], 104, size)
    row_totals, column_totals = ([numbers.count(total) for total in axis] for axis in totals)
    left, right = (
        21 + widest(names[: len(rows)], size),
        widest([*row_totals, words["total"]], size) + 8 if row_totals else 2,
    )
    texts = [text for text, _, _ in cells.values()] + column_totals
    room = (FULL_WIDTH - left - max(right, 20)) / len(columns)
    wanted = max(
        widest(texts, size) + 8, min(widest(names, size) + 6, 62) if len(columns) <= 6 else 0, 26
    )
    width, height = min(wanted, room), 24 if len(rows) <= 6 else 20 if len(rows) <= 12 else 16
    if widest(texts, 5.5) > width - 2:
        cells = {pair: (_compact(text), *rest) for pair, (text, *rest) in cells.items()}  # type: ignore[misc]
        column_totals = list(map(_compact, column_totals))
        texts = [text for text, _, _ in cells.values()] + column_totals
    number_size = min(size, size * (width - 3) / max(widest(texts, size), 1))
    slanted = widest(names, size) > width - 2
    top = 26 + (widest(names, size) * 0.71 - 2 if slanted else 4)
    overhang = max(
        text_width(name, size) * 0.71 + 4 - (len(names) - at - 0.5) * width
        for at, name in enumerate(names)
    )
    end, bottom = left + width * len(columns), top + height * len(rows)
    canvas = Canvas(
        end + max(right, overhang if slanted else 0), bottom + (15 if column_totals else 2)
    )
    canvas.keys = keys
    _axis_titles(canvas, words, (left + end) / 2, (top + bottom) / 2)

    boxes, labels = defaultdict(list), []
    for row, truth in enumerate(rows):
        for column, pred in enumerate(columns):
            x, y = left + column * width, top + row * height
            if (truth, pred) in cells:
                text, is_good, strength = cells[truth, pred]
                fill, ink = shade(is_good, strength)
                labels.append((x + width / 2, y + height / 2, text, number_size, ink))
            else:
                fill = "#fafbfc" if truth != pred else "#e9ecf0"
            boxes[fill].append((x + 0.5, y + 0.5, width - 1, height - 1))
    for fill, same_shade in boxes.items():
        canvas.boxes(same_shade, fill)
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
        if column_totals:
            canvas.text(x, bottom + 8, column_totals[at], number_size, MUTED)
    if column_totals:
        canvas.text(left - 5, bottom + 8, words["total"], size, MUTED, "right")
    if row_totals and not slanted:
        canvas.text(end + right - 3, top - 7, words["total"], size, MUTED, "right")
    return canvas


def _compact(written: str) -> str:
    """1,234,567 as 1.2M, where a cell has no room for more."""
    thousands = written.count(",")
    if not 0 < thousands <= 5:
        return written
    lead = written.split(",")[0]
    fraction = f".{written.split(',')[1][0]}" if len(lead.lstrip("+−")) == 1 else ""
    return f"{lead}{fraction}{' kMGTP'[thousands]}"


def _axis_titles(canvas: Canvas, words: Words, middle_x: float, middle_y: float) -> None:
    canvas.text(middle_x, 6, words["predicted"], 8, MUTED, bold=True)
    canvas.text(6, middle_y, words["truth"], 8, MUTED, bold=True, angle=90)
