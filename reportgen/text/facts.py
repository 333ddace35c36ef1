"""What the facts of a run, such as seed=3, stand for."""

import re
from collections.abc import Mapping, Sequence

from reportgen.text.spelling import plain

_FOLD_IN_A_NAME = re.compile(r"[\s_,/-]*\(?(?<![a-z])fold[\s_=-]*(\d+)\)?[\s_,/-]*", re.IGNORECASE)


def is_seed(fact: str) -> bool:
    return plain(fact).endswith(("seed", "randomstate"))


def is_fold(fact: str) -> bool:
    return plain(fact) in ("fold", "cvfold", "kfold", "foldid", "foldindex", "foldnumber")


def stated(fact: str, value: str) -> str:
    """A word speaks for itself, but a number needs the name of its fact."""
    is_a_word = value[0].isalpha() and value not in ("True", "False", "None")
    return value if is_a_word else f"{fact} {value}"


def fold_in(name: str) -> str | None:
    """'3' of 'forest, fold 3'."""
    match = _FOLD_IN_A_NAME.search(name)
    return match[1] if match else None


def without_fold(name: str) -> str:
    """'forest, fold 3' as 'forest'."""
    return _FOLD_IN_A_NAME.sub(" ", name).strip() if _FOLD_IN_A_NAME.search(name) else name


def varying(facts_of_each: Sequence[Mapping[str, str]]) -> list[str]:
    names = dict.fromkeys(name for facts in facts_of_each for name in facts)
    return [name for name in names if len({facts.get(name) for facts in facts_of_each}) > 1]
