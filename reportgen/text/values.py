"""Python values as the text that a table would hold."""

from typing import Any


def as_text(value: Any) -> str:
    if getattr(value, "ndim", 0):
        raise ValueError("a single value")
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Bytes that a shell passed and that are not text could not be written to any output.
    return str(value).encode(errors="replace").decode()


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None or (isinstance(value, float) and value != value) else as_text(value)
