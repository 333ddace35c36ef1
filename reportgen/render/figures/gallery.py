"""The figures that templates can ask for, each drawn once however many outputs use it."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from reportgen.errors import UsageError
from reportgen.render.figures import by_hand, charts, frequencies, history, matrix, scores, teaching
from reportgen.render.figures.canvas import LOCK, Canvas
from reportgen.render.files import as_path, write_whole
from reportgen.render.prose import as_picture

_POINTS_IN_A_REM, _WIDE_POINTS = 10, 300
KINDS: dict[str, Callable[..., Canvas]] = {
    draw.__name__: draw
    for draw in (
        *(matrix.four_cells, matrix.matrix, matrix.difference_matrix, matrix.overview),
        *(charts.dots, charts.spread, charts.steps, teaching.icons, teaching.means),
        *(frequencies.crowd, frequencies.tree, frequencies.by_prevalence),
        *(by_hand.moving_cut, by_hand.staircase, by_hand.pairs),
        *(scores.roc, scores.precision_recall, scores.distribution, scores.thresholds),
        *(scores.reliability, scores.handover, scores.decision_curve, charts.over_time),
        history.history,
    )
}


class Drawn(Struct, frozen=True, dict=True):
    canvas: Canvas

    @cached_property
    def svg(self) -> bytes:
        return self.canvas.svg()

    @cached_property
    def print_url(self) -> str:
        return as_picture(self.canvas.svg(for_print=True).decode())

    @property
    def is_wide(self) -> bool:
        """Whether it would be too small to read if a phone shrank it to fit."""
        return self.canvas.width > _WIDE_POINTS

    @property
    def rems(self) -> float:
        return round(self.canvas.width / _POINTS_IN_A_REM, 2)

    @property
    def least_rems(self) -> int:
        return self.canvas.width // 24

    def save(self, path: str | os.PathLike[str]) -> Path:
        """As .svg or .png, by the path's ending."""
        file = as_path(path)
        if file.suffix.lower() not in (".svg", ".png"):
            raise UsageError(f"A figure is saved as .svg or .png, and {file} ends in neither.")
        write_whole(file, self.svg if file.suffix.lower() == ".svg" else self.canvas.png())
        return file

    def __repr__(self) -> str:
        return "<A figure. A notebook shows it, and .save(path) writes it as SVG or PNG.>"

    def _repr_html_(self) -> str:
        style = f"width:{self.rems * 1.1:.0f}rem;max-width:100%;background:white;padding:.5rem"
        return f'<img src="{self.url}" alt="A figure of the report" style="{style}">'

    @property
    def url(self) -> str:
        return as_picture(self.svg.decode())


def draw(kind: str, *arguments: Any, **keywords: Any) -> Drawn:
    with LOCK:
        return Drawn(KINDS[kind](*arguments, **keywords))
