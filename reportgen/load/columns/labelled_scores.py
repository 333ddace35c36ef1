"""Cells that name the classes that they score: a map, or a list of label and score pairs."""

import ast
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.errors import quoted
from reportgen.load.columns.cell_values import BadCell
from reportgen.text.values import cell_text


def labels_scored(values: Sequence[Any]) -> list[str]:
    """The labels that these cells score, if all of them are such cells."""
    labels: dict[str, None] = {}
    for value in values:
        scores = _by_label(value)
        if scores is None:
            return []
        labels |= dict.fromkeys(scores)
    return list(labels)


def labelled_scores(column: pa.Array, labels: Sequence[str]) -> Array:
    """A row of scores for each label, with NaN where a cell does not list it."""
    row_of = {label: row for row, label in enumerate(labels)}
    table = np.full((len(labels), len(column)), np.nan)
    for at, value in enumerate(column.to_pylist()):
        scores = _by_label(value) if cell_text(value).strip() else {}
        if scores is None:
            raise BadCell(at, "does not give labels with their scores")
        for label, score in scores.items():
            if label not in row_of:
                raise BadCell(
                    at,
                    f"scores {quoted(label)}, as no earlier row does. "
                    "List every class with --labels",
                )
            table[row_of[label], at] = score
    return table


def _by_label(value: Any) -> dict[str, float] | None:
    if isinstance(value, str):
        value = _literal(value)
    if isinstance(value, dict):
        is_one_pair = value.keys() == {"label", "score"}
        value = [value] if is_one_pair else [pair for pair in value.items() if pair[1] is not None]
    if not isinstance(value, list | tuple):
        return None
    scores = {}
    for pair in value:
        if isinstance(pair, dict):
            pair = sorted(pair.values(), key=lambda member: isinstance(member, float))
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            return None
        label, score = pair
        if isinstance(label, float) or type(score) not in (int, float) or abs(score) > 1e300:
            return None
        scores[cell_text(label)] = float(score)
    return scores


def _literal(text: str) -> Any:
    """A cell as Python or JSON spells it. Nothing is run."""
    if not text.lstrip().startswith(("{", "[{", "[(", "[[")):
        return None
    try:
        return ast.literal_eval(text.strip())
    except ValueError, TypeError, SyntaxError, MemoryError, RecursionError:
        return None
