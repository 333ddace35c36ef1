"""The catalogue's metrics of scores on one model's scores, each with its interval."""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.inference import intervals
from reportgen.inference.design import Design
from reportgen.metrics.calibration import ProbabilityBins, bin_probabilities
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.metric import Area, Bounds, MeanOverBins, MeanOverRows, Metric
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.ranking import Influence, Ranking
from reportgen.record.estimates import Estimate

# Below these, the sample says too little about the variance of an area.
_FEW_FOR_DELONG, _MISRANKED_FOR_DELONG = 8, 1


class Linearized(Struct, frozen=True):
    """An estimate, with what a mean over classes or a paired test needs."""

    estimate: Estimate
    influence: Array | None = None  # how far each row's weight moves it
    mistake: float = 0.0  # how far one more mistake would
    bias: float = 0.0


class ScoreEstimates:
    """With `paired`, each row's influence is kept, for a comparison on the same rows."""

    def __init__(
        self, design: Design, scores: ModelScores, bin_count: int, paired: bool = False
    ) -> None:
        self.design, self.scores, self.bin_count, self.paired = design, scores, bin_count, paired
        self.per_class: dict[int, dict[str, Estimate]] = {}
        self.linearized = self._areas() if scores.classes else {}
        for metric in with_formula(MeanOverRows):
            if metric.formula.is_possible(scores):
                self.linearized[metric.key] = self._mean(metric)

    def overall(self) -> dict[str, Estimate]:
        estimates = {key: figure.estimate for key, figure in self.linearized.items()}
        if bins := self.bins:
            whole = float(bins.amounts.weight.sum())
            for metric in with_formula(MeanOverBins):
                # No interval: noise in the bins biases such a mean upward.
                value = float(bins.shares @ metric.formula.per_bin(bins))
                estimates[metric.key] = Estimate(value, part=value * whole, whole=whole)
        return estimates

    @cached_property
    def bins(self) -> ProbabilityBins | None:
        return bin_probabilities(self.scores, self.bin_count)

    def _areas(self) -> dict[str, Linearized]:
        """The positive class's areas, or the mean of every class's against the rest."""
        scores, metrics = self.scores, with_formula(Area)
        needs_rows = self.paired or scores.task.kind != "binary"
        by_row = {metric.key: np.zeros(len(scores)) for metric in metrics if needs_rows}
        areas: dict[str, list[Linearized]] = {metric.key: [] for metric in metrics}
        for row, index in enumerate(scores.classes):
            if index == scores.task.classes:
                continue
            ranking = scores.ranking(row)
            if not ranking.has_both_sides:
                reason = "no-negatives" if ranking.positives.total else "never-true"
                self.per_class[index] = dict.fromkeys(areas, Estimate(None, reason=reason))
                continue
            place = ranking.place(scores.values[row], scores.is_true(index)) if by_row else None
            for metric in metrics:
                value, influence = metric.formula.measure(ranking)
                estimator = (
                    self._by_delong if metric.formula.interval == "delong" else self._by_influence
                )
                areas[metric.key].append(estimator(value, influence, ranking))
                if by_row:
                    by_row[metric.key] += np.concatenate(influence.parts)[place]
                del influence  # before the next is made: each may take hundreds of megabytes
            self.per_class[index] = {key: own[-1].estimate for key, own in areas.items()}
        return {key: self._mean_of_classes(own, by_row.get(key)) for key, own in areas.items()}

    def _by_delong(self, value: float, influence: Influence, ranking: Ranking) -> Linearized:
        """Also corrects `influence`, in place, since DeLong's variances divide by n - 1."""
        positives, negatives = (
            self.design.size(side.all) for side in (ranking.positives, ranking.negatives)
        )
        for moves, size in zip(influence.parts, (negatives, positives, negatives), strict=True):
            moves *= math.sqrt(size / (size - 1)) if size > 1.5 else 1
        variance = max(self.design.variance_of_area(influence, ranking), 0)
        fewer = min(positives, negatives)
        misranked = fewer * min(value, 1 - value)
        if fewer >= _FEW_FOR_DELONG and misranked >= _MISRANKED_FOR_DELONG and variance > 0:
            method, ends = "delong", intervals.logit_interval(value, variance, self.design.z)
        else:
            method, ends = (
                "newcombe",
                intervals.newcombe_auc(value, positives, negatives, self.design.z),
            )
        pairs = ranking.positives.total * ranking.negatives.total
        estimate = Estimate(
            value, *ends, method, part=value * pairs, whole=pairs, se=math.sqrt(variance)
        )
        return Linearized(estimate, mistake=0.25 / fewer)

    def _by_influence(self, value: float, influence: Influence, ranking: Ranking) -> Linearized:
        variance, bias = self.design.variance_of_area(influence, ranking), ranking.precision_bias()
        mistake, whole = (
            0.5 / (self.design.size(ranking.positives.all) - 0.25),
            ranking.positives.total,
        )
        ends = self._allowing_for_bias(value, variance, mistake, bias)
        estimate = Estimate(value, *ends, "influence", part=value * whole, whole=whole)
        return Linearized(estimate, mistake=mistake, bias=bias)

    def _mean_of_classes(self, areas: list[Linearized], by_row: Array | None) -> Linearized:
        if not areas:
            return Linearized(Estimate(None, reason="one-true-class"))
        if self.scores.task.kind == "binary" or by_row is None:
            return replace(areas[0], influence=by_row)
        total, classes = sum(area.estimate.value or 0.0 for area in areas), len(areas)
        value, influence = total / classes, by_row / classes
        # A class with one or two samples shows no spread of its own, and a weak model has more.
        spread = 0.4 + 1.6 * math.sqrt(max(value * (1 - value), 0))
        mistake = spread * math.hypot(*(area.mistake for area in areas)) / classes
        variance = self.design.variance(influence, self.scores.amounts)
        bias = sum(area.bias for area in areas) / classes
        ends = self._allowing_for_bias(value, variance, mistake, bias)
        estimate = Estimate(value, *ends, "influence", part=total, whole=float(classes))
        return Linearized(estimate, influence, mistake)

    def _allowing_for_bias(
        self, value: float, variance: float, mistake: float, bias: float
    ) -> Bounds:
        unbiased, plain = (
            intervals.from_variance(centre, variance, mistake, (0.0, 1.0), self.design.z)
            for centre in (max(value - bias, 0), value)
        )
        return unbiased[0], plain[1]

    def _mean(self, metric: Metric[MeanOverRows]) -> Linearized:
        scores, design, loss_of_mistake = self.scores, self.design, metric.formula.mistake
        per_row, every = metric.formula.per_row(scores), scores.total()
        share = design.share(scores.total(per_row), every)
        part, whole = float(share.part), float(share.whole)
        # In place where it can be, since there may be millions of rows.
        influence = np.subtract(per_row, part / whole, out=per_row if loss_of_mistake else None)
        influence /= whole
        mistake = (loss_of_mistake(scores.task) if loss_of_mistake else 1.0) / (
            design.size(every) + 1
        )
        if loss_of_mistake:
            value, method = part / whole, "influence"
            least, most = metric.bounds(scores.task)
            variance = design.variance(influence, scores.amounts)
            low, high = intervals.from_variance(
                value, variance, mistake, (least, max(most, value)), design.z
            )
        else:
            value, method = float(share.value), "wilson"
            low, high = map(float, design.interval(share))
        estimate = Estimate(value, low, high, method, part=part, whole=whole)
        return Linearized(estimate, influence if self.paired else None, mistake)
