"""The way from a saved record to a report."""

import os

from msgspec.structs import replace

from reportgen.analysis.audit.record import audit
from reportgen.errors import ReportgenError, UsageError, quoted
from reportgen.load.document import make_document
from reportgen.options.spec import Spec
from reportgen.options.vocabulary import check_vocabulary_fits
from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record
from reportgen.record.opening import open_record
from reportgen.record.runs import Runs
from reportgen.render.files import as_path, check_outputs
from reportgen.report import ComparisonReport, Report, RunsReport


def open_report(path: str | os.PathLike[str], spec: Spec) -> Report | ComparisonReport | RunsReport:
    if str(path).lstrip().startswith("{"):
        raise ReportgenError("from_record takes the path of a record, not its text. Save it first.")
    file = as_path(path)
    inputs = [input_file.absolute() for input_file in (file, *spec.files_read())]
    record = open_record(file)
    check_outputs(spec, inputs, has_a_table=record.kind != "model")
    audit(record, str(file))
    _check_requirements_were_judged(record, spec)
    record = replace(record, document=make_document(spec, record.document))
    check_vocabulary_fits(record)
    if isinstance(record, Comparison):
        return ComparisonReport(record, spec, inputs)
    if isinstance(record, Runs):
        return RunsReport(record, spec, inputs)
    return Report(record, spec, inputs)


def _check_requirements_were_judged(record: Record, spec: Spec) -> None:
    """A config file may hold requirements, but only the data can settle a new one."""
    judged = {"".join(gate.requirement.split()) for gate in record.gates}
    for requirement in spec.require:
        is_for_comparisons = requirement.lstrip().startswith("diff")
        applies = record.kind != "model" or not is_for_comparisons
        if applies and "".join(requirement.split()) not in judged:
            raise UsageError(
                f"{spec.config} requires {quoted(requirement)}, which this record was not judged "
                "by. Make the report again from its data, or use a config file without it."
            )
