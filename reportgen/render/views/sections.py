"""The views of one model that the sections use, each made when it is first asked for."""

from functools import cached_property

from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Finding
from reportgen.render.views import axes, headline
from reportgen.render.views.classes import ClassesView
from reportgen.render.views.forest import Scale, whole_scale
from reportgen.render.views.lesson import Lesson
from reportgen.render.views.matrix import ORDINAL_KEYS, MatrixView, overall_keys
from reportgen.render.views.method import MethodView
from reportgen.render.views.model import View
from reportgen.render.views.scores import Curves, ScoresView
from reportgen.render.views.slices import SliceColumn, slice_gaps


class SectionViews:
    ordinal_keys = ORDINAL_KEYS

    def __init__(self, view: View, pdf: bool) -> None:
        self._view, self._pdf = view, pdf
        self._record: Evaluation = view.record

    @property
    def file_name(self) -> str | None:
        return headline.file_name(self._record)

    @property
    def tiles(self) -> list[headline.Tile]:
        return headline.tiles(self._view)

    @property
    def tiles_lack_an_interval(self) -> bool:
        return any(tile.estimate.reason == "long-tail" for tile in self.tiles)

    def scale_of(self, key: str, estimate: Estimate, reference: float | None = None) -> Scale:
        return whole_scale(key, estimate, reference)

    def section_of(self, finding: Finding) -> str | None:
        return headline.section_of(finding)

    def axes_are_cut(self, curves: Curves) -> tuple[bool, bool]:
        """Whether the ROC curve and the precision-recall curve each show only a part."""
        return (
            axes.roc_corner(curves.lines, curves.marks) < 1,
            axes.precision_window(curves.lines, curves.marks)[1] != (0, 1),
        )

    @property
    def key_figures(self) -> list[str]:
        keys = dict.fromkeys([*self._record.primary, *headline.KEY_FIGURES])
        return [key for key in keys if key in self._record.metrics]

    @property
    def overall_keys(self) -> list[list[str]]:
        return overall_keys(self._record)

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
    def slice_columns(self) -> list[SliceColumn]:
        return [SliceColumn(self._view, column) for column in self._view.slices_by_column]

    @property
    def slice_gaps(self) -> list[Finding]:
        return slice_gaps(self._record)

    @cached_property
    def method(self) -> MethodView:
        return MethodView(self._view, self._pdf)

    @cached_property
    def lesson(self) -> Lesson:
        return Lesson(self._view)
