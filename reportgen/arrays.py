"""Array plumbing between Arrow and NumPy.

Arrow's own converters import pandas, which takes longer than reading most files, so these go
through buffers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]


def to_numpy(array: pa.Array, null: float = 0) -> Array:
    """The values of a numeric or boolean array, with `null` in place of nulls."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8()), null).view(np.bool_)
    kind = "f" if pa.types.is_floating(array.type) else str(array.type)[0]
    dtype = np.dtype(f"{kind}{array.type.byte_width}")
    if len(array) == 0:
        return np.empty(0, dtype)
    values = np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)
    return np.where(to_numpy(array.is_valid()), values, null) if array.null_count else values


def to_arrow(values: Array) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def lists(lengths: Array, members: pa.Array) -> pa.Array:
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pa.ListArray.from_arrays(to_arrow(ends), members)


def factorize(values: Array) -> tuple[Array, Array]:
    """Each value's number, and the distinct values in order of appearance."""
    encoded = pc.dictionary_encode(to_arrow(values))
    return to_numpy(encoded.indices), to_numpy(encoded.dictionary)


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
    defined = np.asarray(whole) > 0
    if defined.all():
        return np.asarray(part / whole)
    return np.where(defined, part / np.where(defined, whole, 1), otherwise)


def rounded_off(differences: Array) -> Array:
    """Without the last bit's error: 1 - 0.9 falls short of 0.1, and would miss a cut there."""
    return np.round(differences, 15)
