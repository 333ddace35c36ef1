"""Results over time: the trend of the main figures, and how far the scores have shifted."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.analysis.measurement import Measurement, Model, SliceMeasurement
from reportgen.analysis.primary import has_ranking
from reportgen.analysis.scores.tenths import starts_of_tenths
from reportgen.inference.design import Design
from reportgen.inference.sweep import Sweep
from reportgen.inference.trends import fit_line, stability
from reportgen.metrics.catalogue import METRICS, direction
from reportgen.metrics.model_scores import ModelScores
from reportgen.record.conventions import FEWEST_PERIODS
from reportgen.record.types import Period, Stability, Timeline, TimeUnit, Trend
from reportgen.settle.dataset import Dataset
from reportgen.text.periods import period_number

# A decline matters from this much of a figure that stays within 1, or this share of a loss.
_DECLINE, _GROWTH_OF_A_LOSS = 0.02, 0.1


def timelines_of(dataset: Dataset, model: Model, primary: Sequence[str]) -> list[Timeline]:
    uses = dataset.description.uses
    units = {
        column: unit
        for column, (role, *others) in dataset.description.slices.items()
        if (unit := uses[role].period) and not others
    }
    is_ranked = has_ranking(model.whole) and "gini" not in primary
    keys = list(dict.fromkeys([*primary, *(["roc_auc"] if is_ranked else [])]))
    design = model.whole.design.allowing_for(len(units) * len(keys))
    return [
        _timeline(design, parts, unit, keys)
        for column, unit in units.items()
        if (parts := [part for part in model.slices if part.column == column and part.value])
    ]


def _timeline(
    design: Design, parts: Sequence[SliceMeasurement], unit: TimeUnit, keys: Sequence[str]
) -> Timeline:
    numbers = [period_number(part.value, unit) for part in parts]
    by_position = {
        number - numbers[0]: part.measurement for number, part in zip(numbers, parts, strict=True)
    }
    shifts = _shifts(list(by_position.values()))
    return Timeline(
        column=parts[0].column,
        unit=unit,
        periods=list(map(Period, [part.value for part in parts], by_position, shifts, strict=True)),
        trends=[trend for key in keys if (trend := _trend(design, by_position, key))],
    )


def _trend(design: Design, by_position: dict[int, Measurement], key: str) -> Trend | None:
    known = {
        position: own
        for position, own in by_position.items()
        if key in own.metrics and own.metrics[key].low is not None and _has_two_classes(own, key)
    }
    if len(known) < FEWEST_PERIODS:
        return None
    periods, metric = list(known.values()), METRICS[key]
    line = fit_line(
        periods[0].design,
        np.array(list(known), float),
        [own.metrics[key] for own in periods],
        np.array([own.design.size(own.cells.amounts) for own in periods]),
    )
    start, end = np.clip(line[:2], *metric.bounds(periods[0].task)).tolist()
    decline = (start - end) * direction(key)
    matters = decline >= (_DECLINE if metric.stays_within_one else _GROWTH_OF_A_LOSS * abs(start))
    p = min(line.p * design.looks, 1.0)
    return Trend(
        key,
        (min(known), max(known)),
        start,
        end,
        p,
        bool(matters and decline > 0 and design.is_clear(p)),
    )


def _has_two_classes(own: Measurement, key: str) -> bool:
    """In a period with one true class, an average over the classes is another figure."""
    is_average = getattr(METRICS[key].formula, "average", None) is not None
    return not is_average or int(np.count_nonzero(own.margins.support)) > 1


def _shifts(periods: Sequence[Measurement]) -> Iterator[Stability | None]:
    """Each period's scores against the tenths of the first period's."""
    first, *later = map(_ranked_scores, periods)
    yield None
    starts = starts_of_tenths(first) if first else np.array([])
    if first is None or not len(starts):
        yield from [None] * len(later)
        return
    design = periods[0].design.allowing_for(len(later))
    at_first = Sweep(first, starts).sizes_of_bands()
    for scores in later:
        yield (
            stability(design, at_first, Sweep(scores, starts).sizes_of_bands()) if scores else None
        )


def _ranked_scores(own: Measurement) -> ModelScores | None:
    return own.of_scores.scores if own.of_scores and own.of_scores.scores.two_groups else None
