"""The few rows that a report shows: some errors if asked, and all of a very small file."""

from pathlib import Path

import numpy as np

from reportgen.analysis.dataset import per_row
from reportgen.analysis.measures import Measures
from reportgen.analysis.settle import Settled
from reportgen.columns import role_of
from reportgen.counts import EXAMPLES_PER_CELL
from reportgen.record import Sample
from reportgen.spec import SMALL_FILE

_CONFUSIONS, _SHOWN_CHARACTERS = 6, 300


class KeptRows:
    def __init__(self, settled: Settled, found: Measures, picture_root: Path | None) -> None:
        self.settled, self.found, self.picture_root = settled, found, picture_root
        self.rows, cells = settled.kept, settled.data.model_cells(found.model)
        self.truth, self.pred = per_row(cells.truth, self.rows), per_row(cells.pred, self.rows)
        self.score = np.full(len(self.rows), np.nan)
        self.sureness = self.score
        if (reading := settled.data.readings.get(found.model)) and not cells.task.sets:
            numbers = self.rows.numbers
            scores = numbers[f"score:{found.model}"].max(axis=0, initial=-np.inf) + reading.offset
            self.sureness = self.score = numbers.get(f"confidence:{found.model}", scores)
            if reading.kind == "class":
                self.sureness = np.where(self.pred == cells.task.positive, scores, -scores)

    def errors(self) -> list[Sample]:
        """Under each of the main confusions, the most confident errors first."""
        if not self.rows.texts:
            return []
        cells = self.found.cells
        wrong = np.flatnonzero(~cells.is_right & (cells.w > 0))
        chosen: list[int] = []
        for cell in wrong[np.argsort(-cells.w[wrong], kind="stable")][:_CONFUSIONS]:
            own = np.flatnonzero(
                (self.truth == cells.truth[cell]) & (self.pred == cells.pred[cell])
            )
            order = np.lexsort((self.rows.numbers["row"][own], -self.sureness[own]))
            chosen += own[order[:EXAMPLES_PER_CELL]].tolist()
        return [self._sample(at, with_text=True) for at in chosen]

    def every_sample(self) -> list[Sample]:
        """In file order, if the file is small and each row is one sample."""
        plan = self.settled.plan
        counted = plan.counted is not None or plan.spec.count or plan.spec.weight
        if counted or self.found.cells.task.sets or self.settled.rows.read > SMALL_FILE:
            return []
        return [self._sample(at, with_text=False) for at in range(len(self.rows))]

    def _sample(self, at: int, with_text: bool) -> Sample:
        uses, texts = self.settled.plan.uses, self.rows.texts
        shown = {
            uses[role].columns[0]: texts[role][at] for role in texts if role_of(role) == "show"
        }
        picture, row = None, int(self.rows.numbers["row"][at]) + 1
        if "image" in texts and texts["image"][at].strip():
            from reportgen.load.pictures import thumbnail

            assert self.picture_root is not None
            picture = thumbnail(texts["image"][at], self.picture_root, f"--image, data row {row:,}")
        score = float(self.score[at])
        return Sample(
            row=row,
            truth=self.found.names(int(self.truth[at])),
            pred=self.found.names(int(self.pred[at])),
            score=score if with_text and np.isfinite(score) else None,
            shown={column: _shortened(text) for column, text in shown.items() if with_text},
            picture=picture,
        )


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
