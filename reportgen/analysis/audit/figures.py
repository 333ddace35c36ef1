"""Work a model's figures out again from the counts in its record."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from msgspec.structs import astuple

from reportgen.analysis.audit.agreement import is_same, require_same
from reportgen.arrays import Array
from reportgen.errors import quoted
from reportgen.metrics.catalogue import METRICS, with_formula
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins, Outcomes
from reportgen.metrics.metric import OfCounts, RatioOfRates, Rescaled
from reportgen.metrics.task import Task
from reportgen.record.checks.demands import require
from reportgen.record.estimates import COUNTS, ClassResult, Estimate
from reportgen.record.types import NO_PREDICTION, Evaluation, Matrix, Slice
from reportgen.tally.amounts import Amounts


def audit_figures(model: Evaluation) -> None:
    for part in _parts(model):
        _audit_part(model, part)
    _audit_sizes(model)
    _audit_cuts(model)
    _audit_fairness(model)


def _parts(model: Evaluation) -> list[Evaluation | Slice]:
    return [model, *model.slices]


def _audit_part(model: Evaluation, part: Evaluation | Slice) -> None:
    where = f" in the slice {quoted(part.value)}" if isinstance(part, Slice) else ""
    for estimates in (part.metrics, *(result.metrics for result in part.per_class.values())):
        for key, estimate in estimates.items():
            _audit_estimate(estimate, f"{key}{where}")
    _audit_ratios(part.metrics, where)
    if model.task == "multilabel":
        if part.per_class:
            counts = (_column(part.per_class, key) for key in ("tp", "fp", "fn", "tn"))
            _audit_labels(part, Outcomes(*counts), where)
        return
    margins = _margins(model, part.matrix)
    if part.per_class:
        for key in COUNTS:
            agree = np.allclose(_column(part.per_class, key), getattr(margins, key), 1e-6, 0)
            require(agree, f"its matrix and its classes' counts disagree{where}")
        _audit_classes(part.per_class, margins, where)
    for metric in with_formula(OfCounts):
        # Which classes a slice's averages take in is a matter of method.
        is_fixed = not (where and metric.formula.average) and metric.applies(margins.task)
        if is_fixed and metric.key in part.metrics:
            values = np.atleast_1d(metric.formula.value(margins))
            value = values[0 if metric.scope == "whole" else margins.task.pair[0]]
            require_same(part.metrics[metric.key].value, _defined(value), f"{metric.key}{where}")


def _audit_estimate(estimate: Estimate, what: str) -> None:
    if estimate.value is None:
        return
    if estimate.part is not None and estimate.whole:
        require_same(estimate.value, estimate.part / estimate.whole, what)
    if estimate.low is not None:
        low, high = estimate.ends()
        is_inside = low - 1e-9 <= estimate.value <= high + 1e-9
        require(is_inside, f"{what} lies outside its interval")


def _audit_ratios(metrics: Mapping[str, Estimate], where: str) -> None:
    for metric in with_formula(RatioOfRates):
        if (stated := metrics.get(metric.key)) and stated.value is not None:
            what = f"{metric.key}{where}"
            require_same(stated.part, metrics[metric.formula.top.key].value, what)
            require_same(stated.whole, metrics[metric.formula.bottom.key].value, what)
    for rescaled in with_formula(Rescaled):
        if (stated := metrics.get(rescaled.key)) and stated.value is not None:
            area, factor, shift = astuple(rescaled.formula)
            require_same(
                (stated.value - shift) / factor, metrics[area].value, f"{rescaled.key}{where}"
            )


def _audit_fairness(model: Evaluation) -> None:
    rates = {(group.column, group.value): group.favourable_rate.value for group in model.fairness}
    matrices = {(part.column, part.value): part.matrix for part in model.slices}
    for group in model.fairness:
        what, ratio = f"the impact ratio of {quoted(group.value)}", group.impact_ratio
        for estimate in (
            group.favourable_rate,
            ratio,
            group.wrongly_denied,
            group.wrongly_favoured,
        ):
            _audit_estimate(estimate, what)
        if not group.unlabelled and (cells := _cells(matrices[group.column, group.value])):
            favoured = sum(
                amount for (_, pred), amount in cells.items() if pred == model.favourable
            )
            require_same(group.favourable_rate.value, favoured / sum(cells.values()), what)
        if ratio.value is not None:
            require_same(ratio.part, group.favourable_rate.value, what)
            require_same(ratio.whole, rates[group.column, group.reference], what)


def _audit_classes(results: Mapping[str, ClassResult], outcomes: Outcomes, where: str) -> None:
    for metric in with_formula(OfCounts):
        if metric.scope == "every-class":
            values = metric.formula.value(outcomes).tolist()
            for (label, result), value in zip(results.items(), values, strict=True):
                if metric.key in result:
                    what = f"the {metric.key} of {quoted(label)}{where}"
                    require_same(result[metric.key].value, _defined(value), what)


def _audit_labels(part: Evaluation | Slice, outcomes: Outcomes, where: str) -> None:
    """Sets of labels have no matrix, but most of their figures follow from each label's counts."""
    agree = np.allclose(_column(part.per_class, "support"), outcomes.support, 1e-6, 0)
    require(agree, f"its labels' counts disagree{where}")
    # Samples without an answer are negatives too, and the record has them only in these figures.
    outcomes.negatives = np.array(
        [result.specificity.whole or 0 for result in part.per_class.values()]
    )
    _audit_classes(part.per_class, outcomes, where)
    pooled = Outcomes(
        *(np.sum(counts) for counts in (outcomes.tp, outcomes.fp, outcomes.fn, outcomes.tn))
    )
    for name in ("precision", "recall", "f1"):
        worked_out = {f"micro_{name}": _defined(METRICS[name].formula.value(pooled))}
        for key in () if where else (f"macro_{name}", f"weighted_{name}"):
            terms = METRICS[key].formula.average.terms(outcomes, Task(len(part.per_class)))
            top, bottom = (float(np.sum(side)) for side in terms)
            worked_out[key] = top / bottom if bottom else None
        for key in worked_out.keys() & part.metrics.keys():
            require_same(part.metrics[key].value, worked_out[key], f"{key}{where}")


