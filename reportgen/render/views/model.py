"""Ways of looking at one model's record that several templates and figures share."""

import math
from collections import defaultdict
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.metric import BetweenGroups, OfCounts, RatioOfRates
from reportgen.metrics.per_class import IMPACT_RATIO
from reportgen.record.estimates import Estimate
from reportgen.record.types import NO_PREDICTION, Evaluation, GroupOutcome, Sample, Slice, Timeline
from reportgen.render.names import shortened
from reportgen.text.column_names import person

ANNOTATED_CLASSES = 20
OVERVIEW_PIXELS, _OVERVIEW_NAMES = 250, 64
_STRAYS_SHOWN, _MANY_ERRORS = 4, 10


class Confusion(NamedTuple):
    truth: str
    pred: str
    amount: float


class View:
    def __init__(self, record: Evaluation) -> None:
        self.record = record
        self.exact_key = record.exact_key
        self.exact, self.constant = (
            record.metrics[self.exact_key],
            record.metrics["majority_baseline"],
        )
        self.right, self.total = self.exact.part or 0.0, self.exact.whole or 0.0
        self.wrong = 0.0 if self.exact.value == 1 else self.total - self.right
        true = sum(bool(result.support) for result in record.per_class.values())
        self.is_many = true > ANNOTATED_CLASSES
        # A few true classes among many that are only predicted, as with free-text answers.
        room = 0 if record.task == "binary" else ANNOTATED_CLASSES
        self.is_crowded = not self.is_many and len(record.labels) > max(room, true + _STRAYS_SHOWN)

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

    @property
    def overused(self) -> str | None:
        """Of three or more classes, the wrong answer in most of the errors, if there is one."""
        results = self.record.per_class
        label = max(results, key=lambda label: results[label].fp)
        is_overused = self.wrong >= _MANY_ERRORS and results[label].fp > self.wrong / 2
        return label if is_overused and self.record.task == "multiclass" else None

    @cached_property
    def focus(self) -> str:
        """The class that definitions are worked on."""
        ever_found = [label for label in self.by_recall if self.record.per_class[label].tp]
        return self.record.positive or (ever_found or self.by_recall or self.order)[0]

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
        by_truth = defaultdict(list)
        for error in self.confusions:
            by_truth[error.truth].append(error)
        return dict(by_truth)

    @cached_property
    def unanswered(self) -> float:
        return sum(row.get(NO_PREDICTION, 0) for row in self.record.matrix.values())

    @property
    def negatives_called_neither(self) -> float:
        """Of two classes: those that are in none of TP, FP, FN and TN."""
        record = self.record
        answers = record.matrix.get(str(record.negative), {}).items()
        return sum(n for pred, n in answers if pred not in (record.positive, record.negative))

    @property
    def accuracy_when_answered(self) -> float | None:
        answered = (self.exact.whole or 0) - self.unanswered
        has_both = self.unanswered and any(
            row.keys() - {NO_PREDICTION} for row in self.record.matrix.values()
        )
        return (self.exact.part or 0) / answered if has_both and answered > 0 else None

    def cell(self, truth: str, pred: str) -> float:
        return self.record.matrix.get(truth, {}).get(pred, 0)

    @cached_property
    def slices_by_column(self) -> dict[str, list[Slice]]:
        by_column = defaultdict(list)
        for part in self.record.slices:
            by_column[part.column].append(part)
        return dict(by_column)

    @cached_property
    def example_groups(self) -> list[list[Sample]]:
        groups = groupby(self.record.examples, lambda example: (example.truth, example.pred))
        return [list(examples) for _, examples in groups]

    @property
    def examples_have_scores(self) -> bool:
        return any(example.score is not None for example in self.record.examples)

    @property
    def columns(self) -> list[str]:
        """The answers that get a column in the matrix."""
        return [*self.shown, NO_PREDICTION] if self.unanswered else self.shown

    @property
    def is_two_by_two(self) -> bool:
        return self.record.task == "binary" and len(self.record.labels) == 2 and not self.unanswered

    @property
    def fits_in_a_grid(self) -> bool:
        return len(self.record.labels) <= ANNOTATED_CLASSES

    @property
    def overview_is_labelled(self) -> bool:
        return len(self.record.labels) <= _OVERVIEW_NAMES

    @property
    def overview_is_coarse(self) -> bool:
        return len(self.record.labels) > OVERVIEW_PIXELS

    @property
    def is_below_guessing(self) -> bool:
        return (self.record.metrics["balanced_accuracy"].value or 0) < self.guessing

    @property
    def is_clearly_above_guessing(self) -> bool:
        return (self.record.metrics["balanced_accuracy"].low or 0) > self.guessing

    @property
    def has_a_long_tail(self) -> bool:
        return any(estimate.reason == "long-tail" for estimate in self.record.metrics.values())

    @property
    def kind_of_person(self) -> str | None:
        """Whom a group of related samples belongs to, if its column's name says."""
        return person(self.record.groups.column) if self.record.groups else None

    @property
    def guessing(self) -> float:
        """The balanced accuracy of any answer that ignores the input."""
        return 1 / len(self.true)

    @property
    def against_constant(self) -> Literal["higher", "same", "lower"]:
        """The model's share of right answers against that of the best constant, luck aside."""
        own, constant = self.exact.value or 0, self.constant.value or 0
        if own == constant:
            return "same"
        return "higher" if own > constant else "lower"

    @property
    def lean(self) -> Literal["high", "low", "unclear"]:
        """Which way the errors on ordered grades clearly run."""
        low, high = self.record.metrics["mean_error"].ends()
        if low > 0:
            return "high"
        return "low" if high < 0 else "unclear"

    def narrow_headings(self, no_prediction: str) -> list[str]:
        """The names of `columns`, short enough to stand side by side in a terminal."""
        short = shortened(self.record.labels, max(70 // len(self.columns), 7))
        return [short.get(pred, no_prediction) for pred in self.columns]

    def row(self, truth: str) -> list[float]:
        """With the sum of any answers that have no column, and the total."""
        cells, answers = (
            [self.cell(truth, pred) for pred in self.columns],
            self.record.matrix.get(truth, {}),
        )
        rest = sum(amount for pred, amount in answers.items() if pred not in self.columns)
        return [*cells, *([rest] if self.is_crowded else []), self.record.per_class[truth].support]

    def has_metric(self, key: str) -> bool:
        is_of_groups = key == IMPACT_RATIO.key and bool(self.record.fairness)
        return (
            is_of_groups or key in self.record.metrics or key in self.record.per_class[self.focus]
        )

    @cached_property
    def least_favoured(self) -> GroupOutcome | None:
        """The protected group that definitions are worked on."""
        return min(
            self.record.fairness,
            key=lambda group: (
                not group.disadvantaged,
                group.value in ("", group.reference),
                group.impact_ratio.value or 0,
            ),
            default=None,
        )

    def group(self, column: str, value: str) -> GroupOutcome | None:
        """None unless the column is a protected one."""
        groups = self.record.fairness
        return next((each for each in groups if (each.column, each.value) == (column, value)), None)

    def timeline(self, column: str) -> Timeline | None:
        return next((each for each in self.record.timelines if each.column == column), None)

    def slice(self, column: str, value: str) -> Slice:
        return next(part for part in self.slices_by_column[column] if part.value == value)

    def only_other_slice(self, column: str, value: str) -> Slice | None:
        others = [part for part in self.slices_by_column[column] if part.value != value]
        return others[0] if len(others) == 1 else None

    def has_classes_of_its_own(self, part: Slice) -> bool:
        others = (other for other in self.slices_by_column[part.column] if other is not part)
        return bool(part.matrix.keys() - {label for other in others for label in other.matrix})

    def estimate(self, key: str, label: str) -> Estimate | None:
        """The figure that a metric's definition works out, on the class `label` if it has one."""
        own = self.record.per_class[label]
        if key in own and not is_of_scores(key):
            return own.metrics.get(key)
        if key == IMPACT_RATIO.key and self.least_favoured:
            return self.least_favoured.impact_ratio
        if key == "fpr" and key not in self.record.metrics:
            return _complement(own.specificity)
        return self.record.metrics.get(key)


def is_of_scores(key: str) -> bool:
    return key in METRICS and not isinstance(
        METRICS[key].formula, OfCounts | RatioOfRates | BetweenGroups
    )


def _complement(share: Estimate) -> Estimate:
    if share.value is None:
        return share
    return Estimate(1 - share.value, part=(share.whole or 0) - (share.part or 0), whole=share.whole)
