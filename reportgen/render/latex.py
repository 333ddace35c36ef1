"""Words into LaTeX."""

import re
from typing import Any

from markupsafe import Markup

from reportgen.errors import printable
from reportgen.render.prose import visible_text

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # Braces keep these from being read as part of the \\ that ends the row before.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',
    "−": "$-$",
    "±": r"$\pm$",
    "“": "``",
    "”": "''",
    "’": "'",
}
_SPECIAL = re.compile("|".join([*map(re.escape, _ESCAPES), r"-(?=-)"]))


def as_latex(value: Any) -> Markup:
    """Words that stay words: no command, comment, formula or ligature."""
    text = printable(visible_text(value))
    return Markup(_SPECIAL.sub(lambda match: _ESCAPES.get(match[0], "-{}"), text))
