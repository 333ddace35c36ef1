"""Judge each requirement on the figure that it is about."""

from reportgen.analysis.differences import class_differences, overall_differences
from reportgen.analysis.measurement import Measurement, Model
from reportgen.errors import did_you_mean, listed, quoted
from reportgen.options.requirements import Requirement
from reportgen.record.estimates import Estimate
from reportgen.record.types import Gate
from reportgen.settle.dataset import Dataset
from reportgen.text.spelling import plain

_Place = tuple[str, str] | None  # a slice's column and value, or None for the whole


def judge(
    requirement: Requirement, dataset: Dataset, model: Model, baseline: Model | None = None
) -> Gate:
    """Of several slices, the worst is the one reported."""
    label, chosen = _class_of(requirement, dataset, model.whole), _chosen(requirement, model)
    if requirement.difference and baseline:
        pairs = zip(_chosen(requirement, baseline), chosen, strict=True)
        figures = [
            _difference(requirement, label, before, after) for (_, before), (_, after) in pairs
        ]
    else:
        figures = [_figure(requirement, label, measurement) for _, measurement in chosen]
    worst = min(figures, key=requirement.headroom)
    place, observed = chosen[figures.index(worst)][0], requirement.observed(worst)
    failed = sum(not requirement.is_met(figure) for figure in figures)
    return Gate(
        requirement=requirement.written,
        passed=not failed,
        metric=requirement.metric.key,
        bar=requirement.bar,
        observed=observed,
        reason=(worst.reason or "no-interval") if observed is None else None,
        difference=requirement.difference,
        model=model.name,
        slice=place,
        slices_failed=failed if place else 0,
    )


def _chosen(requirement: Requirement, model: Model) -> list[tuple[_Place, Measurement]]:
    if requirement.every is None:
        return [(None, model.whole)]
    wanted = plain(requirement.every)
    slices = [part for part in model.slices if wanted in ("slice", plain(part.column))]
    if not slices:
        hint = did_you_mean(requirement.every, [part.column for part in model.slices])
        raise requirement.fault(f"{quoted(requirement.every)} is not a --slice.{hint}")
    return [((part.column, part.value), part.measurement) for part in slices]


def _class_of(requirement: Requirement, dataset: Dataset, whole: Measurement) -> int | None:
    """The class whose figure is meant, or None for one in `metrics`."""
    metric, key = requirement.metric, requirement.metric.key
    if requirement.label is not None:
        return dataset.labels.require(requirement.label.strip("'\""), "in --require,")
    if key in whole.metrics:
        depends_on_positive = metric.scope != "whole" and not metric.same_for_both_classes
        if whole.task.kind == "binary" and depends_on_positive:
            dataset.require_positive(f"--require {quoted(requirement.written)}")
        return None
    if metric.scope == "every-class" and f"macro_{key}" in whole.metrics:
        if whole.task.positive is not None:
            return whole.task.positive
        raise requirement.fault(
            f"name a class, as in {key}[{whole.classes[0]}], or use macro_{key}."
        )
    raise requirement.fault(f"these data have no {key}. They have {listed(whole.metrics, 50)}.")


def _figure(requirement: Requirement, label: int | None, own: Measurement) -> Estimate:
    estimates = own.metrics if label is None else own.per_class[own.classes[label]].metrics
    return estimates.get(requirement.metric.key) or Estimate(None, reason="no-scores")


def _difference(
    requirement: Requirement, label: int | None, before: Measurement, after: Measurement
) -> Estimate:
    if label is None:
        differences = overall_differences(before, after)
    else:
        differences = class_differences(before, after, label)
    if requirement.metric.key not in differences and requirement.every is None:
        raise requirement.fault(
            f"there is no paired difference for it. There are {listed(differences, 50)}."
        )
    if paired := differences.get(requirement.metric.key):
        return Estimate(paired.value, paired.low, paired.high)
    return Estimate(None, reason="either-undefined")
