"""The slices of one column."""

from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Finding
from reportgen.render.views.model import View

_MOST_SHOWN = 24
_IN_THE_TABLE = {
    "binary": ("accuracy", "precision", "fnr", "fpr", "selection_rate"),
    "multiclass": ("accuracy", "balanced_accuracy", "macro_f1"),
    "multilabel": ("subset_accuracy", "micro_f1", "macro_f1"),
}
_CHARTED = {
    "binary": ("accuracy", "fnr", "fpr"),
    "multiclass": ("accuracy", "macro_f1"),
    "multilabel": ("subset_accuracy", "macro_f1"),
}


class SliceColumn:
    def __init__(self, view: View, name: str) -> None:
        record, key = view.record, view.exact_key
        self.name, self.every = name, view.slices_by_column[name]
        self.keys = [
            key for key in (*_IN_THE_TABLE[record.task], "mae", "roc_auc") if key in record.metrics
        ]
        self.charted = _CHARTED[record.task]
        ranked = sorted(self.every, key=lambda part: part.metrics[key].value or 0)
        self.lowest = ranked[0]
        self.highest = ranked[-1]
        self.gaps = [gap for gap in record.gaps if gap.column == name]
        gaps_found = [finding for finding in slice_gaps(record) if finding.values["column"] == name]
        self.clearly_worse: list[str] = gaps_found[0].values["worse"] if gaps_found else []
        self.is_cut_short = len(self.every) > _MOST_SHOWN
        self.shown = self.every
        if self.is_cut_short:  # to those that are most surely weak
            self.shown = sorted(self.every, key=lambda part: part.metrics[key].high or 0)[
                :_MOST_SHOWN
            ]

    def values(self, blank: str) -> list[str]:
        return [part.value or blank for part in self.shown]

    @property
    def are_small(self) -> list[bool]:
        return [part.small for part in self.shown]

    @property
    def gaps_omit_small_slices(self) -> bool:
        return 1 < sum(not part.small for part in self.every) < len(self.every)

    @property
    def reasons_for_undefined(self) -> list[str]:
        estimates = (part.metrics.get(key) for part in self.shown for key in self.keys)
        return list(
            dict.fromkeys(estimate.reason for estimate in estimates if estimate and estimate.reason)
        )

    def estimates(self, key: str) -> list[Estimate]:
        return [part.metrics[key] for part in self.shown]


def slice_gaps(record: Evaluation) -> list[Finding]:
    return [finding for finding in record.findings if finding.code == "slice-gap"]
