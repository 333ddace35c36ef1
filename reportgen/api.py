"""The Python API. Keywords mirror the command line's options, and docs/python.md lists them."""

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any

from reportgen.report import ComparisonReport, Report, Worksheets
from reportgen.spec import make_spec

Column = str | Iterable[Any]  # a column's name, or its values
_COLUMN_OPTIONS = ("truth", "pred", "score", "confidence", "weight", "count", "id", "image")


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

    options |= {"truth": truth, "pred": pred, "score": score, "slices": slices}
    arrays = _take_arrays(options, data)
    spec = make_spec("build", options | {"labels": labels, "positive": positive})
    return pipeline.build(data, spec, arrays).delivered()


def compare(models: Any, **options: Any) -> ComparisonReport:
    """Compare models on the same rows. The first is the baseline.

    `models` maps names to paths or frames, or to arrays of predictions if `truth` is an array. It
    may also be a list of paths, or one table with a list of its columns as `pred` or `score`.
    """
    from reportgen import pipeline

    arrays = _take_arrays(options, models)
    if "truth" in arrays and isinstance(models, Mapping):
        arrays |= {str(name): values for name, values in models.items()}
        models, options["pred"] = None, list(map(str, models))
    return pipeline.compare(models, make_spec("compare", options), arrays).delivered()


def from_record(path: str | os.PathLike[str], **options: Any) -> Report | ComparisonReport:
    """Open a saved JSON record, or a review or summary PDF, which carries one."""
    from reportgen import saved

    return saved.open_report(path, make_spec("render", options)).delivered()


def worksheets(**options: Any) -> Worksheets:
    """Make a different practice problem for each student, and the key to them all."""
    from reportgen import pipeline

    return pipeline.worksheets(make_spec("worksheets", options)).delivered()


def _take_arrays(options: dict[str, Any], data: Any) -> dict[str, Any]:
    """Replace values that were passed in place of column names, and return them as columns."""
    arrays = {}
    for key in _COLUMN_OPTIONS:
        value = options.get(key)
        lists_columns = (
            data is not None
            and key in ("pred", "score", "confidence")
            and _names_columns(value, data)
        )
        if value is None or isinstance(value, str) or lists_columns:
            continue
        if isinstance(value, int):
            continue  # the name of a frame's column
        arrays[key], options[key] = value, key
    for key in ("slices", "show"):
        if isinstance(options.get(key), Mapping):
            arrays |= {str(name).partition(":")[0]: values for name, values in options[key].items()}
            options[key] = list(options[key])
    return arrays


def _names_columns(value: Any, data: Any) -> bool:
    if not isinstance(value, list | tuple) or not all(isinstance(name, str) for name in value):
        return False
    # Beside a frame, a list of text may be the predictions themselves: one for each row.
    if isinstance(data, Mapping):
        first = next(iter(data.values()), "")
        rows = len(first) if isinstance(first, Sized) and not isinstance(first, str) else None
        return len(value) != rows or all(name in data for name in value)
    rows = getattr(data, "shape", [None])[0]
    columns = (
        data.column_names if hasattr(type(data), "column_names") else getattr(data, "columns", ())
    )
    return len(value) != rows or all(name in columns for name in value)
