"""Judge each requirement on the figure that it is about."""

from typing import NamedTuple

from reportgen.analysis.differences import Challenge, MeasuredPair
from reportgen.analysis.fairness import fairness_of
from reportgen.analysis.gate_verdict import PlacedFigure, TestSize, gate_for
from reportgen.analysis.measurement import Measurement, Model
from reportgen.errors import did_you_mean, listed, quoted
from reportgen.metrics.metric import BetweenGroups, OfCounts
from reportgen.options.requirements import Requirement, check_every_class
from reportgen.record.estimates import NO_SCORES, Estimate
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
    in_every_class, whole = _is_for_every_class(requirement, model), model.whole
    if isinstance(requirement.metric.formula, BetweenGroups) and not in_every_class:
        figures = _impact_ratios(requirement, dataset, model)
    else:
        figures = [
            PlacedFigure(
                _figure(requirement, place, model, challenge),
                None
                if place.slice is None
                else (model.slices[place.slice].column, model.slices[place.slice].value),
                whole.classes[place.label] if in_every_class and place.label is not None else None,
            )
            for place in (_every_class if in_every_class else _places)(requirement, dataset, model)
        ]
    reading = whole.observations.readings.get(whole.model)
    # A cut that was picked to reach a target would sit just as close to it on any more data.
    is_picked_for_it = bool(
        reading
        and reading.predictions == "chosen"
        and reading.aim
        and reading.aim.metric == requirement.metric.key
    )
    size = TestSize(
        whole.n,
        dataset.groups.count if dataset.groups else None,
        requirement.metric.bounds(whole.task),
    )
    return gate_for(requirement, figures, model.name, None if is_picked_for_it else size)


def _impact_ratios(requirement: Requirement, dataset: Dataset, model: Model) -> list[PlacedFigure]:
    """Of every protected group but the references and the blanks."""
    wanted = plain(requirement.every or "group")
    if wanted not in ("slice", "group", *map(plain, dataset.references)):
        raise requirement.fault(
            f"{quoted(requirement.every)} is not one of the columns given with --protected."
        )
    groups = [
        group
        for group in fairness_of(dataset, model)
        if group.value not in ("", group.reference)
        and wanted in ("slice", "group", plain(group.column))
    ]
    if not groups or groups[0].impact_ratio.value is None:
        reason = groups[0].impact_ratio.reason if groups else "one-group"
        return [PlacedFigure(Estimate(None, reason=reason))]
    return [PlacedFigure(group.impact_ratio, (group.column, group.value)) for group in groups]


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
    return estimates.get(requirement.metric.key) or NO_SCORES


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
