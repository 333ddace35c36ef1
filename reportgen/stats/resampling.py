"""Resample the non-empty cells of a table, never its rows."""

from collections.abc import Iterator

import numpy as np

from reportgen.arrays import Array, ratio

MOST_RESAMPLES, FEWEST_RESAMPLES = 1000, 64
_VALUES_IN_ALL, _VALUES_AT_ONCE = 1_000_000, 2_000_000


def resamples(
    weight: Array, squares: Array, pseudo: Array, size: int, seed: int
) -> Iterator[Array]:
    """Blocks of resampled weights, with a row for each resample and a column for each cell.

    `pseudo` holds extra samples for cells appended to the real ones: outcomes that these data do
    not show, but other data might. `size` is the work per resample. Only a variance is taken from
    the resamples, so large tables need few.
    """
    usual_weight = squares.sum() / weight.sum()
    step = np.concatenate([ratio(squares, weight, 0.0), np.full(len(pseudo), usual_weight)])
    expected = np.concatenate([ratio(weight**2, squares, 0.0), pseudo])
    expected *= expected[: len(weight)].sum() / expected.sum()
    count = int(np.clip(_VALUES_IN_ALL // size, FEWEST_RESAMPLES, MOST_RESAMPLES))
    block = max(_VALUES_AT_ONCE // size, 1)
    random = np.random.default_rng(seed)
    for start in range(0, count, block):
        yield random.poisson(expected, (min(block, count - start), len(expected))) * step
