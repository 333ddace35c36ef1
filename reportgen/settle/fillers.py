"""Rows that are not samples: a spreadsheet's totals, and the padding of token sequences."""

import numpy as np

from reportgen.arrays import Array
from reportgen.tally.columns import Coded, Columns
from reportgen.tally.roles import ROWS, TRUTH, Role
from reportgen.text.spelling import TOTAL_WORDS, same_key, tidy

PADDING = "-100"  # what PyTorch's losses ignore


def totals(cells: Columns, shards: int) -> Array:
    """Which cells hold a "Total" row. One that got a real prediction is a sample."""
    truth, columns = cells.texts[TRUTH], cells.texts_of("truth", "pred")
    predicted = {
        word for text in cells.texts_of("pred").values() for word in text.spellings.to_pylist()
    }
    is_word = [
        word.strip(" :").casefold() in TOTAL_WORDS and word not in predicted
        for word in truth.spellings.to_pylist()
    ]
    marked = np.array(is_word)[truth.codes]
    if 0 < cells.numbers[ROWS][marked].sum() <= shards and all(
        (_spellings(text, marked) - {""}).isdisjoint(_spellings(text, ~marked))
        for text in columns.values()
    ):
        return np.asarray(marked)
    return np.zeros(len(cells), bool)


def padding(cells: Columns, declared: tuple[str, ...]) -> Array:
    """Which cells hold -100 among class numbers. A model never predicts it for a real sample."""
    truth = cells.texts[TRUTH]
    keys = [same_key(tidy(spelling)) for spelling in truth.spellings.to_pylist()]
    marked = np.array([key == PADDING for key in keys])[truth.codes]
    if not marked.any() or PADDING in declared:
        return np.zeros(len(cells), bool)
    answers = {
        answer for text in cells.texts_of("pred").values() for answer in _spellings(text, ~marked)
    }
    are_class_numbers = all(key.isdigit() for key in keys if key not in ("", PADDING))
    is_predicted = any(same_key(tidy(answer)) == PADDING for answer in answers)
    return np.asarray(marked & (are_class_numbers and not is_predicted))


def only_in(cells: Columns, marked: Array) -> dict[Role, set[str]]:
    """For each column of labels, the spellings that only the marked cells have."""
    if not marked.any():
        return {}
    columns = cells.texts_of("truth", "pred")
    return {
        role: _spellings(text, marked) - _spellings(text, ~marked) for role, text in columns.items()
    }


def _spellings(text: Coded, chosen: Array) -> set[str]:
    return set(text.take(np.flatnonzero(chosen)).trimmed().spellings.to_pylist())
