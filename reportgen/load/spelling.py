"""When two spellings are the same label, and in what order labels stand."""

import re
import unicodedata
from decimal import Decimal

TOTAL_WORDS = frozenset(["total", "totals", "grand total", "sum", "σ", "∑"])
_WHOLE = re.compile(r"([+-]?)(0|[1-9]\d*)(?:\.0*|,0{1,2})?", re.ASCII)
# As NumPy saves integers. Without the point and the sign, 2E5 is more likely a code.
_SCIENTIFIC = re.compile(r"[+-]?\d[.,]\d+[eE][+-]\d{1,2}", re.ASCII)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)", re.ASCII)
_DIGITS = re.compile(r"(\d+)", re.ASCII)


def tidy(spelling: str) -> str:
    """Without outer or doubled spaces, in one Unicode form."""
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFC", spelling.strip().strip("\ufeff\u200b\u200e\u200f"))
    return " ".join(spelling.split())


def same_key(label: str) -> str:
    """Equal for tidy spellings that are always one class: 1 and 1.0, TRUE and true."""
    if label.lower() in ("true", "false"):
        return label.lower()
    if _SCIENTIFIC.fullmatch(label):
        label = f"{Decimal(label.replace(',', '.')).normalize():f}"
    whole = _WHOLE.fullmatch(label)
    if not whole:
        return label
    return f"-{whole[2]}" if whole[1] == "-" and whole[2] != "0" else whole[2]


def alike_key(key: str, keep_case: bool = False) -> str:
    """Equal for spellings that differ only by case, width or a final full stop."""
    if not key.isascii():
        key = "".join(
            unicodedata.normalize("NFKC", character)
            if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>"))
            else character
            for character in key
        )
        key = unicodedata.normalize("NFC", key)
    key = key[:-1] if len(key) > 1 and key[-1] in ".。" else key
    return same_key(key if keep_case else key.casefold())


def number_of(key: str) -> Decimal | None:
    return Decimal(key.replace(",", ".")) if _NUMBER.fullmatch(key) else None


def natural_key(label: str) -> tuple[object, ...]:
    """Numbers by value, then text whatever its case, with class2 before class10."""
    number = number_of(same_key(label))
    if number is not None:
        return 0, number, label
    parts = _DIGITS.split(label.casefold())
    return 1, [int(part) if at % 2 else part for at, part in enumerate(parts)], label
