"""What an exercise is made of. Kinds, keys, options and mistakes are codes that templates word."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import Struct

from reportgen.record.types import Document
from reportgen.teaching.cells import OUTCOMES, Cells, f1_of, rounded
from reportgen.teaching.stories import Story

Form = Literal["count", "decimal", "choice", "essay", "drawing"]
Working = tuple[int | Fraction | str | tuple[int, int], ...]  # a pair is written as a fraction
_POINTS: dict[Form, int] = {"count": 1, "decimal": 2, "choice": 1, "essay": 2, "drawing": 3}


class Card(NamedTuple):
    truth: str
    pred: str
    outcome: str
    picture: str | None = None


class Part(Struct, frozen=True):
    """One thing to answer. A choice's `answer` is the place of the right option.

    The key works it from the formula of `key` on `cells`, or else shows its `working`.
    """

    key: str
    form: Form
    answer: int | Fraction | None = None
    options: tuple[str, ...] = ()
    cells: Cells | None = None
    working: Working = ()
    mistakes: Mapping[str, int | Fraction] = {}  # what each usual mistake would give

    @property
    def points(self) -> int:
        return _POINTS[self.form]


class Question(Struct, frozen=True):
    """`given` is all that it shows. If it `needs_setting`, it is about the sheet's own data."""

    kind: str
    given: dict[str, Any]
    parts: Sequence[Part] = ()
    needs_setting: bool = False

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


class Exercise(Struct, frozen=True):
    """One sheet. If it `is_enriched`, its samples have far more positives than everyday use."""

    variant: int | None
    story: Story
    setting: Question
    questions: Sequence[Question]
    is_enriched: bool = False

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions)

    def numbered_parts(self) -> Iterator[tuple[str, Question, Part]]:
        for number, question in enumerate(self.questions, 1):
            for letter, part in zip("abcdefgh", question.parts, strict=False):
                yield f"{number}{letter if len(question.parts) > 1 else ''}", question, part


class ClassSet(Struct, frozen=True):
    """A different exercise for each student. It is printed, and not saved as a record."""

    kind: ClassVar[str] = "class-set"

    exercises: list[Exercise]
    topic: str
    is_exam: bool
    seed: int
    document: Document


def count(key: str, answer: int, *working: Any, **mistakes: int) -> Part:
    telling = {name: value for name, value in mistakes.items() if value != answer}
    return Part(key, "count", answer, working=working, mistakes=telling)


def decimal(
    key: str,
    answer: Fraction | None,
    *working: Any,
    cells: Cells | None = None,
    **mistakes: Fraction,
) -> Part:
    """Only mistakes that show in two decimals, and that no other mistake explains, are kept."""
    seen, telling = {rounded(answer or Fraction(0))}, {}
    for name, value in mistakes.items() if answer else ():
        if rounded(value) not in seen:
            seen.add(rounded(value))
            telling[name] = value
    return Part(key, "decimal", answer, cells=cells, working=working, mistakes=telling)


def choice(key: str, options: Sequence[str], right: str, random: Random | None = None) -> Part:
    """With `random`, the options are shuffled."""
    shown = tuple(random.sample(list(options), len(options)) if random else options)
    return Part(key, "choice", shown.index(right), shown)


def metric(key: str, cells: Cells) -> Part:
    precision, recall = cells.share("precision"), cells.share("recall")
    mistakes = {
        "accuracy": {"only_tp": Fraction(cells.tp, cells.total)},
        "precision": {"took_recall": recall},
        "recall": {"took_precision": precision},
        "ppv": {"took_sensitivity": recall, "took_specificity": cells.share("specificity")},
        "fpr": {"took_specificity": cells.share("specificity")},
        "f1": {
            "plain_average": (precision + recall) / 2,
            "rounded_early": f1_of(rounded(precision), rounded(recall)),
        },
    }
    return decimal(key, cells.value(key), cells=cells, **mistakes.get(key, {}))


def four_counts(cells: Cells, workings: Mapping[str, Working] | None = None) -> list[Part]:
    swapped = {"fn": {"swapped_errors": cells.fp}, "fp": {"swapped_errors": cells.fn}}
    return [
        count(key, getattr(cells, key), *(workings or {}).get(key, ()), **swapped.get(key, {}))
        for key in OUTCOMES
    ]


def added(terms: Iterable[Any]) -> Working:
    """With a plus sign between them."""
    return tuple(sign_or_term for term in terms for sign_or_term in ("+", term))[1:]
