"""What every template is given, whether or not its page is about a model."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import jinja2
from markupsafe import Markup, escape
from msgspec import Struct

from reportgen.errors import printable
from reportgen.record.types import Vocabulary
from reportgen.render.names import shortened
from reportgen.render.prose import visible_text
from reportgen.render.views import teaching
from reportgen.render.views.subject import SubjectView
from reportgen.text.languages import ENGLISH
lazy from reportgen.render.figures.gallery import Drawn, draw

NAME_IN_PROSE, _LONG_WORD = 44, 20
_FIRST_RIGHT_TO_LEFT = "\u0590"


type _Drawings = dict[str, Drawn]  # a struct reads its annotations, which would load matplotlib


class Pass(Struct):
    """One rendering of one layout: what it has used so far, whichever model it was for."""

    environment: jinja2.Environment
    subject: SubjectView
    pdf: bool = False
    drawn: _Drawings = {}
    vocabulary: Vocabulary = "ml"
    language: str = ENGLISH
    popovers: bool = False
    terms: dict[str, None] = {}
    sections: dict[str, str] = {}
    names: dict[str, str] = {}  # each of a user's texts that was written, and in what form
    fixed_parts: dict[tuple[str, str], Markup] = {}


class Frame:
    """Methods that are called only for their effect return ''."""

    def __init__(self, run: Pass, prefix: str = "") -> None:
        self.run, self.prefix = run, prefix
        self._bare_names: dict[str, Markup] = {}
        self.context: dict[str, Any] = {
            **run.subject.context,
            "page": self,
            "pdf": run.pdf,
            "lang": run.language,
            "teaching": teaching,
            "draw": self.draw,
            "name": self.name,
            "bare_name": self.bare_name,
        }
        self._add_macros("parts.html")

    def render(self, template: str, **values: Any) -> Markup:
        return Markup(
            self.run.environment.get_template(template).render(self.context, **values).strip()
        )

    def section(self, key: str, title: str) -> str:
        """List a section in the contents."""
        if not self.prefix:
            self.run.sections[key] = title
        return ""

    def draw(self, name: str, kind: str, *arguments: Any, **keywords: Any) -> Drawn:
        name = self.prefix + name
        if name not in self.run.drawn:
            self.run.drawn[name] = draw(kind, *arguments, **keywords)
        return self.run.drawn[name]

    def bare_name(self, label: str) -> Markup:
        """A user's name for something, short enough for a table's cell."""
        if label not in self._bare_names:
            short = self._short_names.get(label) or shortened([label], NAME_IN_PROSE)[label]
            self._bare_names[label] = _isolated(short, self.run.pdf)
            self.run.names.setdefault(label, short)
        return self._bare_names[label]

    def full_name(self, label: str) -> Markup:
        return _isolated(self.verbatim(label), self.run.pdf)

    def verbatim(self, text: str) -> str:
        """A user's text that is shown whole, and that a PDF's record may therefore hold."""
        self.run.names[text] = printable(text)
        return text

    def name(self, label: str) -> Markup:
        """The same for a sentence: in quotes, so that it never reads as our own words."""
        return Markup(self.context["in_quotes"](self.bare_name(label)))

    @staticmethod
    def plain(words: Mapping[str, Any]) -> dict[str, str]:
        """Rendered words as a figure takes them."""
        return {key: visible_text(value) for key, value in words.items()}

    def _add_macros(self, template: str) -> None:
        macros = self.run.environment.get_template(template).make_module(self.context)
        self.context |= {key: macro for key, macro in vars(macros).items() if key[0] != "_"}

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return shortened(self.run.subject.class_names, NAME_IN_PROSE)


def _isolated(label: str, pdf: bool) -> Markup:
    """Only a long word may break anywhere: tables would squeeze short ones too."""
    is_long = len(label) > _LONG_WORD and max(map(len, label.split()), default=0) > _LONG_WORD
    text = escape(printable(label))
    # An element costs WeasyPrint time, and it may break the line before one at the wrong word.
    if pdf and not is_long and max(label, default="") < _FIRST_RIGHT_TO_LEFT:
        return text
    return Markup('<bdi class="long">{}</bdi>' if is_long else "<bdi>{}</bdi>").format(text)
