"""Everything that is measured for one model, on the whole and on each slice."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.inference.design import Design
from reportgen.inference.folds import FoldedRows
from reportgen.inference.label_estimates import LabelEstimates
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.options.spec import Spec
from reportgen.record.conventions import USUAL_BINS
from reportgen.record.estimates import COUNTS, ClassResult, Estimate, amount
from reportgen.record.types import NO_PREDICTION, Matrix, exact_key
from reportgen.settle.dataset import Dataset, Folds
from reportgen.settle.folds import fold_numbers
from reportgen.settle.observations import Observations


class Measurement:
    """One model on one set of samples."""

    def __init__(
        self,
        design: Design,
        observations: Observations,
        model: int,
        classes: Sequence[str],
        bin_count: int,
        folds: Folds | None = None,
    ) -> None:
        self.design, self.observations, self.model = design, observations, model
        self.classes, self.bin_count, self.task = classes, bin_count, observations.task
        self.sample = LabelSample(observations.model_cells(model))
        self.cells, self.margins = self.sample.cells, self.sample.margins
        self.folds, self.fold_numbers = folds, fold_numbers(folds) if folds else None
        self.cut_is_assumed = observations.cut_is_assumed(model)
        self.n = round(float(self.cells.amounts.samples.sum()))
        self._of_labels = LabelEstimates(design, self.sample)

    @property
    def is_uneven(self) -> bool:
        """Whether the largest true class is over twice the smallest."""
        sizes = self.margins.support[self.margins.support > 0]
        return bool(len(sizes) and sizes.max() > 2 * sizes.min())

    @cached_property
    def of_scores(self) -> ScoreEstimates | None:
        scores = self.observations.model_scores(self.model)
        if scores is None:
            return None
        folded, heavy = None, self.sample.unseen.weight_of_error()
        if self.folds and self.fold_numbers is not None:
            folded = FoldedRows(scores, scores.lots[self.folds.lot], self.fold_numbers)
        return ScoreEstimates(self.design, scores, self.bin_count, heavy, folded=folded)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        metrics = self._of_labels.overall() | (self.of_scores.overall() if self.of_scores else {})
        for key in filter(self.is_too_thin_for, list(metrics)):
            metrics[key] = replace(
                metrics[key], low=None, high=None, method=None, reason="long-tail"
            )
        return metrics

    def is_too_thin_for(self, key: str) -> bool:
        """The average precision of a class of one or two samples is far too high, on average."""
        return key == "average_precision" and self.sample.has_a_long_tail

    @property
    def exact(self) -> Estimate:
        """The share of samples answered wholly right."""
        return self.metrics[exact_key(self.task.kind)]

    @cached_property
    def per_class(self) -> dict[str, ClassResult]:
        counts = {key: list(map(amount, getattr(self.margins, key).tolist())) for key in COUNTS}
        columns = counts | self._of_labels.per_class()
        areas = self.of_scores.per_class if self.of_scores else {}
        return {
            name: ClassResult(
                {key: column[at] for key, column in columns.items()}, **areas.get(at, {})
            )
            for at, name in enumerate(self.classes)
        }

    @cached_property
    def matrix(self) -> Matrix:
        """Empty for sets of labels, which have no single matrix."""
        if self.task.kind == "multilabel":
            return {}
        cells, names = self.cells, [*self.classes, NO_PREDICTION]
        filled = np.flatnonzero(cells.amounts.weight > 0)
        columns = (
            column[filled].tolist() for column in (cells.truth, cells.pred, cells.amounts.weight)
        )
        matrix: Matrix = {}
        for truth, pred, weight in zip(*columns, strict=True):
            matrix.setdefault(names[truth], {})[names[pred]] = amount(weight)
        return matrix

    def names(self, code: int) -> list[str]:
        """The labels that a truth or a prediction stands for."""
        return [self.classes[index] for index in self.task.expand(np.array([code]))[1]]


class SliceMeasurement(Struct, frozen=True):
    column: str
    value: str
    measurement: Measurement


class Model(Struct, frozen=True):
    name: str | None
    whole: Measurement
    slices: list[SliceMeasurement]


def measure_models(dataset: Dataset, names: Sequence[str | None], spec: Spec) -> list[Model]:
    design = Design(spec.level, spec.seed)

    def measured(observations: Observations, model: int, folds: Folds | None = None) -> Measurement:
        return Measurement(
            design, observations, model, dataset.labels.classes, spec.bins or USUAL_BINS, folds
        )

    return [
        Model(
            name,
            measured(dataset.whole, model, dataset.folds),
            [
                SliceMeasurement(part.column, part.value, measured(part.observations, model))
                for part in dataset.subsets
            ],
        )
        for model, name in enumerate(names)
    ]
