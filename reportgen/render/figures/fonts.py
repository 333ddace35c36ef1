"""Source Sans Pro; then the DejaVu Sans that ships with matplotlib; then any installed font."""

from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.font_manager import FontProperties, fontManager, get_font

_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")
REGULAR, BOLD, ITALIC = (
    Path(str(resources.files("font_source_sans_pro")), "files", f"SourceSansPro-{style}.ttf")
    for style in ("Regular", "Semibold", "It")
)
SPARE, SPARE_BOLD = _FOLDER / "DejaVuSans.ttf", _FOLDER / "DejaVuSans-Bold.ttf"
MONO = _FOLDER / "DejaVuSansMono.ttf"
_ENLARGED = 1.12  # Source Sans Pro looks this much smaller than other fonts of the same size


def font_for(text: str, size: float, bold: bool) -> FontProperties:
    if is_in_own_font(text):
        return _own_font(size, bold)
    return _font(_fallbacks(text) or (), size, bold)


def is_in_own_font(text: str) -> bool:
    return text.isascii() or all(_has(REGULAR, character) for character in text)


def can_draw(text: str) -> bool:
    return _fallbacks(text) is not None


def is_usual(character: str) -> bool:
    """Whether DejaVu Sans has it."""
    return character.isascii() or _has(SPARE, character)


def _has(file: Path, character: str) -> bool:
    return bool(get_font(file).get_char_index(ord(character)))


@lru_cache(maxsize=256)
def _own_font(size: float, bold: bool) -> FontProperties:
    return FontProperties(fname=BOLD if bold else REGULAR, size=round(size * _ENLARGED, 1))


@lru_cache(maxsize=256)
def _font(fallbacks: tuple[str, ...], size: float, bold: bool) -> FontProperties:
    if fallbacks:
        regular: Any = dict.fromkeys(("style", "variant", "weight", "stretch"), "normal")
        return FontProperties(family=["DejaVu Sans", *fallbacks], size=size, **regular)
    return FontProperties(fname=SPARE_BOLD if bold else SPARE, size=size)


def _fallbacks(text: str) -> tuple[str, ...] | None:
    """The other families that the text needs, or None if no installed font has some character."""
    if text.isascii():
        return ()
    families = [_family_with(character) for character in text if not is_usual(character)]
    return None if None in families else tuple(dict.fromkeys(filter(None, families)))


@lru_cache(maxsize=4096)
def _family_with(character: str) -> str | None:
    return next((family for family, codes in _installed() if ord(character) in codes), None)


@cache
def _installed() -> list[tuple[str, frozenset[int]]]:
    """Each upright family of regular weight, sans-serif ones first, with its characters."""
    files = {
        font.name: font.fname
        for font in sorted(
            fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)
        )
        if font.style == "normal" and font.weight == 400 and not font.fname.startswith(str(_FOLDER))
    }
    families, seen = [], set()
    for family, file in files.items():
        if file not in seen and Path(file).exists():
            seen.add(file)
            families.append((family, frozenset(get_font(file).get_charmap())))
    return families
