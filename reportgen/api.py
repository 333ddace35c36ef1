"""The Python API. Keywords mirror the command line's options, and docs/python.md lists them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reportgen.options.checking import make_spec
from reportgen.report import ComparisonReport, Report, Worksheets

Column = str | Iterable[Any]  # a column's name, or its values


def evaluate(
    data: Any = None,
    *,
    truth: Column | None = None,
    pred: Column | None = None,
    score: Column | None = None,
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    slices: str | Sequence[str] | Mapping[str, Iterable[Any]] | None = None,
    **options: Any,
) -> Report:
    """Evaluate one model.

    `data` is a path, a list of paths, a data frame (pandas, Polars, Arrow, DuckDB or Spark), or
    nothing if the columns are passed as arrays. Raises ReportgenError for any fault in the input.
    """
    from reportgen import pipeline
    from reportgen.load.arguments import take_arrays

    options |= {"truth": truth, "pred": pred, "score": score, "slices": slices}
    arrays = take_arrays(options, data)
    spec = make_spec("build", options | {"labels": labels, "positive": positive})
    return pipeline.build(data, spec, arrays).delivered()


def compare(models: Any, **options: Any) -> ComparisonReport:
    """Compare models on the same rows. The first is the baseline.

    `models` maps names to paths or frames, or, if `truth` is an array, to arrays of predictions or
    of probabilities. It may also be a list of paths, or one table with a list of its columns as
    `pred` or `score`.
    """
    from reportgen import pipeline
    from reportgen.load.arguments import as_tables, take_arrays

    if isinstance(models, Mapping) and not isinstance(options.get("truth"), str | None):
        models = as_tables(models, options)
    arrays = take_arrays(options, models)
    return pipeline.compare(models, make_spec("compare", options), arrays).delivered()


def from_record(path: str | os.PathLike[str], **options: Any) -> Report | ComparisonReport:
    """Open a saved JSON record, or a review or summary PDF, which carries one."""
    from reportgen.reopen import open_report

    return open_report(path, make_spec("render", options)).delivered()


def worksheets(**options: Any) -> Worksheets:
    """Make a different practice problem for each student, and the key to them all."""
    from reportgen import pipeline

    return pipeline.worksheets(make_spec("worksheets", options)).delivered()
