"""Ways of looking at one model's record that several templates and figures share."""

import math
from collections import defaultdict
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from reportgen.record import NO_PREDICTION, ClassResult, Cut, Estimate, Evaluation, Sample, Slice

ANNOTATED_CLASSES = 20
_STRAYS_SHOWN = 4


class Confusion(NamedTuple):
    truth: str
    pred: str
    amount: float


class View:
    def __init__(self, record: Evaluation) -> None:
        self.record = record
        self.exact_key = "subset_accuracy" if record.task == "multilabel" else "accuracy"
        self.exact: Estimate = record.metrics[self.exact_key]
        self.right, self.total = self.exact.part or 0.0, self.exact.whole or 0.0
        self.wrong = 0.0 if self.exact.value == 1 else self.total - self.right
        true = sum(bool(result.support) for result in record.per_class.values())
        self.is_many = true > ANNOTATED_CLASSES
        # A few true classes among many that are only predicted, as with free-text answers.
        self.is_crowded = not self.is_many and len(record.labels) > max(
            ANNOTATED_CLASSES * (record.task != "binary"), true + _STRAYS_SHOWN
        )

    @cached_property
    def order(self) -> list[str]:
        """The classes as pages list them: of two, the positive first."""
        record, results = self.record, self.record.per_class
        first = [record.positive, record.negative] if record.positive and record.negative else []
        rest = [label for label in record.labels if label not in first]
        if self.is_crowded:
            rest.sort(key=lambda label: -math.inf if results[label].support else -results[label].fp)
        return [*first, *rest]

    @cached_property
    def shown(self) -> list[str]:
        """`order`, with only the commonest of a crowd of strays."""
        return self.order[: len(self.true) + _STRAYS_SHOWN] if self.is_crowded else self.order

    @cached_property
    def rows(self) -> list[str]:
        """The classes that get a row in the matrix."""
        if self.record.task == "binary":
            return self.order[:2]
        return self.true if self.is_crowded else self.order

    @cached_property
    def occurring(self) -> list[str]:
        return [label for label in self.order if self.record.per_class[label].f1.value is not None]

    @cached_property
    def true(self) -> list[str]:
        return [label for label in self.order if self.record.per_class[label].support]

    @cached_property
    def is_balanced(self) -> bool:
        supports = {self.record.per_class[label].support for label in self.true}
        return len(supports) == 1 and self.record.task != "multilabel"

    @cached_property
    def by_recall(self) -> list[str]:
        """The true classes, weakest first. Of equals, the larger and better known comes first."""
        results = self.record.per_class
        return sorted(
            self.true, key=lambda label: (results[label].recall.value, -results[label].support)
        )

    @cached_property
    def by_f1(self) -> list[str]:
        results = self.record.per_class
        return sorted(
            self.occurring, key=lambda label: (results[label].f1.value, -results[label].support)
        )

    @cached_property
    def weakest(self) -> list[str]:
        """Every class that shares the lowest recall."""
        recalls = [self.record.per_class[label].recall.value for label in self.by_recall]
        return self.by_recall[: recalls.count(recalls[0])] if recalls else []

    @cached_property
    def focus(self) -> str:
        """The class that definitions are worked on."""
        found = [label for label in self.by_recall if self.record.per_class[label].tp]
        return self.record.positive or (found or self.by_recall or self.order)[0]

    @cached_property
    def confusions(self) -> list[Confusion]:
        """Every kind of error, the commonest first."""
        rows = self.record.matrix.items()
        errors = [
            Confusion(truth, pred, n)
            for truth, row in rows
            for pred, n in row.items()
            if pred != truth
        ]
        return sorted(errors, key=lambda error: -error.amount)

    @cached_property
    def mistaken_for(self) -> dict[str, list[Confusion]]:
        found = defaultdict(list)
        for error in self.confusions:
            found[error.truth].append(error)
        return dict(found)

    @cached_property
    def unanswered(self) -> float:
        return sum(row.get(NO_PREDICTION, 0) for row in self.record.matrix.values())

    @cached_property
    def slices_by_column(self) -> dict[str, list[Slice]]:
        found = defaultdict(list)
        for one in self.record.slices:
            found[one.column].append(one)
        return dict(found)

    @cached_property
    def by_average_precision(self) -> list[str]:
        areas = {label: result.average_precision for label, result in self.record.per_class.items()}
        known = {
            label: area.value for label, area in areas.items() if area and area.value is not None
        }
        return sorted(known, key=known.__getitem__)

    @cached_property
    def example_groups(self) -> list[list[Sample]]:
        return [
            list(own) for _, own in groupby(self.record.examples, lambda one: (one.truth, one.pred))
        ]

    def operating_points(self, labels: list[str]) -> list[tuple[str, Cut]]:
        """Where the model's own predictions put these classes on their curves."""

        def point(c: ClassResult) -> Cut:
            fpr = None if c.specificity.value is None else 1 - c.specificity.value
            return Cut(
                "current",
                None,
                c.tp,
                c.fp,
                c.fn,
                c.tn,
                c.precision.value,
                c.recall.value,
                c.f1.value,
                fpr,
            )

        return [("", point(self.record.per_class[label])) for label in labels]

    def cell(self, truth: str, pred: str) -> float:
        return self.record.matrix.get(truth, {}).get(pred, 0)

    def slice(self, column: str, value: str) -> Slice:
        return {one.value: one for one in self.slices_by_column[column]}[value]

    def worst_slices(self, column: str, most: int) -> list[Slice]:
        """All in order or, if there are too many, those that are most surely weak."""
        every = self.slices_by_column[column]
        return (
            every
            if len(every) <= most
            else sorted(every, key=lambda one: one.metrics[self.exact_key].high or 0)[:most]
        )

    def undefined_terms(self, key: str) -> list[str]:
        """The classes for which an average of `key` counts an undefined value as 0."""
        return [
            label
            for label in self.occurring
            if getattr(self.record.per_class[label], key).value is None
        ]
