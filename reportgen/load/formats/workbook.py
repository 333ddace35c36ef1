"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from python_calamine import CalamineWorkbook, SheetTypeEnum

from reportgen.arrow import strings
from reportgen.errors import did_you_mean, file_errors, listed, quoted
from reportgen.load.formats.files import FileTable
from reportgen.load.formats.header import LINES_SEARCHED, best_header
from reportgen.load.formats.irregular_rows import Dialect
from reportgen.load.table import PREVIEW_ROWS, Batch
from reportgen.record.types import Source
from reportgen.tally import limits
from reportgen.text.values import cell_text


class _Sheet(Struct, frozen=True):
    name: str
    rows: list[list[Any]]
    header_row: int

    @property
    def header(self) -> list[str]:
        return [cell_text(cell).strip() for cell in self.rows[self.header_row]]


class WorkbookTable(FileTable):
    @cached_property
    def header(self) -> list[str]:
        return self._sheet.header

    def source(self) -> Source:
        return replace(super().source(), sheet=self._sheet.name)

    def grid(self) -> list[list[str]]:
        return [list(map(cell_text, row)) for row in self._sheet.rows]

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        rows = [self._sheet.rows[place - 1] for place in self._places[:PREVIEW_ROWS]]
        return [[cell_text(row[position]) for row in rows] for position in positions]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        rows = [self._sheet.rows[place - 1] for place in self._places]
        columns = {at: strings([cell_text(row[at]) for row in rows]) for at in positions}
        yield Batch(columns, self._places)

    @cached_property
    def _places(self) -> list[int]:
        """The numbers of the rows that hold data."""
        dialect = Dialect("", self.header, multilabel=self.spec.multilabel is not None)
        first = self._sheet.header_row + 1
        return [
            place
            for place, row in enumerate(self._sheet.rows[first:], first + 1)
            if not dialect.is_filler([cell if isinstance(cell, str) else "0" for cell in row])
        ]

    @cached_property
    def _sheet(self) -> _Sheet:
        """The sheet that was asked for, or the only one that has the needed columns."""
        sheets = []
        for name, rows in self._read_sheets().items():
            lines = enumerate(list(map(cell_text, row)) for row in rows[:LINES_SEARCHED])
            if (header_row := best_header(lines, self.rank)) is not None:
                sheets.append(_Sheet(name, rows, header_row))
        if not sheets:
            raise self.fault("the sheet is empty.")
        top = max(self.rank(sheet.header) for sheet in sheets)
        best = [sheet for sheet in sheets if self.rank(sheet.header) == top]
        if len(best) > 1:
            names = listed(sheet.name for sheet in best)
            raise self.fault(f"the table could be on any of the sheets {names}. Pass --sheet.")
        return best[0]

    def _read_sheets(self) -> dict[str, list[list[Any]]]:
        with file_errors("read", self.path), self.path.open("rb") as raw:
            size = self.path.stat().st_size
            if zipfile.is_zipfile(raw):
                with self._damage(), zipfile.ZipFile(raw) as archive:
                    size = sum(member.file_size for member in archive.infolist())
            if size > limits.UNPACKED_BYTES:
                raise self.fault("a workbook is limited to 2 GiB unpacked. Save it as CSV.")
            raw.seek(0)
            with self._damage():
                book = CalamineWorkbook.from_filelike(raw)
        names = [
            sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        if (wanted := self.spec.sheet) is not None:
            chosen = [name for name in names if name.strip().lower() == wanted.strip().lower()]
            if not chosen:
                hint = did_you_mean(wanted, names)
                raise self.fault(f"no sheet {quoted(wanted)}.{hint} It has {listed(names)}.")
            names = chosen
        with self._damage():
            return {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
                for name in names
            }

    @contextmanager
    def _damage(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            raise
        # On some damaged files calamine panics, which arrives as a bare BaseException.
        except BaseException as error:  # noqa: BLE001
            raise self.fault(
                f"cannot be read as a workbook ({str(error)[:80]}). "
                "It is cut short, damaged, locked or wrongly named."
            ) from None
