"""What each topic is asked for, and what it gives."""

from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

from reportgen.teaching.questions import Question


class Request(NamedTuple):
    """`leeway` grows from 0 to 1 as the most believable problems are used up.

    `used` has the identities of the drafts so far, so that a topic can give up on a repeat early.
    """

    classes: tuple[str, ...]
    base_rate: float
    size: int | None
    leeway: float
    used: Container[Hashable]


class Draft(NamedTuple):
    """No two sheets have one `identity`. `share` is that of the positive class in the setting."""

    identity: Hashable
    share: float
    setting: Question
    questions: Sequence[Question]
    puzzles: Sequence[Callable[[], Question]]
