"""Small operations on NumPy arrays."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_WORTH_TWO_THREADS = 20_000


def group(keys: Sequence[Array]) -> tuple[Array, list[Array]]:
    """Number the distinct combinations of non-negative codes, in sorted order.

    Returns each position's group, and each key's code in each group.
    """
    sizes = [int(key.max(initial=0)) + 1 for key in keys]
    if np.prod(sizes, dtype=float) > 2**62:
        first, first_codes = group(keys[:2])
        groups, codes = group([first, *keys[2:]])
        return groups, [code[codes[0]] for code in first_codes] + codes[1:]
    combined = keys[0].astype(np.intp)
    for key, size in zip(keys[1:], sizes[1:], strict=True):
        combined *= size
        combined += key
    space = int(np.prod(sizes))
    if space <= 4 * len(combined):
        occupied = np.zeros(space, bool)
        occupied[combined] = True
        distinct = np.flatnonzero(occupied)
        groups = combined if len(distinct) == space else (np.cumsum(occupied) - 1)[combined]
    else:
        distinct, groups = np.unique(combined, return_inverse=True)
    return groups, list(np.unravel_index(distinct, sizes))


def positions_by_code(codes: Array, size: int) -> list[Array]:
    """For each code below `size`, where it occurs."""
    order = np.argsort(codes.astype(np.min_scalar_type(size)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=size))[:-1])


def ratio(part: Any, whole: Any, otherwise: float = np.nan) -> Array:
    """part / whole, and `otherwise` where the whole is not positive."""
    defined = np.asarray(whole > 0)
    if np.count_nonzero(defined) == defined.size:
        return np.asarray(part / whole)
    return np.asarray(np.where(defined, part / np.where(defined, whole, 1), otherwise))


def within(values: Any, least: Any, most: Any) -> Array:
    """As `np.clip`, whose checks take far longer than the work on a slice's few values."""
    return np.asarray(np.minimum(np.maximum(values, least), most))


def rounded_off(differences: Array) -> Array:
    """Without the last bit's error: 1 - 0.9 falls short of 0.1, and would miss a cut there."""
    return np.round(differences, 15)


def tops(table: Array) -> tuple[Array, Array]:
    """Each column's largest value, and the first row that has it. `argmax` would copy the table."""
    top, top_row = table[0].copy(), np.zeros(table.shape[1], np.int32)
    for row, values in enumerate(table):
        top_row[values > top] = row
        np.maximum(top, values, out=top)
    return top, top_row


def in_threads[T, R](
    work: Callable[[T], R], items: Sequence[T], values_in_each: int
) -> Iterator[R]:
    """In order. NumPy lets two threads run, which pays only on long arrays."""
    if len(items) < 2 or values_in_each < _WORTH_TWO_THREADS:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(work, items)