def _audit_sizes(model: Evaluation) -> None:
    rows, is_weighted = model.rows, model.effective_n is not None
    require_same(rows.read, rows.used + sum(rows.left_out.values()), "the number of rows")
    columns: dict[str, list[Slice]] = defaultdict(list)
    for part in model.slices:
        columns[part.column].append(part)
    for sized in () if is_weighted else _parts(model):
        require_same(sized.n, sized.metrics[model.exact_key].whole, "the number of samples")
    for column, parts in columns.items():
        sums: dict[tuple[str, str], float] = defaultdict(float)
        for part in parts:
            for cell, amount in _cells(part.matrix).items():
                sums[cell] += amount
        whole = _cells(model.matrix)
        adds_up = all(is_same(sums.get(cell), whole.get(cell)) for cell in {*sums, *whole})
        require(adds_up, f"the slices of {quoted(column)} do not add up to its matrix")


def _audit_cuts(model: Evaluation) -> None:
    cost, scores = model.cost, model.scores
    if cost and model.positive is not None:
        own = model.per_class[model.positive]
        require_same(cost.total, own.fp * cost.fp + own.fn * cost.fn, "the cost of its errors")
    for cut in [*scores.cuts, *scores.lesson_cuts] if scores else []:
        outcomes = Outcomes(*map(np.array, (cut.tp, cut.fp, cut.fn, cut.tn)))
        for key in ("precision", "recall", "f1"):
            value = _defined(METRICS[key].formula.value(outcomes))
            require_same(getattr(cut, key), value, f"the {key} of a cut")
            if key in cut.metrics:
                require_same(cut.metrics[key].value, value, f"the {key} of a cut")
        if cost and cut.cost is not None:
            require_same(cut.cost, cut.fp * cost.fp + cut.fn * cost.fn, "the cost of a cut")


def _margins(model: Evaluation, matrix: Matrix) -> Margins:
    codes = {label: at for at, label in enumerate([*model.labels, NO_PREDICTION])}
    cells = _cells(matrix)
    truth, pred = (np.array([codes[cell[side]] for cell in cells], int) for side in (0, 1))
    positive, negative = (
        None if label is None else codes[label] for label in (model.positive, model.negative)
    )
    # Grades with uneven steps are not in the record, so their own metrics cannot be worked out.
    grades = np.arange(len(model.labels), dtype=float) if model.ordinal == "steps" else None
    task = Task(len(model.labels), positive, negative, grades=grades)
    weights = np.array(list(cells.values()), float)
    return Margins(Cells(task, truth, pred, Amounts.unweighted(weights)), weights)


def _cells(matrix: Matrix) -> dict[tuple[str, str], float]:
    return {(truth, pred): amount for truth, row in matrix.items() for pred, amount in row.items()}


def _column(results: Mapping[str, ClassResult], key: str) -> Array:
    return np.array([result[key] for result in results.values()], float)


def _defined(value: float | Array) -> float | None:
    return None if math.isnan(value) else float(value)
