"""The whole check of one record."""

from reportgen.record.checks.comparison import check_comparison
from reportgen.record.checks.demands import require
from reportgen.record.checks.model import check_model
from reportgen.record.checks.runs import check_runs
from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record, models_in
from reportgen.record.runs import Runs


def check_record(record: Record) -> None:
    """Raises ValueError."""
    for model in models_in(record):
        check_model(model)
    if isinstance(record, Comparison):
        check_comparison(record)
    if isinstance(record, Runs):
        check_runs(record)
    for gate in record.gates:
        require(bool(gate.slice) or not gate.slices_failed, "a requirement lacks its slice")
