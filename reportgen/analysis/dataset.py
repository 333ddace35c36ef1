"""Counts with their labels settled: classes are numbers, and every model has predictions."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.score_reading import Reading
from reportgen.arrays import Array, positions_by_code
from reportgen.columns import AMOUNTS, Columns
from reportgen.metrics.cells import Cells, Task
from reportgen.metrics.scored import Scored


@dataclass(frozen=True)
class Dataset:
    """`cells` has the numbers truth, pred:M and the amounts, and the slices as texts.

    `scored` has each score's cell, and score:M and confidence:M for the models in `readings`.
    """

    task: Task
    cells: Columns
    scored: Columns
    readings: dict[int, Reading]

    def model_cells(self, model: int) -> Cells:
        """Cells in the same order for every model."""
        numbers = self.cells.numbers
        n, w, w2 = (numbers[amount] for amount in AMOUNTS)
        return Cells(self.task, numbers["truth"], numbers[f"pred:{model}"], n, w, w2)

    def model_scores(self, model: int, shared_with: int | None = None) -> Scored | None:
        """The rows that have a score, and one from the model `shared_with` too."""
        models = [model] if shared_with is None else [model, shared_with]
        if not all(one in self.readings for one in models):
            return None
        names = [f"{role}:{one}" for one in models for role in ("score", "confidence")]
        table = self.scored
        unusable = table.numbers["w"] <= 0 if "w" in table.numbers else np.zeros(len(table), bool)
        for values in (table.numbers[name] for name in names if name in table.numbers):
            unusable |= np.isnan(np.atleast_2d(values)).any(axis=0)
        if unusable.all():
            return None
        if unusable.any():
            table = table.take(np.flatnonzero(~unusable))
        cells, reading = self.model_cells(model), self.readings[model]
        return Scored(
            task=self.task,
            truth=per_row(cells.truth, table),
            is_right=per_row(cells.is_right, table),
            values=table.numbers[f"score:{model}"],
            classes=reading.classes,
            amounts={name: table.numbers[name] for name in AMOUNTS if name in table.numbers},
            probabilities=reading.probabilities,
            offset=reading.offset,
            confidence=table.numbers.get(f"confidence:{model}"),
        )

    def split(self, part_of_cell: Array, parts: int) -> list["Dataset"]:
        cells = positions_by_code(part_of_cell, parts)
        if not self.readings:
            return [replace(self, cells=self.cells.take(own)) for own in cells]
        within = np.empty(len(self.cells), np.int32)
        for own in cells:
            within[own] = np.arange(len(own))
        rows = positions_by_code(per_row(part_of_cell, self.scored), parts)
        scored = self.scored.with_numbers(cell=per_row(within, self.scored))
        return [
            replace(self, cells=self.cells.take(own_cells), scored=scored.take(own_rows))
            for own_cells, own_rows in zip(cells, rows, strict=True)
        ]


def per_row(per_cell: Array, rows: Columns) -> Array:
    """A value of each cell, for each row. Codes are made narrow, since there may be many rows."""
    if per_cell.dtype.kind == "i" and per_cell.min(initial=0) >= 0:
        per_cell = per_cell.astype(np.min_scalar_type(-int(per_cell.max(initial=0)) - 1))
    return np.asarray(per_cell[rows.numbers["cell"]])
