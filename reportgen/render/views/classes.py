"""The results of each class: which classes are listed, and with which figures."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from reportgen.record.estimates import Estimate
from reportgen.render.views.model import View, is_of_scores

_LONG_TABLE, _ROWS_IN_PRINT, _AT_A_GLANCE = 40, 30, 10
_CROWDING_COUNT = 1_000_000  # from here, counts leave no room for the rates beside them


class Undefined(NamedTuple):
    key: str
    reason: str | None
    labels: list[str]


class Chart(NamedTuple):
    labels: list[str]
    estimates: list[Estimate]
    splits_a_tie: bool  # whether a class that is left out has the recall of one that is drawn


class ClassesView:
    def __init__(self, view: View, pdf: bool) -> None:
        self._view, self._results = view, view.record.per_class
        self.is_long = len(view.record.labels) > _LONG_TABLE
        self.is_cut_short = pdf and view.is_many and self.is_long
        self.is_folded = self.is_long and not pdf
        self.lists_errors = view.is_many and not pdf and view.record.task != "multilabel"
        self.counts_stand_apart = view.total >= _CROWDING_COUNT
        # Among many classes nearly everything is a true negative, so those figures say nothing.
        idle = ("tn", "specificity") if view.is_many else ()
        self.counts = [key for key in ("support", "tp", "fp", "fn", "tn") if key not in idle]
        self.keys = [
            key
            for key in self._results[view.focus].metrics
            if not is_of_scores(key) and key not in idle
        ]
        if self.is_cut_short:
            self.labels = view.by_f1[:_ROWS_IN_PRINT]
        else:
            self.labels = view.shown if pdf else view.order

    @property
    def at_a_glance(self) -> list[str]:
        """The classes that stand in the open, above a folded table."""
        return self._view.by_f1[:_AT_A_GLANCE] if self._view.is_many else self._view.true

    @cached_property
    def undefined(self) -> list[Undefined]:
        labels = defaultdict(list)
        for key in self.keys:
            for label in self.labels:
                if (estimate := self._results[label][key]).value is None:
                    labels[key, estimate.reason].append(label)
        return [Undefined(key, reason, own) for (key, reason), own in labels.items()]

    def chart(self, key: str, most: int) -> Chart:
        labels = self._view.by_recall[:most] if self._view.is_many else self._view.rows
        at_the_edge = self._view.by_recall[most - 1 : most + 1] if self._view.is_many else []
        recalls = [self._results[label].recall.value for label in at_the_edge]
        splits_a_tie = len(set(recalls)) < len(recalls)
        return Chart(labels, [self._results[label][key] for label in labels], splits_a_tie)

    def counted_as_zero(self, key: str) -> list[str]:
        """The classes for which an average of `key` takes an undefined value as 0."""
        return [label for label in self._view.occurring if self._results[label][key].value is None]
