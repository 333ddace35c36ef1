"""Which of two classes is the positive one, and why."""

import re
from collections.abc import Sequence

from reportgen.text.spelling import same_key

GUESS = "rarer"
_USUAL = ("1", "true", "yes", "positive", "pos")
_NEGATION = re.compile(r"(?:not|non|no|un)[\s_-]*(?:an?[\s_-]+)?(.+)")


def choose_positive(names: Sequence[str], supports: Sequence[float]) -> tuple[int, str]:
    """The position of the positive class among two, and the code of the reason."""
    keys = [same_key(name).casefold() for name in names]
    for usual in (*_USUAL, *(["y"] if "n" in keys else [])):
        if usual in keys:
            return keys.index(usual), "usual"
    for at in (0, 1):
        negated = _NEGATION.fullmatch(keys[1 - at])
        if negated and re.sub(r"[\s_-]", "", negated[1]) == re.sub(r"[\s_-]", "", keys[at]):
            return at, "negated"
    return int(0 < supports[1] < supports[0] or not supports[0]), GUESS
