"""Give each row its lots: one by its id or else its position, and one by any group."""

import numpy as np

from reportgen.arrays import Array
from reportgen.arrow import to_numpy
from reportgen.load.columns.cell_values import tidy_ids
from reportgen.tally.columns import Columns
from reportgen.tally.folds import lots_of_hashes, lots_of_positions
from reportgen.tally.groups import NO_GROUP
from reportgen.tally.roles import GROUP, GROUP_LOT, ID, ROW_LOT, Role
from reportgen.text.hashing import hashes


def with_lots(batch: Columns, first_row: int) -> Columns:
    ids, groups = batch.texts.get(ID), batch.texts.get(GROUP)
    lots: dict[Role, Array] = {
        ROW_LOT: lots_of_hashes(hashes(tidy_ids(ids.spellings)))[ids.codes]
        if ids
        else lots_of_positions(first_row, len(batch))
    }
    if groups:
        keys = to_numpy(groups.spellings)
        lots[GROUP_LOT] = lots_of_hashes(keys)[groups.codes]
        if (is_blank := keys == NO_GROUP).any():
            lots[GROUP_LOT] = np.where(is_blank[groups.codes], lots[ROW_LOT], lots[GROUP_LOT])
    return batch.with_numbers(lots)
