"""Assemble one model's record."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reportgen.analysis.examples import KeptRows
from reportgen.analysis.findings import Evidence, find_all, judge_baseline
from reportgen.analysis.gates import judge
from reportgen.analysis.measures import Measures
from reportgen.analysis.population import restate
from reportgen.analysis.requirements import Requirement
from reportgen.analysis.score_summary import summarize_scores
from reportgen.analysis.settle import Settled
from reportgen.analysis.slices import Model, gaps
from reportgen.columns import role_of
from reportgen.record import FORMAT, Cost, Document, Evaluation, Provenance
from reportgen.version import VERSION


def evaluate_model(
    settled: Settled,
    model: Model,
    requirements: Sequence[Requirement],
    document: Document,
    picture_root: Path | None = None,
) -> Evaluation:
    whole, spec, task = model.whole, settled.plan.spec, settled.data.task
    for option, value in (("--cost", spec.cost), ("--prevalence", spec.prevalence)):
        if value:
            settled.require_positive(option)
    gates = [judge(requirement, settled, model, None) for requirement in requirements]
    baseline, scores = judge_baseline(whole), summarize_scores(whole, settled.binned)
    slices = [one.record() for one in model.slices]
    kept = KeptRows(settled, whole, picture_root)
    positive, negative = (
        None if at is None else whole.classes[at] for at in (task.positive, task.negative)
    )
    by_steps = task.grades is not None and np.array_equal(
        np.diff(task.grades), np.ones(task.classes - 1)
    )
    return Evaluation(
        format=FORMAT,
        task=task.kind,
        n=whole.n,
        rows=settled.rows,
        labels=settled.labels.classes,
        positive=positive,
        negative=negative,
        positive_reason=settled.positive_reason,
        ordinal=None if task.grades is None else "steps" if by_steps else "values",
        effective_n=float(whole.cells.w.sum() ** 2 / whole.cells.w2.sum()) if spec.weight else None,
        matrix=whole.matrix,
        metrics=whole.metrics,
        per_class=whole.per_class,
        baseline=baseline,
        scores=scores,
        cost=_cost(whole),
        population=restate(whole.metrics, spec.prevalence) if spec.prevalence else None,
        slices=slices,
        gaps=gaps(slices),
        findings=find_all(Evidence(whole, model.slices, baseline, scores, settled.rows)),
        gates=gates,
        examples=kept.errors(),
        samples=kept.every_sample(),
        provenance=_provenance(settled, whole.model),
        document=document,
    )


def _cost(found: Measures) -> Cost | None:
    prices, margins, at = found.spec.cost, found.labels.margins, found.cells.task.positive
    if not prices:
        return None
    return Cost(
        prices["fp"],
        prices["fn"],
        float(margins.fp[at] * prices["fp"] + margins.fn[at] * prices["fn"]),
    )


def _provenance(settled: Settled, model: int) -> Provenance:
    plan, reading = settled.plan, settled.data.readings.get(model)
    roles: dict[str, list[str]] = {}
    for role, use in plan.uses.items():
        kind, columns = role_of(role), list(use.columns)
        if kind in ("truth", "pred", "score") and role not in (
            "truth:0",
            f"pred:{model}",
            f"score:{model}",
        ):
            continue
        if kind == "score":
            if reading is None:
                continue
            kind = "confidence" if reading.kind == "confidence" else kind
            columns = columns if len(columns) == 1 else [columns[row] for row in reading.rows]
        if (
            kind != "pred"
            or reading is None
            or reading.predictions == "column"
            or reading.kind == "confidence"
        ):
            roles[kind] = list(dict.fromkeys([*roles.get(kind, []), *columns]))
    return Provenance(
        version=VERSION,
        sources=plan.sources(model),
        roles=roles,
        merges=settled.labels.merges(),
        notes=settled.notes[model],
        level=plan.spec.level,
        seed=plan.spec.seed,
    )
