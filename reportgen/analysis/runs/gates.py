"""Judge requirements on the latest run, and differences against the run before it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from reportgen.analysis.gate_verdict import PlacedFigure, gate_for
from reportgen.analysis.runs.contest import Contest, Stage, StageTests
from reportgen.analysis.runs.members import Member, Pooled
from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.inference.between_runs import Figure
from reportgen.inference.design import Design
from reportgen.metrics.metric import BetweenGroups
from reportgen.options.requirements import Requirement, check_every_class
from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Gate
from reportgen.text.spelling import plain


class _Place(NamedTuple):
    slice: tuple[str, str] | None
    label: str | None


def stages_to_judge(members: Sequence[Member], stages: Sequence[Stage]) -> list[int]:
    """The last, and each other pool that was run again on its date."""
    last_day = members[-1].model.document.date
    again = [
        at
        for at, stage in enumerate(stages)
        if members[stage.places[0]].model.document.date == last_day
        and stage.against is not None
        and stages[stage.against].pool == stage.pool
    ]
    if len(stages) - 1 in again:
        return again
    _check_order(members, stages[-1])
    return [*again, len(stages) - 1]


def judge_stage(
    requirement: Requirement,
    members: Sequence[Member],
    pools: Sequence[Pooled],
    stages: Sequence[Stage],
    at: int,
    design: Design,
) -> Gate:
    latest, name = stages[at], pools[stages[at].pool].name
    model = members[latest.places[-1]].model
    for_every_class = requirement.names_every_class and not _slices(requirement, model)
    figures = []
    for place in (
        _every_class(requirement, model) if for_every_class else _places(requirement, model)
    ):
        figure_of: Callable[[Member], Figure] = partial(_figure, requirement.metric.key, place)
        contest = Contest(requirement.metric, members, pools, figure_of)
        estimate = _estimate(requirement, contest, stages, at, design)
        figures.append(
            PlacedFigure(estimate, place.slice, place.label if for_every_class else None)
        )
    return gate_for(requirement, figures, name, None)


def _check_order(members: Sequence[Member], latest: Stage) -> None:
    last = members[latest.places[-1]]
    for place, other in enumerate(members):
        is_same_day = other.model.document.date == last.model.document.date
        is_newer = other.written and last.written and other.written > last.written
        if is_same_day and is_newer and place not in latest.places:
            raise ReportgenError(
                f"Cannot tell which run is the latest. {last.source} and {other.source} have the "
                "same date. The first comes last by name, but the second was saved later. "
                "List the files one by one, with the latest last."
            )


def _estimate(
    requirement: Requirement, contest: Contest, stages: Sequence[Stage], last: int, design: Design
) -> Estimate:
    tests, latest = StageTests(contest, stages), stages[last]
    own = [contest.figures[place].estimate for place in latest.places]
    if undefined := next((estimate for estimate in own if estimate.value is None), None):
        return undefined
    if not requirement.difference:
        return tests.estimate(design, last)
    if latest.against is None:
        return Estimate(None, reason="no-earlier-run")
    change = tests.change(design, latest.against, last)
    if change is None:
        return Estimate(None, reason="either-undefined")
    return Estimate(change.value, change.low, change.high)


def _figure(key: str, place: _Place, member: Member) -> Figure:
    model = member.model
    if place == (None, None):
        return member.figure(key)
    parts = [part for part in model.slices if (part.column, part.value) == place.slice]
    if place.slice and not parts:
        return member.figure_from(Estimate(None, reason="no-samples"))
    holder = parts[0] if parts else model
    if place.label is None:
        return member.figure_from(holder.metrics.get(key))
    if place.label not in holder.per_class:
        return member.figure_from(Estimate(None, reason="never-occurs"))
    return member.figure_from(holder.per_class[place.label].get(key))


def _every_class(requirement: Requirement, model: Evaluation) -> list[_Place]:
    check_every_class(requirement)
    true = [label for label, result in model.per_class.items() if result.support]
    return [_Place(None, label) for label in true or model.labels]


def _slices(requirement: Requirement, model: Evaluation) -> list[tuple[str, str]]:
    wanted = plain(requirement.every or "")
    return [
        (part.column, part.value)
        for part in model.slices
        if wanted in ("slice", plain(part.column))
    ]


def _places(requirement: Requirement, model: Evaluation) -> list[_Place]:
    label = _class_of(requirement, model)
    if requirement.every is None:
        return [_Place(None, label)]
    if not (slices := _slices(requirement, model)):
        hint = did_you_mean(requirement.every, [part.column for part in model.slices])
        raise requirement.fault(
            f"the record of the latest run has no such slices.{hint} Make the records with --slice."
        )
    return [_Place(part, label) for part in slices]


def _class_of(requirement: Requirement, model: Evaluation) -> str | None:
    key = requirement.metric.key
    if isinstance(requirement.metric.formula, BetweenGroups):
        raise requirement.fault("this figure can be required only when a record is made.")
    if requirement.label is not None:
        label = requirement.label.strip("'\"")
        if label not in model.per_class:
            raise requirement.fault(
                f"the latest run has no class {quoted(label)}. It has {listed(model.labels)}."
            )
        return label
    if key in model.metrics:
        return None
    if f"macro_{key}" in model.metrics:
        raise requirement.fault(
            f"name a class, as in {key}[{model.labels[0]}], add 'in every class', "
            f"or use macro_{key}."
        )
    raise requirement.fault(f"the latest run has no {key}. It has {listed(model.metrics, 50)}.")
