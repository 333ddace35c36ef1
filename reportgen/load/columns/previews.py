"""What the first values of a column show about it."""

import math
import re
from typing import Any

from reportgen.text.numbers import parse_number
from reportgen.text.spelling import NOT_AVAILABLE
from reportgen.text.values import cell_text

_INSIDE = r"\s*(?:(?:['\"]|[+-]?[\d.]|True|False).*)?"
# As Python, NumPy and JSON spell lists, sets and tuples. "(0, 30]" and "[CLS]" are not among them.
_WRITTEN_LIST = re.compile(
    rf"\[{_INSIDE}\]|{{{_INSIDE}}}|\((?=.*,|\)){_INSIDE}\)|set\(\)", re.DOTALL
)
_MEMBER = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")


def list_members(values: list[Any]) -> list[list[str]] | None:
    """The members of each value, if all are lists or spell lists."""
    members = []
    for value in values:
        if isinstance(value, list):
            members.append([cell_text(member) for member in value])
        elif isinstance(value, str) and _WRITTEN_LIST.fullmatch(value.strip()):
            members.append(_MEMBER.findall(value.strip().removeprefix("set")[1:-1]))
        else:
            return None
    return members or None


def is_numeric(values: list[Any]) -> bool:
    """Whether most are numbers. The odd one out is then refused by its line, not passed over."""
    texts = _texts(values)
    without_marks = (text.replace(",", "").replace(".", "") for text in texts)
    return 2 * sum(parse_number(text) is not None for text in without_marks) > len(texts)


def has_fractions(values: list[Any]) -> bool:
    return any(_roughly(text) % 1 > 0 for text in _texts(values))


def rough_values(values: list[Any]) -> list[float]:
    return list(map(_roughly, _texts(values)))


def are_probabilities(values: list[Any]) -> bool:
    return all(0 <= _roughly(text) <= 1.001 for text in _texts(values))


def _texts(values: list[Any]) -> list[str]:
    members = list_members(values) or [[cell_text(value).strip() for value in values]]
    return [text for row in members for text in row if text.lower() not in NOT_AVAILABLE]


def _roughly(text: str) -> float:
    """With a comma as the decimal mark. Only the whole column can show that it is not."""
    value = parse_number(text.replace(",", ".").replace(" ", ""))
    return math.nan if value is None else value
