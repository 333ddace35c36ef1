"""The few rows that a report shows: some errors if asked, and all of a very small file."""

import numpy as np
from msgspec.structs import replace

from reportgen.analysis.measurement import Measurement
from reportgen.record.conventions import SMALL_FILE
from reportgen.record.types import Sample
from reportgen.settle.dataset import Dataset
from reportgen.settle.observations import per_row
from reportgen.tally.counts import EXAMPLES_PER_CELL
from reportgen.tally.roles import COUNT, ROW, WEIGHT, Role

_CONFUSIONS, _SHOWN_CHARACTERS = 6, 300


class KeptRows:
    def __init__(self, dataset: Dataset, whole: Measurement) -> None:
        self.dataset, self.whole, self.rows = dataset, whole, dataset.kept
        cells, reading = (
            dataset.whole.model_cells(whole.model),
            dataset.whole.readings.get(whole.model),
        )
        self.truth, self.pred = per_row(cells.truth, self.rows), per_row(cells.pred, self.rows)
        self.sureness = self.score = np.full(len(self.rows), np.nan)
        if reading and whole.task.kind != "multilabel":
            numbers = self.rows.numbers
            scores = (
                numbers[Role("score", whole.model)].max(axis=0, initial=-np.inf) + reading.offset
            )
            self.sureness = self.score = numbers.get(Role("confidence", whole.model), scores)
            if reading.kind == "class":
                self.sureness = np.where(self.pred == whole.task.positive, scores, -scores)
            if reading.is_scorecard:
                self.score = 0.0 - scores

    def errors(self) -> list[Sample]:
        """Under each of the main confusions, the most confident errors first."""
        if not self.rows.texts:
            return []
        cells, weight = self.whole.cells, self.whole.cells.amounts.weight
        wrong = np.flatnonzero(~cells.is_right & (weight > 0))
        chosen: list[int] = []
        for cell in wrong[np.argsort(-weight[wrong], kind="stable")][:_CONFUSIONS]:
            own = np.flatnonzero(
                (self.truth == cells.truth[cell]) & (self.pred == cells.pred[cell])
            )
            order = np.lexsort((self.rows.numbers[ROW][own], -self.sureness[own]))
            chosen += own[order[:EXAMPLES_PER_CELL]].tolist()
        return list(map(self._example, chosen))

    def every_sample(self) -> list[Sample]:
        """In file order, if the file is small and each row is one sample."""
        uses = self.dataset.description.uses
        rows_are_samples = uses and COUNT not in uses and WEIGHT not in uses
        if (
            not rows_are_samples
            or self.whole.task.kind == "multilabel"
            or self.dataset.rows.read > SMALL_FILE
        ):
            return []
        return list(map(self._sample, range(len(self.rows))))

    def _sample(self, at: int) -> Sample:
        truth, pred = (self.whole.names(int(codes[at])) for codes in (self.truth, self.pred))
        return Sample(int(self.rows.numbers[ROW][at]) + 1, truth, pred)

    def _example(self, at: int) -> Sample:
        uses, score = self.dataset.description.uses, float(self.score[at])
        shown = {
            uses[role].columns[0]: _shortened(text[at])
            for role, text in self.rows.texts_of("show").items()
        }
        return replace(self._sample(at), score=score if np.isfinite(score) else None, shown=shown)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
