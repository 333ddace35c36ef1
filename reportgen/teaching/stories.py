"""A story gives a lesson or an exercise its setting. The built-in ones are files like any other."""

import re
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct

from reportgen.errors import ReportgenError, did_you_mean, file_errors, listed, quoted
from reportgen.options import values
from reportgen.options.spec import Spec
from reportgen.text.languages import ENGLISH, TEMPLATES, language
from reportgen.text.numbers import parse_number
from reportgen.text.values import as_text

TEXTS = ("title", "story", "costlier")
_KEYS = (*TEXTS, "classes", "base_rate")
_RAREST, _COMMONEST = 1e-4, 0.9


class Story(Struct, frozen=True):
    """The first class is positive, and `base_rate` is its share in everyday use.

    `costlier` is the key's answer on which error costs more.
    """

    classes: tuple[str, ...]
    title: str | None = None
    story: str | None = None
    base_rate: float | None = None
    costlier: str | None = None


def built_in_story(name: str, code: str = ENGLISH) -> Story:
    story, translated = (
        read_story(TEMPLATES / "stories" / f"{name}.toml"),
        language(code).words.gettext,
    )
    texts = {key: translated(text) for key in TEXTS if (text := getattr(story, key))}
    return Story(tuple(map(translated, story.classes)), base_rate=story.base_rate, **texts)


def read_story(file: Path) -> Story:
    with file_errors("read", file):
        written = file.read_text(encoding="utf-8-sig")
    try:
        fields = tomllib.loads(written)
    except tomllib.TOMLDecodeError as error:
        raise ReportgenError(
            f'{file} cannot be read: {error}. Each line must look like title = "My title", with '
            "straight quotation marks around any text or percentage."
        ) from None
    for key in fields:
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f" It can have {listed(_KEYS)}."
            raise ReportgenError(f"{file}: a story has no {quoted(key)}.{hint}")
    texts = {key: " ".join(as_text(str(fields[key])).split()) for key in TEXTS if key in fields}
    rate = _base_rate(file, fields["base_rate"]) if "base_rate" in fields else None
    return Story(_classes(file, fields.get("classes", [])), base_rate=rate, **texts)


def _classes(file: Path, written: Any) -> tuple[str, ...]:
    try:
        classes = values.names(written)
    except ValueError, TypeError:
        classes = ()
    if len(classes) < 2:
        raise ReportgenError(
            f"{file} must name two or more different classes, with the one to look for first, as "
            'in: classes = ["Ripe", "Unripe"]'
        )
    return classes


def _base_rate(file: Path, written: Any) -> float:
    odds = re.fullmatch(r"(\d+) *(?:in|/) *([1-9]\d*(?:,\d{3})*)", str(written).strip())
    rate = int(odds[1]) / int(odds[2].replace(",", "")) if odds else parse_number(str(written))
    if rate is None or not _RAREST <= rate <= _COMMONEST:
        raise ReportgenError(
            f'{file}: base_rate must be a share from 0.01% to 90%, such as "5%", 0.05 or '
            f'"1 in 20", not {quoted(written)}.'
        )
    return rate


def with_story(spec: Spec) -> Spec:
    """For a lesson on real predictions: the story fills in the options that were not given."""
    if spec.story is None:
        return spec
    story = read_story(spec.story)
    is_two = len(story.classes) == 2
    return spec.with_options(
        labels=spec.labels or (story.classes if spec.cells else ()),
        positive=spec.positive or (story.classes[0] if is_two and not spec.labels else None),
        prevalence=spec.prevalence or (story.base_rate if is_two else None),
    )
