"""The samples of a test set or of a slice: classes are numbers, and every model has answers."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array, positions_by_code
from reportgen.metrics.cells import Cells
from reportgen.metrics.grouping import Grouping
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.task import Task
from reportgen.settle.scores.reading import Reading
from reportgen.tally.columns import Columns
from reportgen.tally.folds import LOT_ROLES
from reportgen.tally.roles import CELL, TRUTH, Role


class Observations(Struct, frozen=True):
    """`cells` has the truth and each model's predictions as numbers, and the slices as texts.

    `scored` has each row's cell, and the score and any confidence of the models in `readings`.
    """

    task: Task
    cells: Columns
    scored: Columns
    readings: dict[int, Reading]
    grouping: Grouping | None  # of the cells

    def with_cells(self, chosen: Array) -> Observations:
        """These cells, in this order. `scored` must then be renumbered to match."""
        grouping = self.grouping and self.grouping.take(chosen)
        return replace(self, cells=self.cells.take(chosen), grouping=grouping)

    def cut_is_assumed(self, model: int) -> bool:
        """Whether two classes are predicted at a cut that the user did not give."""
        reading = self.readings.get(model)
        is_ours = reading is not None and reading.predictions in ("default", "youden")
        return is_ours and self.task.kind == "binary"

    def predictions(self, model: int) -> Array | None:
        """For each cell. None only while they are still to be made from the scores."""
        return self.cells.numbers.get(Role("pred", model))

    def model_cells(self, model: int) -> Cells:
        """Cells in the same order for every model."""
        numbers = self.cells.numbers
        return Cells(
            self.task,
            numbers[TRUTH],
            numbers[Role("pred", model)],
            self.cells.amounts,
            self.grouping,
        )

    def model_scores(self, *models: int) -> ModelScores | None:
        """The first model's scores, on the rows for which all of `models` have one."""
        if not all(model in self.readings for model in models):
            return None
        rows = self.scored
        unusable = (
            rows.stated_amounts.weight <= 0 if rows.stated_amounts else np.zeros(len(rows), bool)
        )
        for role, values in rows.numbers.items():
            if role.kind in ("score", "confidence") and role.number in models:
                unusable |= np.isnan(np.atleast_2d(values)).any(axis=0)
        if unusable.all():
            return None
        if unusable.any():
            rows = rows.take(np.flatnonzero(~unusable))
        cells, reading = self.model_cells(models[0]), self.readings[models[0]]
        return ModelScores(
            task=self.task,
            truth=per_row(cells.truth, rows),
            is_right=per_row(cells.is_right, rows),
            values=rows.numbers[Role("score", models[0])],
            classes=reading.classes,
            amounts=rows.stated_amounts,
            probabilities=reading.probabilities,
            offset=reading.offset,
            is_scorecard=reading.is_scorecard,
            lots={role: rows.numbers[role] for role in LOT_ROLES if role in rows.numbers},
            confidence=rows.numbers.get(Role("confidence", models[0])),
            grouping=self.grouping and self.grouping.take(rows.numbers[CELL]),
        )

    def split(self, part_of_cell: Array, parts: int) -> list[Observations]:
        cells = positions_by_code(part_of_cell, parts)
        if not self.readings:
            return list(map(self.with_cells, cells))
        within = np.empty(len(self.cells), np.int32)
        for own in cells:
            within[own] = np.arange(len(own))
        rows = positions_by_code(per_row(part_of_cell, self.scored), parts)
        numbers = {role: own for role, own in self.scored.numbers.items() if role not in LOT_ROLES}
        scored = replace(self.scored, numbers=numbers | {CELL: per_row(within, self.scored)})
        return [
            replace(self.with_cells(own_cells), scored=scored.take(own_rows))
            for own_cells, own_rows in zip(cells, rows, strict=True)
        ]


def per_row(per_cell: Array, rows: Columns) -> Array:
    """A value of each cell, for each row. Codes are made narrow, since there may be many rows."""
    if per_cell.dtype.kind == "i" and per_cell.min(initial=0) >= 0:
        per_cell = per_cell.astype(np.min_scalar_type(-int(per_cell.max(initial=0)) - 1))
    return np.asarray(per_cell[rows.numbers[CELL]])
