"""The catalogue's metrics of scores on one model's scores, each with its interval."""

import math
from functools import cached_property, partial
from operator import call

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, in_threads
from reportgen.inference import areas, intervals
from reportgen.inference.at_a_cut import widest_gap
from reportgen.inference.design import Design
from reportgen.inference.folds import FoldedRows
from reportgen.inference.linearized import Linearized, jackknife_of
from reportgen.inference.share import ByGroup, Share
from reportgen.metrics.calibration import ProbabilityBins, bin_probabilities
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.metric import (
    Area,
    MeanOverBins,
    MeanOverRows,
    Metric,
    OfRisks,
    Rescaled,
    WidestGap,
)
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.risks import Risks, risks_of
from reportgen.record.estimates import Estimate
from reportgen.tally.amounts import Amounts


class ScoreEstimates:
    """`weight_of_error` is, for each class, what a sample would weigh that the model got wrong.

    With `paired`, each row's influence is kept, for a comparison on the same rows.
    With `folded`, `fold_changes` has how each figure moves without each fold.
    """

    def __init__(
        self,
        design: Design,
        scores: ModelScores,
        bin_count: int,
        weight_of_error: Array,
        paired: bool = False,
        folded: FoldedRows | None = None,
    ) -> None:
        self.design, self.scores, self.bin_count, self.paired = design, scores, bin_count, paired
        self.weight_of_error, self._folded = weight_of_error, folded
        self.fold_changes: dict[str, Array] = {}
        self.per_class: dict[int, dict[str, Estimate]] = {}
        of_ranks, of_rows = in_threads(call, (self._areas, self._means), len(scores))
        self.linearized = of_ranks | of_rows

    def overall(self) -> dict[str, Estimate]:
        estimates = {key: figure.estimate for key, figure in self.linearized.items()}
        if "roc_auc" in estimates and self.scores.task.kind == "binary":
            estimates |= self._of_two_classes(estimates)
        if bins := self.bins:
            whole = float(bins.amounts.weight.sum())
            for metric in with_formula(MeanOverBins):
                # No interval: noise in the bins biases such a mean upward.
                value = float(bins.shares @ metric.formula.per_bin(bins))
                estimates[metric.key] = Estimate(value, part=value * whole, whole=whole)
        if self.bins and self.scores.task.kind == "binary":
            risks = risks_of(self.scores.ranking(0), self.scores.offset)
            estimates |= {
                metric.key: self._fitted(metric, risks) for metric in with_formula(OfRisks)
            }
        return estimates

    @cached_property
    def bins(self) -> ProbabilityBins | None:
        return bin_probabilities(self.scores, self.bin_count)

    @cached_property
    def came_true(self) -> Share:
        """In each of the bins."""
        bins, by_group = self.bins, None
        assert bins is not None
        if self.scores.grouping:
            values, hits = self.scores.two_group_rows()
            by_group = self._by_group(
                np.searchsorted(bins.inner_edges, values), len(bins.stated), hits
            )
        return Share.of(bins.came_true, bins.amounts, by_group)

    def _of_two_classes(self, areas: dict[str, Estimate]) -> dict[str, Estimate]:
        has_both, undefined = (
            self.scores.ranking(0).has_both_sides,
            Estimate(None, reason="one-true-class"),
        )
        estimates = {
            metric.key: _rescaled(areas[metric.formula.area], metric.formula)
            if has_both
            else undefined
            for metric in with_formula(Rescaled)
        }
        for metric in with_formula(WidestGap):
            estimates[metric.key] = widest_gap(self.design, self.scores) if has_both else undefined
        return estimates

    def _by_group(self, keys: Array, width: int, counts: Array) -> ByGroup:
        grouping, weight = self.scores.grouping, self.scores.weight
        assert grouping is not None
        return ByGroup.of(grouping, keys, width, weight * counts, weight)

    def _areas(self) -> dict[str, Linearized]:
        """The positive class's areas, or the mean of every class's against the rest."""
        scores, metrics = self.scores, with_formula(Area)
        if not scores.classes:
            return {}
        needs_rows = self.paired or scores.task.kind != "binary" or scores.grouping
        by_row = {metric.key: np.zeros(len(scores)) for metric in metrics if needs_rows}
        figures: dict[str, list[Linearized]] = {metric.key: [] for metric in metrics}
        rows = [row for row, index in enumerate(scores.classes) if index < scores.task.classes]
        measure = partial(self._areas_of_class, with_rows=bool(by_row))
        for row, own in zip(rows, in_threads(measure, rows, len(scores)), strict=True):
            self.per_class[scores.classes[row]] = {key: each.estimate for key, each in own.items()}
            for key, figure in own.items():
                if figure.influence is not None:
                    by_row[key] += figure.influence
                if figure.estimate.value is not None:
                    figures[key].append(replace(figure, influence=None))

        def overall(own: list[Linearized], influence: Array | None) -> Linearized:
            if not own:
                return Linearized(Estimate(None, reason="one-true-class"))
            if scores.task.kind == "binary" or influence is None:
                return replace(own[0], influence=influence if self.paired else None)
            return areas.mean_of_classes(self.design, scores, own, influence)

        for key, influence in by_row.items():
            self._note_folds(key, influence, max(len(figures[key]), 1))
        return {key: overall(own, by_row.get(key)) for key, own in figures.items()}

    def _note_folds(self, key: str, influence: Array, divisor: float = 1.0) -> None:
        if folded := self._folded:
            self.fold_changes[key] = folded.changes(influence[folded.rows]) / divisor

    def _areas_of_class(self, row: int, with_rows: bool) -> dict[str, Linearized]:
        """With `with_rows`, each has the influence of every row."""
        scores, design, metrics = self.scores, self.design, with_formula(Area)
        index, ranking = scores.classes[row], scores.ranking(row)
        if not ranking.has_both_sides:
            undefined = Estimate(
                None, reason="no-negatives" if ranking.positives.total else "never-true"
            )
            return {metric.key: Linearized(undefined) for metric in metrics}
        is_true, place = None, np.zeros(0, np.intp)
        if with_rows or self._folded:
            rows = self._folded.rows if self._folded and not with_rows else slice(None)
            is_true = scores.task.holds(scores.truth[rows], index)
            place = ranking.place(scores.values[row][rows], is_true)
        heaviness = max(self.weight_of_error[index] / design.usual_weight(ranking.positives.all), 1)
        figures = {}
        for metric in metrics:
            is_delong, jackknife, of_rows = metric.formula.interval == "delong", None, None
            value, influence = metric.formula.measure(ranking)
            if is_delong:
                areas.correct_for_delong(design, influence, ranking)
            if with_rows:
                of_rows = influence.at(place)
                jackknife = jackknife_of(scores, of_rows, is_true)
            elif self._folded:
                self.fold_changes[metric.key] = self._folded.changes(influence.at(place))
            variance = max(design.variance_of_area(influence, ranking), 0)
            del influence  # before the next is made: each may take hundreds of megabytes
            area = areas.ClassArea(value, variance, jackknife, ranking, float(heaviness))
            with_interval = areas.by_delong if is_delong else areas.by_influence
            figures[metric.key] = replace(with_interval(design, area), influence=of_rows)
        return figures

    def _means(self) -> dict[str, Linearized]:
        possible = (
            each for each in with_formula(MeanOverRows) if each.formula.is_possible(self.scores)
        )
        return {metric.key: self._mean(metric) for metric in possible}

    def _mean(self, metric: Metric[MeanOverRows]) -> Linearized:
        scores, design, loss_of_mistake = self.scores, self.design, metric.formula.mistake
        per_row = metric.formula.per_row(scores)
        share = Share.of(scores.total(per_row), scores.total())
        part, whole = float(share.part), float(share.whole)
        if loss_of_mistake is None:
            self._note_folds(metric.key, per_row - part / whole, whole)
            if scores.grouping:
                by_group = self._by_group(np.zeros(len(scores), int), 1, per_row)
                share = replace(share, by_group=by_group.map(lambda sums: sums[:, 0]))
            low, high = map(float, design.interval(share))
            return Linearized(
                Estimate(float(share.value), low, high, "wilson", part=part, whole=whole)
            )

        # In place, since there may be millions of rows.
        influence = np.subtract(per_row, part / whole, out=per_row)
        influence /= whole
        self._note_folds(metric.key, influence)
        variance, jackknife = (
            design.variance(influence, scores.amounts),
            jackknife_of(scores, influence),
        )
        value, effect = part / whole, float(design.effect(variance, jackknife))
        loss, unit, (least, most) = (
            loss_of_mistake(scores.task),
            self._heaviest,
            metric.bounds(scores.task),
        )
        low, high = intervals.from_variance(
            value,
            variance * effect,
            loss / (whole / unit / effect + 1),
            (least, max(most, value)),
            design.z,
        )
        estimate = Estimate(value, low, high, "influence", part=part, whole=whole)
        kept = influence if self.paired else None
        return Linearized(estimate, variance, jackknife, kept, loss / (whole / unit + 1))

    def _fitted(self, metric: Metric[OfRisks], risks: Risks) -> Estimate:
        fit, scores, design, jackknife = metric.formula.fit(risks), self.scores, self.design, None
        if fit is None:
            return Estimate(None, reason=metric.undefined)
        variance = max(design.variance(fit.influence(risks), risks.amounts), fit.model_variance)
        if scores.grouping:
            values, happened = scores.two_group_rows()
            rows = Risks(
                (values + scores.offset).clip(0, 1), happened, Amounts.unweighted(scores.weight)
            )
            jackknife = jackknife_of(
                scores, fit.influence(rows), leverage=fit.leverage(rows) if fit.leverage else 1.0
            )
        effect = float(design.effect(variance, jackknife))
        if fit.whole is None:
            half = design.z * math.sqrt(variance * effect)
            return Estimate(fit.value, fit.value - half, fit.value + half, "logistic")
        mistake, most = (
            self.weight_of_error[scores.task.pair[0]] * effect / fit.whole,
            float(risks.amounts.weight.sum()) / fit.whole,
        )
        ends = intervals.from_variance(
            fit.value, variance * effect, min(mistake, most / 2), (0.0, most), design.z
        )
        return Estimate(fit.value, *ends, "influence", part=fit.part, whole=fit.whole)

    @cached_property
    def _heaviest(self) -> float:
        """What one more mistake counts for. Of those heavier than other rows, two may hide."""
        usual = self.design.usual_weight(self.scores.total())
        return usual + 2 * max(float(self.weight_of_error.max()) - usual, 0)


def _rescaled(area: Estimate, formula: Rescaled) -> Estimate:
    assert area.value is not None and area.whole is not None
    value, low, high = (formula.factor * end + formula.shift for end in (area.value, *area.ends()))
    return Estimate(value, low, high, area.method, part=value * area.whole, whole=area.whole)
