"""Between Arrow and NumPy.

Arrow's own converters import pandas, which takes longer than reading most files.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array


def to_numpy(array: pa.Array, null: float = 0) -> Array:
    """The values of a numeric or boolean array, read-only, with `null` in place of nulls."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8()), null).view(np.bool_)
    if array.null_count:
        array = pc.fill_null(array, to_arrow(np.array([null])).cast(array.type)[0])
    return np.from_dlpack(array)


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
