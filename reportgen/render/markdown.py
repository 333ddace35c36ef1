"""Words into Markdown, and the author's Markdown into HTML."""

import re
from typing import Any

from markupsafe import Markup
lazy from markdown_it import MarkdownIt

from reportgen.errors import printable
from reportgen.render.prose import visible_text
lazy from reportgen.text.notes import visible_notes


def as_markdown(value: Any) -> Markup:
    """Words that stay words in Markdown: no link, image, mention, formula or markup."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$#!]", r"\\\g<0>", printable(visible_text(value)))
    # GitHub links these even when escaped; a zero-width space stops it.
    return Markup(re.sub(r"(@|#|://|\bwww)(?=\S)", "\\1\u200b", escaped))


def from_markdown(notes: str) -> Markup:
    """The author's notes, under the page's headings. Raw HTML stays text; nothing is fetched."""
    parser = MarkdownIt("js-default").disable("image")
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://", "mailto:"))  # type: ignore[method-assign]
    tokens = parser.parse(
        "\n".join(printable(line.expandtabs(4)) for line in visible_notes(notes).splitlines())
    )
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(3 + levels.index(token.tag), 6)}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))
