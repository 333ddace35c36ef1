"""Shorten names so that they fit, and can still be told apart."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from reportgen.errors import printable


def shortened(names: Iterable[str], most: int) -> dict[str, str]:
    shown = {name: printable(name) for name in names}
    alike = defaultdict(list)
    for name, text in shown.items():
        alike[_without_middle(text, most)].append(name)
    short_names = {}
    for short, group in alike.items():
        if len(group) == 1:
            short_names[group[0]] = short
            continue
        # Show each from just before the point where they part.
        columns = zip(*(shown[name] for name in group), strict=False)
        start = max(len(list(takewhile(lambda column: len(set(column)) == 1, columns))) - 3, 0)
        short_names |= {
            name: "…" + _without_middle(shown[name][start:], most - 1) for name in group
        }
    if len(set(short_names.values())) < len(short_names):
        return {
            name: f"{short_names[name]} ({at})" if short_names[name] != name else name
            for at, name in enumerate(shown, 1)
        }
    return short_names


def _without_middle(text: str, most: int) -> str:
    head = most // 2 - 1
    return text if len(text) <= most else f"{text[:head]}…{text[head + 1 - most :]}"
