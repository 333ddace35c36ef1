"""What the names along a confusion matrix say: which side is the truth, and which are margins."""

import re
from collections.abc import Sequence
from typing import Literal

from reportgen.errors import Advice, ReportgenError
from reportgen.rivals import POSSIBLE, Candidate, weigh
from reportgen.text import column_names as usual
from reportgen.text.spelling import TOTAL_WORDS, plain

Side = Literal["truth", "pred"] | None
_AXIS_WORDS = re.compile(
    r"(actual|true|truth|real|observed|reference|gold|predicted|prediction|pred|classified)"
    r"(?:[\s._:-]+(?:as|class|label)(?![^\W_]))?[\s._:=-]+(?=\S)",
    re.IGNORECASE,
)
_RATE_WORDS = {
    "error",
    "rate",
    "precision",
    "recall",
    "accuracy",
    "sensitivity",
    "specificity",
    "percent",
    "support",
}
_COUNT = re.compile(r"(\d[\d ,'’]*(\.0*)?|[1-9]\d{0,2}(\.\d{3})+|\d\.\d+e\+\d+)?")


def without_axis_words(names: Sequence[str]) -> tuple[list[str], Side]:
    """Names such as "Actual no" as their classes, and the side that they say they are on."""
    matches = [_AXIS_WORDS.match(name) for name in names]
    sides = {_side(match[1]) for match in matches if match}
    are_margins = [plain(name) in TOTAL_WORDS or usual.words(name) & _RATE_WORDS for name in names]
    if len(sides) != 1 or not all(
        match or is_margin for match, is_margin in zip(matches, are_margins, strict=True)
    ):
        return list(names), None
    return [
        name[match.end() :] if match else name for name, match in zip(names, matches, strict=True)
    ], sides.pop()


def find_orientation(where: str, corner: str, rows: Side, columns: Side, given: str | None) -> str:
    # A corner such as "Actual \ Predicted" names the rows first.
    in_corner = [_side(word) for word in re.split(r"[\\/|]| vs\.? ", corner)]
    by_columns = {"truth": "pred", "pred": "truth"}.get(columns or "")
    on_rows = rows or by_columns or in_corner[0]
    stated = {"truth": "truth-rows", "pred": "predicted-rows"}.get(on_rows or "")
    if given and stated not in (None, given) and (rows or columns):
        raise ReportgenError(
            f"{where}: the names of its rows and columns say the opposite of --matrix.",
            Advice("To go by the names", {"matrix": stated}),
        )
    cases = {
        "truth-rows": "If each row is a true class",
        "predicted-rows": "If each row is a predicted class",
    }
    candidates = [
        Candidate(
            orientation,
            POSSIBLE + (orientation == (given or stated)),
            Advice(case, {"matrix": orientation}),
        )
        for orientation, case in cases.items()
    ]
    return str(
        weigh(
            candidates,
            f"{where}: this is a confusion matrix, but nothing says which side is the truth.",
        )
    )


def without_rates(
    columns: list[str], rows: list[str], body: list[list[str]]
) -> tuple[list[str], list[str], list[list[str]]]:
    """Without the margins that hold rates. Any other line of whole counts is a class."""

    def is_kept(name: str, across: list[str], cells: list[str]) -> bool:
        is_rate = usual.words(name) & _RATE_WORDS or not all(map(_COUNT.fullmatch, cells))
        return name in across or not is_rate

    in_rows = [at for at, name in enumerate(rows) if name in columns]
    in_columns = [at for at, name in enumerate(columns) if name in rows]
    if len(in_rows) < 2:
        return columns, rows, body
    kept_columns = [
        at
        for at, name in enumerate(columns)
        if is_kept(name, rows, [body[row][at] for row in in_rows])
    ]
    kept_rows = [
        at
        for at, name in enumerate(rows)
        if is_kept(name, columns, [body[at][column] for column in in_columns])
    ]
    cells = [[body[row][column] for column in kept_columns] for row in kept_rows]
    return [columns[at] for at in kept_columns], [rows[at] for at in kept_rows], cells


def _side(name: str) -> Side:
    words = usual.words(name)
    is_pred, is_truth = (
        bool(words & (usual.PRED_WORDS | {"classified"})),
        bool(words & usual.TRUTH_WORDS),
    )
    if is_pred == is_truth:
        return None
    return "pred" if is_pred else "truth"
