"""A drawing surface in points, with y running down the page.

It records marks and plays them to matplotlib's SVG or Agg renderer. Going to the renderers
directly avoids building axes and ticks, which would take most of a small report's time.
"""

import io
import math
import re
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image
lazy from matplotlib.backends.backend_agg import RendererAgg

from reportgen.render.figures.fonts import font_for, is_in_own_font

INK, MUTED, RULE, PALE = "#1b2330", "#566173", "#d5dae1", "#f3f5f8"
BLUE, ORANGE = "#1f5fa8", "#b84f00"
HALF_WIDTH, FULL_WIDTH = 240, 492
Point = tuple[float, float]

# matplotlib's settings and its font objects are shared by all threads.
LOCK = threading.RLock()
_SETTINGS: Any = {
    "svg.fonttype": "path",
    "svg.hashsalt": "reportgen",
    "svg.image_inline": True,
    "svg.id": None,
    "path.simplify": False,
    "path.sketch": None,
    "text.usetex": False,
}
_NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
_PATH_COMMAND = re.compile(r" ?\n([MLQCz]) ?")
_PNG_DPI = 200
_CAP_MIDDLE = 0.36  # of the font size, above the baseline


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return _width_for_each_point(text, bold) * font_for(text, size, bold).get_size_in_points()


@lru_cache(maxsize=4096)
def _width_for_each_point(text: str, bold: bool) -> float:
    """Measuring is slow, and the same text is tried in several sizes."""
    if not text:
        return 0.0
    font = font_for(text, 10, bold)
    width = text_to_path.get_text_width_height_descent(text, font, False)[0]
    return float(width / font.get_size_in_points())


class _ForPrint(RendererSVG):
    """A PDF has our font, so its figures hold words and not outlines, which is faster to write."""

    def write_text(
        self, text: str, start: Point, size: float, colour: str, bold: bool, angle: float
    ) -> None:
        style = f"font-family: Report Sans; font-size: {size}px; fill: {colour}"
        self.writer.element(
            "text",
            text,
            style=f"{style}; font-weight: bold" if bold else style,
            transform=f"translate({start[0]} {start[1]}) rotate({-angle})",
        )


class Canvas:
    """`keys` explains the short keys that stand in for names that no font can draw."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = math.ceil(width), math.ceil(height)
        self.keys: dict[str, str] = {}
        self._marks: list[Callable[[Any, Affine2D], None]] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 8,
        colour: str = INK,
        align: Literal["left", "centre", "right"] = "centre",
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        """Text whose capitals are centred on y. It is never read as mathematics."""
        back = text_width(text, size, bold) * {"left": 0, "centre": 0.5, "right": 1}[align]
        cos, sin, drop = (
            math.cos(math.radians(angle)),
            math.sin(math.radians(angle)),
            size * _CAP_MIDDLE,
        )
        start = (round(x - back * cos + drop * sin, 2), round(y + back * sin + drop * cos, 2))
        font: FontProperties = font_for(text, size, bold)

        def draw(renderer: Any, _: Affine2D) -> None:
            if isinstance(renderer, _ForPrint) and is_in_own_font(text):
                renderer.write_text(text, start, font.get_size_in_points(), colour, bold, angle)
                return
            pen = renderer.new_gc()
            pen.set_foreground(colour)
            renderer.draw_text(pen, *map(renderer.points_to_pixels, start), text, font, angle)

        self._marks += [draw] if text else []

    def lines(
        self,
        lines: Sequence[Sequence[Point]],
        colour: str = RULE,
        width: float = 0.6,
        dashes: Sequence[float] = (),
    ) -> None:
        self._path(lines, None, colour, width, dashes)

    def boxes(
        self,
        boxes: Sequence[tuple[float, float, float, float]],
        fill: str | None,
        edge: str | None = None,
        width: float = 1,
        dashes: Sequence[float] = (),
    ) -> None:
        """Each box is its left, top, width and height."""
        corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h), (x, y)] for x, y, w, h in boxes]
        self._path(corners, fill, edge, width, dashes)

    def area(self, outline: Sequence[Point], fill: str) -> None:
        self._path([outline], fill, None, 0)

    def dots(
        self, points: Sequence[Point], colour: str = BLUE, size: float = 5, hollow: bool = False
    ) -> None:
        # A very short line with round ends is a dot, in a tenth of the bytes of a circle.
        specks = [[(x, y), (x + 0.02, y)] for x, y in points]
        self._path(specks, None, colour, size, round_ends=True)
        if hollow:
            self._path(specks, None, "white", max(size - 2.2, size / 3), round_ends=True)

    def image(self, x: float, y: float, side: float, pixels: NDArray[np.uint8]) -> None:
        """A square RGBA image whose pixels stay sharp."""

        def draw(renderer: Any, to_device: Affine2D) -> None:
            left, bottom = to_device.transform((x, y + side))
            if renderer.option_scale_image():
                stretch = Affine2D().scale(side, -side).translate(0, side)
                renderer.draw_image(renderer.new_gc(), left, bottom, pixels, stretch)
                return
            size = round(renderer.points_to_pixels(side))
            resized = Image.fromarray(pixels[::-1]).resize((size, size), Image.Resampling.NEAREST)
            renderer.draw_image(renderer.new_gc(), round(left), round(bottom), np.array(resized))

        self._marks.append(draw)

    def svg(self, for_print: bool = False) -> bytes:
        written = io.StringIO()
        with LOCK, matplotlib.rc_context(_SETTINGS):
            kind: type[RendererSVG] = _ForPrint if for_print else RendererSVG
            renderer = kind(self.width, self.height, written, metadata=_NO_METADATA)
            self._play(renderer)
            renderer.finalize()
        markup = written.getvalue()
        # Only the commands of a path start a line, and they need no spaces around them.
        markup = _PATH_COMMAND.sub(r"\1", markup[markup.index("<svg") :])
        return " ".join(markup.split()).encode()

    def png(self) -> bytes:
        with LOCK, matplotlib.rc_context(_SETTINGS):
            size = [round(side * _PNG_DPI / 72) for side in (self.width, self.height)]
            renderer = RendererAgg(size[0], size[1], _PNG_DPI)
            self._play(renderer)
            drawn = Image.fromarray(np.asarray(renderer.buffer_rgba()))
        written = io.BytesIO()
        Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB").save(
            written, "png"
        )
        return written.getvalue()

    def _play(self, renderer: Any) -> None:
        to_device = (
            Affine2D().scale(1, -1).translate(0, self.height).scale(renderer.points_to_pixels(1))
        )
        for draw in self._marks:
            draw(renderer, to_device)

    def _path(
        self,
        lines: Sequence[Sequence[Point]],
        fill: str | None,
        edge: str | None,
        width: float,
        dashes: Sequence[float] = (),
        round_ends: bool = False,
    ) -> None:
        points = [point for line in lines for point in line]
        if not points:
            return
        codes = [Path.LINETO if at else Path.MOVETO for line in lines for at in range(len(line))]
        path = Path(np.round(points, 2), codes)
        path.should_simplify = False  # which would drop the last of many dots

        def draw(renderer: Any, to_device: Affine2D) -> None:
            pen = renderer.new_gc()
            pen.set_foreground(edge or "none")
            pen.set_linewidth(width if edge else 0)
            pen.set_capstyle(
                "round" if round_ends else "projecting" if edge and fill and not dashes else "butt"
            )
            pen.set_dashes(0, list(dashes) or None)
            pen.set_snap(False)
            renderer.draw_path(pen, path, to_device, to_rgba(fill) if fill else None)

        self._marks.append(draw)
