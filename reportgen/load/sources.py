"""Turn files, folders and standard input into tables. The formats are listed here."""

import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from reportgen.errors import ReportgenError, did_you_mean, file_errors
from reportgen.load.formats.files import UNPACKERS, FileTable
from reportgen.load.formats.header import header_rank
from reportgen.options.spec import Spec

_DELIMITED = "delimited.DelimitedTable"
_JSON_LINES = "json_tables.JsonLinesTable"
# Named, not imported: a run pays only for the reader that it uses.
READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], _DELIMITED),
    **dict.fromkeys([".jsonl", ".ndjson"], _JSON_LINES),
    ".json": "json_tables.JsonTable",
    **dict.fromkeys([".parquet", ".pq"], "parquet.ParquetTable"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "workbook.WorkbookTable"),
}
_ENDING_BY_FIRST_BYTES = {
    b"PAR1": ".parquet",
    b"\x1f\x8b": ".csv.gz",
    b"PK\x03\x04": ".xlsx",
    b"{": ".json",
    b"[": ".json",
}
STDIN = Path("-")


def as_paths(data: Any) -> list[Path]:
    """The paths that `data` is, if it is nothing but paths."""
    items = data if isinstance(data, list | tuple) else [data]
    is_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return [Path(item).expanduser() for item in items] if is_paths else []


def open_tables(paths: Sequence[Path], spec: Spec, cleanup: ExitStack) -> list[FileTable]:
    """A table for each shard. Anything piped is spooled to a file that `cleanup` removes."""
    files = [file for path in paths for file in shards(path)]
    seen: set[Path] = set()
    for file in files:
        if file.resolve() in seen:
            raise ReportgenError(f"{file} is given twice, so its rows would be counted twice.")
        seen.add(file.resolve())
    return [_open(file, spec, cleanup) for file in files]


def shards(path: Path) -> list[Path]:
    with file_errors("read", path):
        if path != STDIN and not path.exists():
            beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
            raise ReportgenError(f"{path}: no such file.{did_you_mean(path.name, beside)}")
        if path == STDIN or not path.is_dir():
            return [path]
        files = [
            file
            for file in sorted(path.rglob("*"))
            if _format(file) in READERS
            and file.is_file()
            # Markers, checksums and lock files that Spark and Excel leave about.
            and not any(part[0] in "._~" for part in file.relative_to(path).parts)
        ]
    if not files:
        raise ReportgenError(f"{path}: the folder holds no file ending in {', '.join(READERS)}.")
    return files


def bare_name(path: Path) -> str:
    """A file's name without the endings that say its format."""
    if path == STDIN:
        return "stdin"
    name = Path(path.absolute().name or "data")
    name = Path(name.stem) if name.suffix.lower() in UNPACKERS else name
    return name.stem if name.suffix.lower() in READERS else name.name


def _format(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in UNPACKERS else path).suffix.lower()


def _open(path: Path, spec: Spec, cleanup: ExitStack) -> FileTable:
    name, piped = ("standard input" if path == STDIN else str(path)), not path.is_file()
    if path == STDIN or piped:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        with file_errors("read", path), ExitStack() as opened:
            stream = sys.stdin.buffer if path == STDIN else opened.enter_context(path.open("rb"))
            path = _spool(stream, folder)

    def table_of(reader: str) -> FileTable:
        module, _, kind = reader.partition(".")
        table: FileTable = getattr(
            importlib.import_module(f"reportgen.load.formats.{module}"), kind
        )(path, name, spec, header_rank(spec))
        table.is_stdin = piped
        return table

    table = table_of(READERS.get(_format(path), _DELIMITED))
    return table_of(_JSON_LINES) if table.holds_json_lines() else table


def _spool(stream: BinaryIO, folder: Path) -> Path:
    start = stream.read(64)
    bare = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    endings = [ending for first, ending in _ENDING_BY_FIRST_BYTES.items() if bare.startswith(first)]
    path = folder / f"input{endings[0] if endings else '.csv'}"
    with path.open("wb") as spool:
        spool.write(start)
        shutil.copyfileobj(stream, spool)
    return path
