"""Readers for option values, which come as text from a shell and as objects from Python or TOML.

Each raises ValueError with the words that finish "--option must be ...".
"""

import csv
import datetime
import math
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def text(value: Any) -> str:
    """Spell a value as a table would hold it."""
    if getattr(value, "ndim", 0):
        raise ValueError("a single value")
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Bytes that a shell passed and that are not text could not be written to any output.
    return str(value).encode(errors="replace").decode()


def several(read: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    def read_all(value: Any) -> tuple[T, ...]:
        many = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(map(read, value if many else [value]))

    return read_all


def names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
    found = tuple(name.strip() for name in several(text)(value))
    if not found or "" in found or len(set(found)) < len(found):
        raise ValueError("different names with commas between them, such as cat,dog")
    return found


def number(wanted: str, accept: Callable[[float], bool] = math.isfinite) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        written = text(value).strip()
        try:
            found = float(written[:-1] + "e-2" if written.endswith("%") else written)
        except ValueError:
            raise ValueError(wanted) from None
        if not accept(found):
            raise ValueError(wanted)
        return found

    return read


def whole(least: int, most: int) -> Callable[[Any], int]:
    wanted = f"a whole number from {least:,} to {most:,}"
    read = number(wanted, lambda found: least <= found <= most and found.is_integer())
    return lambda value: int(read(value))


def choice(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if text(value).lower() not in choices:
            raise ValueError(" or ".join(choices))
        return text(value).lower()

    return read


def flag(value: Any) -> bool:
    return choice("true", "false")(value) == "true"


def path(value: Any) -> Path:
    try:
        return Path(value).expanduser()
    except TypeError:
        raise ValueError("a path") from None


def date(value: Any) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise ValueError("a date such as 2027-01-31") from None


def colour(value: Any) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text(value).lower())
    if not found:
        raise ValueError("a colour such as #0a7d5a")
    return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])


def facts(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {text(key): text(fact) for key, fact in value.items()}
    pairs = [pair.partition("=") for pair in several(text)(value)]
    if not all(key.strip() and equals for key, equals, _ in pairs):
        raise ValueError("KEY=VALUE")
    return {key.strip(): fact.strip() for key, _, fact in pairs}


def amounts(example: str, read: Callable[[Any], float]) -> Callable[[Any], dict[str, float]]:
    """A reader for a value with exactly the keys of `example`."""
    keys = sorted(facts(example.split(",")))

    def read_all(value: Any) -> dict[str, float]:
        try:
            pairs = facts(value.split(",") if isinstance(value, str) else value)
            found = {key.lower(): read(amount) for key, amount in pairs.items()}
        except ValueError:
            found = {}
        if sorted(found) != keys or not any(found.values()):
            raise ValueError(f"like {example}, with nothing negative and not all zero")
        return found

    return read_all
