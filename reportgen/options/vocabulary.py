"""Refuse a --vocabulary whose words would be untrue of the data."""

from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.record.types import Comparison, Record


def check_vocabulary_fits(record: Record) -> None:
    model = next(iter(record.models.values())) if isinstance(record, Comparison) else record
    if record.document.vocabulary != "credit":
        return
    if model.task != "binary":
        raise ReportgenError(
            "--vocabulary credit needs exactly two classes, default and no default, but the "
            f"classes in these data are {listed(model.labels, 4)}."
        )
    if model.favourable == model.positive:
        raise ReportgenError(
            "With --vocabulary credit, the positive class means a default, but "
            f"{quoted(model.positive)} is both positive and favourable.",
            Advice(f"If {quoted(model.negative)} is a default", {"positive": model.negative}),
        )
