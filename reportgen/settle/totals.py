"""Find the "Total" row that a spreadsheet leaves under a table."""

import numpy as np

from reportgen.tally.columns import Columns
from reportgen.tally.roles import ROWS, TRUTH, Role
from reportgen.text.spelling import TOTAL_WORDS


def only_in_totals(cells: Columns, predicted: set[str], shards: int) -> dict[Role, set[str]]:
    """For each column of labels, the spellings that only such rows have."""
    is_word = [
        word.strip(" :").casefold() in TOTAL_WORDS and word not in predicted
        for word in cells.texts[TRUTH].spellings.to_pylist()
    ]
    in_totals = np.array(is_word)[cells.texts[TRUTH].codes]
    if not 0 < cells.numbers[ROWS][in_totals].sum() <= shards:
        return {}
    spellings = {}
    for role, column in cells.texts_of("truth", "pred").items():
        spellings[role] = {column[cell] for cell in np.flatnonzero(in_totals).tolist()} - {""}
        elsewhere = column.take(np.flatnonzero(~in_totals)).trimmed().spellings.to_pylist()
        if not spellings[role].isdisjoint(elsewhere):  # it got a real prediction, so it is a sample
            return {}
    return spellings
