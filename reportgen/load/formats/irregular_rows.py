"""Delimited text that is not one tidy row to a line: quoted line breaks, stray quotes, gaps."""

import csv
import io
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from msgspec import Struct

from reportgen.errors import ReportgenError, quoted
from reportgen.tally import limits
from reportgen.text.column_names import label_columns

Fault = Callable[[str, int], ReportgenError]
_PADDING = " \t\r\n\ufeff\x1a\xa0"
_FIELD_LIMIT_LOCK = threading.Lock()


class Dialect(Struct, frozen=True, dict=True):
    delimiter: str
    header: list[str]
    multilabel: bool
    has_header: bool = True
    escape: str | None = None

    @cached_property
    def blank_rows_count(self) -> bool:
        """Among sets of labels, a row of blank cells is a sample with no labels."""
        return self.multilabel or len(label_columns(self.header, "true")) > 1

    @cached_property
    def named(self) -> int:
        """The number of columns, without unnamed ones at the end."""
        return max((at + 1 for at, name in enumerate(self.header) if name), default=1)

    def is_filler(self, cells: Sequence[str]) -> bool:
        """Whether a line is empty or repeats the header."""
        if cells and cells[0].strip(_PADDING + '"') not in ("", self.header[0]):
            return False
        bare = [cell.strip(_PADDING + '"') for cell in cells]
        if not any(bare):
            # In a file of one label a line, a blank line is a row: the next must keep its place.
            return len(self.header) > 1 and (len(bare) < 2 or not self.blank_rows_count)
        return self.has_header and bare[: self.named] == self.header[: self.named]


class IrregularRows(Struct, frozen=True):
    rows: list[list[str]]
    lines: list[int]
    next_line: int
    unfinished: str


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def unclosed_quote(fault: Fault, line: int) -> ReportgenError:
    return fault(
        'a quote (") opens here and is not closed where its cell ends. '
        'Close it, or write a quote inside a cell as "".',
        line,
    )


def irregular_rows(
    text: str, first_line: int, dialect: Dialect, labels: Sequence[int], fault: Fault
) -> IrregularRows:
    """The rows of `text`. A quoted cell that is still open at its end is handed back."""
    lines = lines_of(text)
    rows, starts, used = _records(lines, dialect, lambda at: unclosed_quote(fault, first_line + at))
    kept, places, several_lines = [], [], []
    for row, start, end in zip(rows, starts, [*starts[1:], used], strict=False):
        if dialect.is_filler(row):
            continue
        row = row or [""]
        if len(row) != len(dialect.header):
            if len(row) < dialect.named or "".join(row[dialect.named :]).strip():
                if end - start > 1:
                    raise unclosed_quote(fault, first_line + start)
                raise fault(
                    f"{quoted(lines[start].strip())} has {len(row)} "
                    f"field{'s' * (len(row) != 1)}, but the header has {dialect.named}. Mend the "
                    f"line, and put quotes around a cell that holds {quoted(dialect.delimiter)}.",
                    first_line + start,
                )
            row += [""] * (len(dialect.header) - len(row))
        if end - start > 1:
            several_lines.append((start, end))
        kept.append(row)
        places.append(first_line + start)

    # Two stray quotes can pair up and swallow the rows between them. The sign is a "cell" whose
    # lines are all complete rows, with labels that other rows have too.
    seen = {at: {row[at] for row in kept} for at in labels if several_lines}
    for start, end in several_lines if labels else []:
        split = [
            line.rstrip('"\r\n').split(dialect.delimiter)
            for line in lines[start:end]
            if line.strip()
        ]
        if all(len(cells) == len(dialect.header) for cells in split) and len(split) > 1:
            known = [all(cells[at] in seen[at] for at in labels) for cells in split]
            if known[0] and any(known[1:]):
                raise unclosed_quote(fault, first_line + start)
    return IrregularRows(kept, places, first_line + used, "".join(lines[used:]))


def _records(
    lines: list[str], dialect: Dialect, bad_quote: Callable[[int], ReportgenError]
) -> tuple[list[list[str]], list[int], int]:
    """Each record's cells and first line, and how many lines they take in all."""
    tabs = len(dialect.header) - 1
    if dialect.delimiter == "\t" and all(
        line.count("\t") == tabs for line in lines if line.strip()
    ):
        # Tab-separated text is often written with no quoting, so a quote is just a character.
        split = [[_unquoted(cell) for cell in line.rstrip("\r\n").split("\t")] for line in lines]
        return split, list(range(len(lines))), len(lines)

    rows, starts, used = [], [], 0
    with _long_fields():
        while used < len(lines):
            offset = used
            rest = (lines[at] for at in range(offset, len(lines)))
            reader = csv.reader(
                rest,
                delimiter=dialect.delimiter,
                skipinitialspace=True,
                strict=True,
                escapechar=dialect.escape,
            )
            try:
                for row in reader:
                    rows.append(row)
                    starts.append(used)
                    used = offset + reader.line_num
            except csv.Error as error:
                if "unexpected end of data" in str(error):
                    break
                if offset + reader.line_num - used > 1 or lines[used].count('"') % 2:
                    raise bad_quote(used) from None
                # Text after a closing quote on the same line, which Arrow accepts too.
                line = lines[used : used + 1]
                rows.append(
                    next(csv.reader(line, delimiter=dialect.delimiter, skipinitialspace=True))
                )
                starts.append(used)
                used += 1
    return rows, starts, used


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


@contextmanager
def _long_fields() -> Iterator[None]:
    with _FIELD_LIMIT_LOCK:
        before = csv.field_size_limit(4 * limits.LINE_BYTES)
        try:
            yield
        finally:
            csv.field_size_limit(before)
