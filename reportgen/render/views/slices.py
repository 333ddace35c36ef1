"""The slices of one column."""

import math
from collections.abc import Sequence

from reportgen.metrics.catalogue import METRICS
from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Finding, Slice
from reportgen.render.views.forest import fitted_scale
from reportgen.render.views.model import View

_MOST_SHOWN, _MOST_COLUMNS = 24, 5
_OF_SCORES = ("roc_auc", "observed_expected", "average_precision", "brier")
_IN_THE_TABLE = {
    "binary": ("fnr", "fpr", "selection_rate", "roc_auc", "precision", "accuracy"),
    "multiclass": ("accuracy", "balanced_accuracy", "macro_f1"),
    "multilabel": ("subset_accuracy", "micro_f1", "macro_f1"),
}
_CHARTED = {
    "binary": ("fnr", "fpr"),
    "multiclass": ("accuracy", "macro_f1"),
    "multilabel": ("subset_accuracy", "macro_f1"),
}


class SliceColumn:
    def __init__(self, view: View, name: str) -> None:
        record = view.record
        self.name, self.every = name, view.slices_by_column[name]
        usual = (
            _OF_SCORES
            if record.rests_on_ranking
            else (*_IN_THE_TABLE[record.task], "mae", "roc_auc")
        )
        self.keys = _first_of(record, usual, _MOST_COLUMNS)
        self.charted = _OF_SCORES[:2] if record.rests_on_ranking else _CHARTED[record.task]
        self.scales = {
            key: fitted_scale(
                [_estimate(part, key) for part in self.every], record.metrics[key].value
            )
            for key in self.keys
        }
        # The primary figure may be undefined in slices that lack a class.
        for key in (record.primary[0], view.exact_key):
            self.key = key
            self.ranked = [part for part in self.every if _estimate(part, key).value is not None]
            if len(self.ranked) > 1:
                break
        self.ranked.sort(key=lambda part: part.metrics[key].value or 0)
        self.lowest, self.highest = self.ranked[0], self.ranked[-1]
        self.gaps = [
            gap
            for gap in record.gaps
            if gap.column == name and gap.gap and not record.rests_on_ranking
        ]
        gaps_found = [finding for finding in slice_gaps(record) if finding.values["column"] == name]
        self.clearly_worse: list[str] = list(
            dict.fromkeys(value for finding in gaps_found for value in finding.values["worse"])
        )
        self.is_cut_short = len(self.every) > _MOST_SHOWN
        self.shown = self.every
        if self.is_cut_short:  # to those that are most surely weak
            self.shown = sorted(self.every, key=self._weakness, reverse=True)[:_MOST_SHOWN]

    def _weakness(self, part: Slice) -> tuple[bool, float]:
        """Those that a finding names come first."""
        estimate, is_named = _estimate(part, self.key), part.value in self.clearly_worse
        lower_is_better = self.key in METRICS and METRICS[self.key].better == "lower"
        best_case = estimate.low if lower_is_better else estimate.high
        if best_case is None:
            return is_named, -math.inf
        return is_named, best_case if lower_is_better else -best_case

    @property
    def has_small_slices(self) -> bool:
        return any(part.small for part in self.shown)

    @property
    def gaps_omit_small_slices(self) -> bool:
        return 1 < sum(not part.small for part in self.every) < len(self.every)

    @property
    def reasons_for_undefined(self) -> list[str]:
        estimates = (part.metrics.get(key) for part in self.shown for key in self.keys)
        return list(
            dict.fromkeys(
                estimate.reason
                for estimate in estimates
                if estimate and estimate.value is None and estimate.reason
            )
        )


def _first_of(record: Evaluation, usual: Sequence[str], most: int) -> list[str]:
    """The primary figures, and then the usual ones that the record has."""
    return [key for key in dict.fromkeys([*record.primary, *usual]) if key in record.metrics][:most]


def _estimate(part: Slice, key: str) -> Estimate:
    return part.metrics.get(key) or Estimate(None, reason="no-scores")


def slice_gaps(record: Evaluation) -> list[Finding]:
    return [finding for finding in record.findings if finding.code == "slice-gap"]
