"""What calamine cannot say of a sheet: its size before loading, and OpenDocument's merged cells.

Calamine builds the whole rectangle up to the furthest cell, so one stray cell can cost gigabytes.
"""

import re
import zipfile
from collections.abc import Collection
from string import ascii_uppercase
from xml.etree import ElementTree
from xml.parsers import expat

from msgspec import Struct

Merged = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_VALUE_TYPE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 value-type"
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>(?!</)""")
_CHUNK_BYTES = 2**20


class Survey(Struct):
    """The last row and column that hold a value, counted from 1, and merges of several rows."""

    rows: int = 0
    columns: int = 0
    merged: list[Merged] = []

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)

    @property
    def last_column(self) -> str:
        letters, rest = "", self.columns
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = ascii_uppercase[letter] + letters
        return letters


class _Walker:
    def __init__(self) -> None:
        self.by_sheet: dict[str, Survey] = {}
        self._sheet = Survey()
        self._row = self._next_row = self._column = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return int(attributes.get(f"{_TABLE}number-{name}", 1))

        kind = tag.removeprefix(_TABLE)
        if kind == "table":
            self._sheet, self._next_row = Survey(), 0
            self.by_sheet[attributes.get(f"{_TABLE}name", "")] = self._sheet
        elif kind == "table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
        elif kind in ("table-cell", "covered-table-cell"):
            if (rows := number("rows-spanned")) > 1:
                ends = (self._row, self._column), (self._row + rows - 1, self._column)
                self._sheet.merged.append(ends)
            self._column += number("columns-repeated")
            if _VALUE_TYPE in attributes:
                self._sheet.reach(self._next_row, self._column)


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    walker, parser = _Walker(), expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = walker.enter
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    return walker.by_sheet


def survey_xlsx(archive: zipfile.ZipFile, names: Collection[str]) -> dict[str, Survey]:
    """The dimension that a sheet states may be absent, or count cells that have only a style."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    members = {member.replace("\\", "/").lower(): member for member in archive.namelist()}
    surveys = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet"):
        if sheet.get("name") in names:
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            member = "xl/" + targets[link].lower().lstrip("/").removeprefix("xl/")
            surveys[sheet.attrib["name"]] = _survey_sheet(archive, members[member])
    return surveys


def _survey_sheet(archive: zipfile.ZipFile, member: str) -> Survey:
    survey, overlap = Survey(), b""
    with archive.open(member) as content:
        while chunk := content.read(_CHUNK_BYTES):
            if cells := _FILLED_CELL.findall(overlap + chunk):
                columns, rows = map(set, zip(*cells, strict=True))
                survey.reach(max(map(int, rows)), max(map(_column_number, columns)))
            overlap = chunk[-200:]
    return survey


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
