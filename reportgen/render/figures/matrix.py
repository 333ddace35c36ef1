"""Confusion matrices: four named cells, a grid of counts, or an overview of many classes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from reportgen.record.types import NO_PREDICTION, Matrix
from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    HALF_WIDTH,
    INK,
    MUTED,
    ORANGE,
    PALE,
    RULE,
    Canvas,
    text_width,
)
from reportgen.render.figures.colours import ramp, shade
from reportgen.render.figures.grid import Cell, Words, axis_titles, grid
from reportgen.render.figures.labels import fitted, widest
from reportgen.render.figures.plot import GUIDE
from reportgen.render.views.model import OVERVIEW_PIXELS, View

_CLOSE_UP_CLASSES = 14
_OVERVIEW_TEXT, _SMALL_OVERVIEW, _LARGEST_OVERVIEW = 5, 210, 360
_DARKEST_ERROR = 0.15  # a smaller share of its row never gets the darkest orange


def four_cells(
    cells: Mapping[str, float], names: Sequence[str], words: Words, highlight: str = ""
) -> Canvas:
    """`highlight` is "row" or "column", to single out the positive class's."""
    (rows, keys), columns = fitted(names, 58, 8), fitted(names, 70, 8)[0]
    counts = [[cells["tp"], cells["fn"]], [cells["fp"], cells["tn"]]]
    totals = [numbers.count(total) for total in (*map(sum, counts), sum(cells.values()))]
    left, top, height = 19 + widest(rows, 8), 30, 44
    width = max((HALF_WIDTH - left - widest(totals, 8.5) - 10) / 2, 74)
    canvas = Canvas(left + 2 * width + widest(totals, 8.5) + 10, top + 2 * height + 17)
    canvas.keys = keys
    axis_titles(canvas, words, left + width, top + height)
    for row in (0, 1):
        y = top + row * height
        canvas.text(left - 5, y + height / 2, rows[row], align="right")
        canvas.text(left + (row + 0.5) * width, top - 8, columns[row])
        canvas.text(left + 2 * width + 5, y + height / 2, totals[row], 8, MUTED, "left")
        canvas.text(
            left + (row + 0.5) * width,
            top + 2 * height + 9,
            numbers.count(counts[0][row] + counts[1][row]),
            8,
            MUTED,
        )
        for column in (0, 1):
            amount, x = counts[row][column], left + column * width
            fill, ink = (
                shade(row == column, 0.35 * amount / sum(counts[row])) if amount else (PALE, MUTED)
            )
            if (highlight == "row" and row) or (highlight == "column" and column):
                fill, ink = "white", MUTED
            box = [(x + 1.5, y + 1.5, width - 3, height - 3)]
            if fill == "white" or row == column:
                canvas.boxes(box, fill, RULE if fill == "white" else None, 0.5)
            else:  # dashes mark the errors on a photocopy too
                canvas.boxes(box, fill, ORANGE, 0.8, GUIDE)
            written = numbers.count(amount)
            canvas.text(
                x + width / 2,
                y + 17,
                written,
                min(17, 17 * (width - 8) / text_width(written, 17, True)),
                ink,
                bold=True,
            )
            name = words[("tp", "fn", "fp", "tn")[2 * row + column]]
            size = min(7.5, 7.5 * (width - 9) / text_width(name, 7.5))
            canvas.text(x + width / 2, y + 33, name, size, ink)
    canvas.text(left + 2 * width + 5, top + 2 * height + 9, totals[2], 8, INK, "left")
    if highlight:
        sides = (2 * width, height) if highlight == "row" else (width, 2 * height)
        canvas.boxes([(left, top, *sides)], None, INK, 1.6)
    return canvas


def matrix(view: View, words: Words, focus: str | None = None) -> Canvas:
    """Every class or, of many, the most confused."""
    record = view.record
    rows = most_confused(view) if view.is_many else view.rows
    classes = rows if view.is_many else view.shown
    columns = [*classes, NO_PREDICTION] if view.unanswered else classes
    shares = {
        (truth, pred): view.cell(truth, pred) / record.per_class[truth].support
        for truth in rows
        for pred in columns
        if view.cell(truth, pred)
    }
    worst = max(
        [_DARKEST_ERROR, *(share for (truth, pred), share in shares.items() if truth != pred)]
    )
    cells = {
        pair: Cell(
            view.cell(*pair),
            pair[0] == pair[1],
            share if pair[0] == pair[1] else share / worst * 0.85,
        )
        for pair, share in shares.items()
    }
    predicted = [sum(view.cell(truth, pred) for truth in rows) for pred in columns]
    totals = [record.per_class[truth].support for truth in rows], [] if view.is_many else predicted
    return grid(rows, columns, cells, totals, words, focus=focus)


