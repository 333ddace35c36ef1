"""Tables as pandas frames and as CSV."""

import math
from fractions import Fraction

import pandas as pd

from reportgen.errors import printable
from reportgen.render.views.table import Row, Table
from reportgen.render.views.teaching import marks
from reportgen.teaching.questions import ClassSet
from reportgen.text.languages import Language

_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def frame_of(table: Table) -> pd.DataFrame:
    rows = []
    for number, block in enumerate(table.blocks, 1):
        about = {"test_set": block.name or f"test set {number}"} if len(table.blocks) > 1 else {}
        rows += [about | _fields(row, table.is_pooled) for row in block.rows]
    return pd.DataFrame(rows).astype({"rank": "Int64"})


def as_csv(frame: pd.DataFrame) -> bytes:
    safe = frame.map(_as_plain_text).astype({"rank": "Int64"})
    return _encoded(safe.to_csv(index=False, lineterminator="\n"))


def _as_plain_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(_STARTS_A_FORMULA) + printable(cell)


def _fields(row: Row, is_pooled: bool) -> dict[str, object]:
    numbers: dict[str, float | None] = {}
    for key, (estimate, spread, _) in row.cells.items():
        is_first = not numbers
        numbers[key] = estimate.value
        if is_first or not is_pooled:
            numbers |= {f"{key}_low": estimate.low, f"{key}_high": estimate.high}
        if is_pooled:
            numbers[f"{key}_sd"] = spread
    change = row.difference
    numbers["difference"] = change.value if change else None
    numbers["difference_low"] = change.low if change else None
    numbers["difference_high"] = change.high if change else None
    return {
        "name": row.name,
        "rank": row.rank,
        "standing": row.standing,
        **({"runs": row.runs} if is_pooled else {}),
        **{key: math.nan if number is None else number for key, number in numbers.items()},
    }


def answers_as_csv(class_set: ClassSet, language: Language) -> bytes:
    """Where the comma marks decimals, spreadsheets expect a semicolon between cells."""
    rows = [
        {
            language.words.gettext("Variant"): exercise.variant,
            **{
                number: float(mark) if isinstance(mark, Fraction) else mark
                for number, _, mark in marks(exercise)
            },
        }
        for exercise in class_set.exercises
    ]
    separator, decimal = ";," if language.has_a_decimal_comma else ",."
    frame = pd.DataFrame(rows)
    return _encoded(
        frame.to_csv(
            sep=separator, decimal=decimal, float_format="%.2f", index=False, lineterminator="\n"
        )
    )


def _encoded(text: str) -> bytes:
    """Excel reads a file as UTF-8 only if it starts with a byte order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
