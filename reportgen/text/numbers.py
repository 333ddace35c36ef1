"""The one grammar of written numbers, for options, cells, labels and requirements."""

import re

DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
NUMBER = DECIMAL + r"(?:[eE][+-]?\d+)?"
# What typeset text writes in other ways than NUMBER does. Commas are not among them: only a whole
# column can show whether those mark decimals or thousands.
REWRITES = (("−", "-"), ("%", "e-2"))
_NUMBER = re.compile(NUMBER, re.ASCII)


def parse_number(written: str) -> float | None:
    """The value of text such as 0.95, 95% or -1e-3; None if it is not a number."""
    text = re.sub(r"\s+%", "%", written.strip())
    for typeset, plain in REWRITES:
        text = text.replace(typeset, plain)
    return float(text) if _NUMBER.fullmatch(text) else None
