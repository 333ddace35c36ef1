"""The scores: curves, cuts, calibration and handing over."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from reportgen.record.conventions import CUT_TARGETS, FEW_TO_CALIBRATE
from reportgen.record.estimates import Estimate
from reportgen.record.scores import CalibrationBin, Curve, Cut, Handover, ScoreSummary, Tenth
from reportgen.render.views.model import View

_AREAS_OF_MANY, _HANDOVER_ROWS = 12, 6


class Rates(NamedTuple):
    """Where a model's own predictions put it on the ROC and precision-recall curves."""

    fpr: float | None
    recall: float | None
    precision: float | None


class Mark(NamedTuple):
    """A point on the curves, and the text on it."""

    text: str
    point: Cut | Rates


class Curves(NamedTuple):
    lines: Sequence[Curve]
    legend: Sequence[str]
    marks: Sequence[Mark]


class CutRow(NamedTuple):
    cut: Cut
    purposes: list[str]


class ScoresView:
    def __init__(self, view: View, scores: ScoreSummary) -> None:
        self._view, self._record, self._scores = view, view.record, scores
        self.cuts = {cut.purpose: cut for cut in scores.cuts}

    @cached_property
    def curves(self) -> Curves:
        """With the points where the model's own predictions put it."""
        lines = self._scores.curves
        if self._record.task == "binary":
            return Curves(lines, [], [Mark("", self.cuts["current"])])
        labels = [line.label for line in lines]
        return Curves(lines, labels, list(map(self._own_point, labels)))

    @property
    def draws_every_class(self) -> bool:
        return len(self._scores.curves) == len(self.by_average_precision)

    @cached_property
    def by_average_precision(self) -> list[str]:
        areas = {
            label: area.value
            for label, result in self._record.per_class.items()
            if (area := result.average_precision) and area.value is not None
        }
        return sorted(areas, key=areas.__getitem__)

    @property
    def listed_classes(self) -> list[str]:
        ranked = self.by_average_precision
        if self._view.is_many:
            return ranked[:_AREAS_OF_MANY]
        return [label for label in self._view.order if label in ranked]

    @property
    def cut_rows(self) -> list[CutRow]:
        """The present predictions, and then each other threshold once, with all that it is for."""
        current, *others = self._scores.cuts
        alike: dict[tuple[float, float], list[Cut]] = {}
        for cut in sorted(others, key=lambda cut: -(cut.tp + cut.fp)):
            alike.setdefault((cut.tp, cut.fp), []).append(cut)
        return [CutRow(current, [current.purpose])] + [
            CutRow(cuts[0], _without_implied([cut.purpose for cut in cuts]))
            for cuts in alike.values()
        ]

    @staticmethod
    def rate_at(cut: Cut, key: str) -> Estimate:
        """A record of format 1 has the rates without their intervals."""
        specificity = None if cut.fpr is None else 1 - cut.fpr
        rates = {"recall": cut.recall, "specificity": specificity, "precision": cut.precision}
        return cut.metrics.get(key) or Estimate(rates[key])

    @property
    def bands(self) -> Sequence[Tenth | CalibrationBin]:
        """Those of the calibration diagram, from the lowest probability up."""
        calibration = self._scores.calibration
        assert calibration is not None
        return calibration.bins if self.bands_have_equal_widths else self._scores.tenths[::-1]

    @property
    def bands_have_equal_widths(self) -> bool:
        """As --bins asks, and as they are in a record of format 1."""
        calibration = self._scores.calibration
        return bool(calibration and calibration.bins_were_given) or not self._scores.tenths

    @property
    def worth_using(self) -> tuple[float, float] | None:
        """The longest run of risks at which the model's net benefit beats both simple policies."""
        curve = self._scores.decision_curve
        assert curve is not None
        points = zip(curve.risks, curve.model, curve.act_on_all, strict=True)
        runs = groupby(points, lambda point: point[1] > max(point[2], 0) + 1e-12)
        spans = [[risk for risk, *_ in run] for is_ahead, run in runs if is_ahead]
        longest = max(spans, key=len, default=None)
        return (longest[0], longest[-1]) if longest else None

    @property
    def precision_out_of_reach(self) -> int | None:
        """The lowest target, in percent, that no cut reaches."""
        return next(
            (target for target in CUT_TARGETS if f"precision-{target}" not in self.cuts), None
        )

    @property
    def calibration_gap(self) -> Literal["too-few-samples", "beyond-chance", "within-chance"]:
        calibration, ece = self._scores.calibration, self._record.metrics["ece"].value or 0
        if calibration is None or self._scores.n < FEW_TO_CALIBRATE:
            return "too-few-samples"
        return "beyond-chance" if ece > calibration.ece_ceiling else "within-chance"

    @property
    def handover_rows(self) -> list[Handover]:
        """Every other step, from answering everything down to about half."""
        steps = self._scores.handover
        return steps[::2][:_HANDOVER_ROWS] if len(steps) > _HANDOVER_ROWS else steps

    @property
    def surest_step(self) -> Handover:
        """The strictest row, or one that is as accurate and answers more."""
        rows = self.handover_rows
        return next(row for row in rows if row.accuracy.value == rows[-1].accuracy.value)

    def _own_point(self, label: str) -> Mark:
        own = self._record.per_class[label]
        fpr = None if own.specificity.value is None else 1 - own.specificity.value
        return Mark("", Rates(fpr, own.recall.value, own.precision.value))


def _without_implied(purposes: list[str]) -> list[str]:
    """A cut that is the one for a recall of 95% need not be called that for 90% too."""
    lower, higher = (f"-{target}" for target in CUT_TARGETS)
    return [
        purpose
        for purpose in purposes
        if not (purpose.endswith(lower) and purpose.replace(lower, higher) in purposes)
    ]
