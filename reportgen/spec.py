"""The request. Each option is declared here once, for the command line, the API and --config."""

import datetime
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from reportgen import option_values as read
from reportgen.errors import ReportgenError, UsageError, did_you_mean, file_errors, quoted

SCENARIOS = ("spam", "screening", "fraud", "defects")
SMALL_FILE = 40  # the most samples that a lesson draws one by one

_OTHER_NAMES = {"y_true": "truth", "y_pred": "pred", "y_score": "score", "sample_weight": "weight"}
_DATA = ("build", "compare")
_RECORDS = (*_DATA, "render")
_ALL = (*_RECORDS, "worksheets")


@dataclass(frozen=True)
class Option:
    group: str
    metavar: str
    help: str
    read: Callable[[Any], Any] = read.text
    repeats: bool = False
    commands: tuple[str, ...] = _DATA
    flags: tuple[str, ...] = ()

    def __call__(self, default: Any = None) -> Any:
        return field(default=() if self.repeats and not default else default, metadata={"": self})


def _column(help: str, commands: tuple[str, ...] = _DATA) -> Any:
    return Option("Columns", "COLUMN", help, commands=commands)()


def _columns(help: str, commands: tuple[str, ...] = _DATA, flags: tuple[str, ...] = ()) -> Any:
    return Option("Columns", "COLUMN", help, read.several(read.text), True, commands, flags)()


def _path(group: str, metavar: str, help: str, commands: tuple[str, ...] = _DATA) -> Any:
    return Option(group, metavar, help, read.path, commands=commands)()


_share = read.number("between 0 and 1, such as 0.95 or 95%", lambda found: 0 < found < 1)
_price = read.number("a price", lambda found: 0 <= found < 1e18)


@dataclass(frozen=True)
class Spec:
    """Every option, checked and in one form."""

    truth: str | None = _column("The true classes. Found by its usual names if not given.")
    pred: tuple[str, ...] = _columns("The predicted classes. To compare, one for each model.")
    score: tuple[str, ...] = _columns("A class's score. Repeat it for each class, or each model.")
    confidence: tuple[str, ...] = _columns("The score of whichever class was predicted.")
    weight: str | None = _column("How much each row counts.")
    count: str | None = _column("How many samples each row stands for.")
    slices: tuple[str, ...] = _columns(
        "Break results down by a column, by a+b, or by bands such as age:18,40,65. Repeatable.",
        flags=("--slice",),
    )
    id: str | None = _column("What matches rows across files.")
    show: tuple[str, ...] = _columns("List some errors with this column's text.", ("build",))
    image: str | None = _column("Paths of pictures to show with examples.", ("build",))
    image_root: Path | None = _path(
        "Columns", "DIR", "The folder that pictures are read from, if not the input's.", ("build",)
    )

    positive: str | None = Option("Classes", "CLASS", "The class that the model looks for.")()
    labels: tuple[str, ...] = Option(
        "Classes", "A,B,C", "All the classes, in order.", read.names, False, (*_DATA, "worksheets")
    )(())
    label_names: Path | dict[str, str] | None = Option(
        "Classes",
        "FILE",
        "Names for class ids: one a line, a two-column table, or a JSON map.",
        lambda value: read.path(value) if isinstance(value, str | Path) else _by_id(value),
    )()
    ignore_label: tuple[str, ...] = Option(
        "Classes", "CLASS", "Leave out rows with this truth.", read.several(read.text), True
    )()
    case: Literal["sensitive", "ignore"] | None = Option(
        "Classes",
        "sensitive|ignore",
        "Whether o and O are two classes.",
        read.choice("sensitive", "ignore"),
    )()
    ordinal: bool = Option("Classes", "", "The classes are ordered grades.", read.flag)(False)
    multilabel: str | None = Option("Classes", "SEP", "Cells hold sets of labels split by SEP.")()

    truth_file: Path | None = _path("Source", "FILE", "Take the truth from this file, by --id.")
    matrix: Literal["truth-rows", "predicted-rows"] | None = Option(
        "Source",
        "truth-rows|predicted-rows",
        "The input is a confusion matrix.",
        read.choice("truth-rows", "predicted-rows"),
        commands=("build",),
    )()
    cells: dict[str, float] | None = Option(
        "Source",
        "COUNTS",
        "Counts in place of a file: tp=4,fp=3,fn=2,tn=1.",
        read.amounts("tp=4,fp=3,fn=2,tn=1", read.whole(0, 10**15)),
        commands=("build",),
    )()
    sheet: str | None = Option("Source", "NAME", "The sheet of a workbook.")()
    encoding: str = Option("Source", "NAME", "The text's encoding, if not UTF-8.")("utf-8")

    threshold: tuple[float, ...] = Option(
        "Analysis",
        "SCORE",
        "Predict from the scores at this cut. To compare, one for all or one for each model.",
        read.several(read.number("a number")),
        True,
    )()
    cost: dict[str, float] | None = Option(
        "Analysis", "PRICES", "What errors cost: fp=1,fn=5.", read.amounts("fp=1,fn=5", _price)
    )()
    prevalence: float | None = Option(
        "Analysis", "SHARE", "The share of positives where the model will run.", _share
    )()
    bins: int = Option("Analysis", "N", "Calibration bins (10).", read.whole(2, 100))(10)
    level: float = Option(
        "Analysis",
        "SHARE",
        "The level of intervals (0.95).",
        read.number("from 0.5 to 0.9999, such as 0.95", lambda found: 0.5 <= found <= 0.9999),
    )(0.95)
    seed: int = Option(
        "Analysis", "N", "The random seed (0).", read.whole(0, 2**32), False, (*_DATA, "worksheets")
    )(0)
    require: tuple[str, ...] = Option(
        "Analysis",
        "EXPR",
        "A bar to meet, such as 'recall >= 0.9'. Exit status 3 if it is not. Repeatable.",
        read.several(read.text),
        True,
    )()

    variants: int = Option(
        "Exercises", "N", "How many sheets (30).", read.whole(1, 300), commands=("worksheets",)
    )(30)
    size: int = Option(
        "Exercises", "N", "Samples on a sheet (20).", read.whole(8, 10_000), False, ("worksheets",)
    )(20)
    scenario: str | None = Option(
        "Exercises",
        "|".join(SCENARIOS),
        "One story for all sheets, in place of a mix.",
        read.choice(*SCENARIOS),
        commands=("worksheets",),
    )()

    output: tuple[Path, ...] = Option(
        "Document",
        "FILE",
        "A file to write: .html, .pdf, .json or .md. Repeatable.",
        read.several(read.path),
        True,
        _ALL,
        ("--output", "-o"),
    )()
    layout: str = Option(
        "Document",
        "NAME",
        "review (the default), summary, handout, worksheet or answers.",
        commands=_RECORDS,
    )("review")
    title: str | None = Option("Document", "TEXT", "The title.", commands=_ALL)()
    notes: Path | None = _path("Document", "FILE.md", "Your own notes, in Markdown.", _RECORDS)
    date: datetime.date | None = Option(
        "Document", "YYYY-MM-DD", "The date to print (today).", read.date, commands=_ALL
    )()
    paper: Literal["a4", "letter"] | None = Option(
        "Document", "a4|letter", "The paper size (a4).", read.choice("a4", "letter"), False, _ALL
    )()
    templates: Path | None = _path("Document", "DIR", "Templates that replace built-in ones.", _ALL)
    logo: Path | None = _path("Document", "FILE", "A PNG or JPEG for the first page.", _ALL)
    accent: str | None = Option(
        "Document", "#RRGGBB", "The colour of rules and marks.", read.colour, commands=_ALL
    )()
    archive: bool = Option("Document", "", "Write PDF/A-3.", read.flag, commands=_ALL)(False)

    figures: Path | None = _path("Records", "DIR", "Save each figure as PNG and SVG.", _RECORDS)
    metrics: Path | None = _path("Records", "FILE.json", "Save flat numbers.", _RECORDS)
    meta: dict[str, str] | None = Option(
        "Records", "KEY=VALUE", "A fact to print, such as version=3.", read.facts, True, _RECORDS
    )()
    mlflow: bool = Option("Records", "", "Log to MLflow.", read.flag, commands=_RECORDS)(False)
    mlflow_run: str | None = Option(
        "Records", "RUN", "The id or name of the MLflow run to log to.", commands=_RECORDS
    )()
    config: Path | None = _path("Records", "FILE.toml", "Read options from this file.", _ALL)

    def files_read(self) -> list[Path]:
        named = (self.truth_file, self.label_names, self.notes, self.logo, self.config)
        return [file for file in named if isinstance(file, Path)]


