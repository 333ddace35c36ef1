"""Everything that is measured for one model on one set of samples: the whole, or a slice."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.label_estimates import LabelEstimates
from reportgen.analysis.score_estimates import ScoreEstimates
from reportgen.analysis.thresholds import amount
from reportgen.metrics.per_class import FOR_EVERY_CLASS
from reportgen.record import NO_PREDICTION, ClassResult, Estimate, Matrix
from reportgen.spec import Spec


class Measures:
    def __init__(self, data: Dataset, model: int, classes: Sequence[str], spec: Spec) -> None:
        self.data, self.model, self.classes, self.spec = data, model, classes, spec
        self.cells = data.model_cells(model).merged()
        self.n = round(float(self.cells.n.sum()))
        self.labels = LabelEstimates(self.cells, spec.level, spec.seed)

    @cached_property
    def scores(self) -> ScoreEstimates | None:
        scored = self.data.model_scores(self.model)
        return None if scored is None else ScoreEstimates(scored, self.spec.level, self.spec.bins)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        return self.labels.overall() | (self.scores.overall() if self.scores else {})

    @cached_property
    def per_class(self) -> dict[str, ClassResult]:
        margins = self.labels.margins
        sums = (margins.support, margins.tp, margins.fp, margins.fn, margins.tn)
        amounts = zip(*(map(amount, one.tolist()) for one in sums), strict=True)
        estimates = zip(*map(self.labels.shares, FOR_EVERY_CLASS), strict=True)
        areas = self.scores.per_class if self.scores else {}
        rows = [(*own, *rates) for own, rates in zip(amounts, estimates, strict=True)]
        return {
            name: ClassResult(*row, **areas.get(index, {}))  # type: ignore[arg-type]
            for index, (name, row) in enumerate(zip(self.classes, rows, strict=True))
        }

    @cached_property
    def matrix(self) -> Matrix:
        """Empty for sets of labels, which have no single matrix."""
        found: Matrix = {}
        cells, names = self.cells, [*self.classes, NO_PREDICTION]
        filled = np.flatnonzero((cells.w > 0) & (cells.task.sets is None))
        columns = (
            cells.truth[filled].tolist(),
            cells.pred[filled].tolist(),
            cells.w[filled].tolist(),
        )
        for truth, pred, weight in zip(*columns, strict=True):
            found.setdefault(names[truth], {})[names[pred]] = amount(weight)
        return found

    @property
    def exact_key(self) -> str:
        """The metric that is the share of samples answered wholly right."""
        return "subset_accuracy" if self.cells.task.sets else "accuracy"

    def names(self, code: int) -> list[str]:
        """The labels that a truth or a prediction stands for."""
        sets = self.cells.task.sets
        indices = sets.labels_of(code) if sets else [code]
        return [self.classes[index] for index in indices if index < len(self.classes)]
