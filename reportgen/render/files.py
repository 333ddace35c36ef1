"""Write files whole or not at all, and never over an input or a protected file."""

import os
import re
import shutil
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.errors import ReportgenError, UsageError, file_errors, quoted
from reportgen.options.spec import STDIN, Spec

TABLES = (".csv", ".tex")
FORMATS = (".html", ".pdf", ".json", ".md", *TABLES)
_DESCRIPTORS = re.compile(r"/dev/fd|/proc/\d+(/task/\d+)?/fd")
_MOST_LINKS = 40


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise UsageError(f"Pass the path of a file, not {quoted(path)}.")
    return Path(path).expanduser()


def suffix_of(path: Path) -> str:
    return ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()


def format_of(path: Path) -> str:
    suffix = suffix_of(path)
    if suffix not in FORMATS:
        raise UsageError(
            f"Cannot tell what to write to {path}. End its name in {', '.join(FORMATS)}."
        )
    return suffix


def check_format(suffix: str, has_a_table: bool) -> None:
    if suffix in TABLES and not has_a_table:
        raise UsageError(
            f"A {suffix} file holds the table of several models or runs, which only compare and "
            "runs make. For one model's figures, use --metrics."
        )


def check_outputs(spec: Spec, inputs: Sequence[Path], has_a_table: bool = False) -> None:
    """Refuse bad outputs before any time is spent on the data."""
    protect(inputs, [*spec.output, *filter(None, [spec.metrics])])
    for path in spec.output:
        check_format(format_of(path), has_a_table)
    if spec.metrics is None or _is_stream(spec.metrics):
        return
    if spec.metrics.suffix.lower() != ".json":
        raise UsageError(
            f"--metrics writes JSON, but {spec.metrics} does not end in .json. Give a file name "
            "that ends in .json."
        )
    if os.path.realpath(spec.metrics) in map(os.path.realpath, spec.output):
        raise UsageError(f"{spec.metrics} is named by both --metrics and --output.")


def protect(inputs: Sequence[Path], outputs: Iterable[Path]) -> None:
    """`inputs` may hold STDIN, which may itself be a file."""
    for path in outputs:
        with file_errors("write", path):
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
        if stat.S_ISDIR(status.st_mode):
            raise ReportgenError(f"Cannot write {path}: it is a folder.")
        if not stat.S_ISREG(status.st_mode):
            continue
        if any(_is_same_file(status, file) for file in inputs):
            raise ReportgenError(
                f"{path} is an input of this report. Choose another name to write to."
            )
        # Replacing a file needs no right to write to it, and root has every right.
        if (
            not (status.st_mode & 0o222 and os.access(path, os.W_OK))
            and descriptor_of(path) is None
        ):
            raise ReportgenError(f"{path} is read-only. Choose another name, or make it writable.")


def write_whole(path: Path, content: bytes) -> None:
    """Readers, and a run that dies, see the old file or the new one, and nothing between."""
    protect([], [path])
    with file_errors("write", path):
        if _is_stream(path):  # which cannot be replaced, and may hold earlier output
            descriptor = descriptor_of(path)
            with (
                path.open("ab")
                if descriptor is None
                else os.fdopen(os.dup(descriptor), "wb") as stream
            ):
                stream.write(content)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".reportgen-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def descriptor_of(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout leads to."""
    for _ in range(_MOST_LINKS):
        if _DESCRIPTORS.fullmatch(os.path.realpath(path.parent)) and path.name.isdecimal():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_stream(path: Path) -> bool:
    return descriptor_of(path) is not None or (path.exists() and not path.is_file())


def _is_same_file(status: os.stat_result, file: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(status, os.fstat(0) if file == STDIN else file.stat())
    return False