OPTIONS: dict[str, Option] = {declared.name: declared.metadata[""] for declared in fields(Spec)}


def flags_of(name: str) -> tuple[str, ...]:
    return OPTIONS[name].flags or ("--" + name.replace("_", "-"),)


def make_spec(command: str, options: Mapping[str, object]) -> Spec:
    """Check a command's options, and lay them over those of their config file."""
    given = _read_options({key: value for key, value in options.items() if value is not None})
    for name in given:
        if command not in OPTIONS[name].commands:
            raise UsageError(f"{flags_of(name)[0]} does not apply to {command}.")
    shared = _read_config(given["config"]) if "config" in given else {}
    # One config file serves every command, so each takes only what applies to it.
    shared = {name: value for name, value in shared.items() if command in OPTIONS[name].commands}
    if command == "build" and "require" in shared:
        shared["require"] = tuple(
            one for one in shared["require"] if not one.lstrip().startswith("diff")
        )
    return Spec(**(shared | given))


def _read_options(options: Mapping[str, object]) -> dict[str, Any]:
    found = {}
    for key, value in options.items():
        name = "slices" if key == "slice" else key.replace("-", "_")
        if name not in OPTIONS:
            hint = did_you_mean(_OTHER_NAMES.get(name, name), OPTIONS)
            raise UsageError(f"There is no option {quoted(key)}.{hint}")
        try:
            found[name] = OPTIONS[name].read(value)
        except ValueError as wanted:
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            raise UsageError(
                f"{flags_of(name)[0]} must be {wanted}, not {quoted(shown)}."
            ) from None
    return found


def _read_config(file: Path) -> dict[str, Any]:
    with file_errors("read", file):
        written = file.read_text(encoding="utf-8-sig")
    try:
        options = _read_options(tomllib.loads(written))
    except (tomllib.TOMLDecodeError, UsageError) as error:
        raise ReportgenError(f"{file}: {error}") from None

    def beside_config(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(beside_config, value))
        return file.parent / value if isinstance(value, Path) else value

    return {name: beside_config(value) for name, value in options.items()}


def _by_id(names: Any) -> dict[str, str]:
    if not isinstance(names, Mapping):
        names = dict(enumerate(read.several(read.text)(names)))
    return read.facts(names)
