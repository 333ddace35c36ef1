"""Read --label-names: the name that each class id stands for."""

import csv
import json
from collections import Counter
from pathlib import Path

from reportgen.errors import ReportgenError, file_errors, quoted
from reportgen.text.spelling import plain, same_key, tidy
from reportgen.text.values import cell_text

_ID_HEADINGS = ("", "id", "index", "idx", "code", "classid", "labelid", "label", "class")


def read_label_names(source: Path | dict[str, str] | None) -> dict[str, str]:
    """Each id's name, in the source's order. Ids that share a name stay apart."""
    if source is None:
        return {}
    pairs = list(source.items()) if isinstance(source, dict) else _pairs(source)
    names = {same_key(tidy(key)): tidy(name) for key, name in pairs}
    if len(names) < len(pairs):
        twice = Counter(same_key(tidy(key)) for key, _ in pairs).most_common(1)[0][0]
        raise ReportgenError(f"{source}: the id {quoted(twice)} has two names. Remove one.")
    uses = Counter(name.casefold() for name in names.values())
    return {
        key: name if name and uses[name.casefold()] == 1 else f"{name} ({key})".strip()
        for key, name in names.items()
    }


def _pairs(file: Path) -> list[tuple[str, str]]:
    with file_errors("read", file):
        text = file.read_text(encoding="utf-8-sig").rstrip()
    if not text:
        raise ReportgenError(f"{file} is empty; it should hold the names of the classes.")
    if file.suffix.lower() == ".json":
        return _json_pairs(file, text)
    lines = text.split("\n")
    for delimiter in "\t;,":
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if any(row)]
        if not all(len(row) == 2 for row in rows):
            continue
        if plain(rows[0][0]) in _ID_HEADINGS or plain(rows[0][1]) in ("name", *_ID_HEADINGS):
            rows = rows[1:]
        if all(name.strip().isdigit() for _, name in rows):
            rows = [row[::-1] for row in rows]
        # In a list of names a comma is more likely part of a name, unless numbers stand before it.
        if (
            delimiter != ","
            or file.suffix == ".csv"
            or all(row[0].strip().isdigit() for row in rows)
        ):
            return [(key, name) for key, name in rows]
    return [(str(number), name) for number, name in enumerate(lines)]


def _json_pairs(file: Path, text: str) -> list[tuple[str, str]]:
    try:
        names = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ReportgenError(f"{file} is not valid JSON: {error}.") from None
    if isinstance(names, dict):
        names = names.get("id2label", names)  # a Hugging Face config.json
    if isinstance(names, list):
        names = dict(enumerate(names))
    if isinstance(names, dict) and all(isinstance(name, str) for name in names.values()):
        return [(str(key), cell_text(name)) for key, name in names.items()]
    if isinstance(names, dict) and all(isinstance(key, int) for key in names.values()):
        return [(str(key), name) for name, key in names.items()]
    raise ReportgenError(f'{file} should map ids to names, like {{"0": "cat", "1": "dog"}}.')
