"""Which of a user's texts a rendered page really shows."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from reportgen.errors import printable


class ShownText:
    """`names` has each name that the page wrote, and the form that it took."""

    def __init__(self, markup: str, names: Mapping[str, str]) -> None:
        body = markup.partition("<body")[2]
        self._words, self._names = Markup(body.replace("<", " <")).striptags(), names

    def __call__(self, text: str) -> str | None:
        """The text, or the shortened form that stands for it; None if neither is there."""
        written = self._names.get(text)
        if written is None or not self._holds(written):
            return None
        return text if written == printable(text) else written

    def _holds(self, written: str) -> bool:
        words = " ".join(written.split())
        return words in self._words and bool(
            re.search(rf"(?<!\w){re.escape(words)}(?!\w)", self._words)
        )
