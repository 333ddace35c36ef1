"""Readers for option values, which come as text from a shell and as objects from Python or TOML.

Each raises ValueError with the words that finish "--option must be ...".
"""

import csv
import datetime
import io
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from reportgen.text.numbers import parse_number
from reportgen.text.values import as_text


def several[T](read: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    def read_all(value: Any) -> tuple[T, ...]:
        many = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(map(read, value if many else [value]))

    return read_all


def names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
    listed = tuple(name.strip() for name in several(as_text)(value))
    if not listed or "" in listed or len(set(listed)) < len(listed):
        raise ValueError("different names with commas between them, such as cat,dog")
    return listed


def number(wanted: str, accept: Callable[[float], bool] = math.isfinite) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        parsed = parse_number(as_text(value))
        if parsed is None or not accept(parsed):
            raise ValueError(wanted)
        return parsed

    return read


def whole(least: int, most: int) -> Callable[[Any], int]:
    wanted = f"a whole number from {least:,} to {most:,}"
    read = number(wanted, lambda size: least <= size <= most and size.is_integer())
    return lambda value: int(read(value))


def choice(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if as_text(value).lower() not in choices:
            raise ValueError(" or ".join(choices))
        return as_text(value).lower()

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
    match = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", as_text(value).lower())
    if not match:
        raise ValueError("a colour such as #0a7d5a")
    return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])


def facts(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {as_text(key): as_text(fact) for key, fact in value.items()}
    pairs = [pair.partition("=") for pair in several(as_text)(value)]
    if not all(key.strip() and equals for key, equals, _ in pairs):
        raise ValueError("KEY=VALUE")
    return {key.strip(): fact.strip() for key, _, fact in pairs}


def amounts(example: str, read: Callable[[Any], float]) -> Callable[[Any], dict[str, float]]:
    """A reader for a value with exactly the keys of `example`."""
    keys = sorted(facts(example.split(",")))

    def read_all(value: Any) -> dict[str, float]:
        try:
            pairs = facts(value.split(",") if isinstance(value, str) else value)
            by_key = {key.lower(): read(amount) for key, amount in pairs.items()}
        except ValueError:
            by_key = {}
        if sorted(by_key) != keys or not any(by_key.values()):
            raise ValueError(f"like {example}, with nothing negative and not all zero")
        return by_key

    return read_all


def tables(value: Any) -> tuple[Any, ...]:
    """Paths or, from Python, data frames."""
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(path(item) if isinstance(item, str | os.PathLike) else item for item in items)


def names_by_id(value: Any) -> Path | dict[str, str]:
    """A file of names, a mapping from id to name, or a list of names that counts from 0."""
    if isinstance(value, str | Path):
        return path(value)
    return facts(value if isinstance(value, Mapping) else dict(enumerate(several(as_text)(value))))


def joined_names(labels: Iterable[str]) -> str:
    """The text that `names` reads as these."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(labels)
    return line.getvalue()
