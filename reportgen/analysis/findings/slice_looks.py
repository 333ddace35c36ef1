"""The ways in which a slice might do worse than the rest, each with its test."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from reportgen.analysis.measurement import Measurement, SliceMeasurement
from reportgen.analysis.primary import has_ranking
from reportgen.inference import gaps
from reportgen.inference.design import Design
from reportgen.inference.share import Share
from reportgen.metrics.per_class import FNR
from reportgen.record.conventions import (
    CLASSES_PER_SLICE,
    FAIR_RATIO,
    SLICE_GAP,
    SLICE_GAP_IF_DOUBLED,
)
from reportgen.record.types import exact_key

_FEW_TO_RANK = 10


class Look(Struct, frozen=True):
    """`gap` is 0 if it is too small to matter. `values` has the metric, and what the rest show."""

    part: SliceMeasurement
    p: float
    gap: float
    values: dict[str, Any]


def material_gap(own_errors: float, rest_errors: float) -> float:
    gap = own_errors - rest_errors
    return (
        gap
        if gap >= (SLICE_GAP_IF_DOUBLED if own_errors >= 2 * rest_errors else SLICE_GAP)
        else 0.0
    )


def looks_per_slice(whole: Measurement) -> int:
    """At most."""
    classes = whole.task.classes
    return 1 + (classes if classes <= CLASSES_PER_SLICE else 0) + 2 * bool(whole.of_scores)


def errors_by_kind_of_sample(own: Measurement) -> Share:
    """The share of wrong answers in each true class or, with sets, for each number of labels."""
    if own.task.sets is None:
        return own.sample.share(FNR.formula.fraction)
    cells, sizes = own.sample.unmerged, np.diff(own.task.sets.starts)
    return Share.by_key(
        sizes[cells.truth], int(sizes.max()) + 1, ~cells.is_right, cells.amounts, cells.grouping
    )


def error_looks(
    design: Design, whole: Measurement, parts: Sequence[SliceMeasurement]
) -> Iterator[Look]:
    """Within each class, and in all classes together at the slice's own mix of them."""
    every_error, every_miss = (
        errors_by_kind_of_sample(whole),
        whole.sample.share(FNR.formula.fraction),
    )
    by_class = whole.task.classes <= CLASSES_PER_SLICE
    for part in parts:
        errors = errors_by_kind_of_sample(part.measurement)
        rest = every_error.without(errors)
        if np.count_nonzero(errors.whole * rest.whole) > 1 or not by_class or whole.task.sets:
            own, expected, p = map(float, gaps.higher_for_its_mix(design, errors, rest))
            values = {
                "metric": exact_key(whole.task.kind),
                "rest": 1 - expected,
                "own_mix": 1 - own,
            }
            yield Look(part, p, material_gap(own, expected), values)
        if by_class:
            misses = part.measurement.sample.share(FNR.formula.fraction)
            yield from _class_looks(design, part, misses, every_miss.without(misses))


def _class_looks(
    design: Design, part: SliceMeasurement, misses: Share, rest: Share
) -> Iterator[Look]:
    task, (own, others, p) = part.measurement.task, gaps.higher(design, misses, rest)
    for at in np.flatnonzero(misses.whole * rest.whole).tolist():
        gap = material_gap(float(own[at]), float(others[at]))
        values: dict[str, Any] = {
            "metric": "recall",
            "rest": 1 - float(others[at]),
            "label": part.measurement.classes[at],
        }
        if task.kind == "binary":
            values = {"metric": "fnr" if at == task.positive else "fpr", "rest": float(others[at])}
            other = sum(task.pair) - at
            # One look, and a cheap one: calling a trade-off plain "worse" is the graver mistake.
            if gap and design.is_clear(
                gaps.higher(part.measurement.design, rest[other], misses[other]).p
            ):
                values["other_error"] = float(others[other])
        yield Look(part, float(p[at]), gap, values)


def ranking_looks(
    design: Design, whole: Measurement, parts: Sequence[SliceMeasurement]
) -> Iterator[Look]:
    """Among the slices of one column that have every class that the whole has."""
    classes = _ranked_classes(whole)
    ranked = [part for part in parts if classes and _ranked_classes(part.measurement) == classes]
    if len(ranked) < 2:
        return
    areas = [
        part.measurement.of_scores.linearized["roc_auc"]
        for part in ranked
        if part.measurement.of_scores
    ]
    for part, own, rest, p in zip(
        ranked, *(column.tolist() for column in gaps.lower_areas(design, areas)), strict=True
    ):
        margins = part.measurement.margins
        if (
            margins.total - margins.support.max()
            >= _FEW_TO_RANK * margins.total / part.measurement.n
        ):
            yield Look(
                part, p, material_gap(1 - own, 1 - rest), {"metric": "roc_auc", "rest": rest}
            )


def _ranked_classes(own: Measurement) -> list[int]:
    if not (own.of_scores and has_ranking(own)):
        return []
    return [
        at for at, areas in own.of_scores.per_class.items() if areas["roc_auc"].value is not None
    ]


def calibration_looks(
    design: Design, whole: Measurement, parts: Sequence[SliceMeasurement]
) -> Iterator[Look]:
    """A slice is blamed only if its own risks are off, and further off than those of the rest."""
    every = _events(whole)
    for part in parts:
        own = _events(part.measurement)
        if every is None or own is None:
            continue
        (events, expected), rest = own, every[0].without(own[0])
        rest_expected = every[1] - expected
        if not (rest.part > 0 and rest_expected > 1e-9 * every[1]):
            continue
        ratio, rest_ratio = float(events.part) / expected, float(rest.part) / rest_expected
        odds = expected / float(events.whole) * float(rest.whole) / rest_expected
        off = abs(math.log(max(ratio, 1e-9)))
        matters = _is_off(ratio) and _is_off(ratio / rest_ratio) and off > abs(math.log(rest_ratio))
        p = gaps.p_of_another_ratio(design, events, rest, odds)
        yield Look(part, p, off * matters, {"metric": "observed_expected", "rest": rest_ratio})


def _events(own: Measurement) -> tuple[Share, float] | None:
    """The share of positives among the scored samples, and how many the scores expect."""
    ratio = own.metrics.get("observed_expected")
    if own.of_scores is None or ratio is None or ratio.whole is None:
        return None
    return own.of_scores.came_true.pooled(), ratio.whole


def _is_off(ratio: float) -> bool:
    return not FAIR_RATIO[0] <= ratio <= FAIR_RATIO[1]
