"""The catalogue's metrics of counts on one set of cells, each with its interval."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, ratio, within
from reportgen.inference import intervals
from reportgen.inference.design import Design
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.ratios import ratio_of
from reportgen.inference.resampling import resampled
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Fraction, Metric, OfCounts, RatioOfRates
from reportgen.metrics.overall import KAPPA
from reportgen.metrics.per_class import RECALL
from reportgen.record.estimates import Estimate


class LabelEstimates:
    def __init__(self, design: Design, sample: LabelSample) -> None:
        self.design, self.sample = design, sample
        self.task, self.margins = sample.cells.task, sample.margins

    def overall(self) -> dict[str, Estimate]:
        estimates = {metric.key: self._overall(metric) for metric in self._metrics}
        if "accuracy" in estimates:  # one figure under two names should not have two intervals
            estimates["weighted_recall"] = estimates["accuracy"]
        for metric in with_formula(RatioOfRates):
            if metric.applies(self.task):
                estimates[metric.key] = self._ratio(metric, estimates)
        return estimates

    def per_class(self) -> dict[str, list[Estimate]]:
        """Under each metric's key, an estimate for each class."""
        metrics = [metric for metric in with_formula(OfCounts) if metric.scope == "every-class"]
        return {metric.key: self._estimates(metric) for metric in metrics}

    def of_class(self, metric: Metric[OfCounts], label: int) -> Estimate:
        return self._estimates(metric)[label]

    @cached_property
    def _metrics(self) -> list[Metric[OfCounts]]:
        return [metric for metric in with_formula(OfCounts) if metric.applies(self.task)]

    def _overall(self, metric: Metric[OfCounts]) -> Estimate:
        estimate = self._estimates(metric)[0 if metric.scope == "whole" else self.task.pair[0]]
        if self._is_too_thin_for(metric):
            return replace(estimate, low=None, high=None, method=None, reason="long-tail")
        return estimate

    def _is_too_thin_for(self, metric: Metric[OfCounts]) -> bool:
        return metric.formula.average is not None and self.sample.has_a_long_tail

    def _estimates(self, metric: Metric[OfCounts]) -> list[Estimate]:
        """One estimate, or one for each class."""
        part, whole = np.atleast_1d(*metric.formula.fraction(self.margins))
        value = within(ratio(part, whole), *metric.bounds(self.task))
        low, high = self._interval(metric, value)
        columns = (value, np.minimum(low, value), np.maximum(high, value), part, whole)
        return [
            Estimate(value, low, high, metric.formula.interval, part=part, whole=whole)
            if whole > 0
            else Estimate(None, reason=metric.undefined)
            for value, low, high, part, whole in np.column_stack(columns).tolist()
        ]

    def _interval(self, metric: Metric[OfCounts], values: Array) -> tuple[Array, Array]:
        match metric.formula.interval:
            case "wilson":
                return self.design.interval(self.sample.share(metric.formula.fraction))
            case "wilson-jaccard":
                return self._through_jaccard(metric.formula)
            case "wilson-largest":
                return self._of_the_largest(metric.formula)
            case "resampling":
                ends = [
                    self._resampled(metric, at, value) for at, value in enumerate(values.tolist())
                ]
                low, high = np.array(ends).T
                return low, high

    def _through_jaccard(self, f1: OfCounts) -> tuple[Array, Array]:
        """F1 counts its hits twice. Counted once, they are a plain share."""

        def jaccard(margins: Margins) -> Fraction:
            part, whole = f1.fraction(margins)
            return part / 2, whole - part / 2

        low, high = self.design.interval(self.sample.share(jaccard))
        return 2 * low / (1 + low), 2 * high / (1 + high)

    def _of_the_largest(self, formula: OfCounts) -> tuple[Array, Array]:
        """The largest of several near-equal shares is too large: each had its chance to win."""
        share = replace(self.sample.share(formula.fraction), unseen=None)
        (low, high), size = self.design.interval(share), self.design.size_of(share)
        by_answer = self.margins.by_answer
        is_an_answer = np.arange(len(by_answer)) != self.task.no_answer
        every_answer = ratio(by_answer[is_an_answer], share.whole)
        rivals = int((intervals.share_interval(every_answer, size, self.design.z)[1] >= low).sum())
        if rivals > 1:
            design = self.design.allowing_for(rivals)
            low = intervals.cautious_low(share.value, design.size_of(share), design.z)
        # The commonest of the classes cannot have less than an even share.
        return np.maximum(low, 0 if self.task.kind == "multilabel" else 1 / self.task.classes), high

    def _resampled(self, metric: Metric[OfCounts], at: int, value: float) -> tuple[float, float]:
        least, most = bounds = metric.bounds(self.task)
        if self._is_too_thin_for(metric):
            return bounds
        draws = self._draws[metric.key][:, at]
        draws = draws[np.isfinite(draws)]
        if np.isnan(value) or len(draws) < 2 or np.ptp(draws) == 0:
            return bounds
        mean, variance = float(draws.mean()), float(draws.var(ddof=1))
        if self.sample.grouping:
            jackknife = self.sample.jackknife(self.sample.changes(metric.formula)[:, at])
            variance = max(variance, float(self.design.variance_between_groups(jackknife)))
        centres = [value]
        if average := metric.formula.average:
            # Averages over small classes are biased; and a larger sample would define the terms
            # that count as 0 here.
            defined = float(ratio(*average.without_zeros(self.margins), value))
            centres += [value - self.sample.bias(average), defined]
        elif metric is KAPPA and np.count_nonzero(self.margins.tp) < 2:
            # With one class found at most, kappa is stuck near 0 whatever the model is worth.
            centres += [mean]
        around = [
            intervals.wilson_like(
                min(max(centre, least), most), mean, variance, bounds, self.design.z
            )
            for centre in set(centres)
        ]
        return min(low for low, _ in around), max(high for _, high in around)

    def _ratio(self, metric: Metric[RatioOfRates], rates: dict[str, Estimate]) -> Estimate:
        top, bottom = rates[metric.formula.top.key], rates[metric.formula.bottom.key]
        if top.value is None or bottom.value is None:
            return Estimate(None, reason=top.reason or bottom.reason)
        if bottom.value == 0:
            return Estimate(None, reason=metric.undefined)
        of_top, of_bottom = (
            self.sample.share(rate.formula.fraction)[self.task.pair[0]]
            for rate in (metric.formula.top, metric.formula.bottom)
        )
        return ratio_of(self.design, of_top, of_bottom)

    @cached_property
    def _draws(self) -> dict[str, Array]:
        metrics = [
            metric
            for metric in with_formula(OfCounts)
            if metric.formula.interval == "resampling"
            and (metric.applies(self.task) or metric.scope == "every-class")
            and not self._is_too_thin_for(metric)
        ]
        sample = self.sample
        return resampled(self.design, sample.cells, sample.unseen, self._effects(), metrics)

    def _effects(self) -> Array:
        """For each code of the truth, the effect of groups on its recall."""
        codes = max(self.task.no_answer, int(self.sample.cells.truth.max())) + 1
        if self.sample.grouping is None:
            return np.ones(codes)
        recall = self.sample.share(RECALL.formula.fraction)
        if self.task.kind == "multilabel":
            return np.full(codes, self.design.effect_on(recall.pooled()))
        return np.append(self.design.effect_on(recall), 1.0)
