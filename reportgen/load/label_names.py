"""Read --label-names: the name that each class id stands for."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from reportgen.errors import ReportgenError, file_errors, quoted
from reportgen.options.spec import Spec
from reportgen.text.column_names import words
from reportgen.text.spelling import same_key, tidy
from reportgen.text.values import cell_text

_HEADING_WORDS = {
    *("id", "index", "idx", "code", "name", "names", "label", "labels", "class", "classes"),
    *("classname", "category", "categories", "description", "title"),
}
_NUMBERED = re.compile(r"(\d+)(?:\s*[:=.)]\s+|\s*[:=]|\s+)(.+)")


class LabelNames(NamedTuple):
    by_id: dict[str, str]  # in the source's order
    may_start_with_a_heading: bool = False


def read_label_names(spec: Spec) -> LabelNames:
    """Ids that share a name stay apart."""
    source = spec.label_names
    if source is None:
        return LabelNames({})
    pairs, is_list = (
        (list(source.items()), False) if isinstance(source, dict) else _pairs(source, spec.labels)
    )
    names = {same_key(tidy(key)): tidy(name) for key, name in pairs}
    if len(names) < len(pairs):
        twice = Counter(same_key(tidy(key)) for key, _ in pairs).most_common(1)[0][0]
        raise ReportgenError(f"{source}: the id {quoted(twice)} has two names. Remove one.")
    uses = Counter(name.casefold() for name in names.values())
    distinct = {
        key: name if name and uses[name.casefold()] == 1 else f"{name} ({key})".strip()
        for key, name in names.items()
    }
    return LabelNames(distinct, is_list)


def _pairs(file: Path, declared: Sequence[str]) -> tuple[list[tuple[str, str]], bool]:
    """Each id with its name, and whether they are a list whose first line might be a heading."""
    with file_errors("read", file):
        text = file.read_text(encoding="utf-8-sig").strip()
    if file.suffix.lower() == ".json" and text:
        return _json_pairs(file, text), False
    lines = list(dropwhile(_is_remark, text.split("\n")))
    if not any(lines):
        raise ReportgenError(f"{file} is empty; it should hold the names of the classes.")
    if pairs := _table(lines, file) or _numbered(lines) or _numbered(lines[1:]):
        return pairs, False
    if any(map(_is_remark, lines)):
        raise ReportgenError(
            f"{file} has a blank line or a comment among its names, which could shift their ids. "
            "Remove it."
        )
    if file.suffix.lower() == ".csv":
        lines = [",".join(row) for row in csv.reader(lines)]
    first, *rest = map(tidy, lines)
    is_heading = first not in declared and (_is_heading(first) or set(rest) == set(declared))
    names = lines[1:] if is_heading else lines
    return [(str(number), name) for number, name in enumerate(names)], not is_heading


def _is_remark(line: str) -> bool:
    return not line.strip() or (line.startswith(("#", "//")) and " " in line.strip())


def _is_heading(line: str) -> bool:
    return bool(words(line)) and words(line) <= _HEADING_WORDS and not any(map(str.isdigit, line))


def _table(lines: list[str], file: Path) -> list[tuple[str, str]]:
    for delimiter in "\t;,":
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if any(row)]
        if len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
            continue
        numbered = [all(row[at].strip().isdigit() for row in rows[1:]) for at in (0, 1)]
        # In a list of names a comma is more likely part of a name, unless numbers stand beside it.
        if delimiter == "," and file.suffix != ".csv" and not any(numbered):
            continue
        if len(rows[0]) > 2:
            raise ReportgenError(
                f"{file} has {len(rows[0])} columns. Keep just the ids and their names."
            )
        if numbered == [False, True]:
            rows = [row[::-1] for row in rows]
        has_heading = (
            not rows[0][0].strip().isdigit() if any(numbered) else any(map(_is_heading, rows[0]))
        )
        return [(key, name) for key, name in (rows[1:] if has_heading else rows)]
    return []


def _numbered(lines: list[str]) -> list[tuple[str, str]]:
    """Lines such as "0 cat" or "0: cat", whose numbers count up as ids do."""
    matches = [_NUMBERED.fullmatch(line.strip()) for line in lines if not _is_remark(line)]
    pairs = [(match[1], match[2].strip("'\",")) for match in matches if match]
    return (
        pairs if len(pairs) == len(matches) > 1 and min(int(key) for key, _ in pairs) <= 1 else []
    )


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
