"""Figures for the lesson on two classes."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    BLUE,
    FULL_WIDTH,
    HALF_WIDTH,
    INK,
    MUTED,
    ORANGE,
    Canvas,
    text_width,
)
from reportgen.render.figures.plot import GUIDE
from reportgen.teaching.cells import OUTCOMES, Cells

_PER_ROW, _STEP, _GREYED = 50, 9.8, "#dfe3e8"
_SMALLEST = 0.35  # of an icon's full size


def icon_sizes(count: int, per_icon: int) -> list[float]:
    """The last icon is smaller if it stands for fewer samples, so that areas stay in proportion."""
    whole, rest = divmod(count, per_icon)
    return [1.0] * whole + [max((rest / per_icon) ** 0.5, _SMALLEST)] * bool(rest)


def icons(cells: Cells, per_icon: int, legend: Mapping[str, str], keep: Collection[str]) -> Canvas:
    """Round icons really are positive and square ones are not; filled ones were called positive."""
    sizes = {outcome: icon_sizes(getattr(cells, outcome), per_icon) for outcome in OUTCOMES}
    rows = -(-sum(map(len, sizes.values())) // _PER_ROW)
    canvas = Canvas(FULL_WIDTH, rows * _STEP + 20)

    def draw(outcome: str, places: Sequence[tuple[float, float]], size: float = 1) -> None:
        colour = _GREYED if outcome not in keep else BLUE if outcome in ("tp", "tn") else ORANGE
        if outcome in ("tp", "fn"):
            canvas.dots(places, colour, 7.6 * size, hollow=outcome == "fn")
        else:
            boxes = [(x - 3 * size, y - 3 * size, 6 * size, 6 * size) for x, y in places]
            canvas.boxes(boxes, colour if outcome == "fp" else "white", colour, 1.1 * size)

    first, left = 0, 5.0
    for outcome, own in sizes.items():
        for size, same in groupby(own):
            spots = range(first, first := first + len(list(same)))
            draw(outcome, [(5 + at // rows * _STEP, 5 + at % rows * _STEP) for at in spots], size)
        draw(outcome, [(left, rows * _STEP + 12)])
        colour = INK if outcome in keep else MUTED
        canvas.text(left + 8, rows * _STEP + 12, legend[outcome], 7.5, colour, "left")
        left += 24 + text_width(legend[outcome], 7.5)
    return canvas


def means(pairs: Sequence[tuple[str, float, float, float]], words: Mapping[str, str]) -> Canvas:
    """For each title with its precision, recall and F1: where F1 and the plain average fall."""
    canvas = Canvas(HALF_WIDTH, 64 * len(pairs))
    left, right = 14, HALF_WIDTH - 14

    def x_of(value: float) -> float:
        return left + value * (right - left)

    for row, (title, precision, recall, f1) in enumerate(pairs):
        y, average = 64 * row + 40, (precision + recall) / 2
        canvas.text(0, y - 34, title, 7.5, MUTED, "left", bold=True)
        canvas.lines(
            [[(left, y), (right, y)], *([(x, y - 2), (x, y + 2)] for x in (left, right))],
            MUTED,
            0.6,
        )
        canvas.text(left - 8, y, "0", 7, MUTED)
        canvas.text(right + 8, y, "1", 7, MUTED)
        canvas.lines([[(x_of(precision), y), (x_of(recall), y)]], BLUE, 2)
        canvas.dots([(x_of(precision), y), (x_of(recall), y)], BLUE, 6)
        canvas.lines([[(x_of(average), y - 10), (x_of(average), y)]], INK, 0.8, GUIDE)
        canvas.lines([[(x_of(f1), y - 10), (x_of(f1), y)]], ORANGE, 1.6)
        above = [(f1, words["f1"], ORANGE), (average, words["average"], INK)]
        below = sorted([(precision, words["precision"], BLUE), (recall, words["recall"], BLUE)])
        for labels, at_y, mark_y in ((above, y - 20, y - 10), (below, y + 14, y + 3)):
            _label_pair(
                canvas,
                [
                    (x_of(value), f"{name} {numbers.decimal(float(value), 2, (0, 1))}", ink)
                    for value, name, ink in labels
                ],
                at_y,
                mark_y,
            )
    return canvas


def _label_pair(
    canvas: Canvas, labels: Sequence[tuple[float, str, str]], y: float, mark_y: float
) -> None:
    """Two labels, pushed apart and kept on the canvas, each with a line to its mark."""
    widths = first, second = [text_width(text, 7.5) for _, text, _ in labels]
    push = max((first + second) / 2 + 8 - (labels[1][0] - labels[0][0]), 0) / 2
    left = min(max(labels[0][0] - push - first / 2, 0), canvas.width - first - second - 8)
    right = min(max(labels[1][0] + push - second / 2, left + first + 8), canvas.width - second)
    edge = y + (4.5 if mark_y > y else -4.5)
    for x, width, (mark_x, text, ink) in zip((left, right), widths, labels, strict=True):
        canvas.text(x, y, text, 7.5, ink, "left")
        nearest = min(max(mark_x, x + 4), x + width - 4)
        canvas.lines([[(nearest, edge), (mark_x, mark_y)]], ink, 0.5)
