"""The options as Python keywords: their types for editors, and their help for help()."""

import datetime
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from reportgen.options.spec import OPTIONS

Column = str | Iterable[Any]  # a column's name, or its values
FilePath = str | os.PathLike[str]


class _Document(TypedDict, total=False):
    output: FilePath | Iterable[FilePath] | None
    title: str | None
    date: str | datetime.date | None
    paper: str | None
    templates: FilePath | None
    logo: FilePath | None
    accent: str | None
    archive: bool | None
    config: FilePath | None


class WorksheetKeywords(_Document, total=False):
    labels: Column | None
    seed: int | None
    variants: int | None
    size: int | None
    scenario: str | None
    topic: str | None
    exam: bool | None
    story: FilePath | None
    lang: str | None


class RecordKeywords(_Document, total=False):
    layout: str | None
    vocabulary: str | None
    notes: FilePath | None
    figures: FilePath | None
    metrics: FilePath | None
    meta: Mapping[str, Any] | Iterable[str] | None
    mlflow: bool | None
    mlflow_run: str | None


class RenderKeywords(RecordKeywords, total=False):
    lang: str | None


class RunsKeywords(RecordKeywords, total=False):
    by: str | Iterable[str] | None
    primary: str | Iterable[str] | None
    require: str | Iterable[str] | None
    mlflow_experiment: str | None


class _Data(RecordKeywords, total=False):
    truth: Column | None
    confidence: Column | None
    score_of: Any
    logits: bool | None
    weight: Column | None
    count: Column | None
    slices: Column | None
    protected: Column | None
    favourable: Any
    id: Column | None
    group: Column | None
    positive: Any
    labels: Column | None
    label_names: FilePath | Iterable[Any] | None
    ignore_label: Any
    case: str | None
    ordinal: bool | None
    multilabel: str | None
    truth_file: FilePath | None
    no_header: bool | None
    sheet: str | int | None
    encoding: str | None
    primary: str | Iterable[str] | None
    threshold: float | str | Iterable[float | str] | None
    tune_on: Any
    cost: str | Mapping[str, float] | None
    prevalence: float | str | None
    bins: int | None
    level: float | str | None
    seed: int | None
    require: str | Iterable[str] | None


class CompareKeywords(_Data, total=False):
    pred: Column | None
    score: Column | None


class EvaluateKeywords(_Data, total=False):
    show: Column | None
    image: Column | None
    image_root: FilePath | None
    story: FilePath | None
    lang: str | None
    matrix: str | None
    cells: str | Mapping[str, int] | None


def with_keywords[Function: Callable[..., Any]](command: str) -> Callable[[Function], Function]:
    """Spell out a function's **options in its signature and its docstring."""

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        names = [name for name, option in OPTIONS.items() if command in option.commands]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in names
            if name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *added])
        lines = [f"  {name}: {OPTIONS[name].help}" for name in names]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        return function

    return spell_out
