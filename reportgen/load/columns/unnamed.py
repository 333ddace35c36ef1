"""Tables whose first line is data."""

from reportgen.errors import Advice
from reportgen.load.columns.glance import Glance
from reportgen.load.table import Table
from reportgen.options.spec import Spec

_FEW_COLUMNS = 50


def refuse_data_as_header(table: Table, spec: Spec) -> None:
    """Refuse a header of which some name recurs in its own column, or whose names are scores."""
    if spec.no_header or not table.may_lack_header or len(table.header) > _FEW_COLUMNS:
        return
    cells = table.peek(range(len(table.header)))
    columns = [Glance(str(number), values) for number, values in enumerate(cells, 1)]
    names = [Glance("", [name]) for name in table.header]
    recurring = [
        column for column, name in zip(columns, names, strict=True) if name.classes & column.classes
    ]
    if not recurring and not any(name.holds_scores for name in names):
        return
    classes = {key for column in recurring if not column.holds_scores for key in column.classes}
    labels = [
        column.name for column in columns if column.classes & classes and not column.holds_scores
    ]
    scores = [column.name for column in columns if column.holds_scores]
    if len(labels) > 1:
        pairs = [(labels[-2], "pred", labels[-1]), (labels[-1], "pred", labels[-2])]
    else:
        pairs = [(truth, "score", score) for truth in labels for score in scores[:1]]
    advice = [
        Advice(
            f"If column {truth} is the truth and column {answer} the model's",
            {"no_header": True, "truth": truth, option: answer},
        )
        for truth, option, answer in pairs
    ]
    raise table.fault(
        "the first line looks like data, not like the names of columns.",
        advice=advice or [Advice("To number the columns from 1", {"no_header": True})],
    )
