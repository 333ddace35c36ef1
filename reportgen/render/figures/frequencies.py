"""Figures for the lesson on a rare class."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    BLUE,
    FULL_WIDTH,
    INK,
    MUTED,
    ORANGE,
    PALE,
    RULE,
    Canvas,
    Point,
    text_width,
)
from reportgen.render.figures.labels import fitted
from reportgen.render.figures.plot import Plot
from reportgen.render.figures.teaching import icon_sizes
from reportgen.teaching.cells import Cells

_IN_A_COLUMN, _ROW_HEIGHT, _NEGATIVE, _FLAGGED = 10, 11.5, "#b4bcc8", "#fbe3cf"
_ORDER = ("fn", "tp", "fp", "tn")  # so that the positives stand together, and so do the flagged


def crowd(
    cells: Cells, per_icon: int, legend: Mapping[str, str], as_people: bool, with_results: bool
) -> Canvas:
    """Dark figures really are positive. Those in a frame were called positive."""
    figures = [
        (outcome, size)
        for outcome in _ORDER
        for size in icon_sizes(getattr(cells, outcome), per_icon)
    ]
    rows = min(_IN_A_COLUMN, -(-len(figures) // 50))
    step = min((FULL_WIDTH - 4) / -(-len(figures) // rows), 9)
    canvas = Canvas(FULL_WIDTH, rows * _ROW_HEIGHT + 22)
    places = [
        (2 + (at // rows + 0.5) * step, 2 + (at % rows + 0.5) * _ROW_HEIGHT)
        for at in range(len(figures))
    ]

    def draw(outcome: str, own: Sequence[Point], size: float = 1) -> None:
        colour = INK if outcome in ("tp", "fn") else _NEGATIVE
        top, bottom = (-0.6 if as_people else -3.5) * size, 4 * size
        canvas.lines([[(x, y + top), (x, y + bottom)] for x, y in own], colour, 3.1 * size)
        canvas.dots([(x, y - 2.7 * size) for x, y in own if as_people], colour, 2.8 * size)

    def frame(own: Sequence[Point]) -> None:
        """Outlines under fills, so that only the outer edge of the group remains."""
        boxes = [(x - step / 2, y - _ROW_HEIGHT / 2, step, _ROW_HEIGHT) for x, y in own]
        canvas.boxes(boxes, ORANGE, ORANGE, 2.4)
        canvas.boxes(boxes, _FLAGGED, _FLAGGED, 0.3)

    pairs = list(zip(figures, places, strict=True))
    frame([place for (outcome, _), place in pairs if with_results and outcome in ("tp", "fp")])
    for (outcome, size), same in groupby(pairs, key=lambda pair: pair[0]):
        draw(outcome, [place for _, place in same], size)
    left, y = 2 + step / 2, rows * _ROW_HEIGHT + 14
    for outcome, words in legend.items():
        frame([(left, y)] if with_results and outcome in ("tp", "fp") else [])
        draw(outcome, [(left, y)])
        canvas.text(left + 8, y, words, 7.5, INK, "left")
        left += 24 + text_width(words, 7.5)
    return canvas


def tree(cells: Cells, words: Mapping[str, str]) -> Canvas:
    """`words` name the `total`, the `positives`, the `negatives` and each outcome."""
    canvas, width, height, quarter = Canvas(FULL_WIDTH, 148), 112, 34, FULL_WIDTH / 4
    places = {
        "total": (2 * quarter, 18),
        "positives": (quarter, 73),
        "negatives": (3 * quarter, 73),
        **{outcome: ((at + 0.5) * quarter, 128) for at, outcome in enumerate(_ORDER)},
    }
    branches = {
        "total": ("positives", "negatives"),
        "positives": _ORDER[:2],
        "negatives": _ORDER[2:],
    }
    for parent, children in branches.items():
        x, y = places[parent]
        ends = [(places[child][0], places[child][1] - height / 2) for child in children]
        canvas.lines([[(x, y + height / 2), end] for end in ends], MUTED, 0.8)
    labels, canvas.keys = fitted([words[key] for key in places], width - 6, 7.5)
    for (key, (x, y)), label in zip(places.items(), labels, strict=True):
        style = (_FLAGGED, ORANGE, 1.4) if key in ("tp", "fp") else (PALE, RULE, 0.7)
        canvas.boxes([(x - width / 2, y - height / 2, width, height)], *style)
        written = numbers.count(getattr(cells, key))
        size = min(12, 12 * (width - 8) / text_width(written, 12, True))
        canvas.text(x, y - 6, written, size, bold=True)
        canvas.text(x, y + 9, label, 7.5)
    return canvas


def by_prevalence(cells: Cells, ring: Cells, titles: Sequence[str]) -> Canvas:
    """The precision that the rates of `cells` give at each prevalence."""
    found, alarms = (float(cells.share(key)) for key in ("recall", "fpr"))
    own, precision = (float(ring.share(key)) for key in ("prevalence", "precision"))
    highest = 0.5 if own <= 0.4 else 0.999
    plot = Plot(titles, (0, round(highest, 1)))
    shares = [highest * (at / 60) ** 3 for at in range(1, 61)]
    plot.series((at, at * found / (at * found + (1 - at) * alarms)) for at in shares)
    plot.mark(own, precision, colour=BLUE)
    return plot
