"""Assemble the record of many runs."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from reportgen.analysis.runs import test_sets
from reportgen.analysis.runs.contest import Contest, StageTests, stages_of
from reportgen.analysis.runs.figures import check_alike, primary_of_runs
from reportgen.analysis.runs.gates import judge_stage, stages_to_judge
from reportgen.analysis.runs.history import latest_drop, steps_of
from reportgen.analysis.runs.members import Member, facts_to_pool_by, pools_of, with_distinct_names
from reportgen.analysis.runs.ranking import rank
from reportgen.inference.design import Design
from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.league import table_figures
from reportgen.options.requirements import Requirement
from reportgen.options.spec import Spec
from reportgen.record.estimates import Estimate
from reportgen.record.runs import Run, Runs, TestSet
from reportgen.record.types import FORMAT, Document, Evaluation, Gate
from reportgen.version import VERSION


def judge_runs(
    members: Sequence[Member],
    spec: Spec,
    requirements: Sequence[Requirement],
    document: Document,
    skipped: list[str],
) -> Runs:
    """Runs of one date keep the order that they are given in."""
    members = sorted(members, key=lambda member: member.model.document.date)
    primary, by = primary_of_runs(members, spec.primary), facts_to_pool_by(members, spec.by)
    check_alike(members, [*primary, *(each.metric.key for each in requirements if not each.label)])
    figures = table_figures(primary, [member.model for member in members])
    groups = list(map(with_distinct_names, test_sets.by_test_set(members)))
    design = Design(members[0].model.provenance.level, seed=0)
    fields = [_Field(group, by, primary[0]) for group in groups]
    widened = design.allowing_for(sum(field.comparisons for field in fields))
    first_with_sizes: dict[Hashable, int] = {}
    judged = []
    for at, (field, name) in enumerate(zip(fields, test_sets.names_of(groups, by), strict=True)):
        first = first_with_sizes.setdefault(test_sets.class_sizes(field.members[0].model), at)
        judged.append(
            field.test_set(name, None if first == at else first, figures, design, widened)
        )
    example = _example(groups, judged, primary)
    return Runs(
        format=FORMAT,
        primary=primary,
        figures=figures,
        by=by,
        test_sets=judged,
        cross_validation=test_sets.across_folds(groups, judged),
        timed=bool(spec.mlflow_experiment),
        gates=_gates(requirements, fields, members[-1].model, design),
        skipped=skipped,
        example_name=example.name,
        example=_bare(example.model),
        document=document,
    )


class _Field:
    """The runs of one test set."""

    def __init__(self, members: Sequence[Member], by: Sequence[str], key: str) -> None:
        self.members, self.pools = members, pools_of(members, by)
        self.stages = stages_of(members, self.pools)
        self._contest = Contest(METRICS[key], members, self.pools, lambda run: run.figure(key))

    @property
    def comparisons(self) -> int:
        """Any two pools could be the best and the worst. History adds pairs only across dates."""
        pools, stages = len(self.pools), len(self.stages)
        return pools * (pools - 1) // 2 + (stages - 1 if stages > pools else 0)

    def test_set(
        self,
        name: str | None,
        resembles: int | None,
        figures: Sequence[str],
        design: Design,
        widened: Design,
    ) -> TestSet:
        members, tests = self.members, StageTests(self._contest, self.stages)
        steps = steps_of(members, self.pools, self.stages, tests, (design, widened))
        pairings = (test_sets.paired_by(member.model) for member in members)
        return TestSet(
            name=name,
            n=members[0].model.n,
            paired_by=next((by for by in pairings if by != "nothing"), "nothing"),
            resembles=resembles,
            runs=[_run(member, figures) for member in members],
            ranking=rank(self._contest, design, widened),
            history=steps,
            drop=latest_drop(self._contest.metric.key, members, steps, tests, widened),
        )


def _run(member: Member, figures: Sequence[str]) -> Run:
    model, estimates = member.model, {key: member.figure(key).estimate for key in figures}
    return Run(
        name=member.name,
        source=member.source,
        date=model.document.date,
        facts=member.facts,
        metrics={
            key: Estimate(own.value, own.low, own.high, reason=own.reason)
            for key, own in estimates.items()
        },
        cut=model.doubtful_cut,
    )


def _gates(
    requirements: Sequence[Requirement], fields: Sequence[_Field], last: Evaluation, design: Design
) -> list[Gate]:
    """On the latest run's test set, and on any other whose latest run has the same name."""

    def latest(field: _Field) -> str:
        return field.pools[field.stages[-1].pool].name

    own = next(field for field in fields if field.members[-1].model is last)
    return [
        replace(
            judge_stage(requirement, field.members, field.pools, field.stages, stage, design),
            test_set=at,
        )
        for requirement in requirements
        for at, field in enumerate(fields)
        if latest(field) == latest(own)
        for stage in stages_to_judge(field.members, field.stages)
    ]


def _example(
    groups: Sequence[Sequence[Member]], judged: Sequence[TestSet], primary: Sequence[str]
) -> Member:
    """The highest run that has the primary figures."""
    in_order = (
        members[place]
        for members, test_set in zip(groups, judged, strict=True)
        for entry in test_set.ranking
        for place in entry.runs
    )
    return next(run for run in in_order if all(key in run.model.metrics for key in primary))


def _bare(model: Evaluation) -> Evaluation:
    """With only what terms are worked on, and the version that pages give as their maker."""
    return replace(
        model,
        slices=[],
        gaps=[],
        fairness=[],
        timelines=[],
        findings=[],
        gates=[],
        examples=[],
        samples=[],
        folds=None,
        provenance=replace(
            model.provenance, version=VERSION, sources=[], roles={}, merges=[], notes=[]
        ),
        document=Document(model.document.date),
    )
