"""A different exercise for each student, none of which shows one of its own answers."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from reportgen.errors import UsageError, listed
from reportgen.options.spec import Spec
from reportgen.record.types import Document
from reportgen.teaching import base_rate, basics, multiclass, roc
from reportgen.teaching.cells import rounded
from reportgen.teaching.questions import ClassSet, Exercise, Question
from reportgen.teaching.stories import Story, built_in_story, read_story
from reportgen.teaching.topic import Draft, Request

_ATTEMPTS, _BEFORE_FULL_LEEWAY, _MOST_CLASSES = 3000, 600, 5
_ENRICHED = 1.6  # times the base rate


class _Topic(NamedTuple):
    draft: Callable[[Random, Request], Draft | None]
    stories: tuple[str, ...]  # whose base rates suit it
    base_rate: float | None  # for a story that gives none; or None for equal classes


_TOPICS = {
    "basics": _Topic(basics.draft, ("spam", "rain"), 0.35),
    "base-rate": _Topic(base_rate.draft, ("screening", "fraud", "defects"), 0.02),
    "roc": _Topic(roc.draft, ("spam", "rain"), 0.4),
    "multiclass": _Topic(multiclass.draft, ("wildlife", "recycling"), None),
}


def make_class_set(spec: Spec, document: Document) -> ClassSet:
    stories = _stories(spec)
    name = spec.topic or ("multiclass" if len(stories[0].classes) > 2 else "basics")
    _check(name, stories[0], spec)
    # An exam must not repeat the numbers of the practice sheets that had the same seed.
    random, used = Random(f"{spec.seed} {spec.exam}"), set[Hashable]()
    exercises = [
        _exercise(random, _TOPICS[name], stories[at % len(stories)], spec.size, used)
        for at in range(spec.variants)
    ]
    return ClassSet(exercises, name, spec.exam, spec.seed, document)


def _stories(spec: Spec) -> list[Story]:
    if spec.story:
        return [read_story(spec.story)]
    if spec.labels:
        return [Story(spec.labels)]
    names = [spec.scenario] if spec.scenario else _TOPICS[spec.topic or "basics"].stories
    return [built_in_story(name, spec.language) for name in names]


def _check(topic: str, story: Story, spec: Spec) -> None:
    classes = len(story.classes)
    if topic == "multiclass" and not 3 <= classes <= _MOST_CLASSES:
        raise UsageError(
            f"The topic multiclass needs 3 to {_MOST_CLASSES} classes, and there are {classes}."
        )
    if topic != "multiclass" and classes != 2:
        raise UsageError(
            f"The topic {topic} needs two classes, but these are {listed(story.classes)}. Choose "
            "another story or other labels, or the topic multiclass for three or more."
        )
    if topic == "base-rate" and spec.size:
        raise UsageError(
            "The topic base-rate picks a size that gives whole counts. Leave --size out."
        )


def _exercise(
    random: Random, topic: _Topic, story: Story, size: int | None, used: set[Hashable]
) -> Exercise:
    rate = story.base_rate or topic.base_rate or 1 / len(story.classes)
    for attempt in range(_ATTEMPTS):
        leeway = min(max(attempt - 40, 0) / _BEFORE_FULL_LEEWAY, 1)
        draft = topic.draft(random, Request(story.classes, rate, size, leeway, used))
        if (
            not draft
            or draft.identity in used
            or _shows_an_answer([draft.setting, *draft.questions])
        ):
            continue
        used.add(draft.identity)
        questions = list(draft.questions)
        for make in draft.puzzles:
            while _shows_an_answer([draft.setting, *questions, puzzle := make()]):
                pass
            questions.append(puzzle)
        is_enriched = story.base_rate is not None and draft.share > _ENRICHED * story.base_rate
        return Exercise(len(used), story, draft.setting, questions, is_enriched)
    raise UsageError(
        f"Only {len(used)} different problems of this size could be made. "
        "Raise --size or lower --variants."
    )


def _shows_an_answer(questions: Sequence[Question]) -> bool:
    """A decimal anywhere on the sheet, or a count in the question that asks for it."""
    decimals = {
        rounded(number)
        for question in questions
        for number in _numbers(question.given)
        if isinstance(number, Fraction)
    }
    for question in questions:
        counts = set() if question.needs_setting else set(_numbers(question.given))
        for part in question.parts:
            if isinstance(part.answer, Fraction) and rounded(part.answer) in decimals:
                return True
            if part.form == "count" and part.answer in counts:
                return True
    return False


def _numbers(given: Any) -> Iterator[int | Fraction]:
    if isinstance(given, int | Fraction):
        yield given
    elif isinstance(given, dict | list | tuple):
        for item in given.values() if isinstance(given, dict) else given:
            yield from _numbers(item)
