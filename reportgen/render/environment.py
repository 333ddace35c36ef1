"""The Jinja environment: where templates are found, and what their errors say."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from reportgen.errors import ReportgenError, printable
from reportgen.output import write_whole
from reportgen.render import numbers

_PACKAGE = "reportgen_templates"


class _OptionalCache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than a small report, but is no reason to fail."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@lru_cache(maxsize=8)
def environment(folder: Path | None) -> jinja2.Environment:
    """Templates in `folder` replace built-in ones, which they can extend as builtin/NAME."""
    built_in = jinja2.PackageLoader(_PACKAGE, "")
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({"builtin": built_in})]),
        autoescape=jinja2.select_autoescape(disabled_extensions=["txt", "md", "css"], default=True),
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=bool(folder),
        extensions=["jinja2.ext.do"],
    )
    with suppress(OSError, RuntimeError):
        found.bytecode_cache = _OptionalCache(pattern="reportgen-%s.cache")
    found.filters |= {
        "number": numbers.count,
        "decimal": numbers.decimal,
        "percent": numbers.percent,
        "plain_percent": numbers.plain_percent,
        "signed": numbers.signed,
        "score": numbers.score,
        "p_value": numbers.p_value,
        "lowest_terms": numbers.lowest_terms,
        "text": _text,
        "as_markdown": _as_markdown,
        "from_markdown": _from_markdown,
        "python": repr,
        "lines": lambda text: Markup("\n").join(map(printable, text.split("\n"))),
        "aligned": _aligned,
    }
    found.tests["exactly"] = numbers.is_exact
    return found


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
    source = Path(str(resources.files(_PACKAGE)))
    names = [
        file.relative_to(source)
        for file in source.rglob("*")
        if file.suffix in (".html", ".css", ".md", ".txt")
    ]
    if taken := [name for name in names if (folder / name).exists()]:
        raise ReportgenError(
            f"{folder / taken[0]} exists already. Copy the templates to a new folder."
        )
    for name in names:
        write_whole(folder / name, (source / name).read_bytes())
    return len(names)


def _printable(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _text(value: Any) -> str:
    """Rendered HTML as the words that it shows."""
    return Markup.escape(value).striptags()


def _as_markdown(value: Any) -> Markup:
    """Words that stay words in Markdown: no link, image, mention, formula or markup."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$#!]", r"\\\g<0>", printable(_text(value)))
    # GitHub links these even when escaped; a zero-width space stops it.
    return Markup(re.sub(r"(@|#|://|\bwww)(?=\S)", "\\1\u200b", escaped))


def _from_markdown(notes: str) -> Markup:
    """The author's notes, under the page's headings. Raw HTML stays text; nothing is fetched."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable("image")
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://", "mailto:"))  # type: ignore[method-assign]
    tokens = parser.parse("\n".join(printable(line.expandtabs(4)) for line in notes.splitlines()))
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(3 + levels.index(token.tag), 6)}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _aligned(rows: list[list[Any]]) -> Markup:
    """A table for the terminal: the first column to the left, the others to the right."""
    from rich.cells import cell_len

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def line(row: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        return "  ".join(
            [row[0] + gaps[0], *(gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))]
        )

    return Markup("\n".join(line(row).rstrip() for row in cells))
