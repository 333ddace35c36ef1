"""Judge each requirement on the figure that it is about."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.analysis.differences import Challenge, MeasuredPair
from reportgen.analysis.fairness import fairness_of
from reportgen.analysis.measurement import Measurement, Model
from reportgen.errors import did_you_mean, listed, quoted
from reportgen.inference.sample_size import growth_to_clear
from reportgen.metrics.metric import BetweenGroups, OfCounts
from reportgen.options.requirements import Requirement, check_every_class
from reportgen.record.estimates import Estimate
from reportgen.record.types import Gate
from reportgen.settle.dataset import Dataset
from reportgen.text.spelling import plain


class _Place(NamedTuple):
    """Where a figure is taken: in a slice or the whole, and for a class or from `metrics`."""

    slice: int | None
    label: int | None


def judge(
    requirement: Requirement, dataset: Dataset, model: Model, challenge: Challenge | None = None
) -> Gate:
    """Of several slices or classes, the worst is the one reported."""
    in_every_class = _is_for_every_class(requirement, model)
    if isinstance(requirement.metric.formula, BetweenGroups) and not in_every_class:
        places, figures = _impact_ratios(requirement, dataset, model)
    else:
        places = (_every_class if in_every_class else _places)(requirement, dataset, model)
        figures = [_figure(requirement, place, model, challenge) for place in places]
    worst = min(figures, key=requirement.headroom)
    at, label = places[figures.index(worst)]
    observed = requirement.observed(worst)
    failed = sum(not requirement.is_met(figure) for figure in figures)
    values_pass = all(replace(requirement, end="value").is_met(figure) for figure in figures)
    growth = _growth_to_pass(requirement, figures, model) if failed and values_pass else None
    return Gate(
        requirement=requirement.written,
        passed=not failed,
        metric=requirement.metric.key,
        bar=requirement.bar,
        observed=observed,
        reason=(worst.reason or "no-interval") if observed is None else None,
        difference=requirement.difference,
        model=model.name,
        slice=None if at is None else (model.slices[at].column, model.slices[at].value),
        slices_failed=0 if at is None else failed,
        label=model.whole.classes[label] if in_every_class and label is not None else None,
        classes_failed=failed if in_every_class else 0,
        estimate=None if worst.value is None else Estimate(worst.value, worst.low, worst.high),
        in_doubt=sum(map(requirement.is_in_doubt, figures)) if values_pass else 0,
        more_samples=_more(model.whole.n, growth) if growth else None,
        more_groups=_more(dataset.groups.count, growth) if growth and dataset.groups else None,
    )


def _growth_to_pass(
    requirement: Requirement, figures: list[Estimate], model: Model
) -> float | None:
    """How many times as large the test must be, if each figure keeps its value."""
    bounds = (
        (-math.inf, math.inf)
        if requirement.difference
        else requirement.metric.bounds(model.whole.task)
    )
    needed = []
    for figure in figures:
        if not requirement.is_met(figure):
            end = requirement.observed(figure)
            if figure.value is None or end is None:
                return None
            needed.append(growth_to_clear(figure.value, end, requirement.bar, bounds))
    return None if None in needed else max(filter(None, needed), default=None)


def _more(count: int, growth: float) -> int:
    """Rounded up to two digits."""
    extra = max(math.ceil(count * (growth - 1)), 1)
    step = 10 ** max(len(str(extra)) - 2, 0)
    return int(math.ceil(extra / step) * step)


def _impact_ratios(
    requirement: Requirement, dataset: Dataset, model: Model
) -> tuple[list[_Place], list[Estimate]]:
    """Of every protected group but the references and the blanks."""
    wanted = plain(requirement.every or "group")
    if wanted not in ("slice", "group", *map(plain, dataset.references)):
        raise requirement.fault(
            f"{quoted(requirement.every)} is not one of the columns given with --protected."
        )
    position = {(part.column, part.value): at for at, part in enumerate(model.slices)}
    groups = [
        group
        for group in fairness_of(dataset, model)
        if group.value not in ("", group.reference)
        and wanted in ("slice", "group", plain(group.column))
    ]
    if not groups:
        return [_Place(None, None)], [Estimate(None, reason="one-group")]
    places = [_Place(position[group.column, group.value], None) for group in groups]
    return places, [group.impact_ratio for group in groups]


def _is_for_every_class(requirement: Requirement, model: Model) -> bool:
    """A slice column that is called `class` comes first."""
    columns = {plain(part.column) for part in model.slices}
    return requirement.names_every_class and plain(requirement.every or "") not in columns


def _every_class(requirement: Requirement, dataset: Dataset, model: Model) -> list[_Place]:
    """A stray answer is no class to hold to a bar, but a declared class without samples is."""
    check_every_class(requirement)
    support = model.whole.margins.support
    chosen = [at for at, size in enumerate(support) if size or dataset.labels.declared]
    return [_Place(None, at) for at in chosen or range(len(support))]


def _places(requirement: Requirement, dataset: Dataset, model: Model) -> list[_Place]:
    label = _class_of(requirement, dataset, model.whole)
    if requirement.every is None:
        return [_Place(None, label)]
    wanted = plain(requirement.every)
    slices = [at for at, part in enumerate(model.slices) if wanted in ("slice", plain(part.column))]
    if not slices:
        hint = did_you_mean(requirement.every, [part.column for part in model.slices])
        raise requirement.fault(
            f"{quoted(requirement.every)} is not one of the columns given with --slice.{hint}"
        )
    return [_Place(at, label) for at in slices]


def _class_of(requirement: Requirement, dataset: Dataset, whole: Measurement) -> int | None:
    """The class whose figure is meant, or None for one in `metrics`."""
    metric, key = requirement.metric, requirement.metric.key
    if requirement.label is not None:
        return dataset.labels.require(requirement.label.strip("'\""), "in --require,")
    if key in whole.metrics:
        if whole.task.kind == "binary" and metric.depends_on_the_positive:
            dataset.require_positive(f"--require {quoted(requirement.written)}")
        return None
    if metric.scope == "every-class" and f"macro_{key}" in whole.metrics:
        if whole.task.positive is not None:
            return whole.task.positive
        raise requirement.fault(
            f"name a class, as in {key}[{whole.classes[0]}], "
            f"add 'in every class', or use macro_{key}."
        )
    raise requirement.fault(f"these data have no {key}. They have {listed(whole.metrics, 50)}.")


def _figure(
    requirement: Requirement, place: _Place, model: Model, challenge: Challenge | None
) -> Estimate:
    if requirement.difference and challenge:
        pair = challenge.whole if place.slice is None else challenge.slices[place.slice]
        return _difference(requirement, place, pair)
    own = model.whole if place.slice is None else model.slices[place.slice].measurement
    estimates = (
        own.metrics if place.label is None else own.per_class[own.classes[place.label]].metrics
    )
    return estimates.get(requirement.metric.key) or Estimate(None, reason="no-scores")


def _difference(requirement: Requirement, place: _Place, pair: MeasuredPair) -> Estimate:
    metric = requirement.metric
    if place.label is not None and isinstance(metric.formula, OfCounts):
        paired = pair.of_labels.of(metric, place.label)
    elif place.label is None and (metric.key in pair.overall or place.slice is not None):
        paired = pair.overall.get(metric.key)
    else:
        raise requirement.fault(
            "diff() cannot compare the models on this metric. It can compare them on "
            f"{listed(pair.overall, 50)}."
        )
    if paired is None:
        return Estimate(None, reason="either-undefined")
    return Estimate(paired.value, paired.low, paired.high)
