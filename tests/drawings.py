"""Read a figure back from its SVG, as its reader would: by its labels and its ticks."""

import base64
import io
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

BLUE, ORANGE, INK, MUTED, GRID = "#1f5fa8", "#b84f00", "#1b2330", "#566173", "#e6e9ee"
_GLYPH_WIDTH = 0.47  # of the font size, roughly


@dataclass(frozen=True)
class Text:
    """`x` and `y` are about its middle, with y running down."""

    text: str
    x: float
    y: float
    upright: bool


@dataclass(frozen=True)
class Shape:
    points: np.ndarray
    fill: str
    stroke: str
    width: float
    dashed: bool

    @property
    def is_dot(self):
        return len(self.points) == 2 and np.ptp(self.points, axis=0).max() < 0.05


class Drawing:
    def __init__(self, name):
        """The figure that `figures="figures"` saved under this name."""
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        parts = list(ElementTree.parse(Path("figures", f"{name}.svg"), parser).getroot())
        self.texts, self.shapes, self.image = [], [], None
        for at, part in enumerate(parts):
            # matplotlib names each text, which it draws as outlines, in a comment before it.
            if part.tag is ElementTree.Comment:
                self.texts.append(_text(part.text.strip(), parts[at + 1].get("transform")))
            elif part.tag.endswith("path"):
                self.shapes += _shapes(part)
            elif part.tag.endswith("image"):
                self.image = _pixels(part)

    def text(self, written):
        (found,) = [text for text in self.texts if text.text == written]
        return found

    def lines(self, colour):
        return [
            shape.points
            for shape in self.shapes
            if shape.stroke == colour and shape.fill == "none" and not shape.is_dot
        ]

    def dots(self, colour):
        return np.array(
            [one.points[0] for one in self.shapes if one.stroke == colour and one.is_dot]
        )

    def boxes(self, fill):
        return [shape.points for shape in self.shapes if shape.fill == fill]

    def fill_at(self, x, y):
        """The hue of the box at a point."""
        fill = next(
            shape.fill
            for shape in self.shapes
            if shape.fill != "none"
            and (shape.points.min(axis=0) < (x, y)).all()
            and (shape.points.max(axis=0) > (x, y)).all()
        )
        red, _, blue = bytes.fromhex(fill[1:])
        return "blue" if blue > red + 12 else "orange" if red > blue + 12 else "none"

    def titles(self):
        """The titles of the horizontal and the vertical axis."""
        (vertical,) = [text for text in self.texts if not text.upright]
        bottom = max(line[:, 1].max() for line in self.lines(GRID))
        (horizontal,) = [text for text in self.texts if bottom + 15 < text.y < bottom + 29]
        return horizontal.text, vertical.text

    def values(self, points, axis=None):
        """Places on the page as values on the axes."""
        if axis is None:
            return np.column_stack([self.values(points, 0), self.values(points, 1)])
        rules = [line[0] for line in self.lines(GRID) if line[0, axis] == line[1, axis]]
        numbers = [text for text in self.texts if _number(text.text) is not None]
        grid = np.concatenate(self.lines(GRID))
        left, top, bottom = grid[:, 0].min(), grid[:, 1].min(), grid[:, 1].max()
        ticks = [
            text
            for text in numbers
            if (text.x < left - 4 if axis else 4 < min(abs(text.y - top), abs(text.y - bottom)) < 9)
            and (top - 2 < text.y < bottom + 2) == bool(axis)
        ]
        places = [rule[axis] for rule in rules]
        nearest = [min(ticks, key=lambda text: abs((text.x, text.y)[axis] - at)) for at in places]
        scale = np.polyfit(places, [_number(text.text) for text in nearest], 1)
        return np.polyval(scale, np.asarray(points)[:, axis])

    def table(self, rows, columns):
        """The number and the hue in each cell, found from the names beside and above it."""
        heights = [min(self._named(name), key=lambda text: text.x).y for name in rows]
        lefts = [min(self._named(name), key=lambda text: text.y).x for name in columns]
        return {
            (row, column): (text.text, self.fill_at(x, y))
            for row, y in zip(rows, heights, strict=True)
            for column, x in zip(columns, lefts, strict=True)
            for text in self.texts
            if abs(text.x - x) < 10 and abs(text.y - y) < 9 and _number(text.text) is not None
        }

    def _named(self, name):
        return [text for text in self.texts if text.text == name]


def _number(text):
    try:
        return float(text.replace("−", "-").replace(",", "").replace("%", "e-2"))
    except ValueError:
        return None


def _text(text, transform):
    x, y = map(float, re.search(r"translate\((\S+) (\S+)\)", transform).groups())
    size = 100 * float(re.search(r"scale\((\S+)", transform)[1])
    half = len(text) * size * _GLYPH_WIDTH / 2
    if "rotate" in transform:
        return Text(text, x, y - half, False)
    return Text(text, x + half, y - 0.32 * size, True)


def _shapes(path):
    style = dict(rule.split(": ") for rule in path.get("style").split("; "))
    return [
        Shape(
            np.array(re.findall(r"-?[\d.]+", piece), float).reshape(-1, 2),
            style.get("fill", "#000000"),
            style.get("stroke", "none"),
            float(style.get("stroke-width", 1)),
            "stroke-dasharray" in style,
        )
        for piece in path.get("d").split("M")[1:]
    ]


def _pixels(image):
    """With the top row first, however the SVG turns the picture."""
    data = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"), int)
    downwards = float(re.search(r"matrix\((\S+) (\S+) (\S+) (\S+)", image.get("transform"))[4])
    return pixels if downwards > 0 else pixels[::-1]
