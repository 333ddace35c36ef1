"""What "Data and method" lists for one model."""

from collections.abc import Iterable

from reportgen.record.types import Evaluation, Source
from reportgen.render.views.model import View

_SOURCES_IN_PRINT, _MERGES_IN_PRINT = 8, 20
_BOUND_ROUNDED_UP = 1.05  # so that two digits never understate it


class MethodView:
    def __init__(self, view: View, pdf: bool) -> None:
        record, provenance = view.record, view.record.provenance
        self.sources = provenance.sources[: _SOURCES_IN_PRINT if pdf else None]
        self.more_sources = len(provenance.sources) - len(self.sources)
        self.merges = provenance.merges[: _MERGES_IN_PRINT if pdf else None]
        self.more_merges = len(provenance.merges) - len(self.merges)
        self.notes = {note.code: note.values for note in provenance.notes}
        self.unused_scores = [
            note.values for note in provenance.notes if note.code == "unused-score"
        ]
        self.has_undeclared_answers = any(
            note.code == "outside-labels" for note in provenance.notes
        )
        of_classes = [*own.metrics.values() for own in record.per_class.values()]
        estimates = [*record.metrics.values(), *of_classes]
        self.interval_methods = {estimate.method for estimate in estimates}
        self.interval_methods |= {group.impact_ratio.method for group in record.fairness}
        self.unscored = record.n - record.scores.n if record.scores else 0
        bound = record.scores.auc_error_bound if record.scores else None
        self.auc_error_bound = None if bound is None else f"{bound * _BOUND_ROUNDED_UP:.1e}"


def distinct_sources(models: Iterable[Evaluation]) -> list[Source]:
    by_content: dict[str | None, Source] = {}
    for model in models:
        for source in model.provenance.sources:
            by_content.setdefault(source.sha256, source)
    return list(by_content.values())
