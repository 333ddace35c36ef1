"""Helpers that lessons and exercises share. Templates have this module as `teaching`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from reportgen.render import numbers
from reportgen.render.names import shortened
from reportgen.teaching.cells import FORMULAS, OUTCOMES, rounded
from reportgen.teaching.questions import Card, Exercise, Part

__all__ = ["FORMULAS", "OUTCOMES", "Deck", "deck", "marks", "rounded", "written"]
_SHORT_NAME, _LONGEST_NAME = 11, 24


class Deck(NamedTuple):
    """Cards in rows. A short last row is filled up with None."""

    rows: list[list[Card | None]]
    names: dict[str, str]
    has_pictures: bool


def deck(cards: Sequence[Card]) -> Deck:
    labels = dict.fromkeys(label for card in cards for label in (card.truth, card.pred))
    names = shortened(labels, _LONGEST_NAME)
    words = [word for name in names.values() for word in name.split()]
    across = 10 if max(map(len, words), default=0) <= _SHORT_NAME else 5
    padded: list[Card | None] = [*cards, *[None] * (-len(cards) % across)]
    rows = [padded[start : start + across] for start in range(0, len(padded), across)]
    return Deck(rows, names, any(card.picture for card in cards))


def written(value: Fraction | float, two_places: bool = True) -> tuple[str, str]:
    """The sign to put before a share, and its digits. A lesson takes more to tell 0.999 from 1."""
    digits = numbers.decimal(float(value), 2, () if two_places else (0, 1))
    places = sum(character.isdigit() for character in digits) - 1
    is_exact = abs(value * 10**places - round(value * 10**places)) < 1e-9
    return "=" if is_exact else "≈", digits


def marks(exercise: Exercise) -> Iterator[tuple[str, Part, int | Fraction | str]]:
    """Each answer that can be ticked off: a count, a rounded share or an option's letter."""
    for number, _, part in exercise.numbered_parts():
        if isinstance(part.answer, Fraction):
            yield number, part, rounded(part.answer)
        elif part.answer is not None:
            yield number, part, ascii_uppercase[part.answer] if part.options else part.answer
