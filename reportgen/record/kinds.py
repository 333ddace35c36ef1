"""The kinds of record that can be saved."""

from msgspec import json

from reportgen.record.comparison import Comparison
from reportgen.record.runs import Runs
from reportgen.record.types import Evaluation

Record = Evaluation | Comparison | Runs


def models_in(record: Record) -> list[Evaluation]:
    match record:
        case Evaluation():
            return [record]
        case Comparison():
            return list(record.models.values())
        case Runs():
            return [record.example]


def to_json(record: Record) -> bytes:
    return json.format(json.encode(record), indent=1) + b"\n"
