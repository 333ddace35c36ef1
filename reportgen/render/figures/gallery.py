"""The figures that templates can ask for, each drawn once however many outputs use it."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reportgen.render.figures import charts, matrix, scores, teaching
from reportgen.render.figures.canvas import LOCK, Canvas

KINDS: dict[str, Callable[..., Canvas]] = {
    draw.__name__: draw
    for draw in (
        *(matrix.four_cells, matrix.matrix, matrix.difference_matrix, matrix.overview),
        *(charts.dots, charts.spread, charts.steps, teaching.icons, teaching.means),
        *(scores.roc, scores.precision_recall, scores.distribution, scores.thresholds),
        *(scores.reliability, scores.handover),
    )
}


@dataclass(frozen=True)
class Drawn:
    canvas: Canvas
    svg: bytes

    @property
    def url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def draw(kind: str, *arguments: Any, **keywords: Any) -> Drawn:
    with LOCK:
        canvas = KINDS[kind](*arguments, **keywords)
        return Drawn(canvas, canvas.svg())
