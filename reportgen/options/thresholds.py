"""The forms that a --threshold takes: a score, or an aim that one is chosen for."""

import math
from typing import Any, NamedTuple

from msgspec import Struct

from reportgen.record.scores import Aim, Scale, Tuning
from reportgen.text.numbers import parse_number
from reportgen.text.values import as_text

_WITH_A_TARGET = {
    "recall": Aim("recall"),
    "sensitivity": Aim("recall"),
    "specificity": Aim("specificity"),
    "precision": Aim("precision"),
    "ppv": Aim("precision"),
}
_AT_THEIR_BEST = {"f1": Aim("f1"), "youden": Aim("youden"), "cost": Aim("cost")}


class ScoreMeaning(NamedTuple):
    """What two files' scores must share if a threshold is to carry from one to the other."""

    positive: str
    is_scorecard: bool
    probabilities: bool
    scale: Scale | None


class TunedCut(Struct, frozen=True):
    """The threshold that met an aim on other data."""

    aim: Aim
    threshold: float
    tuning: Tuning
    meaning: ScoreMeaning
    checksums: tuple[float, ...]  # by which those data are known again, in any order or format


Threshold = float | Aim | TunedCut


def read_threshold(value: Any) -> float | Aim:
    name, _, typed = (part.strip() for part in as_text(value).lower().partition("="))
    score, target = parse_number(as_text(value)), parse_number(typed)
    if score is not None and math.isfinite(score):
        return score
    if name in _AT_THEIR_BEST and not typed:
        return _AT_THEIR_BEST[name]
    if (aim := _WITH_A_TARGET.get(name.rstrip("> "))) and target is not None and 0 < target <= 1:
        return Aim(aim.metric, target)
    raise ValueError(
        "a score such as 0.3, a target such as recall=0.9, specificity=90% or precision=0.8, "
        "or one of f1, youden and cost"
    )


def written(threshold: Threshold) -> str:
    """As it would be typed."""
    if isinstance(threshold, TunedCut):
        return written(threshold.aim)
    if isinstance(threshold, Aim):
        return threshold.metric + ("" if threshold.target is None else f"={threshold.target:g}")
    return f"{threshold:g}"
