"""Which files of a folder are the shards of its table."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from reportgen.errors import ReportgenError, did_you_mean, file_errors
from reportgen.load.formats.endings import READERS, ending_of, refuse_unread
from reportgen.options.spec import STDIN

# These keep replaced files beside live ones, and only their own log tells which are which.
_LOGGED_TABLES = {"_delta_log": "Delta", ".hoodie": "Hudi"}
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class Shard(Struct, frozen=True):
    path: Path
    constants: dict[str, str] = {}  # from folders named like site=north

    @property
    def is_empty(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == 0


class Listing(Struct, frozen=True):
    shards: list[Shard]
    skipped: list[str] = []


def listing(path: Path) -> Listing:
    with file_errors("read", path):
        if path != STDIN:
            require_file(path)
        if path == STDIN or not path.is_dir():
            return Listing([Shard(path)])
        files = files_under(path)
    _refuse_logged_table(path, files)
    shards, skipped = [], []
    for file in files:
        *folders, name = parts = file.relative_to(path).parts
        is_hidden, is_table = (
            any(part[0] in "._~" and "=" not in part for part in parts),
            ending_of(file) in READERS,
        )
        if is_table and not is_hidden:
            pairs = (unquote(folder).partition("=") for folder in folders if "=" in folder)
            shards.append(
                Shard(file, {key: "" if value == _NO_VALUE else value for key, _, value in pairs})
            )
        elif name.startswith("part-") and not is_hidden:
            refuse_unread(file)
            raise ReportgenError(
                f"{file} is a part of the table, but its ending names no format. Rename it."
            )
        elif name[0] not in "._~" or (
            is_table and not name.startswith(("._", "~$"))
        ):  # not a marker, checksum or lock
            skipped.append(str(file.relative_to(path)))
    if not shards:
        for file in files:
            refuse_unread(file)
        raise ReportgenError(f"{path}: the folder holds no file ending in {', '.join(READERS)}.")
    return Listing(shards, skipped)


def copies(shards: Sequence[Shard]) -> Iterator[tuple[Path, Path]]:
    """Pairs of files with the same bytes. Only those of equal size are read."""
    alike: dict[object, list[Path]] = defaultdict(list)
    seen = set()
    for shard in shards:
        if shard.path.resolve() in seen:
            raise ReportgenError(
                f"{shard.path} is given twice, so its rows would be counted twice."
            )
        seen.add(shard.path.resolve())
        if shard.path.is_file():
            alike[shard.path.stat().st_size, *shard.constants.items()].append(shard.path)
    for files in (files for files in alike.values() if len(files) > 1):
        by_content: dict[bytes, Path] = {}
        for file in files:
            with file_errors("read", file), file.open("rb") as raw:
                twin = by_content.setdefault(hashlib.file_digest(raw, "sha256").digest(), file)
            if twin != file:
                yield twin, file


def require_file(path: Path) -> None:
    if not path.exists():
        beside = [file.name for file in path.parent.glob("*")]
        raise ReportgenError(f"{path}: no such file.{did_you_mean(path.name, beside)}")


def files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    walk = os.walk(folder, onerror=refuse, followlinks=True)
    return sorted(Path(parent, name) for parent, _, names in walk for name in names)


def _refuse_logged_table(folder: Path, files: Sequence[Path]) -> None:
    parts = {part for file in files for part in file.relative_to(folder).parts}
    kinds = [kind for marker, kind in _LOGGED_TABLES.items() if marker in parts]
    if any(part.endswith(".metadata.json") for part in parts):
        kinds.append("Iceberg")
    if kinds:
        raise ReportgenError(
            f"{folder} is a table in the {kinds[0]} format, "
            "which keeps replaced files beside live ones. "
            "Read it with its own library, and pass the frame or save it as Parquet."
        )
