"""The way from a saved record to a report, which needs none of the stages that compute."""

import os
from pathlib import Path

from msgspec.structs import replace

from reportgen.errors import ReportgenError
from reportgen.load.document import make_document
from reportgen.options.spec import Spec
from reportgen.record.opening import open_record
from reportgen.record.types import Comparison
from reportgen.render.files import check_outputs
from reportgen.report import ComparisonReport, Report


def open_report(path: str | os.PathLike[str], spec: Spec) -> Report | ComparisonReport:
    if str(path).lstrip().startswith("{"):
        raise ReportgenError("from_record takes the path of a record, not its text. Save it first.")
    file = Path(path).expanduser()
    inputs = [input_file.absolute() for input_file in (file, *spec.files_read())]
    check_outputs(spec, inputs)
    record = open_record(file)
    record = replace(record, document=make_document(spec, record.document))
    if isinstance(record, Comparison):
        return ComparisonReport(record, spec, inputs)
    return Report(record, spec, inputs)
