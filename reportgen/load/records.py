"""Find and open the saved records of runs, among whatever else their folders hold."""

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from reportgen.errors import ReportgenError, file_errors
from reportgen.load.folders import files_under, require_file
from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record, models_in
from reportgen.record.opening import ForeignFileError, open_record
from reportgen.record.runs import Runs
from reportgen.record.types import Evaluation
from reportgen.text.spelling import natural_key

_SAYS_NOTHING = ("record", "report", "review", "summary", "reportgen")


class Opened(Struct, frozen=True):
    """`names` say where it came from, the shortest first. `facts` are a tracker's.

    `written` is the time of its file, if only a folder's listing gave it its place in the order.
    """

    record: Evaluation | Comparison
    names: tuple[str, ...]
    source: str
    facts: dict[str, str] = {}
    written: float | None = None


class RecordFiles:
    """`read` are the files that hold runs, and `skipped` the others that their folders have."""

    def __init__(self, outputs: Sequence[Path]) -> None:
        self.read: list[Path] = []
        self.skipped: list[str] = []
        self._outputs = {path.resolve() for path in outputs}
        self._seen: set[Path] = set()

    def opened(self, path: Path) -> Iterator[Opened]:
        with file_errors("read", path):
            require_file(path)
            files = files_under(path) if path.is_dir() else None
        if files is None:
            yield self._run(path, open_record(path), path.parent.parent)
        else:
            yield from self._in_folder(path, files)

    def _in_folder(self, folder: Path, files: Sequence[Path]) -> Iterator[Opened]:
        visible = [file for file in files if "/." not in f"/{file.relative_to(folder).as_posix()}"]
        visible.sort(key=lambda file: natural_key(file.with_suffix("").as_posix()))
        records: dict[Path, Record] = {}
        # A run's PDF and pages lie beside its JSON under the same name, and need not be opened.
        for ending in (".json", ".pdf"):
            stems = {file.with_suffix("") for file in records}
            for file in visible:
                if file.suffix.lower() == ending and file.with_suffix("") not in stems:
                    records |= _if_a_run(file)
        stems = {file.with_suffix("") for file in records}
        for file in visible:
            if file in records:
                yield self._run(file, records[file], folder, file.stat().st_mtime)
            elif file.with_suffix("") in stems:
                self.read.append(file.absolute())
            elif file.resolve() not in self._outputs:
                self.skipped.append(file.relative_to(folder).as_posix())
        if not records:
            raise ReportgenError(
                f"{folder} holds no record of a run. Save one for each run, as in: "
                "reportgen build predictions.csv -o run.json"
            )

    def _run(self, file: Path, record: Record, root: Path, written: float | None = None) -> Opened:
        if isinstance(record, Runs):
            raise ReportgenError(
                f"{file} is a report on several runs. Give the runs' own records, or use "
                "reportgen render to make its pages again."
            )
        if file.resolve() in self._seen:
            raise ReportgenError(f"{file} is given twice, so its run would be counted twice.")
        self._seen.add(file.resolve())
        self.read.append(file.absolute())
        return Opened(record, _names(file), file.relative_to(root).as_posix(), written=written)


def _if_a_run(file: Path) -> dict[Path, Record]:
    try:
        record = open_record(file)
    except ForeignFileError:
        return {}
    return {} if isinstance(record, Runs) else {file: record}


def _names(file: Path) -> tuple[str, ...]:
    """A file such as seed-3/record.json goes by its folder."""
    parts = file.absolute().with_suffix("").parts[1:]
    telling = [part for part in parts[-3:] if part.lower() not in _SAYS_NOTHING] or [file.stem]
    return tuple("/".join(telling[-count:]) for count in range(1, len(telling) + 1))


def without_copies(runs: Sequence[Opened]) -> list[Opened]:
    """Without the PDFs that carry the record of a run that is there already."""

    def content(run: Opened) -> Hashable:
        document = run.record.document
        figures = (tuple(model.metrics.values()) for model in models_in(run.record))
        return document.date, document.title, tuple(document.meta.items()), *figures

    are_pdfs = [run.source.lower().endswith(".pdf") for run in runs]
    if not any(are_pdfs):
        return list(runs)
    saved = {content(run) for run, is_pdf in zip(runs, are_pdfs, strict=True) if not is_pdf}
    return [
        run
        for run, is_pdf in zip(runs, are_pdfs, strict=True)
        if not (is_pdf and content(run) in saved)
    ]
