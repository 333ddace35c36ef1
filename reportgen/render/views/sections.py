"""The views of one model that the sections use, each made when it is first asked for."""

from functools import cached_property

from reportgen.options.requirements import requirement_of
from reportgen.record.estimates import Estimate
from reportgen.record.scores import Cut
from reportgen.record.types import Evaluation, Finding, Gate, Vocabulary
from reportgen.render.views import axes, fields, headline
from reportgen.render.views.classes import ClassesView
from reportgen.render.views.fairness import ProtectedColumn
from reportgen.render.views.forest import Scale, whole_scale
from reportgen.render.views.matrix import ORDINAL_KEYS, MatrixView, overall_keys
from reportgen.render.views.method import MethodView
from reportgen.render.views.model import View
from reportgen.render.views.scores import Curves, ScoresView
from reportgen.render.views.slices import SliceColumn
from reportgen.render.views.timelines import ShownTrend, TimelineView

_AT_A_GLANCE = 6


class SectionViews:
    ordinal_keys = ORDINAL_KEYS

    def __init__(self, view: View, pdf: bool, vocabulary: Vocabulary) -> None:
        self._view, self._pdf, self._vocabulary = view, pdf, vocabulary
        self._record: Evaluation = view.record

    @property
    def file_name(self) -> str | None:
        return headline.file_name(self._record)

    @property
    def tiles(self) -> list[headline.Tile]:
        return headline.tiles(self._view, self._vocabulary)

    @property
    def tiles_lack_an_interval(self) -> bool:
        return any(tile.estimate.reason == "long-tail" for tile in self.tiles)

    def scale_of(self, key: str, estimate: Estimate, reference: float | None = None) -> Scale:
        return whole_scale(key, estimate, reference)

    def section_of(self, finding: Finding) -> str | None:
        return headline.section_of(self._view, finding)

    def axes_are_cut(self, curves: Curves) -> tuple[bool, bool]:
        """Whether the ROC curve and the precision-recall curve each show only a part."""
        return (
            axes.roc_corner(curves.lines, curves.marks) < 1,
            axes.precision_window(curves.lines, curves.marks)[1] != (0, 1),
        )

    @property
    def key_figures(self) -> list[str]:
        of_the_field = [] if self._vocabulary == "ml" else [tile.key for tile in self.tiles]
        keys = dict.fromkeys([*of_the_field, *self._record.primary, *headline.KEY_FIGURES])
        return [key for key in keys if key in self._record.metrics]

    @property
    def overall_keys(self) -> list[list[str]]:
        return overall_keys(self._record, self._vocabulary)

    @cached_property
    def matrix(self) -> MatrixView:
        return MatrixView(self._view)

    @cached_property
    def classes(self) -> ClassesView:
        return ClassesView(self._view, self._pdf)

    @cached_property
    def scores(self) -> ScoresView | None:
        return ScoresView(self._view, self._record.scores) if self._record.scores else None

    @property
    def is_about_risk(self) -> bool:
        return fields.is_about_risk(self._record, self._vocabulary)

    @property
    def leading_keys(self) -> list[str]:
        return fields.leading_keys(self._record, self._vocabulary)

    def in_the_field(self, key: str) -> str:
        return fields.in_the_field(self._record, self._vocabulary, key)

    @cached_property
    def slice_columns(self) -> list[SliceColumn]:
        """Those that are not periods, and not there for fairness alone."""
        return [
            SliceColumn(self._view, column, self._vocabulary)
            for column, parts in self._view.slices_by_column.items()
            if not (parts[0].only_for_fairness or self._view.timeline(column))
        ]

    @property
    def slices_at_a_glance(self) -> SliceColumn | None:
        """The fields expect their main subgroups on page one."""
        is_expected = self._vocabulary != "ml" and self._view.is_two_by_two
        few = (column for column in self.slice_columns if 1 < len(column.every) <= _AT_A_GLANCE)
        first_with_a_gap = max(few, key=lambda column: bool(column.clearly_worse), default=None)
        return first_with_a_gap if is_expected else None

    @cached_property
    def timelines(self) -> list[TimelineView]:
        return [TimelineView(self._view, each, self._vocabulary) for each in self._record.timelines]

    @cached_property
    def protected_columns(self) -> list[ProtectedColumn]:
        columns = dict.fromkeys(group.column for group in self._record.fairness)
        return [ProtectedColumn(self._view, column, self._pdf) for column in columns]

    def declines_that_fail(self, gate: Gate) -> list[ShownTrend]:
        """For an overall figure that meets its bar only on average over time."""
        parts = requirement_of(gate)
        if not (parts and gate.passed) or parts.label or parts.every or gate.model:
            return []
        trends = (trend for timeline in self.timelines for trend in timeline.trends)
        declines = [
            each for each in trends if (each.key, each.course) == (gate.metric, "declining")
        ]
        return [trend for trend in declines if not parts.meets(trend.end)][:1]

    def failed_at(self, cut: Cut) -> list[str]:
        """The figures that meet their requirement now, and would not at another cut."""
        return [
            gate.metric
            for gate in self._record.gates
            if gate.passed
            and gate.metric in cut.metrics
            and (parts := requirement_of(gate))
            and not (parts.label or parts.every or parts.is_met(cut.metrics[gate.metric]))
        ]

    @property
    def first_test(self) -> float | None:
        """The first p-value that the page gives."""
        of_findings = [each.values["p"] for each in self._record.findings if "p" in each.values]
        return next(iter(of_findings), None)

    @cached_property
    def method(self) -> MethodView:
        return MethodView(self._view, self._pdf)
