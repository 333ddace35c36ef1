"""When two spellings are the same label, and in what order labels stand."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from itertools import takewhile

from reportgen.text.numbers import DECIMAL

NOT_AVAILABLE = frozenset(
    [
        *("na", "n/a", "<na>", "nan", "none", "null", "\\n", "?"),
        *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
    ]
)
TOTAL_WORDS = frozenset(["total", "totals", "grand total", "sum", "σ", "∑"])
_WHOLE = re.compile(r"([+-]?)(0|[1-9]\d*)(?:\.0*|,0{1,2})?", re.ASCII)
# As NumPy saves integers. Without the point and the sign, 2E5 is more likely a code.
_SCIENTIFIC = re.compile(r"[+-]?\d[.,]\d+[eE][+-]\d{1,2}", re.ASCII)
_DECIMAL = re.compile(DECIMAL, re.ASCII)
_WRAPPING = "\"'`“”‘’«»()[]{}<>*_ "
_DIGITS = re.compile(r"(\d+)", re.ASCII)


def plain(name: str) -> str:
    """A name without its case, spaces, dots, hyphens and underscores."""
    return re.sub(r"[\s._\-\ufeff\u200b]", "", name).casefold()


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


def unwrapped(label: str) -> str:
    """Without quotes, brackets, emphasis or closing punctuation around it."""
    return label.lstrip(_WRAPPING).rstrip(_WRAPPING + ".,;:!?。！") or label


def number_of(key: str) -> Decimal | None:
    """The value of a label that is a plain decimal. 2E5 and 5% are more likely names."""
    written = key.replace(",", ".")
    return Decimal(written) if _DECIMAL.fullmatch(written) else None


def blanks_among_numbers(keys: Collection[str], as_numbers: Collection[str] = ()) -> set[str]:
    """The keys such as NA, if every other key is a number or is listed in `as_numbers`."""
    absent = {key for key in keys if key.lower() in NOT_AVAILABLE}
    rest = set(keys) - absent - {""}
    are_numbers = all(key in as_numbers or number_of(key) is not None for key in rest)
    return absent if rest and are_numbers else set()


def natural_key(label: str) -> tuple[object, ...]:
    """Numbers by value, then text whatever its case, with class2 before class10."""
    number = number_of(same_key(label))
    if number is not None:
        return 0, number, label
    parts = _DIGITS.split(label.casefold())
    return 1, [int(part) if at % 2 else part for at, part in enumerate(parts)], label


def shared_start(texts: Collection[str]) -> str:
    first, last = min(texts), max(texts)
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return first[: len(list(pairs))]
