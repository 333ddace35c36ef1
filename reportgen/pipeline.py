"""The one way from an input to a report, for the command line and the API alike."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from reportgen.analysis.evaluation import evaluate_model
from reportgen.analysis.requirements import parse_requirements
from reportgen.analysis.scoring import settle_with_scores
from reportgen.analysis.settle import Settled
from reportgen.analysis.slices import measure_models
from reportgen.authoring import make_document
from reportgen.counts import Counts
from reportgen.errors import ReportgenError, UsageError
from reportgen.load.plan import Plan, plan_cells, plan_matrix, plan_tables
from reportgen.load.sources import STDIN, bare_name, open_tables, shards
from reportgen.load.table import Table
from reportgen.output import check_outputs
from reportgen.record import ClassSet, Exercise
from reportgen.report import ComparisonReport, Report, Worksheets
from reportgen.spec import Spec
from reportgen.tally.batches import add_up, tally

Progress = Callable[[float, int], None]  # the share of the input, and the rows, read so far
_NO_ARRAYS: Mapping[str, Any] = {}


def build(
    data: Any, spec: Spec, arrays: Mapping[str, Any] = _NO_ARRAYS, progress: Progress | None = None
) -> Report:
    if (data is None and not arrays) == (spec.cells is None):
        raise UsageError(
            "Give a file of predictions (in Python, a frame or arrays), or --cells: one of the two."
        )
    requirements, inputs = parse_requirements(spec, comparing=False), _files([data], spec)
    document, picture_root = make_document(spec), _picture_root(data, spec)
    with ExitStack() as cleanup:
        if spec.cells:
            plan = plan_cells(spec)
        elif spec.matrix:
            plan = plan_matrix(_tables(data, arrays, spec, cleanup), spec)
        else:
            plan = _plan([data], arrays, spec, cleanup)
        settled = _settled(plan, progress)
        (model,) = measure_models(settled, [None])
        return Report(
            evaluate_model(settled, model, requirements, document, picture_root), spec, inputs
        )


def compare(
    models: Any,
    spec: Spec,
    arrays: Mapping[str, Any] = _NO_ARRAYS,
    progress: Progress | None = None,
) -> ComparisonReport:
    from reportgen.analysis.comparison import compare_models

    names, sources = _named_models(models, spec)
    requirements, inputs = parse_requirements(spec, comparing=True), _files(sources, spec)
    document = make_document(spec)
    with ExitStack() as cleanup:
        plan = _plan(sources, arrays, spec, cleanup, names)
        settled = _settled(plan, progress)
        measured = measure_models(settled, _distinct(names or _column_names(plan)))
        return ComparisonReport(
            compare_models(settled, measured, requirements, document), spec, inputs
        )


def worksheets(spec: Spec) -> Worksheets:
    from reportgen.analysis.exercises import make_problems

    exercises = []
    for variant, problem in enumerate(make_problems(spec), 1):
        positive, negative = problem.classes
        truth = [positive, negative, positive, negative]
        pred = [positive, positive, negative, negative]
        rows = {
            "truth": [truth[cell] for cell in problem.order],
            "pred": [pred[cell] for cell in problem.order],
        }
        own = Spec(labels=problem.classes, positive=positive, case="sensitive", date=spec.date)
        exercises.append(Exercise(variant, problem.scenario, build(rows, own).record))
    return Worksheets(ClassSet(exercises, spec.seed, make_document(spec)), spec, _files([], spec))


def _paths(data: Any) -> list[Path]:
    """The paths that `data` is, if it is nothing but paths."""
    items = data if isinstance(data, list | tuple) else [data]
    is_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return [Path(item).expanduser() for item in items] if is_paths else []


def _files(sources: Sequence[Any], spec: Spec) -> list[Path]:
    """Every file that the run reads, having made sure that it writes to none of them."""
    named = [path for data in sources for path in _paths(data) if path != STDIN]
    files = [file for path in [*named, *spec.files_read()] for file in shards(path)]
    check_outputs(spec, files)
    return [file.absolute() for file in files]


def _picture_root(data: Any, spec: Spec) -> Path | None:
    first = next((path for path in _paths(data) if path != STDIN), None)
    if spec.image and not spec.image_root and first is None:
        raise UsageError("--image needs --image-root, the folder that pictures may be read from.")
    return spec.image_root or (first and (first if first.is_dir() else first.parent))


def _tables(
    data: Any, arrays: Mapping[str, Any], spec: Spec, cleanup: ExitStack
) -> Sequence[Table]:
    is_spark = type(data).__module__.startswith("pyspark.sql")
    if arrays and (_paths(data) or is_spark):
        raise UsageError(f"With a file or Spark, {next(iter(arrays))}= must name a column.")
    if _paths(data):
        return open_tables(_paths(data), spec, cleanup)
    if is_spark:
        from reportgen.integrations.spark import SparkTable

        return [SparkTable(data)]
    from reportgen.load.frames import frame_table

    return [frame_table(data, arrays, spec.matrix is not None)]


def _plan(
    sources: Sequence[Any],
    arrays: Mapping[str, Any],
    spec: Spec,
    cleanup: ExitStack,
    models: Sequence[str] | None = None,
) -> Plan:
    """`models` is None unless comparing, and then has the names that are known by now."""
    truth_file = open_tables([spec.truth_file], spec, cleanup) if spec.truth_file else []
    inputs = [_tables(data, arrays, spec, cleanup) for data in sources]
    for name, data, tables in zip(models or (), sources, inputs, strict=False):
        if not _paths(data):
            tables[0].name = name
    return plan_tables(inputs, truth_file, spec, compare=models is not None)


def _settled(plan: Plan, progress: Progress | None) -> Settled:
    cuts = (0.5, *plan.spec.threshold)

    def tallies() -> Iterator[Counts]:
        rows = 0
        for batch in plan.batches():
            yield tally(batch, cuts)
            rows += len(batch)
            if progress:
                progress(plan.share_read(), rows)

    # A table that is spread over machines counts its own parts, with the same tally.
    count_remotely = getattr(plan.parts[0].tables[0], "count", None) if plan.parts else None
    counts = add_up(count_remotely(plan, cuts) if count_remotely else tallies(), plan.check_limits)
    if counts is None:
        raise ReportgenError(f"{plan.name()}: there is a header but no rows.")
    plan.start_fingerprints()
    return settle_with_scores(counts, plan)


def _named_models(models: Any, spec: Spec) -> tuple[list[str], list[Any]]:
    """The models' names, unless their columns will name them; and each one's data."""
    if isinstance(models, Mapping) and len(models) > 1 and not _is_table_of_columns(models, spec):
        return list(map(str, models)), list(models.values())
    paths = _paths(models)
    if len(paths) < 2:
        return [], [models]
    names = list(map(bare_name, paths))
    if len(set(names)) < len(names):
        names = [
            f"{path.absolute().parent.name}/{name}" for path, name in zip(paths, names, strict=True)
        ]
    return names, paths


def _is_table_of_columns(models: Mapping[Any, Any], spec: Spec) -> bool:
    return any(
        len(columns) > 1 and set(columns) <= set(models) for columns in (spec.pred, spec.score)
    )


def _column_names(plan: Plan) -> list[str]:
    uses, cuts = plan.uses, plan.spec.threshold
    role = "pred" if len(plan.spec.pred) > 1 else "score"
    names = [uses[f"{role}:{model}"].columns[0] for model in range(plan.models)]
    if len(set(names)) < len(names) == len(cuts):
        return [f"{name} at {cut:g}" for name, cut in zip(names, cuts, strict=True)]
    return names


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
