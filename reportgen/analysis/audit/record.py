"""The whole audit of one record."""

from reportgen.analysis.audit.conclusions import audit_comparison, audit_gates, audit_standing
from reportgen.analysis.audit.figures import audit_figures
from reportgen.errors import ReportgenError
from reportgen.record.types import Comparison, Record


def audit(record: Record, name: str) -> None:
    try:
        for model in record.models.values() if isinstance(record, Comparison) else [record]:
            audit_figures(model)
            audit_standing(model)
        if isinstance(record, Comparison):
            audit_comparison(record)
        audit_gates(record)
    except (ValueError, KeyError) as error:
        problem = f"its parts disagree on {error}" if isinstance(error, KeyError) else error
        raise ReportgenError(
            f"{name} was edited or is damaged: {problem}. Make the report again from its data."
        ) from None
