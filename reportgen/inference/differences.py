"""Paired differences between two models' metrics of counts."""

import math
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, group
from reportgen.inference.design import Design
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.moves import Moves
from reportgen.inference.paired import PairedDifference, like_tango
from reportgen.inference.resampling import Draws, resampled_together
from reportgen.inference.steps import Steps
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, OfCounts
from reportgen.metrics.overall import MAJORITY_BASELINE
from reportgen.metrics.per_class import PREVALENCE
from reportgen.tally.amounts import Amounts

Differences = dict[str, PairedDifference | None]  # None where either model's value is undefined
_FOR_A_LONG_TAIL = 2  # set by benchmarks/interval_coverage.py


class LabelDifferences:
    """The unmerged cells of the two models must line up."""

    def __init__(self, design: Design, before: LabelSample, after: LabelSample) -> None:
        self.design, self.task, self._samples = design, before.cells.task, (before, after)
        self._before, self._after = before.unmerged, after.unmerged

    def overall(self) -> Differences:
        differences = {
            metric.key: self.of(metric, self.task.positive)
            for metric in self._metrics
            if metric.applies(self.task)
        }
        if "accuracy" in differences:  # one figure under two names should not have two intervals
            differences["weighted_recall"] = differences["accuracy"]
        return differences

    def of(self, metric: Metric[OfCounts], label: int | None) -> PairedDifference | None:
        """`label` is the class, for a metric of one."""
        at = 0 if metric.scope == "whole" or label is None else label
        if metric.formula.per_cell:
            return self.moves(metric.formula, at).difference(self.design)
        (old, new), (least, most) = self._draws, metric.bounds(self.task)
        return self._from_draws(metric.formula, at, new[metric.key] - old[metric.key], most - least)

    def moves(self, formula: OfCounts, label: int) -> Moves:
        """In a share that can be compared sample by sample."""
        assert formula.per_cell is not None
        before, unseen = self._before, self._samples[0].unseen.cells
        (was, counts), (now, _) = (
            formula.per_cell(cells, label) for cells in (before, self._after)
        )
        heaviest = unseen.amounts.weight.max(where=formula.per_cell(unseen, label)[1], initial=0)
        return Moves.among(counts, (was, now), before.amounts, before.grouping, heaviest)

    def moves_in_each_class(self) -> Moves:
        """Among each class's true samples, so that the share is its recall."""
        before, task = self._before, self.task
        cell, label = task.expand(before.truth)

        def are_found(cells: Cells) -> Array:
            if task.kind != "multilabel":
                return cells.is_right
            hit, hit_label = cells.entries["tp"]
            return np.isin(cell * task.classes + label, hit * task.classes + hit_label)

        return Moves.by_key(
            label,
            task.classes,
            (are_found(before), are_found(self._after)),
            before.amounts[cell],
            before.grouping and before.grouping.take(cell),
            self._samples[0].unseen.weight_of_any(),
        )

    def moves_in_false_alarms(self) -> Moves:
        """Among the samples that lack each class, in the share that are not called that class."""
        before, classes = self._before, self.task.classes
        old, new = (
            cell * classes + label
            for cell, label in (before.entries["fp"], self._after.entries["fp"])
        )
        either = np.union1d(old, new)
        cell, label = np.divmod(either, classes)
        alarmed = Moves.by_key(
            label,
            classes,
            (~np.isin(either, old), ~np.isin(either, new)),
            before.amounts[cell],
            before.grouping and before.grouping.take(cell),
            self._samples[0].unseen.cells.amounts.weight.max(),
        )
        lacking = self._samples[0].share(lambda m: (m.fp, m.negatives))
        samples = Margins(before, before.amounts.samples).negatives
        every = Amounts(samples, lacking.whole, lacking.whole_squares)
        by_group = (
            alarmed.by_group
            and lacking.by_group
            and replace(alarmed.by_group, whole=lacking.by_group.whole)
        )
        return replace(alarmed, every=every, by_group=by_group)

    def cost(self, fp: float, fn: float) -> PairedDifference | None:
        """In the mean cost of a sample, with two classes."""
        at, dearest = self.task.pair[0], max(fp, fn)
        formula = OfCounts(lambda m: (fp * m.fp[..., at] + fn * m.fn[..., at], m.total))
        draws = resampled_together(self.design, self._joint, [Metric("cost", formula)])
        return self._from_draws(formula, 0, draws[1]["cost"] - draws[0]["cost"], dearest)

    def _from_draws(
        self, formula: OfCounts, at: int, draws: Array, largest: float
    ) -> PairedDifference | None:
        old, new = self._samples
        value = float(np.atleast_1d(formula.value(new.margins) - formula.value(old.margins))[at])
        changes = draws[:, at][np.isfinite(draws[:, at])]
        if math.isnan(value) or len(changes) < 2:
            return None
        if largest == 0:  # one grade alone has no distances
            return PairedDifference(value, value, value, 1.0, "resampling-tango")
        variance, effect = float(changes.var(ddof=1)), 1.0
        if formula.average and old.has_a_long_tail:
            # Much of the bias cancels, but resamples cannot show the classes that were missed.
            bias = new.bias(formula.average) - old.bias(formula.average)
            variance = _FOR_A_LONG_TAIL * variance + bias**2
        if old.grouping:
            by_group = (new.changes(formula) - old.changes(formula))[:, at]
            effect = float(self.design.effect(variance, old.jackknife(by_group)))
        step = min(self._steps.of(formula, at) * effect, largest) or largest / self.design.size(
            old.cells.amounts
        )
        return like_tango(self.design, value, variance * effect, step, largest, "resampling-tango")

    @cached_property
    def _steps(self) -> Steps:
        joint = self._joint
        changed = float(joint[0].amounts.samples @ (joint[0].pred != joint[1].pred))
        return Steps(self._samples, changed)

    @cached_property
    def _metrics(self) -> list[Metric[OfCounts]]:
        return [
            metric
            for metric in with_formula(OfCounts)
            if (metric.applies(self.task) or metric.scope == "every-class")
            and metric not in (MAJORITY_BASELINE, PREVALENCE)  # which no model can change
        ]

    @cached_property
    def _joint(self) -> list[Cells]:
        """Each combination of the truth and the two answers once."""
        before = self._before
        cell, (truth, *predictions) = group([before.truth, before.pred, self._after.pred])
        amounts = before.amounts.summed_by(cell)
        return [Cells(self.task, truth, pred, amounts) for pred in predictions]

    @cached_property
    def _draws(self) -> list[Draws]:
        metrics = [metric for metric in self._metrics if not metric.formula.per_cell]
        return resampled_together(self.design, self._joint, metrics)
