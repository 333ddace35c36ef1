"""The catalogue's score metrics on one model's scores, each with its interval."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analysis.calibration import calibrate
from reportgen.arrays import Array
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.score_metrics import AREAS, ROC_AUC, ROW_METRICS, AreaMetric, RowMetric
from reportgen.metrics.scored import Scored
from reportgen.record import Calibration, Estimate
from reportgen.stats import intervals

_UNIT = (0.0, 1.0)
# Below these, the sample says too little about the variance of an area.
_FEW_FOR_DELONG, _MISRANKED_FOR_DELONG = 8, 1


@dataclass(frozen=True)
class Measured:
    """An estimate, with what a paired test needs.

    `influence` is how far each row's weight moves it, and `jolt` how far one more mistake would.
    """

    estimate: Estimate
    influence: Array | None = None
    jolt: float = 0.0
    bias: float = 0.0


class ScoreEstimates:
    def __init__(self, scored: Scored, level: float, bins: int, paired: bool = False) -> None:
        self.scored, self.level, self.bins, self.paired = scored, level, bins, paired
        self.z = intervals.z_for(level)
        self.per_class: dict[int, dict[str, Estimate]] = {}
        self.measured = self._areas() if scored.classes else {}
        for metric in ROW_METRICS:
            if metric.applies(scored):
                self.measured[metric.key] = self._mean(metric)

    def overall(self) -> dict[str, Estimate]:
        found = {key: measured.estimate for key, measured in self.measured.items()}
        if self.calibration:
            found["ece"] = self.calibration[0]
        return found

    @cached_property
    def calibration(self) -> tuple[Estimate, Calibration] | None:
        scored = self.scored
        if not scored.probabilities or scored.task.sets:
            return None
        if scored.task.negative is not None:
            return calibrate(scored.ranking(0), scored.offset, self.bins, self.z)
        assert scored.by_confidence
        return calibrate(scored.by_confidence, 0.0, self.bins, self.z)

    def _areas(self) -> dict[str, Measured]:
        """The positive class's areas, or the mean of every class's against the rest."""
        scored = self.scored
        several = scored.task.negative is None
        by_row = {metric.key: np.zeros(len(scored)) for metric in AREAS if several or self.paired}
        parts: dict[str, list[Measured]] = {metric.key: [] for metric in AREAS}
        for row, index in enumerate(scored.classes):
            if index == scored.task.classes:
                continue
            ranking = scored.ranking(row)
            if not (ranking.positives.total and ranking.negatives.total):
                reason = "no-negatives" if ranking.positives.total else "never-true"
                self.per_class[index] = dict.fromkeys(parts, Estimate(None, reason=reason))
                continue
            place = ranking.place(scored.values[row], scored.is_true(index)) if by_row else None
            for metric in AREAS:
                value, influence = metric.formula(ranking)
                parts[metric.key].append(
                    self._area(metric, value, ranking.variance(influence), ranking)
                )
                if by_row:
                    by_row[metric.key] += influence.table()[place]
                del influence
            self.per_class[index] = {key: found[-1].estimate for key, found in parts.items()}
        return {key: self._combined(found, by_row.get(key)) for key, found in parts.items()}

    def _area(
        self, metric: AreaMetric, value: float, variance: float, ranking: Ranking
    ) -> Measured:
        positives, negatives = ranking.positives.effective_n, ranking.negatives.effective_n
        whole = ranking.positives.total * (ranking.negatives.total if metric is ROC_AUC else 1)
        if metric is not ROC_AUC:
            jolt, bias = 0.5 / (positives - 0.25), ranking.precision_bias()
            low, high = self._allowing_for_bias(value, variance, jolt, bias)
            return Measured(
                Estimate(value, low, high, "influence", None, value * whole, whole),
                jolt=jolt,
                bias=bias,
            )
        fewer, se = min(positives, negatives), math.sqrt(max(variance, 0))
        if (
            fewer >= _FEW_FOR_DELONG
            and fewer * min(value, 1 - value) >= _MISRANKED_FOR_DELONG
            and se > 0
        ):
            low, high = intervals.logit_interval(value, variance, self.z)
            return Measured(
                Estimate(value, low, high, "delong", None, value * whole, whole, se),
                jolt=0.25 / fewer,
            )
        low, high = intervals.newcombe_auc(value, positives, negatives, self.z)
        return Measured(
            Estimate(value, low, high, "newcombe", None, value * whole, whole, se),
            jolt=0.25 / fewer,
        )

    def _combined(self, parts: list[Measured], by_row: Array | None) -> Measured:
        if not parts:
            return Measured(Estimate(None, reason="one-true-class"))
        if self.scored.task.negative is not None or by_row is None:
            return Measured(parts[0].estimate, by_row, parts[0].jolt)
        total = sum(part.estimate.value or 0.0 for part in parts)
        value, influence = total / len(parts), by_row / len(parts)
        # A class with one or two samples shows no spread of its own, and a weak model has more.
        spread = 0.4 + 1.6 * math.sqrt(max(value * (1 - value), 0))
        jolt = spread * math.hypot(*(part.jolt for part in parts)) / len(parts)
        variance = self.scored.variance(influence)
        bias = sum(part.bias for part in parts) / len(parts)
        low, high = self._allowing_for_bias(value, variance, jolt, bias)
        return Measured(
            Estimate(value, low, high, "influence", None, total, float(len(parts))), influence, jolt
        )

    def _allowing_for_bias(
        self, value: float, variance: float, jolt: float, bias: float
    ) -> intervals.Bounds:
        low = intervals.from_variance(max(value - bias, 0), variance, jolt, _UNIT, self.z)[0]
        return low, intervals.from_variance(value, variance, jolt, _UNIT, self.z)[1]

    def _mean(self, metric: RowMetric) -> Measured:
        scored, per_row = self.scored, metric.per_row(self.scored)
        part, whole, squares = scored.total(per_row), scored.total(), scored.total(amount="w2")
        value = part / whole
        # In place, since there may be millions of rows.
        influence = np.subtract(per_row, value, out=per_row if metric.bad else None)
        influence /= whole
        jolt = (metric.bad(scored) if metric.bad else 1.0) / (whole**2 / squares + 1)
        if metric.bad:
            variance, bounds = (
                scored.variance(influence),
                (0.0, max(metric.most(scored), value)),
            )
            low, high = intervals.from_variance(value, variance, jolt, bounds, self.z)
        else:
            value = min(value, 1.0)
            n = intervals.effective_n(part, whole, scored.total(per_row, "w2"), squares)
            low, high = map(float, intervals.share_interval(value, n, self.z))
        estimate = Estimate(
            value, low, high, "influence" if metric.bad else "wilson", None, part, whole
        )
        return Measured(estimate, influence if self.paired else None, jolt)
