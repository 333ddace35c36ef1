"""Which of two classes is the positive one, and why."""

import re
from collections.abc import Sequence

from reportgen.text.spelling import number_of, same_key

GUESS = "rarer"
_USUAL = ("1", "true", "yes", "positive", "pos", "y")
_DEFAULTS = ("default", "defaulted", "bad", "charged off")
# In English, Spanish, German and French, without spaces.
_NEGATION = re.compile(r"not?(an?)?|non|un|no(es)?(una?)?|nicht|keine?|pas(une?|de?)?")


def choose_positive(
    names: Sequence[str], supports: Sequence[float], is_credit: bool
) -> tuple[int, str]:
    """The position of the positive class among two, and the code of the reason."""
    keys = [same_key(name).casefold() for name in names]
    for usual in (*_USUAL, *(_DEFAULTS if is_credit else ())):
        if usual in keys and _is_conventional(usual, other=keys[1 - keys.index(usual)]):
            return keys.index(usual), "usual"
    for at in (0, 1):
        if negates(keys[1 - at], keys[at]):
            return at, "negated"
    return int(0 < supports[1] < supports[0] or not supports[0]), GUESS


def negates(name: str, other: str) -> bool:
    """As "not a dog" does "dog"."""
    name, other = (re.sub(r"[\s_'’-]", "", text.casefold()) for text in (name, other))
    return name.endswith(other) and bool(_NEGATION.fullmatch(name.removesuffix(other)))


def _is_conventional(positive: str, other: str) -> bool:
    if positive == "1":  # beside 2, either may be the event
        return number_of(other) in (None, 0, -1)
    return positive != "y" or other == "n"
