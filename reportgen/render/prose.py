"""Small changes to rendered words."""

import base64
import re
from typing import Any

from markupsafe import Markup, escape

from reportgen.errors import printable


def visible_text(value: Any) -> str:
    """Rendered HTML as the words that it shows."""
    return escape(value).striptags()


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def lower_first(words: str) -> str:
    return words[:1].lower() + words[1:]


def lines(text: str) -> Markup:
    """Text whose line breaks are meant, and so are not spelled out."""
    return Markup("\n").join(map(printable, text.split("\n")))


def css_text(value: Any) -> str:
    """Rendered words as a CSS string, in which no character can end the string."""
    return (
        "'" + re.sub(r"[^\w .%-]", lambda match: f"\\{ord(match[0]):x} ", visible_text(value)) + "'"
    )


def as_picture(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
