"""Open a saved record. Its content is as untrusted as any input."""

import io
import logging
import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from reportgen.authoring import make_document
from reportgen.errors import ReportgenError, file_errors, quoted
from reportgen.logs import captured
from reportgen.output import check_outputs
from reportgen.record import ATTACHMENT, FORMAT, NO_PREDICTION, Comparison, Evaluation, Record
from reportgen.report import ComparisonReport, Report
from reportgen.spec import Spec


class _Envelope(msgspec.Struct):
    format: int
    models: msgspec.Raw = msgspec.Raw()


def open_report(path: str | os.PathLike[str], spec: Spec) -> Report | ComparisonReport:
    if str(path).lstrip().startswith("{"):
        raise ReportgenError("from_record takes the path of a record, not its text. Save it first.")
    file = Path(path).expanduser()
    inputs = [one.absolute() for one in (file, *spec.files_read())]
    check_outputs(spec, inputs)
    record = _read_record(file)
    record = replace(record, document=make_document(spec, record.document))
    if isinstance(record, Comparison):
        return ComparisonReport(record, spec, inputs, saved_as=file)
    return Report(record, spec, inputs, saved_as=file)


def json_schema() -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components([Evaluation, Comparison])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"reportgen record, format {FORMAT}",
        "oneOf": list(references),
        "$defs": definitions,
    }


def _read_record(file: Path) -> Record:
    with file_errors("read", file):
        content = file.read_bytes()
    content = (
        _attached(file, content)
        if content.startswith(b"%PDF")
        else content.removeprefix(b"\xef\xbb\xbf")
    )
    try:
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.format > FORMAT:
            raise ReportgenError(
                f"{file} is a record of format {envelope.format}, and this reportgen reads up to "
                f"{FORMAT}. Upgrade reportgen to open it."
            )
        record: Record = msgspec.json.decode(
            content, type=Comparison if envelope.models else Evaluation
        )
        for evaluation in record.models.values() if isinstance(record, Comparison) else [record]:
            _check_names(evaluation)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise ReportgenError(
            f"{file} is not a reportgen record, or is damaged: {error}. "
            "To evaluate predictions, use reportgen build."
        ) from None
    return record


def _check_names(record: Evaluation) -> None:
    used = {*record.matrix, *(pred for row in record.matrix.values() for pred in row)}
    unknown = (used | {record.positive, record.negative}) - {*record.labels, NO_PREDICTION, None}
    unknown |= set(record.labels) ^ set(record.per_class)
    if unknown:
        raise ValueError(f"its parts disagree on the class {quoted(min(map(str, unknown)))}")
    for label, result in record.per_class.items():
        row = record.matrix.get(label, {})
        if (
            record.task != "multilabel"
            and abs(sum(row.values()) - result.support) > 1e-9 * result.support
        ):
            raise ValueError(f"its matrix and its results disagree on {quoted(label)}")


def _attached(file: Path, content: bytes) -> bytes:
    import pypdf

    try:
        with captured("pypdf", logging.WARNING):
            return pypdf.PdfReader(io.BytesIO(content)).attachments[ATTACHMENT][0]
    # On a damaged file pypdf raises nearly any built-in error.
    except Exception:  # noqa: BLE001
        raise ReportgenError(
            f"{file} carries no readable record. Review and summary PDFs from reportgen do."
        ) from None
