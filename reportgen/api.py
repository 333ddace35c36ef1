"""The Python API. Keywords mirror the command line's options, and docs/python.md lists them."""

from collections.abc import Mapping
from typing import Any, Unpack

from reportgen.options.checking import make_spec
from reportgen.options.keywords import (
    Column,
    CompareKeywords,
    EvaluateKeywords,
    FilePath,
    RenderKeywords,
    RunsKeywords,
    WorksheetKeywords,
    with_keywords,
)
from reportgen.report import ComparisonReport, Report, RunsReport
from reportgen.sheets import Worksheets
lazy from reportgen import courses, pipeline
lazy from reportgen.experiments import report_on_runs
lazy from reportgen.load.arguments import as_tables, in_rows, is_values, models_in_rows, take_arrays
lazy from reportgen.load.hugging_face import take_shared_truth, unpack_outputs
lazy from reportgen.reopen import open_report


@with_keywords("build")
def evaluate(
    data: Any = None,
    pred: Column | None = None,
    score: Column | None = None,
    **options: Unpack[EvaluateKeywords],
) -> Report:
    """Evaluate one model: evaluate(y_true, y_pred), evaluate(y_true, y_score) or evaluate(table).

    `data` is the true classes, a path, a list of paths, a data frame (pandas, Polars, Arrow, DuckDB
    or Spark), or nothing if the columns are passed as arrays. Raises ReportgenError for any fault
    in the input.
    """
    given: dict[str, Any] = {**options, "pred": pred, "score": score}
    data = unpack_outputs(data, given)
    has_answers = any(not isinstance(given.get(key), str | None) for key in ("pred", "score"))
    if has_answers and given.get("truth") is None and is_values(data):
        data, given["truth"] = None, data
    arrays = take_arrays(given, data, [] if data is None else [data])
    if data is None:
        arrays = in_rows(arrays, given)
        # Found by its name, and not given, the second argument may hold classes or probabilities.
        if given["score"] is None and given["pred"] == "pred":
            given["pred"] = None
    return pipeline.build(data, make_spec("build", given), arrays).delivered()


@with_keywords("compare")
def compare(models: Any, **options: Unpack[CompareKeywords]) -> ComparisonReport:
    """Compare models on the same rows. The first is the baseline.

    `models` maps names to paths or frames, or, if `truth` is an array, to arrays of predictions or
    of probabilities. It may also be a list of paths, or one table with a list of its columns as
    `pred` or `score`.
    """
    given: dict[str, Any] = dict(options)
    if isinstance(models, Mapping):
        take_shared_truth(models.values(), given)
    are_arrays = isinstance(models, Mapping) and not isinstance(given.get("truth"), str | None)
    if are_arrays:
        models = as_tables(models, given)
    tables = list(models.values()) if isinstance(models, Mapping) else models
    arrays = take_arrays(given, models, tables if isinstance(tables, list) else [tables])
    if are_arrays:
        models, arrays = models_in_rows(models, arrays, given)
    return pipeline.compare(models, make_spec("compare", given), arrays).delivered()


@with_keywords("runs")
def runs(records: Any = None, **options: Unpack[RunsKeywords]) -> RunsReport:
    """Rank runs, pool their seeds and find regressions, from their records alone.

    `records` is a list of reports, or of paths of records, PDFs and folders. A mapping also names
    the runs. Runs of one date count as made in the order given.
    """
    return report_on_runs(records, make_spec("runs", options)).delivered()


@with_keywords("render")
def from_record(
    path: FilePath, **options: Unpack[RenderKeywords]
) -> Report | ComparisonReport | RunsReport:
    """Open a saved JSON record, or a review or summary PDF, which carries one."""
    return open_report(path, make_spec("render", options)).delivered()


@with_keywords("worksheets")
def worksheets(**options: Unpack[WorksheetKeywords]) -> Worksheets:
    """Make a different practice problem for each student, and the key to them all."""
    return courses.worksheets(make_spec("worksheets", options)).delivered()
