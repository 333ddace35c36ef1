"""Turn files, folders and standard input into tables."""

import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from reportgen.errors import ReportgenError, file_errors
from reportgen.load.extended import extended
from reportgen.load.folders import copies, listing
from reportgen.load.formats.endings import DELIMITED, JSON_LINES, READERS, ending_of, refuse_unread
from reportgen.load.formats.files import UNPACKERS, FileTable
from reportgen.load.formats.header import header_rank
from reportgen.load.plan import Shards
from reportgen.load.table import Table
from reportgen.options.spec import STDIN, Spec

_ENDING_BY_FIRST_BYTES = {
    b"PAR1": ".parquet",
    b"\x93NUMPY": ".npy",
    b"\x1f\x8b": ".csv.gz",
    b"PK\x03\x04": ".xlsx",
    b"{": ".json",
    b"[": ".json",
}


def as_paths(data: Any) -> list[Path]:
    """The paths that `data` is, if it is nothing but paths."""
    items = data if isinstance(data, list | tuple) else [data]
    is_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return [Path(item).expanduser() for item in items] if is_paths else []


def open_tables(paths: Sequence[Path], spec: Spec, cleanup: ExitStack) -> Shards:
    """A table for each shard. Anything piped is spooled to a file that `cleanup` removes."""
    listings = list(map(listing, paths))
    every = [shard for own in listings for shard in own.shards]
    # Spark writes a file for every partition, even an empty one.
    shards = [shard for shard in every if not shard.is_empty] or every[:1]
    twins, tables = list(copies(shards)), {}
    for shard in shards:
        table = _open(shard.path, spec, cleanup)
        table.paths = list(map(str, paths))
        tables[shard.path] = (
            table if spec.matrix else extended(table, shard.constants, spec.columns_named())
        )
    for first, second in twins:
        if _has_rows(tables[first]):
            raise ReportgenError(
                f"{first} and {second} are identical, "
                "so their rows would be counted twice. Remove one."
            )
    ordered = list(tables.values())
    if len(ordered) > 1:  # roles are found from the first, so that must have rows
        ordered.insert(
            0, ordered.pop(next((at for at, table in enumerate(ordered) if _has_rows(table)), 0))
        )
    return Shards(ordered, [name for own in listings for name in own.skipped])


def _has_rows(table: Table) -> bool:
    return bool(table.peek([0])[0])


def bare_name(path: Path) -> str:
    """A file's name without the endings that say its format."""
    if path == STDIN:
        return "stdin"
    name = Path(path.absolute().name or "data")
    name = Path(name.stem) if name.suffix.lower() in UNPACKERS else name
    return name.stem if name.suffix.lower() in READERS else name.name


def _open(path: Path, spec: Spec, cleanup: ExitStack) -> FileTable:
    refuse_unread(path)
    name, piped = ("standard input" if path == STDIN else str(path)), not path.is_file()
    if path == STDIN and sys.stdin is None:
        raise ReportgenError("Standard input is closed. Pipe a table into it, or name a file.")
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

    table = table_of(READERS.get(ending_of(path), DELIMITED))
    return table_of(JSON_LINES) if table.holds_json_lines() else table


def _spool(stream: BinaryIO, folder: Path) -> Path:
    start = stream.read(64)
    bare = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    endings = [ending for first, ending in _ENDING_BY_FIRST_BYTES.items() if bare.startswith(first)]
    path = folder / f"input{endings[0] if endings else '.csv'}"
    with path.open("wb") as spool:
        spool.write(start)
        shutil.copyfileobj(stream, spool)
    return path
