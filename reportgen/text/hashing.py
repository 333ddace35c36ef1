"""A hash of each text in a column, which is the same on every machine and in every release."""

import hashlib

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_LONG_TEXT = 128  # longer ones are hashed one by one


def mixed(numbers: Array) -> Array:
    """SplitMix64's finalizer: near numbers become unrelated ones."""
    bits = numbers.astype(np.uint64) + _GOLDEN
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray(bits ^ bits >> np.uint64(31))


def hashes(texts: pa.Array) -> Array:
    """Each text's length, mixed with eight of its bytes after another."""
    _, offsets, content = texts.buffers()
    ends = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    padded = bytes(memoryview(content or b"")[ends[0] : ends[-1]]) + bytes(8)
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    starts, lengths = ends[:-1] - ends[0], np.diff(ends)

    def word(rows: Array | slice, done: int) -> Array:
        return np.asarray(
            word_at[starts[rows] + done] & _FIRST_BYTES[np.minimum(lengths[rows] - done, 8)]
        )

    keys = mixed(lengths.astype(np.uint64) * _GOLDEN ^ word(slice(None), 0))
    rows = np.flatnonzero(lengths <= _LONG_TEXT)
    for done in range(8, _LONG_TEXT, 8):
        rows = rows[lengths[rows] > done]
        keys[rows] = mixed(keys[rows] ^ word(rows, done))
    for row in np.flatnonzero(lengths > _LONG_TEXT):
        digest = hashlib.sha256(padded[starts[row] : starts[row] + lengths[row]]).digest()
        keys[row] = int.from_bytes(digest[:8])
    return keys
