"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.arrow import strings
from reportgen.errors import Advice, ReportgenError, did_you_mean, file_errors, listed, quoted
from reportgen.load.formats.files import FileTable
from reportgen.load.formats.header import LINES_SEARCHED, best_header
from reportgen.load.formats.irregular_rows import Dialect
from reportgen.load.formats.sheet_survey import Merged, Survey, survey_ods, survey_xlsx
from reportgen.load.table import PREVIEW_ROWS, Batch
from reportgen.record.types import Source
from reportgen.rivals import Candidate, weigh
from reportgen.tally import limits
from reportgen.text.values import cell_text


class _Sheet(Struct, frozen=True):
    name: str
    rows: list[list[Any]]
    header_row: int
    merged: list[Merged]

    def data_rows(self) -> list[list[Any]]:
        """Every row, with a merged cell's value in each row under the header that it spans."""
        rows = list(map(list, self.rows)) if self.merged else self.rows
        for (top, left), (bottom, _) in self.merged:
            if self.header_row < top < len(rows) and left < len(rows[top]):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
        return rows

    @property
    def header(self) -> list[str]:
        if self.header_row < 0:
            return [str(at + 1) for at in range(len(self.rows[0]))]
        return [cell_text(cell).strip() for cell in self.rows[self.header_row]]


class WorkbookTable(FileTable):
    may_lack_header = True

    @cached_property
    def header(self) -> list[str]:
        return self._sheet.header

    def source(self) -> Source:
        return replace(super().source(), sheet=self._sheet.name)

    def grid(self) -> list[list[str]]:
        return [list(map(cell_text, row)) for row in self._sheet.rows]

    def peek(self, positions: Sequence[int]) -> list[list[Any]]:
        rows = [self._rows[place - 1] for place in self._places[:PREVIEW_ROWS]]
        return [[cell_text(row[position]) for row in rows] for position in positions]

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Batch]:
        rows = [self._rows[place - 1] for place in self._places]
        columns = {at: strings([cell_text(row[at]) for row in rows]) for at in positions}
        yield Batch(columns, self._places)

    @cached_property
    def _rows(self) -> list[list[Any]]:
        return self._sheet.data_rows()

    @cached_property
    def _places(self) -> list[int]:
        """The numbers of the rows that hold data."""
        dialect = Dialect(
            "", self.header, self.spec.multilabel is not None, not self.spec.no_header
        )
        first = self._sheet.header_row + 1
        return [
            place
            for place, row in enumerate(self._rows[first:], first + 1)
            if not dialect.is_filler([cell if isinstance(cell, str) else "0" for cell in row])
        ]

    @cached_property
    def _sheet(self) -> _Sheet:
        """The sheet that was asked for, or the only one that has the needed columns."""
        sheets = []
        for name, rows, merged in self._read_sheets():
            lines = enumerate(list(map(cell_text, row)) for row in rows[:LINES_SEARCHED])
            if (header_row := best_header(lines, self.rank)) is not None:
                sheets.append(_Sheet(name, rows, -1 if self.spec.no_header else header_row, merged))
        if not sheets:
            raise self.fault("the sheet is empty.")
        candidates = [
            Candidate(
                sheet,
                1 + self.rank(sheet.header),
                Advice(f"If it is {quoted(sheet.name)}", {"sheet": sheet.name}),
            )
            for sheet in sheets
        ]
        return (
            weigh(candidates, f"{self.name}: cannot tell which sheet holds the table.") or sheets[0]
        )

    def _read_sheets(self) -> list[tuple[str, list[list[Any]], list[Merged]]]:
        with file_errors("read", self.path), self.path.open("rb") as raw, self._damage():
            archive = zipfile.ZipFile(raw) if zipfile.is_zipfile(raw) else None
            members = (
                {part.filename: part.file_size for part in archive.filelist} if archive else {}
            )
            if max(self.path.stat().st_size, sum(members.values())) > limits.UNPACKED_BYTES:
                raise self.fault("a workbook is limited to 512 MiB unpacked. Save it as CSV.")
            # Calamine loads every sheet of an OpenDocument file as it opens it.
            surveys = survey_ods(archive) if archive and "content.xml" in members else {}
            self._check_size(surveys)
            raw.seek(0)
            book = CalamineWorkbook.from_filelike(raw)
            names = self._sheet_names(book)
            if archive and "xl/workbook.xml" in members:
                self._check_size(survey_xlsx(archive, names))
            lists_merges = not surveys and "xl/workbook.bin" not in members
            sheets = []
            for name in names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=lists_merges)
                last_row, last_column = sheet.end or (0, 0)
                self._check_size({name: Survey(last_row + 1, last_column + 1)})
                merged = (
                    sheet.merged_cell_ranges if lists_merges else surveys.get(name, Survey()).merged
                )
                sheets.append((name, sheet.to_python(skip_empty_area=False), merged or []))
            return sheets

    def _check_size(self, surveys: dict[str, Survey]) -> None:
        cells = {name: survey.rows * survey.columns for name, survey in surveys.items()}
        if sum(cells.values()) > limits.WORKBOOK_CELLS:
            name = max(cells, key=cells.__getitem__)
            raise self.fault(
                f"the sheet {quoted(name)} has values as far as row {surveys[name].rows:,} and "
                f"column {surveys[name].last_column}, which takes the workbook past the limit of "
                "10 million cells. Delete any stray cell out there, or save the table as CSV."
            )

    def _sheet_names(self, book: CalamineWorkbook) -> list[str]:
        """The one that was asked for, or else those that are not hidden."""
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names, wanted = [sheet.name for sheet in sheets], self.spec.sheet
        if wanted is None:
            return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        chosen = [name for name in names if name.strip().lower() == wanted.strip().lower()]
        if not chosen:
            hint = did_you_mean(wanted, names)
            raise self.fault(f"no sheet {quoted(wanted)}.{hint} It has {listed(names)}.")
        return chosen

    @contextmanager
    def _damage(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt, ReportgenError:
            raise
        # On some damaged files calamine panics, which arrives as a bare BaseException.
        except BaseException as error:  # noqa: BLE001
            raise self.fault(
                f"cannot be read as a workbook ({str(error)[:80]}). "
                "It is cut short, damaged, locked or wrongly named."
            ) from None
