"""Open a saved record. Its content is as untrusted as any input."""

import codecs
import io
from pathlib import Path
from typing import Annotated, Any

import msgspec
lazy import pypdf

from reportgen.errors import ReportgenError, file_errors
from reportgen.logs import unprinted
from reportgen.record.checks.record import check_record
from reportgen.record.estimates import COUNTS, Amount, ClassResult, Code, Estimate
from reportgen.record.key_order import restore_order
from reportgen.record.kinds import Record
from reportgen.record.migrations import migrated
from reportgen.record.types import ATTACHMENT, FORMAT


class _Envelope(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


class ForeignFileError(ReportgenError):
    """A file that holds no record at all, as against one whose record is damaged."""


def open_record(file: Path) -> Record:
    with file_errors("read", file):
        return record_in(file.read_bytes(), str(file))


def record_in(content: bytes, name: str) -> Record:
    if content.startswith(b"%PDF"):
        content = _attached(name, content)
    refusal = ReportgenError
    try:
        saved = msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8))
        if not (isinstance(saved, dict) and saved.keys() & {"provenance", "document"}):
            refusal = ForeignFileError
        record: Record = msgspec.convert(
            _in_todays_format(name, saved), Record, dec_hook=_class_result
        )
        restore_order(record)
        check_record(record)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise refusal(
            f"{name} is not a reportgen record, or is damaged: {error}. "
            "To evaluate predictions, use reportgen build."
        ) from None
    return record


def json_schema() -> dict[str, Any]:
    count = msgspec.json.schema(Amount)
    class_result = {
        "type": "object",
        "properties": dict.fromkeys(COUNTS, count),
        "required": list(COUNTS),
        "additionalProperties": {"$ref": "#/$defs/Estimate"},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"reportgen record, format {FORMAT}",
        **msgspec.json.schema(Record, schema_hook=lambda _: class_result),
    }


def _in_todays_format(name: str, saved: Any) -> Any:
    number = msgspec.convert(saved, _Envelope).format
    if number > FORMAT:
        raise ReportgenError(
            f"{name} is a record of format {number}, and this reportgen reads up to "
            f"{FORMAT}. Upgrade reportgen to open it."
        )
    try:
        return migrated(saved)
    # Types are checked only afterwards, so a migration may meet any shape.
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not in format {number} ({error})") from None


def _class_result(_: type, saved: Any) -> ClassResult:
    result = ClassResult(msgspec.convert(saved, dict[Code, Amount | Estimate]))
    for key in dict.fromkeys([*COUNTS, *result]):
        if key not in result or isinstance(result[key], Estimate) == (key in COUNTS):
            raise ValueError(f"Expected {'a count' if key in COUNTS else 'an estimate'} as `{key}`")
    return result


def _attached(name: str, content: bytes) -> bytes:
    try:
        with unprinted("pypdf"):
            return pypdf.PdfReader(io.BytesIO(content)).attachments[ATTACHMENT][0]
    # On a damaged file pypdf raises nearly any built-in error.
    except Exception as error:  # noqa: BLE001
        raise (ForeignFileError if isinstance(error, KeyError) else ReportgenError)(
            f"{name} has no readable reportgen record attached. Use a review or summary PDF "
            "that reportgen wrote."
        ) from None
