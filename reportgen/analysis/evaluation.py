"""Assemble one model's record. Its sources and pictures are added later, by whoever opens files."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from reportgen.analysis.baseline import judge_baseline
from reportgen.analysis.examples import KeptRows
from reportgen.analysis.fairness import fairness_of
from reportgen.analysis.findings.evidence import Evidence
from reportgen.analysis.findings.rules import find_all
from reportgen.analysis.gates import judge
from reportgen.analysis.measurement import Measurement, Model
from reportgen.analysis.pairing import folding_of
from reportgen.analysis.population import restate
from reportgen.analysis.primary import primary_of
from reportgen.analysis.provenance import provenance
from reportgen.analysis.scores.summary import summarize_scores
from reportgen.analysis.slices import describe_slice, gaps
from reportgen.metrics.task import Task
from reportgen.options.requirements import Requirement
from reportgen.options.spec import Spec
from reportgen.record.types import FORMAT, Cost, Document, Evaluation, Timeline
from reportgen.settle.dataset import Dataset
lazy from reportgen.analysis.timelines import timelines_of


def evaluate_model(
    dataset: Dataset,
    model: Model,
    spec: Spec,
    requirements: Sequence[Requirement],
    document: Document,
) -> Evaluation:
    whole, task = model.whole, model.whole.task
    for option, value in (("--cost", spec.cost), ("--prevalence", spec.prevalence)):
        if value:
            dataset.require_positive(option)
    gates = [judge(requirement, dataset, model) for requirement in requirements]
    baseline, scores = judge_baseline(whole), summarize_scores(whole, spec, dataset.binned)
    slices = [describe_slice(part, dataset.description.only_protected) for part in model.slices]
    primary, kept = primary_of(dataset, whole, spec.primary), KeptRows(dataset, whole)
    fairness, timelines = fairness_of(dataset, model), _timelines(dataset, model, primary)
    cost = _cost(whole, spec.cost) if spec.cost else None
    evidence = Evidence(
        whole,
        model.slices,
        baseline,
        scores,
        cost,
        dataset.rows,
        dataset.favourable,
        fairness,
        timelines,
        spec.vocabulary or "ml",
    )
    return Evaluation(
        format=FORMAT,
        task=task.kind,
        n=whole.n,
        rows=dataset.rows,
        labels=dataset.labels.classes,
        positive=None if task.positive is None else whole.classes[task.positive],
        negative=None if task.negative is None else whole.classes[task.negative],
        positive_reason=dataset.positive_reason,
        ordinal=_scale(task),
        effective_n=whole.design.size(whole.cells.amounts) if spec.weight else None,
        matrix=whole.matrix,
        metrics=whole.metrics,
        primary=primary,
        per_class=whole.per_class,
        baseline=baseline,
        scores=scores,
        cost=cost,
        population=restate(whole.metrics, spec.prevalence) if spec.prevalence else None,
        groups=dataset.groups,
        slices=slices,
        gaps=gaps(slices),
        favourable=None if dataset.favourable is None else whole.classes[dataset.favourable],
        fairness=fairness,
        timelines=timelines,
        folds=folding_of(dataset, whole),
        findings=find_all(evidence),
        gates=gates,
        examples=kept.errors(),
        samples=kept.every_sample(),
        provenance=provenance(dataset, whole.model, whole.design),
        document=document,
    )


def _timelines(dataset: Dataset, model: Model, primary: Sequence[str]) -> list[Timeline]:
    if not any(use.period for use in dataset.description.uses.values()):
        return []
    # Imported here because it needs SciPy, which takes a tenth of a second.
    return timelines_of(dataset, model, primary)


def _scale(task: Task) -> Literal["steps", "values"] | None:
    if task.grades is None:
        return None
    return "steps" if (np.diff(task.grades) == 1).all() else "values"


def _cost(whole: Measurement, prices: dict[str, float]) -> Cost:
    fp, fn = (errors[whole.task.positive] for errors in (whole.margins.fp, whole.margins.fn))
    return Cost(prices["fp"], prices["fn"], float(fp * prices["fp"] + fn * prices["fn"]))
