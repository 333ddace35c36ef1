"""Several models against their baseline."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from reportgen.metrics.catalogue import direction, stays_within_one
from reportgen.record.comparison import Change, Comparison, Difference, Matchup, PairVerdict
from reportgen.record.estimates import NO_SCORES, Estimate
from reportgen.record.scores import Handover
from reportgen.record.types import Evaluation
from reportgen.render.views.forest import fitted_scale
from reportgen.render.views.headline import KEY_FIGURES
from reportgen.render.views.model import is_of_scores
from reportgen.render.views.scores import Curves, Mark, Rates
from reportgen.render.views.standings import Standings

_OF_LABELS = ("accuracy", "subset_accuracy", "balanced_accuracy")
_OF_TWO_CLASSES = ("precision", "recall", "f1", "specificity")
_OF_MORE = ("macro_f1", "micro_f1", "hamming_loss")
_OTHERS = (
    "roc_auc",
    "mcc",
    "quadratic_kappa",
    "mae",
    "average_precision",
    "top_5_accuracy",
    "brier",
    "log_loss",
)
_OF_SCORES = ("roc_auc", "average_precision", "brier", "log_loss")
_IN_THE_TERMINAL = (*_OF_LABELS, "f1", "macro_f1", "roc_auc")
_MOST_IN_DETAIL, _MOST_CURVES = 3, 5


class Row(NamedTuple):
    difference: Difference
    before: Estimate
    after: Estimate


class Challenger:
    """One model against the baseline."""

    def __init__(self, comparison: Comparison, matchup: Matchup, rows: list[Row]) -> None:
        self.name, self.matchup = matchup.model, matchup
        baseline, own = next(iter(comparison.models.values())), comparison.models[self.name]
        self.matrix_changed = baseline.matrix != own.matrix
        by_key = {row.difference.metric: row for row in rows if row.difference.model == self.name}
        self.cut_is_assumed = baseline.rests_on_ranking or own.rests_on_ranking
        self.primary = self.deciding = [by_key[key] for key in comparison.primary]
        changes = self.worse_classes = clear(matchup.worse_classes)
        if matchup.rests_on in ("errors", "cost"):  # then the verdict gives both classes' figures
            self.deciding, changes = [by_key["recall"], by_key["specificity"]], []
        self.finds_fewer, self.more_alarms = (
            [change.value for change in changes if change.metric == key]
            for key in ("recall", "specificity")
        )
        keys: tuple[str, ...] = (
            *_OF_LABELS,
            *(_OF_TWO_CLASSES if own.task == "binary" else _OF_MORE),
            *_OTHERS,
        )
        if self.cut_is_assumed and "roc_auc" in by_key:
            keys = _OF_SCORES
        if comparison.document.vocabulary == "credit":
            keys = ("gini", *keys)
        self.rows = [
            by_key[key] for key in dict.fromkeys([*comparison.primary, *keys]) if key in by_key
        ]
        self.worse_slices = clear(matchup.worse_slices)
        self.scale = fitted_scale(
            [row.difference for row in self.rows if self.is_drawn(row.difference.metric)], 0
        )
        # The ranking is mentioned only where it adds to the verdict.
        area = by_key["roc_auc"].difference if "roc_auc" in by_key else None
        said_already = ("unclear", matchup.verdict)
        self.ranking = (
            area
            if area and area.verdict not in said_already and "roc_auc" not in comparison.primary
            else None
        )

    @staticmethod
    def lower_is_better(key: str) -> bool:
        return direction(key) < 0

    @staticmethod
    def is_drawn(key: str) -> bool:
        """Only figures from 0 to 1 can share a scale."""
        return stays_within_one(key)


class ComparisonView:
    def __init__(self, comparison: Comparison) -> None:
        self._models, self.primary = comparison.models, comparison.primary[0]
        self.baseline = next(iter(comparison.models))
        self.methods = {change.method for change in comparison.differences}
        self.are_widened = "tango" in self.methods  # a record of format 1 has other methods
        rows = list(map(self._row, comparison.differences))
        self.challengers = [Challenger(comparison, matchup, rows) for matchup in comparison.pairs]
        self.only = self.challengers[0] if len(self.challengers) == 1 else None
        self.standings = Standings(comparison)
        is_crowd = len(comparison.models) > _MOST_IN_DETAIL
        self.in_detail = self.standings.leaders(2) if is_crowd else list(comparison.models)
        self.featured = self.in_detail[-1]
        self.on_curves = [
            name for name in comparison.models if name in self.standings.leaders(_MOST_CURVES)
        ]
        self.key_rows = self._rows_among(KEY_FIGURES)
        self.terminal_rows = self._rows_among(_IN_THE_TERMINAL)

    def _row(self, change: Difference) -> Row:
        if change.shared:
            return Row(change, Estimate(change.shared.before), Estimate(change.shared.after))
        before, after = (
            self._models[side].metrics.get(change.metric) or NO_SCORES
            for side in (change.baseline, change.model)
        )
        return Row(change, before, after)

    def is_judged(self, change: Difference) -> bool:
        """A figure of answers is not, if either model's cut was only assumed."""
        is_assumed = any(
            self._models[side].rests_on_ranking for side in (change.baseline, change.model)
        )
        return is_of_scores(change.metric) or not is_assumed

    @property
    def some_lack_scores(self) -> bool:
        return any(row.difference.shared for other in self.challengers for row in other.rows)

    def _rows_among(self, keys: Collection[str]) -> list[Row]:
        return [
            row
            for challenger in self.challengers
            for row in challenger.rows
            if row.difference.metric in keys or row in challenger.deciding
        ]

    def judged(self, verdict: PairVerdict) -> list[str]:
        rows = self.standings.rows
        names = [row.name for row in rows if row.matchup and row.matchup.verdict == verdict]
        return [name for name in names if name not in self.without_verdict]

    @property
    def without_verdict(self) -> list[str]:
        return [other.name for other in self.challengers if other.matchup.rests_on == "nothing"]

    @property
    def judged_by_cost(self) -> list[str]:
        return [other.name for other in self.challengers if other.matchup.rests_on == "cost"]

    def with_finding(self, code: str) -> list[str]:
        return [
            name
            for name, model in self._models.items()
            if any(finding.code == code for finding in model.findings)
        ]

    @property
    def featured_matchup(self) -> Matchup:
        return next(other.matchup for other in self.challengers if other.name == self.featured)

    @property
    def worse_somewhere(self) -> list[str]:
        return [
            other.name for other in self.challengers if other.worse_classes or other.worse_slices
        ]

    @property
    def falls_of_the_rest(self) -> list[tuple[str, Change]]:
        """For each model that is not shown in detail, its clearest fall if it has one."""
        return [
            (other.name, min(falls, key=lambda change: change.p))
            for other in self.challengers
            if other.name not in self.in_detail
            and (falls := other.worse_classes + other.worse_slices)
        ]

    @property
    def by_prediction_rule(self) -> list[list[str]]:
        """The models that predict from their scores, grouped by how they do."""
        groups = defaultdict(list)
        for name, model in self._models.items():
            if model.scores and model.scores.predictions != "column":
                was_picked = model.scores.predictions == "youden"
                groups[was_picked, model.scores.threshold].append(name)
        return list(groups.values())

    @cached_property
    def curves(self) -> Curves:
        cut = {
            name: model.scores
            for name, model in self._models.items()
            if model.scores and model.scores.cuts and name in self.on_curves
        }
        lines = [scores.curves[0] for scores in cut.values()]
        marks = [Mark("", scores.cuts[0]) for scores in cut.values()]
        for letter, name in self.unscored.items():
            fpr, recall, precision = (
                self._models[name].metrics[key].value for key in ("fpr", "recall", "precision")
            )
            marks.append(Mark(letter, Rates(fpr, recall, precision)))
        return Curves(lines, list(cut), marks)

    @cached_property
    def unscored(self) -> dict[str, str]:
        """The two-class models that have no curve, by the letter on their point."""
        names = [
            name
            for name, model in self._models.items()
            if model.task == "binary" and not (model.scores and model.scores.cuts)
        ]
        return dict(zip(ascii_uppercase, names, strict=False))

    @cached_property
    def handovers(self) -> dict[str, list[Handover]]:
        return {
            name: model.scores.handover
            for name, model in self._models.items()
            if model.scores and model.scores.handover and name in self.on_curves
        }

    @property
    def calibrated(self) -> dict[str, Evaluation]:
        """Of the models in `handovers`, those whose calibration was judged."""
        return {
            name: model
            for name, model in self._models.items()
            if name in self.handovers and model.scores and model.scores.calibration
        }

    def model_for_term(self, key: str) -> Evaluation:
        """The featured model, or else the last that has the numbers to work a term with."""

        def has_numbers(model: Evaluation) -> bool:
            if key == "threshold":
                return model.scores is not None
            if key == "confidence":
                return bool(model.scores and model.scores.handover)
            if key == "psi":
                return any(each.stability for line in model.timelines for each in line.periods)
            return key in model.metrics

        in_turn = [self._models[self.featured], *list(self._models.values())[::-1]]
        return next(filter(has_numbers, in_turn), in_turn[0])


def clear(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.clear]
