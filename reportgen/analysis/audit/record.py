"""The whole audit of one record."""

from reportgen.analysis.audit.conclusions import audit_comparison, audit_gates, audit_standing
from reportgen.analysis.audit.figures import audit_figures
from reportgen.analysis.audit.runs import audit_runs
from reportgen.errors import ReportgenError
from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record, models_in
from reportgen.record.runs import Runs


def audit(record: Record, name: str) -> None:
    try:
        for model in models_in(record):
            audit_figures(model)
            audit_standing(model)
        if isinstance(record, Comparison):
            audit_comparison(record)
        if isinstance(record, Runs):
            audit_runs(record)
        audit_gates(record)
    except (ValueError, KeyError) as error:
        problem = f"its parts disagree on {error}" if isinstance(error, KeyError) else error
        raise ReportgenError(
            f"{name} was edited or is damaged: {problem}. Make the report again from its data."
        ) from None
