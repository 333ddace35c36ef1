"""Settle whether the rows are related, and number their groups."""

import numpy as np

from reportgen.arrays import Array
from reportgen.arrow import to_numpy
from reportgen.metrics.grouping import Grouping
from reportgen.options.spec import Spec
from reportgen.record.conventions import FEWEST_GROUPS_FOUND
from reportgen.record.types import Groups
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description
from reportgen.tally.groups import FOLDS_IF_BINNED
from reportgen.tally.roles import GROUP, ROWS
from reportgen.text.spelling import plain

_VALUES_IN_ALL = 5_000_000  # every class's counts are held for each fold


def settle_groups(
    counts: Counts, used: Array, classes: int, description: Description, spec: Spec
) -> tuple[Groups, Grouping] | None:
    """With a code for each cell in `used`. None if the rows are independent."""
    if counts.roster is None:
        return None
    use, is_used = description.uses[GROUP], np.zeros(len(counts.cells), bool)
    is_used[used] = True
    census = counts.roster.census(is_used)
    is_id = plain(use.columns[0]) == plain(spec.id or "")
    are_enough = is_id or census.groups >= FEWEST_GROUPS_FOUND
    if not use.named and not (census.usual_rows > 1 and are_enough):
        return None

    column = counts.cells.texts[GROUP].take(used)
    keys, codes = np.unique(to_numpy(column.spellings)[column.codes], return_inverse=True)
    size = min(len(keys), max(_VALUES_IN_ALL // classes, FOLDS_IF_BINNED))
    samples_in_a_row = (
        counts.cells.amounts.samples[used].sum() / counts.cells.numbers[ROWS][used].sum()
    )
    is_folded = counts.is_folded or size < len(keys)
    grouping = Grouping(
        codes % size, size, census.usual_rows * samples_in_a_row if is_folded else np.inf
    )
    return Groups(use.columns[0], census.groups, census.is_exact, census.lone_rows), grouping
