"""Parts of a record as pandas frames."""

from collections.abc import Mapping

import msgspec
import pandas as pd

from reportgen.record.comparison import Comparison, Difference
from reportgen.record.estimates import Estimate
from reportgen.record.types import NO_PREDICTION, Evaluation


def confusion_matrix(record: Evaluation) -> pd.DataFrame:
    if record.task == "multilabel":
        return per_class(record)[["tp", "fp", "fn", "tn"]]
    columns = list(record.labels)
    if any(NO_PREDICTION in row for row in record.matrix.values()):
        columns.append(NO_PREDICTION)
    table = pd.DataFrame.from_dict(record.matrix, orient="index")
    table = table.reindex(index=record.labels, columns=columns).fillna(0)
    table = table.astype(float if record.effective_n else int)
    return table.rename_axis(index="truth", columns="predicted")


def per_class(record: Evaluation) -> pd.DataFrame:
    rows = {label: _flat_row(result) for label, result in record.per_class.items()}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("class")


def slices(record: Evaluation) -> pd.DataFrame:
    return pd.DataFrame(
        _flat_row({"column": part.column, "value": part.value, "n": part.n, **part.metrics})
        for part in record.slices
    )


def fairness(record: Evaluation) -> pd.DataFrame:
    return pd.DataFrame(_flat_row(msgspec.structs.asdict(group)) for group in record.fairness)


def tenths(record: Evaluation) -> pd.DataFrame:
    bands = record.scores.tenths if record.scores else []
    return pd.DataFrame(_flat_row(msgspec.structs.asdict(band)) for band in bands)


def differences(record: Comparison) -> pd.DataFrame:
    rows = map(msgspec.structs.astuple, record.differences)
    return pd.DataFrame(rows, columns=list(Difference.__struct_fields__)).drop(columns="shared")


def _flat_row(values: Mapping[str, object]) -> dict[str, object]:
    row: dict[str, object] = {}
    for key, value in values.items():
        if isinstance(value, Estimate):
            ends = {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
            row |= {name: float("nan") if end is None else end for name, end in ends.items()}
        else:
            row[key] = value
    return row
