"""Write files whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from reportgen.errors import ReportgenError, UsageError, file_errors, quoted
from reportgen.options.spec import Spec

FORMATS = (".html", ".pdf", ".json", ".md")


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise UsageError(f"Pass the path of a file, not {quoted(path)}.")
    return Path(path).expanduser()


def format_of(path: Path) -> str:
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if suffix not in FORMATS:
        raise UsageError(
            f"Cannot tell what to write to {path}. End its name in {', '.join(FORMATS)}."
        )
    return suffix


def check_outputs(spec: Spec, inputs: Sequence[Path]) -> None:
    """Refuse bad outputs before any time is spent on the data."""
    for path in spec.output:
        format_of(path)
    if spec.metrics and spec.metrics.resolve() in map(Path.resolve, spec.output):
        raise UsageError(f"{spec.metrics} is named by both --metrics and --output.")
    protect(inputs, [*spec.output, *filter(None, [spec.metrics])])


def protect(inputs: Sequence[Path], outputs: Iterable[Path]) -> None:
    for path in outputs:
        with file_errors("write", path):
            if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
                raise ReportgenError(
                    f"{path} is an input of this report. Choose another name to write to."
                )
            if path.is_dir():
                raise ReportgenError(f"Cannot write {path}: it is a folder.")


def write_whole(path: Path, content: bytes) -> None:
    """Readers, and a run that dies, see the old file or the new one, and nothing between."""
    with file_errors("write", path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            target.write_bytes(content)
            return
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
