"""A pair of axes on a canvas."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from reportgen.record.estimates import Estimate
from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    BLUE,
    HALF_WIDTH,
    INK,
    MUTED,
    ORANGE,
    RULE,
    Canvas,
    Point,
    text_width,
)
from reportgen.render.figures.labels import fitted

Range = tuple[float, float]
Format = Callable[[float], str]
UNIT: Range = (0.0, 1.0)
GUIDE = (2, 2)
# Series differ in their dashes too, so that they survive a photocopier.
_STYLES = [
    (BLUE, ()),
    (ORANGE, (4, 1.5)),
    (INK, (1.2, 1.4)),
    ("#2e7d5b", (5, 1.5, 1.2, 1.5)),
    ("#7b4fa3", (8, 2)),
]
_LEFT, _RIGHT, _TOP, _HEIGHT, _LEGEND_LINE = 40, 12, 6, 112, 11


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    rough = (high - low) / most
    power = 10 ** math.floor(math.log10(rough))
    step = next(unit * power for unit in (1, 2, 5, 10) if unit * power >= rough * 0.999)
    return [
        at * step for at in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def short_score(value: float) -> str:
    return numbers.score(value, 5)


def style(series: int) -> tuple[str, Sequence[float]]:
    return _STYLES[series % len(_STYLES)]


def _clipped(start: Point, end: Point, ranges: tuple[Range, Range]) -> list[Point]:
    """The two ends of the part of a segment that is within the ranges, or nothing."""
    enters, leaves = 0.0, 1.0
    for first, last, (low, high) in zip(start, end, ranges, strict=True):
        if first != last:
            crossings = sorted((edge - first) / (last - first) for edge in (low, high))
            enters, leaves = max(enters, crossings[0]), min(leaves, crossings[1])
        elif not low - 1e-9 <= first <= high + 1e-9:
            return []
    (x, y), (across, up) = start, (end[0] - start[0], end[1] - start[1])
    return [(x + at * across, y + at * up) for at in (enters, leaves) if enters <= leaves]


class Plot(Canvas):
    """With a legend underneath if there are names."""

    def __init__(
        self,
        titles: Sequence[str],
        x: Range = UNIT,
        y: Range = UNIT,
        formats: tuple[Format, Format] = (numbers.plain_percent, numbers.plain_percent),
        legend: Sequence[str] = (),
        x_ticks: Sequence[float] = (),
        width: int = HALF_WIDTH,
    ) -> None:
        names, keys = fitted(legend, width - _LEFT - 26, 7.5)
        places, at_x, line = [], float(_LEFT), 0
        for name in names:
            if at_x > _LEFT and at_x + 20 + text_width(name, 7.5) > width:
                at_x, line = _LEFT, line + 1
            places.append((at_x, _TOP + _HEIGHT + 35 + line * _LEGEND_LINE))
            at_x += 30 + text_width(name, 7.5)
        super().__init__(width, _TOP + _HEIGHT + 29 + (line + 1) * _LEGEND_LINE * bool(names) + 1)
        self.keys, self._x, self._y = keys, x, y
        self._frame(titles, formats, x_ticks)
        for series, (name, (left, middle)) in enumerate(zip(names, places, strict=True)):
            self.lines(
                [[(left, middle), (left + 16, middle)]], style(series)[0], 1.5, style(series)[1]
            )
            self.text(left + 20, middle, name, 7.5, align="left")

    def at(self, x: float, y: float) -> Point:
        across = (x - self._x[0]) / (self._x[1] - self._x[0])
        up = (y - self._y[0]) / (self._y[1] - self._y[0])
        across, up = min(max(across, 0), 1), min(max(up, 0), 1)
        return _LEFT + across * (self.width - _LEFT - _RIGHT), _TOP + (1 - up) * _HEIGHT

    def series(self, points: Iterable[Point], series: int = 0) -> None:
        colour, dashes = style(series)
        pieces = self._inside(list(points))
        self.lines(pieces, colour, 1.5, dashes)
        if len({point for piece in pieces for point in piece}) == 1:
            self.dots(pieces[0][:1], colour, 4)

    def estimates(self, xs: Sequence[float], estimates: Sequence[Estimate]) -> None:
        """A dot for each value, on a line for its interval."""
        pairs, is_crowd = list(zip(xs, estimates, strict=True)), len(xs) > 30
        whiskers = [[self.at(x, end) for end in estimate.ends()] for x, estimate in pairs]
        self.lines(whiskers, "#8db4e2" if is_crowd else BLUE, 0.6 if is_crowd else 1.1)
        dots = [self.at(x, estimate.value or 0) for x, estimate in pairs]
        self.dots(dots, size=2.2 if is_crowd else 4.5)

    def guide(self, start: Point, end: Point) -> None:
        self.lines(self._inside([start, end]), MUTED, 0.7, GUIDE)

    def mark(self, x: float, y: float, text: str = "", colour: str = INK) -> None:
        left, top = self.at(x, y)
        self.dots([(left, top)], colour, 10 if text else 7, hollow=not text)
        self.text(left, top, text, 7, "white", bold=True)

    def _inside(self, line: Sequence[Point]) -> list[list[Point]]:
        """The stretches of a line that lie within the axes, as places on the canvas."""
        pieces: list[list[Point]] = []
        for start, end in pairwise(line if len(line) > 1 else [*line, *line]):
            if ends := [self.at(*point) for point in _clipped(start, end, (self._x, self._y))]:
                if pieces and math.dist(pieces[-1][-1], ends[0]) < 1e-6:
                    pieces[-1].append(ends[1])
                else:
                    pieces.append(ends)
        return pieces

    def _frame(
        self, titles: Sequence[str], formats: tuple[Format, Format], x_ticks: Sequence[float]
    ) -> None:
        (left, bottom), (right, top) = (
            self.at(self._x[0], self._y[0]),
            self.at(self._x[1], self._y[1]),
        )
        across = x_ticks or ticks(*self._x)
        if not x_ticks and max(text_width(formats[0](tick), 7.5) for tick in across) > 28:
            across = ticks(*self._x, 3)
        xs = {self.at(tick, 0)[0]: formats[0](tick) for tick in across}
        ys = {self.at(0, tick)[1]: formats[1](tick) for tick in ticks(*self._y)}
        grid = [[(x, top), (x, bottom)] for x in xs] + [[(left, y), (right, y)] for y in ys]
        self.lines(grid, "#e6e9ee", 0.5)
        self.lines([[(left, top), (left, bottom), (right, bottom)]], RULE, 0.8)
        for x, label in xs.items():
            self.text(
                min(x, self.width - text_width(label, 7.5) / 2), bottom + 8, label, 7.5, MUTED
            )
        for y, label in ys.items():
            self.text(left - 4, y, label, 7.5, MUTED, "right")
        self.text((left + right) / 2, bottom + 22, titles[0], 8, INK)
        self.text(5, (top + bottom) / 2, titles[1], 8, INK, angle=90)
