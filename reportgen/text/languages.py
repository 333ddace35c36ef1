"""The languages of the teaching material. Each but English is one file in templates/locales."""

import gettext
import io
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

lazy from babel import numbers
lazy from babel.messages import mofile, pofile

ENGLISH = "en"
TEMPLATES = Path(str(resources.files("reportgen_templates")))
LANGUAGES = (ENGLISH, *sorted(file.stem for file in (TEMPLATES / "locales").glob("*.po")))


class Language(NamedTuple):
    """`notation` turns a number that is written the English way into this language's form."""

    code: str
    words: gettext.NullTranslations
    notation: dict[int, str]

    @property
    def has_a_decimal_comma(self) -> bool:
        return self.notation.get(ord(".")) == ","


@cache
def language(code: str) -> Language:
    if code == ENGLISH:
        return Language(code, gettext.NullTranslations(), {})
    compiled = io.BytesIO()
    with (TEMPLATES / "locales" / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    marks = {
        ".": numbers.get_decimal_symbol(code),
        ",": numbers.get_group_symbol(code),
        "%": numbers.format_percent(0, locale=code).replace("0", ""),
    }
    return Language(code, gettext.GNUTranslations(compiled), str.maketrans(marks))
