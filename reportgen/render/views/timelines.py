"""The periods of one date column."""

from statistics import median
from typing import Literal, NamedTuple

from reportgen.metrics.catalogue import METRICS, direction
from reportgen.record.estimates import Estimate
from reportgen.record.types import Period, Timeline, Trend, Vocabulary
from reportgen.render.views.fields import FIELDS, in_the_field
from reportgen.render.views.model import View
from reportgen.render.views.slices import MOST_SHOWN, Figures, clearly_worse, reasons_for_undefined

Course = Literal["declining", "slight-decline", "improving", "unclear"]

_MOST_COLUMNS = 5


class ShownTrend(NamedTuple):
    """A trend in the figure that the field gives it in."""

    key: str
    first: Period
    last: Period
    start: float
    end: float
    course: Course


class Series(NamedTuple):
    """A figure in each period, with the line to read it against: a trend, or its ideal value."""

    key: str
    periods: list[Period]
    estimates: list[Estimate]
    line: tuple[float, float] | None


class TimelineView:
    def __init__(self, view: View, timeline: Timeline, vocabulary: Vocabulary) -> None:
        record = self._record = view.record
        self._view, self._vocabulary = view, vocabulary
        self.name, self.unit, self.periods = timeline.column, timeline.unit, timeline.periods
        self.every = view.slices_by_column[self.name]
        self.trends = list(map(self._shown, timeline.trends))
        if vocabulary == "credit" and len({trend.course for trend in self.trends}) == 1:
            self.trends = self.trends[-1:]  # the others add nothing to the Gini coefficient
        self.clearly_worse = clearly_worse(record, self.name)
        self.stability = {each.value: each.stability for each in self.periods if each.stability}
        self.is_cut_short = len(self.every) > MOST_SHOWN
        self.shown = self.every[-MOST_SHOWN:]

        followed = [trend.key for trend in self.trends] or [self._key(record.primary[0])]
        self.charted = [
            key
            for key in dict.fromkeys([*followed, "observed_expected"])
            if key in record.metrics and len(self._defined(key)) > 1
        ]
        field = FIELDS[vocabulary]
        usual = field.risks_by_slice if record.rests_on_ranking else field.errors_by_slice[:2]
        wanted = [*followed, "observed_expected", *usual, view.exact_key, "macro_f1"]
        keys = [key for key in dict.fromkeys(wanted) if key in record.metrics]
        idle = (view.exact_key, "macro_f1") if record.task == "binary" else ()
        keys = [key for key in keys if key in followed or key not in idle]
        self.figures = Figures(keys[:_MOST_COLUMNS], {})
        self.reasons_for_undefined = reasons_for_undefined(self.shown, self.figures.keys)

    def series(self, key: str) -> Series:
        periods, line = self._defined(key), None
        for trend in (trend for trend in self.trends if trend.key == key):
            periods = [
                each
                for each in periods
                if trend.first.position <= each.position <= trend.last.position
            ]
            line = trend.start, trend.end
        estimates = [self._view.slice(self.name, each.value).metrics[key] for each in periods]
        return Series(key, periods, estimates, (1, 1) if key == "observed_expected" else line)

    def trend_of(self, metric: str) -> ShownTrend:
        return next(trend for trend in self.trends if trend.key == self._key(metric))

    @property
    def steady_ranking(self) -> ShownTrend | None:
        """The trend of the ranking, if there is one and it does not decline."""
        ranking = (trend for trend in self.trends if trend.key == self._key("roc_auc"))
        return next((trend for trend in ranking if trend.course in ("unclear", "improving")), None)

    @property
    def largest_shift(self) -> Period | None:
        """Of those that are more than luck."""
        clear = {
            index: period
            for period in self.periods
            if period.stability and (index := period.stability.index) > period.stability.by_chance
        }
        return clear[max(clear)] if clear else None

    @property
    def usual_luck(self) -> float:
        """What the stability index of a middling period seldom passes with no real shift."""
        return median(each.by_chance for each in self.stability.values())

    def _defined(self, key: str) -> list[Period]:
        metrics = {part.value: part.metrics for part in self.every}
        return [
            period
            for period in self.periods
            if key in metrics[period.value] and metrics[period.value][key].low is not None
        ]

    def _key(self, metric: str) -> str:
        return in_the_field(self._record, self._vocabulary, metric)

    def _shown(self, trend: Trend) -> ShownTrend:
        key, start, end = self._key(trend.metric), trend.start, trend.end
        if key != trend.metric:
            formula = METRICS[key].formula
            start, end = (formula.factor * area + formula.shift for area in (start, end))
        by_position = {period.position: period for period in self.periods}
        first, last = (by_position[position] for position in trend.positions)
        return ShownTrend(key, first, last, start, end, self._course(trend))

    def _course(self, trend: Trend) -> Course:
        if trend.declining:
            return "declining"
        if trend.p >= 1 - self._record.provenance.level:
            return "unclear"
        lower_is_better = direction(trend.metric) < 0
        return "improving" if (trend.end < trend.start) == lower_is_better else "slight-decline"
