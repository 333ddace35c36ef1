"""The slices of one column."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from reportgen.metrics.catalogue import direction
from reportgen.record.estimates import NO_SCORES, Estimate
from reportgen.record.types import Evaluation, Finding, Slice, Vocabulary
from reportgen.render.views.fields import FIELDS, in_the_field, is_about_risk, leading_keys
from reportgen.render.views.forest import Scale, fitted_scale
from reportgen.render.views.model import View, is_of_scores

MOST_SHOWN, _MOST_OF_ERRORS, _MOST_OF_RISKS = 24, 5, 6
_MOST_NAMED = 3
# A field's tables show these in place of the figures that slices are tested on.
_TWINS = {"fnr": "recall", "fpr": "specificity", "roc_auc": "gini"}
_OF_OTHER_TASKS = {
    "multiclass": ("accuracy", "balanced_accuracy", "macro_f1"),
    "multilabel": ("subset_accuracy", "micro_f1", "macro_f1"),
}


class Figures(NamedTuple):
    """The columns of one table. Those that have a scale are drawn too."""

    keys: list[str]
    scales: dict[str, Scale]


class SliceColumn:
    def __init__(self, view: View, name: str, vocabulary: Vocabulary) -> None:
        record = self._record = view.record
        self.name, self.every = name, view.slices_by_column[name]
        gaps_found = slice_gaps(record, name)
        self.clearly_worse = clearly_worse(record, name)
        self._worse_figures: dict[str, list[dict[str, Any]]] = {}
        for finding in gaps_found:
            # A record of format 1 has the figure of the worst slice alone.
            for figure in finding.values.get("worse_on", [finding.values]):
                self._worse_figures.setdefault(figure["value"], []).append(figure)

        leading, field = leading_keys(record, vocabulary), FIELDS[vocabulary]
        risks_stand_out = any(each.values["metric"] == "observed_expected" for each in gaps_found)
        self.tables = []
        if record.task != "binary":
            usual = _OF_OTHER_TASKS[record.task]
            keys = [*leading, *usual, "mae", "roc_auc"]
            self.tables.append(self._figures(keys, _MOST_OF_ERRORS, (usual[0], usual[-1])))
        elif not record.rests_on_ranking:
            keys = [*leading, *field.errors_by_slice]
            self.tables.append(self._figures(keys, _MOST_OF_ERRORS, field.errors_by_slice[:2]))
        if is_about_risk(record, vocabulary) or risks_stand_out:
            keys = [*(key for key in leading if is_of_scores(key)), *field.risks_by_slice]
            drawn = (in_the_field(record, vocabulary, "roc_auc"), "observed_expected")
            self.tables.append(self._figures(keys, _MOST_OF_RISKS, drawn))

        # The primary figure may be undefined in slices that lack a class.
        for key in (*leading[:1], next(iter(self.tables[0].scales)), view.exact_key):
            self.key = key
            self.ranked = [part for part in self.every if _estimate(part, key).value is not None]
            if len(self.ranked) > 1:
                break
        self.ranked.sort(key=lambda part: part.metrics[key].value or 0)
        self.lowest, self.highest = self._level_with(0), self._level_with(-1)
        self.gaps = [
            gap
            for gap in record.gaps
            if gap.column == name and gap.gap and gap.metric in self.tables[0].keys
        ]
        self.is_cut_short = len(self.every) > MOST_SHOWN
        self.shown = self.every
        if self.is_cut_short:  # to those that are most surely weak
            self.shown = sorted(self.every, key=self._weakness, reverse=True)[:MOST_SHOWN]

    def _figures(self, wanted: Sequence[str], most: int, drawn: Sequence[str]) -> Figures:
        overall = self._record.metrics
        keys = [key for key in dict.fromkeys(wanted) if key in overall][:most]
        scales = {
            key: fitted_scale([_estimate(part, key) for part in self.every], overall[key].value)
            for key in drawn
            if key in keys
        }
        return Figures(keys, scales)

    def _level_with(self, place: int) -> list[Slice]:
        figure = self.ranked[place].metrics[self.key].value
        return [part for part in self.ranked if part.metrics[self.key].value == figure]

    def _weakness(self, part: Slice) -> tuple[bool, float]:
        """Those that a finding names come first."""
        estimate, is_named = _estimate(part, self.key), part.value in self.clearly_worse
        lower_is_better = direction(self.key) < 0
        best_case = estimate.low if lower_is_better else estimate.high
        if best_case is None:
            return is_named, -math.inf
        return is_named, best_case if lower_is_better else -best_case

    @property
    def worst_figures(self) -> list[dict[str, Any]]:
        """Of each slice that is worse, under the name that the tables use. Empty if too many."""
        worst = [figures[0] for figures in self._worse_figures.values()]
        if not len(worst) == len(self.clearly_worse) <= _MOST_NAMED:
            return []
        listed = {key for table in self.tables for key in table.keys}
        twins = {key: twin for key, twin in _TWINS.items() if key not in listed and twin in listed}
        return [each | {"metric": twins.get(each["metric"], each["metric"])} for each in worst]

    def is_marked(self, part: Slice, key: str) -> bool:
        """A slice that is worse for its mix of classes may still have the higher figure."""
        found = [each["metric"] for each in self._worse_figures.get(part.value, [])]
        if key not in (*found, *map(_TWINS.get, found)):
            return False
        lead = (_estimate(part, key).value or 0) - (self._record.metrics[key].value or 0)
        return lead * direction(key) <= 0

    @property
    def has_marks(self) -> bool:
        drawn = [key for table in self.tables for key in table.scales]
        return any(self.is_marked(part, key) for part in self.shown for key in drawn)

    @property
    def has_small_slices(self) -> bool:
        return any(part.small for part in self.shown)

    @property
    def gaps_omit_small_slices(self) -> bool:
        return 1 < sum(not part.small for part in self.every) < len(self.every)

    @property
    def reasons_for_undefined(self) -> list[str]:
        return reasons_for_undefined(
            self.shown, [key for table in self.tables for key in table.keys]
        )


def reasons_for_undefined(parts: Sequence[Slice], keys: Sequence[str]) -> list[str]:
    estimates = (part.metrics.get(key) for part in parts for key in keys)
    reasons = (estimate.reason for estimate in estimates if estimate and estimate.value is None)
    return list(dict.fromkeys(filter(None, reasons)))


def _estimate(part: Slice, key: str) -> Estimate:
    return part.metrics.get(key) or NO_SCORES


def slice_gaps(record: Evaluation, column: str) -> list[Finding]:
    return [
        finding
        for finding in record.findings
        if finding.code == "slice-gap" and finding.values["column"] == column
    ]


def clearly_worse(record: Evaluation, column: str) -> list[str]:
    named = (value for finding in slice_gaps(record, column) for value in finding.values["worse"])
    return list(dict.fromkeys(named))
