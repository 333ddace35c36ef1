"""Find the figure that each requirement is about."""

from dataclasses import replace

from reportgen.analysis.differences import paired_differences
from reportgen.analysis.measures import Measures
from reportgen.analysis.requirements import Requirement
from reportgen.analysis.settle import Settled
from reportgen.analysis.slices import Model
from reportgen.errors import did_you_mean, listed, quoted
from reportgen.load.table import plain
from reportgen.metrics import per_class
from reportgen.metrics.catalogue import PER_CLASS_KEYS
from reportgen.record import Estimate, Gate

_OF_THE_POSITIVE = {
    *(metric.key for metric in per_class.METRICS),
    *(metric.key for metric in per_class.RATIOS),
    "average_precision",
}


def judge(requirement: Requirement, settled: Settled, model: Model, baseline: Model | None) -> Gate:
    label = _class_of(requirement, settled, model.whole)
    befores = [baseline.whole, *(one.measures for one in baseline.slices)] if baseline else []
    places = [None, *((one.column, one.value) for one in model.slices)]
    afters = [model.whole, *(one.measures for one in model.slices)]
    figures = [
        (
            places[at],
            _difference(requirement, label, befores[at], afters[at])
            if requirement.difference
            else _figure(requirement, label, afters[at]),
        )
        for at in _chosen(requirement, model)
    ]
    return requirement.judge(figures, model.name)


def _chosen(requirement: Requirement, model: Model) -> list[int]:
    """0 for the whole, or the slices counted from 1."""
    if requirement.every is None:
        return [0]
    columns = [one.column for one in model.slices]
    wanted = plain(requirement.every)
    if wanted != "slice" and wanted not in map(plain, columns):
        hint = did_you_mean(requirement.every, columns)
        raise requirement.fault(f"{quoted(requirement.every)} is not a --slice.{hint}")
    return [at for at, column in enumerate(columns, 1) if wanted in ("slice", plain(column))]


def _class_of(requirement: Requirement, settled: Settled, whole: Measures) -> int | None:
    """The class whose figure is meant, or None for one in `metrics`."""
    task, metric = settled.data.task, requirement.metric
    if requirement.label is not None:
        return settled.labels.require(requirement.label.strip("'\""), "--require's class")
    if metric in whole.metrics:
        if task.negative is not None and metric in _OF_THE_POSITIVE:
            settled.require_positive(f"--require {quoted(requirement.written)}")
        return None
    if metric in PER_CLASS_KEYS and f"macro_{metric}" in whole.metrics:
        if task.positive is not None:
            return task.positive
        example = settled.labels.classes[0]
        raise requirement.fault(f"name a class, as in {metric}[{example}], or use macro_{metric}.")
    raise requirement.fault(f"these data have no {metric}. They have {listed(whole.metrics, 50)}.")


def _figure(requirement: Requirement, label: int | None, found: Measures) -> Estimate:
    if label is None:
        estimate = found.metrics.get(requirement.metric)
    else:
        estimate = getattr(found.per_class[found.classes[label]], requirement.metric)
    return estimate or Estimate(None, reason="no-scores")


def _difference(
    requirement: Requirement, label: int | None, before: Measures, after: Measures
) -> Estimate:
    data = before.data
    if label is not None:
        is_negative = label == data.task.negative
        negative = data.task.positive if is_negative else data.task.negative
        data = replace(data, task=replace(data.task, positive=label, negative=negative))
    found = paired_differences(
        data, before.model, after.model, before.spec, of_class=label is not None
    )
    if requirement.metric not in found and requirement.every is None:
        raise requirement.fault(
            f"there is no paired difference for it. There are {listed(found, 50)}."
        )
    paired = found.get(requirement.metric)
    return (
        Estimate(paired.value, paired.low, paired.high)
        if paired
        else Estimate(None, reason="either-undefined")
    )