def difference_matrix(before: View, after: View, words: Words) -> Canvas:
    """Blue where the change is for the better: more on the diagonal, or fewer off it."""
    change: Matrix = defaultdict(lambda: defaultdict(int))
    for view, sign in ((before, -1), (after, 1)):
        for truth, row in view.record.matrix.items():
            for pred, amount in row.items():
                change[truth][pred] += sign * amount
    classes = after.order
    if not after.fits_in_a_grid:
        errors = [
            (abs(n), truth, pred)
            for truth, row in change.items()
            for pred, n in row.items()
            if pred != truth
        ]
        classes = _first_classes([pair for _, *pair in sorted(errors, reverse=True)], after.order)
    columns = [*classes, NO_PREDICTION] if before.unanswered or after.unanswered else classes
    changed = {
        (truth, pred): n
        for truth in classes
        for pred in columns
        if abs(n := change[truth][pred]) > 1e-9
    }
    largest = max(map(abs, changed.values()), default=1)
    cells = {
        pair: Cell(
            n,
            (n > 0) == (pair[0] == pair[1]),
            abs(n) / largest * 0.85,
        )
        for pair, n in changed.items()
    }
    return grid(classes, columns, cells, ([], []), words, signed=True)


def overview(view: View, words: Words) -> Canvas:
    """Where several classes share a pixel, it shows the largest share among them."""
    record = view.record
    size = min(len(record.labels), OVERVIEW_PIXELS)
    order = _confused_together(view)
    pixel = {label: at * size // len(order) for at, label in enumerate(order)}
    support = {label: result.support for label, result in record.per_class.items()}
    errors = [error for error in view.confusions if error.pred != NO_PREDICTION]
    wrong, right = np.zeros((size, size)), np.zeros(size)
    places = ([pixel[error.truth] for error in errors], [pixel[error.pred] for error in errors])
    np.maximum.at(
        wrong,
        tuple(np.array(places, int)),
        [error.amount / support[error.truth] for error in errors],
    )
    recalls = [record.per_class[label].recall.value or 0 for label in view.true]
    np.maximum.at(right, [pixel[label] for label in view.true], recalls)

    colours = np.where(
        wrong[..., None] > 0, ramp(False, np.sqrt(wrong / (wrong.max() or 1)) * 0.9 + 0.1), 1.0
    )
    diagonal = np.flatnonzero(right)
    colours[diagonal, diagonal] = ramp(True, right[diagonal])
    pixels = np.dstack([colours * 255, np.full((size, size), 255)]).round().astype(np.uint8)
    return _framed(pixels, order if view.overview_is_labelled else [], words)


def _framed(pixels: NDArray[np.uint8], classes: Sequence[str], words: Words) -> Canvas:
    """With a name at each row and column, if there are any."""
    names, keys = fitted(classes, 72, _OVERVIEW_TEXT)
    left = 16 + (widest(names, _OVERVIEW_TEXT) + 4 if names else 0)
    side = min(_LARGEST_OVERVIEW, 10 * len(names)) if names else _SMALL_OVERVIEW
    canvas = Canvas(left + side + 2, left + side + 2)
    canvas.keys = keys
    axis_titles(canvas, words, left + side / 2, left + side / 2)
    canvas.image(left, left, side, pixels)
    canvas.boxes([(left, left, side, side)], None, RULE, 0.6)
    for at, name in enumerate(names):
        middle = left + (at + 0.5) * side / len(names)
        canvas.text(left - 3, middle, name, _OVERVIEW_TEXT, align="right")
        canvas.text(middle, left - 3, name, _OVERVIEW_TEXT, align="left", angle=90)
    return canvas


def most_confused(view: View) -> list[str]:
    """The weakest class comes with them, since the verdict names it."""
    of_weakest = [
        error for label in view.weakest[:3] for error in view.mistaken_for.get(label, [])[:1]
    ]
    errors = [*view.confusions[:1], *of_weakest, *view.confusions[1:2000]]
    return _first_classes([error[:2] for error in errors], view.order)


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
