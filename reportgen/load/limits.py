"""The sizes past which an input is refused."""

CLASSES = 50_000
SLICE_VALUES = 1_000
LABEL_CHARACTERS = 1_000
LINE_BYTES = 16 * 2**20
UNPACKED_BYTES = 2 * 2**30
