"""Predictions that are not spelled as any true class: dressed up, prefixed, or free text."""

from collections.abc import Collection, Iterator

from reportgen.settle.positive import negates
from reportgen.text.spelling import number_of, shared_start

_LONG_ANSWER = 40


def without_shared_prefix(answers: Collection[str], classes: Collection[str]) -> dict[str, str]:
    """Each answer's class, if they differ just by a prefix that one whole column has."""
    for prefix in _prefixes(answers):
        if all(answer.removeprefix(prefix) in classes for answer in answers):
            return {answer: answer.removeprefix(prefix) for answer in answers}
    for prefix in _prefixes(classes):
        if all(prefix + answer in classes for answer in answers):
            return {answer: prefix + answer for answer in answers}
    return {}


def free_text(strays: Collection[str], classes: Collection[str]) -> set[str]:
    """Of the answers that are never true, those that are too long or too many to be classes."""
    words = {stray for stray in strays if number_of(stray) is None}
    if len(words) > max(len(classes), 2):
        return words
    longest = max(_LONG_ANSWER, 2 * max(map(len, classes), default=0))
    return {stray for stray in words if len(stray) > longest}


def _prefixes(labels: Collection[str]) -> Iterator[str]:
    """What several labels all start with, up to the end of a word, unless that negates them."""
    shared = shared_start(labels) if len(labels) > 1 else ""
    for end in range(len(shared), 0, -1):
        prefix = shared[:end]
        ends_word = not prefix[-1].isalpha() or all(label[end:].isdigit() for label in labels)
        is_text = any(map(str.isalpha, prefix)) and not prefix[-1].isdigit()
        if ends_word and is_text and not negates(prefix + "x", "x"):
            yield prefix
