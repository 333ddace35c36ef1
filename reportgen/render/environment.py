"""The Jinja environment: where templates are found, and what their errors say."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from reportgen.errors import ReportgenError, printable
from reportgen.record import conventions
from reportgen.render import latex, markdown, numbers, prose, terminal
from reportgen.render.files import write_whole
from reportgen.text.languages import ENGLISH, TEMPLATES, language

_PACKAGE = "reportgen_templates"


class _OptionalCache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than a small report, but is no reason to fail."""

    def load_bytecode(self, bucket: Bucket) -> None:
        # On a damaged file, pickle and marshal raise nearly any built-in error.
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@lru_cache(maxsize=8)
def environment(folder: Path | None, code: str = ENGLISH) -> jinja2.Environment:
    """Templates in `folder` replace built-in ones, which they can extend as builtin/NAME."""
    built_in = jinja2.PackageLoader(_PACKAGE, "")
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    jinja = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({"builtin": built_in})]),
        autoescape=jinja2.select_autoescape(
            disabled_extensions=["txt", "md", "css", "tex", "svg"], default=True
        ),
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=bool(folder),
        extensions=["jinja2.ext.do", "jinja2.ext.i18n"],
    )
    jinja.policies["ext.i18n.trimmed"] = True
    jinja.install_gettext_translations(language(code).words, newstyle=True)  # type: ignore[attr-defined]
    with suppress(OSError, RuntimeError):
        # For each language, since a constant is written in its notation as it is compiled.
        jinja.bytecode_cache = _OptionalCache(pattern=f"reportgen-{code}-%s.cache")
    jinja.filters |= {
        "number": numbers.count,
        "fraction": numbers.fraction,
        "rough_number": numbers.rough_count,
        "decimal": numbers.decimal,
        "percent": numbers.percent,
        "plain_percent": numbers.plain_percent,
        "signed": numbers.signed,
        "score": numbers.score,
        "p_value": numbers.p_value,
        "as_picture": prose.as_picture,
        "text": prose.visible_text,
        "lower_first": prose.lower_first,
        "lines": prose.lines,
        "css_text": prose.css_text,
        "python": repr,
        "as_markdown": markdown.as_markdown,
        "as_latex": latex.as_latex,
        "from_markdown": markdown.from_markdown,
        "as_row": terminal.as_row,
        "aligned": terminal.aligned,
        "wrapped": terminal.wrapped,
    }
    jinja.globals |= {"capital": prose.capital, "conventions": conventions}
    jinja.tests["exactly"] = numbers.is_exact
    return jinja


def layout_names(folder: Path | None) -> list[str]:
    files = (
        file for own in filter(None, [TEMPLATES, folder]) for file in own.glob("layouts/*.html")
    )
    return sorted({file.stem for file in files if not file.stem.startswith("_")})


@contextmanager
def template_errors(folder: Path | None) -> Iterator[None]:
    """Name the file and line of any error that the user's own templates had a part in."""
    try:
        yield
    except ReportgenError:
        raise
    except Exception as error:
        if folder is None:
            raise
        frames = [
            (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
        ]
        own = [f"{file}, line {line}" for file, line in frames if Path(file).is_relative_to(folder)]
        problem = (
            f"no template {error}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
        )
        if isinstance(error, RecursionError):
            problem = 'it includes or extends itself. Built-in templates are named "builtin/..."'
        raise ReportgenError(f"Template error in {own[-1] if own else folder}: {problem}") from None


def copy_templates(folder: Path) -> int:
    names = [
        file.relative_to(TEMPLATES)
        for file in TEMPLATES.rglob("*")
        if file.suffix in (".html", ".css", ".md", ".svg", ".tex", ".txt", ".xml")
    ]
    if taken := [name for name in names if (folder / name).exists()]:
        raise ReportgenError(
            f"{folder / taken[0]} exists already. Copy the templates to a new folder."
        )
    for name in names:
        write_whole(folder / name, (TEMPLATES / name).read_bytes())
    return len(names)


def _printable(value: Any) -> Any:
    return printable(value) if type(value) is str else value
