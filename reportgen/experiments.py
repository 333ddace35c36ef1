"""The way from the records of many runs to a report on them."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reportgen.analysis.audit.record import audit
from reportgen.analysis.runs.experiment import judge_runs
from reportgen.analysis.runs.members import Member
from reportgen.errors import ReportgenError, UsageError
from reportgen.load.document import make_document
from reportgen.load.records import Opened, RecordFiles, without_copies
from reportgen.options.primary import with_primary_keys
from reportgen.options.requirements import parse_requirement
from reportgen.options.spec import Spec
from reportgen.options.vocabulary import check_vocabulary_fits
from reportgen.record.comparison import Comparison
from reportgen.record.types import Document
from reportgen.render.files import as_path, check_outputs
from reportgen.report import ComparisonReport, Report, RunsReport
from reportgen.text.facts import is_seed
from reportgen.text.values import as_text
lazy from reportgen.integrations.mlflow_experiment import logged_runs


def report_on_runs(records: Any, spec: Spec) -> RunsReport:
    spec = with_primary_keys(spec)
    requirements = list(map(parse_requirement, spec.require))
    if (records is None) == (spec.mlflow_experiment is None):
        raise UsageError(
            "Give either the records of the runs or --mlflow-experiment, but not both."
        )
    check_outputs(spec, spec.files_read(), has_a_table=True)
    files = RecordFiles(spec.output)
    if spec.mlflow_experiment:
        opened, skipped = logged_runs(spec.mlflow_experiment)
    else:
        opened, skipped = without_copies(list(_opened(records, files))), files.skipped
    if not opened:
        raise UsageError("There are no runs. Pass their records, reports or folders.")
    inputs = [*files.read, *(file.absolute() for file in spec.files_read())]
    check_outputs(spec, inputs, has_a_table=True)
    for run in opened:
        audit(run.record, run.source)
    members = [member for run in opened for member in _members(run, spec)]
    _refuse_copies(members)
    record = judge_runs(members, spec, requirements, _document(opened, spec), skipped)
    check_vocabulary_fits(record)
    return RunsReport(record, spec, inputs)


def _opened(records: Any, files: RecordFiles) -> Iterator[Opened]:
    """A mapping gives each run its name."""
    if isinstance(records, Mapping):
        for name, item in records.items():
            for run in _opened([item], files):
                titled = replace(run.record.document, title=as_text(str(name)))
                source = repr(titled.title) if isinstance(item, Report) else run.source
                yield replace(run, record=replace(run.record, document=titled), source=source)
        return
    is_one = isinstance(records, str) or not isinstance(records, Iterable)
    for number, item in enumerate([records] if is_one else records, 1):
        if isinstance(item, Report | ComparisonReport):
            sources = item.record.provenance.sources if isinstance(item, Report) else []
            stems = [Path(source.name).stem for source in sources if source.kind == "file"]
            yield Opened(item.record, (*stems[-1:], f"run {number}"), f"report {number}")
        elif isinstance(item, str | os.PathLike):
            yield from files.opened(as_path(item))
        else:
            raise UsageError(
                "Each run must be a report, or the path of a record or a folder, but number "
                f"{number} is of the type {type(item).__name__}."
            )


def _members(run: Opened, spec: Spec) -> Iterator[Member]:
    """Each model of a comparison is a run."""
    record, document = run.record, run.record.document
    facts = run.facts | document.meta
    if "title" in spec.by and document.title:
        facts = {"title": document.title} | facts
    if isinstance(record, Comparison):
        for name, model in record.models.items():
            yield Member(model, (name, *run.names), run.source, facts, run.written)
    else:
        seeds = [f"{document.title}, seed {seed}" for fact, seed in facts.items() if is_seed(fact)]
        titles = (document.title, *seeds[:1]) if document.title else ()
        yield Member(record, (*titles, *run.names), run.source, facts, run.written)


def _refuse_copies(members: list[Member]) -> None:
    """A copy would count as another seed, and make the spread look smaller than it is."""
    seen: dict[Hashable, Member] = {}
    for member in (member for member in members if any(map(is_seed, member.facts))):
        model = member.model
        content = model.document.date, model.document.title, *member.facts.items()
        if (
            first := seen.setdefault((content, *model.metrics.values()), member)
        ) is not member and first.source != member.source:
            raise ReportgenError(
                f"{first.source} and {member.source} have the same date, facts and results, so one "
                "run would be counted twice. Leave one of them out."
            )


def _document(opened: list[Opened], spec: Spec) -> Document:
    """It takes the title and the vocabulary that all the runs share, if they do."""
    document = make_document(spec)
    titles = {run.record.document.title for run in opened}
    vocabularies = {run.record.document.vocabulary for run in opened}
    shared = titles.pop() if len(titles) == 1 else None
    return replace(
        document,
        title=spec.title or shared or spec.mlflow_experiment,
        vocabulary=spec.vocabulary or (vocabularies.pop() if len(vocabularies) == 1 else "ml"),
    )
