"""Refuse a --vocabulary whose words would be untrue of the data."""

from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.record.kinds import Record, models_in


def check_vocabulary_fits(record: Record) -> None:
    model = models_in(record)[0]
    if record.document.vocabulary != "credit":
        return
    if model.task != "binary":
        raise ReportgenError(
            "--vocabulary credit needs exactly two classes, default and no default, but the "
            f"classes in these data are {listed(model.labels, 4)}."
        )
    sizes = [model.per_class[str(label)].support for label in (model.positive, model.negative)]
    if model.positive_reason != "given" and sizes[0] > sizes[1]:
        raise ReportgenError(
            "With --vocabulary credit, the positive class means a default. Nobody said which class "
            f"that is, and {quoted(model.positive)} is the commoner one.",
            *(
                Advice(f"If {quoted(label)} is a default", {"positive": label})
                for label in (model.negative, model.positive)
            ),
        )
    if model.favourable == model.positive:
        raise ReportgenError(
            "With --vocabulary credit, the positive class means a default, but "
            f"{quoted(model.positive)} is both positive and favourable.",
            Advice(f"If {quoted(model.negative)} is a default", {"positive": model.negative}),
        )
