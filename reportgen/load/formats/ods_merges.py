"""The merged cells of an OpenDocument workbook, which calamine does not list."""

import zipfile
from pathlib import Path
from xml.parsers import expat

Merged = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


class _Walker:
    def __init__(self) -> None:
        self.by_sheet: dict[str, list[Merged]] = {}
        self._sheet = ""
        self._row = self._next_row = self._column = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return int(attributes.get(f"{_TABLE}number-{name}", 1))

        kind = tag.removeprefix(_TABLE)
        if kind == "table":
            self._sheet, self._next_row = attributes.get(f"{_TABLE}name", ""), 0
        elif kind == "table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
        elif kind in ("table-cell", "covered-table-cell"):
            if (rows := number("rows-spanned")) > 1:
                ends = (self._row, self._column), (self._row + rows - 1, self._column)
                self.by_sheet.setdefault(self._sheet, []).append(ends)
            self._column += number("columns-repeated")


def merged_cells(path: Path) -> dict[str, list[Merged]]:
    """By the name of the sheet, those that span several rows."""
    walker, parser = _Walker(), expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = walker.enter
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return walker.by_sheet
