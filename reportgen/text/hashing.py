"""A hash of each text in a column, which is the same on every machine and in every release."""

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mixed(numbers: Array) -> Array:
    """SplitMix64's finalizer: near numbers become unrelated ones."""
    bits = numbers.astype(np.uint64) + _GOLDEN
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray(bits ^ bits >> np.uint64(31))


def hashes(texts: pa.Array) -> Array:
    """The sum of each byte times a factor for its place in the text, mixed."""
    _, offsets, content = texts.buffers()
    ends = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    lengths, first = np.diff(ends), ends[0]
    every_byte = np.frombuffer(content or b"", np.uint8)[first : ends[-1]]
    place = np.arange(len(every_byte), dtype=np.int32) - np.repeat(ends[:-1] - first, lengths)
    terms = mixed(np.arange(lengths.max(initial=0)))[place] * every_byte
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])
    return mixed(np.diff(running[ends - first]))
