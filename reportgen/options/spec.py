"""The request. Each option is declared here once, for the command line, the API and --config."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args

from reportgen.errors import UsageError
from reportgen.options import values as read
from reportgen.options.thresholds import Threshold, TunedCut, read_threshold
from reportgen.record.scores import Aim
from reportgen.record.types import Vocabulary
from reportgen.text.languages import ENGLISH, LANGUAGES, TEMPLATES
from reportgen.text.values import as_text

STDIN = Path("-")
SCENARIOS = tuple(sorted(file.stem for file in (TEMPLATES / "stories").glob("*.toml")))
TOPICS = ("basics", "base-rate", "roc", "multiclass")
LESSONS = ("handout", "slides", "worksheet", "answers")

_TEMPLATE_FOLDERS = ("layouts", "sections", "terms", "findings", "runs", "lesson", "exercises")
_DATA = ("build", "compare")
_JUDGING = (*_DATA, "runs")
_RECORDS = (*_JUDGING, "render")
_ALL = (*_RECORDS, "worksheets")


@dataclass(frozen=True)
class Option:
    group: str
    metavar: str
    help: str
    read: Callable[[Any], Any]
    repeats: bool
    commands: tuple[str, ...]
    flags: tuple[str, ...]


def _option(
    group: str,
    metavar: str,
    help: str,
    *,
    read: Callable[[Any], Any] = as_text,
    default: Any = None,
    repeats: bool = False,
    commands: tuple[str, ...] = _DATA,
    flags: tuple[str, ...] = (),
) -> Any:
    option = Option(group, metavar, help, read, repeats, commands, flags)
    return field(default=() if repeats else default, metadata={"option": option})


def _texts(group: str, metavar: str, help: str, **more: Any) -> Any:
    return _option(group, metavar, help, read=read.several(as_text), repeats=True, **more)


def _column(help: str, **more: Any) -> Any:
    return _option("Columns", "COLUMN", help, **more)


def _columns(help: str, **more: Any) -> Any:
    return _texts("Columns", "COLUMN", help, **more)


def _path(group: str, metavar: str, help: str, **more: Any) -> Any:
    return _option(group, metavar, help, read=read.path, **more)


def _flag(group: str, help: str, **more: Any) -> Any:
    return _option(group, "", help, read=read.flag, default=False, **more)


def _choice(group: str, choices: Sequence[str], help: str, **more: Any) -> Any:
    return _option(group, "|".join(choices), help, read=read.choice(*choices), **more)


_share = read.number("between 0 and 1, such as 0.95 or 95%", lambda share: 0 < share < 1)
_level = read.number("from 0.5 to 0.9999, such as 0.95", lambda level: 0.5 <= level <= 0.9999)
_price = read.number("a price", lambda price: 0 <= price < 1e18)


@dataclass(frozen=True)
class Spec:
    """Every option, checked and in one form."""

    truth: str | None = _column("The true classes. Found by its usual names if not given.")
    pred: tuple[str, ...] = _columns("The predicted classes. To compare, one for each model.")
    score: tuple[str, ...] = _columns("A class's score. Repeat it for each class, or each model.")
    confidence: tuple[str, ...] = _columns("The score of whichever class was predicted.")
    score_of: str | None = _option("Columns", "CLASS", "The class that a single score is for.")
    logits: bool | None = _option(
        "Columns",
        "",
        "Whether the scores are logits, or are to be ranked as written.",
        read=read.flag,
        flags=("--logits/--no-logits",),
    )
    weight: str | None = _column("How much each row counts.")
    count: str | None = _column("How many samples each row stands for, or none.")
    slices: tuple[str, ...] = _columns(
        "Break results down by a column, by a+b, by bands such as age:18,40,65, or over time "
        "as in date:month. Repeatable.",
        flags=("--slice",),
    )
    protected: tuple[str, ...] = _columns(
        "Test whether this column's groups fare equally. sex=male names the reference group."
    )
    id: str | None = _column("What matches rows across files.")
    group: str | None = _column(
        "Rows that share a value are related, as one patient's are. Found by its usual names "
        "if not given; none turns that off."
    )
    show: tuple[str, ...] = _columns(
        "List some errors with this column's text.", commands=("build",)
    )
    image: str | None = _column("Paths of pictures to show with examples.", commands=("build",))
    image_root: Path | None = _path(
        "Columns",
        "DIR",
        "The folder that pictures are read from, if not the input's.",
        commands=("build",),
    )

    positive: str | None = _option("Classes", "CLASS", "The class that the model looks for.")
    favourable: str | None = _option(
        "Classes", "CLASS", "With --protected, the answer that a person would hope for."
    )
    labels: tuple[str, ...] = _option(
        "Classes",
        "A,B,C",
        "All the classes, in order.",
        read=read.names,
        default=(),
        commands=(*_DATA, "worksheets"),
    )
    label_names: Path | dict[str, str] | None = _option(
        "Classes",
        "FILE",
        "Names for class ids: one a line, a two-column table, or a JSON map.",
        read=read.names_by_id,
    )
    ignore_label: tuple[str, ...] = _texts("Classes", "CLASS", "Leave out rows with this truth.")
    case: Literal["sensitive", "ignore"] | None = _choice(
        "Classes", ("sensitive", "ignore"), "Whether o and O are two classes."
    )
    ordinal: bool = _flag("Classes", "The classes are ordered grades.")
    multilabel: str | None = _option("Classes", "SEP", "Cells hold sets of labels split by SEP.")

    truth_file: Path | None = _path(
        "Source", "FILE", "Take the truth from this file, by --id or else by position."
    )
    matrix: Literal["truth-rows", "predicted-rows"] | None = _choice(
        "Source",
        ("truth-rows", "predicted-rows"),
        "The input is a confusion matrix.",
        commands=("build",),
    )
    cells: dict[str, float] | None = _option(
        "Source",
        "COUNTS",
        "Counts in place of a file: tp=4,fp=3,fn=2,tn=1.",
        read=read.amounts("tp=4,fp=3,fn=2,tn=1", read.whole(0, 10**15)),
        commands=("build",),
    )
    no_header: bool = _flag("Source", "The first line is data. Columns go by number, from 1.")
    mlflow_experiment: str | None = _option(
        "Source", "NAME", "Take the runs from this MLflow experiment.", commands=("runs",)
    )
    sheet: str | None = _option("Source", "NAME", "The sheet of a workbook.")
    encoding: str = _option("Source", "NAME", "The text's encoding, if not UTF-8.", default="utf-8")

    primary: tuple[str, ...] = _texts(
        "Analysis",
        "KEY",
        "The figure that verdicts rest on, such as recall. Once or twice.",
        commands=_JUDGING,
    )
    threshold: tuple[Threshold, ...] = _option(
        "Analysis",
        "SCORE",
        "Predict from the scores at this cut, or choose one: recall=0.9, specificity=0.9, "
        "precision=0.8, f1 or cost. To compare, one for all or one for each model.",
        read=read.several(read_threshold),
        repeats=True,
    )
    tune_on: tuple[Any, ...] = _option(
        "Analysis",
        "FILE",
        "Choose the threshold on these other data. To compare, one for each input.",
        read=read.tables,
        repeats=True,
    )
    cost: dict[str, float] | None = _option(
        "Analysis", "PRICES", "What errors cost: fp=1,fn=5.", read=read.amounts("fp=1,fn=5", _price)
    )
    prevalence: float | None = _option(
        "Analysis", "SHARE", "The share of positives where the model will run.", read=_share
    )
    bins: int | None = _option(
        "Analysis",
        "N",
        "Judge calibration in this many bins of equal width.",
        read=read.whole(2, 100),
    )
    level: float = _option(
        "Analysis", "SHARE", "The level of intervals (0.95).", read=_level, default=0.95
    )
    seed: int = _option(
        "Analysis",
        "N",
        "The random seed (0).",
        read=read.whole(0, 2**32),
        default=0,
        commands=(*_DATA, "worksheets"),
    )
    require: tuple[str, ...] = _texts(
        "Analysis",
        "EXPR",
        "A bar to meet, such as 'recall >= 0.9'. Exit status 3 if it is not. Repeatable.",
        commands=_JUDGING,
    )
    by: tuple[str, ...] = _texts(
        "Analysis",
        "FACT",
        "Pool the runs that share this fact, such as the seeds of one configuration. Repeatable.",
        commands=("runs",),
    )

    topic: str | None = _choice(
        "Teaching", TOPICS, "What the questions are about (basics).", commands=("worksheets",)
    )
    exam: bool = _flag("Teaching", "Give points, and no formulas.", commands=("worksheets",))
    variants: int = _option(
        "Teaching",
        "N",
        "How many sheets (30).",
        read=read.whole(1, 300),
        default=30,
        commands=("worksheets",),
    )
    size: int | None = _option(
        "Teaching",
        "N",
        "Samples on a sheet, if not the number that suits the topic and the story.",
        read=read.whole(8, 10_000),
        commands=("worksheets",),
    )
    scenario: str | None = _choice(
        "Teaching",
        SCENARIOS,
        "One story for all sheets, in place of a mix.",
        commands=("worksheets",),
    )

    story: Path | None = _path(
        "Teaching",
        "FILE.toml",
        "Your own title, story, classes and base rate.",
        commands=("build", "worksheets"),
    )
    lang: str | None = _choice(
        "Teaching",
        LANGUAGES,
        "The language of teaching material (en).",
        commands=("build", "render", "worksheets"),
    )

    output: tuple[Path, ...] = _option(
        "Document",
        "FILE",
        "A file to write: .html, .pdf, .json or .md; for the table of several models or runs, also "
        ".csv or .tex. A class set takes .html, .pdf, .csv or .xml. Repeatable.",
        read=read.several(read.path),
        repeats=True,
        commands=_ALL,
        flags=("--output", "-o"),
    )
    layout: str = _option(
        "Document",
        "NAME",
        "review (the default), summary, handout, slides, worksheet or answers.",
        default="review",
        commands=_RECORDS,
    )
    vocabulary: Vocabulary | None = _choice(
        "Document",
        get_args(Vocabulary),
        "The field whose names and headline figures to use (ml).",
        commands=_RECORDS,
    )
    title: str | None = _option("Document", "TEXT", "The title.", commands=_ALL)
    notes: Path | None = _path(
        "Document", "FILE.md", "Your own notes, in Markdown.", commands=_RECORDS
    )
    date: datetime.date | None = _option(
        "Document", "YYYY-MM-DD", "The date to print (today).", read=read.date, commands=_ALL
    )
    paper: Literal["a4", "letter"] | None = _choice(
        "Document", ("a4", "letter"), "The paper size (a4).", commands=_ALL
    )
    templates: Path | None = _path(
        "Document", "DIR", "Templates that replace built-in ones.", commands=_ALL
    )
    logo: Path | None = _path(
        "Document", "FILE", "A PNG or JPEG for the first page.", commands=_ALL
    )
    accent: str | None = _option(
        "Document", "#RRGGBB", "The colour of rules and marks.", read=read.colour, commands=_ALL
    )
    archive: bool = _flag("Document", "Write PDF/A-3.", commands=_ALL)

    figures: Path | None = _path(
        "Records", "DIR", "Save each figure as PNG and SVG.", commands=_RECORDS
    )
    metrics: Path | None = _path("Records", "FILE.json", "Save flat numbers.", commands=_RECORDS)
    meta: dict[str, str] | None = _option(
        "Records",
        "KEY=VALUE",
        "A fact to print, such as version=3.",
        read=read.facts,
        repeats=True,
        commands=_RECORDS,
    )
    mlflow: bool = _flag("Records", "Log to MLflow.", commands=_RECORDS)
    mlflow_run: str | None = _option(
        "Records", "RUN", "The id or name of the MLflow run to log to.", commands=_RECORDS
    )
    config: Path | None = _path(
        "Records", "FILE.toml", "Read options from this file.", commands=_ALL
    )

    def with_options(self, **options: Any) -> Spec:
        return replace(self, **options)

    @property
    def language(self) -> str:
        return self.lang or ENGLISH

    @property
    def count_column(self) -> str | None:
        return _unless_none(self.count)

    @property
    def group_column(self) -> str | None:
        return _unless_none(self.group)

    @property
    def known_cuts(self) -> list[float]:
        """The thresholds that are not still to be chosen."""
        cuts = (cut.threshold if isinstance(cut, TunedCut) else cut for cut in self.threshold)
        return [cut for cut in cuts if not isinstance(cut, Aim)]

    @property
    def breakdowns(self) -> list[str]:
        """What results are split by: as it was given, and without any bands or reference."""
        given = [*self.slices, *self.protected]
        return [*given, *(re.split("[:=]", asked)[0] for asked in given)]

    def columns_named(self) -> list[str]:
        single = (self.truth, self.weight, self.count, self.id, self.group_column, self.image)
        return [
            *filter(None, single),
            *self.pred,
            *self.score,
            *self.confidence,
            *self.breakdowns,
            *self.show,
        ]

    def files_read(self) -> list[Path]:
        named = (self.truth_file, self.label_names, self.notes, self.logo, self.config, self.story)
        folders = _TEMPLATE_FOLDERS if self.templates else ()
        templates = [
            file for name in folders for file in Path(self.templates or "", name).rglob("*")
        ]
        return [file for file in (*named, *templates) if isinstance(file, Path)]


OPTIONS: dict[str, Option] = {
    declared.name: declared.metadata["option"] for declared in fields(Spec)
}


def _unless_none(column: str | None) -> str | None:
    return None if column is None or column.lower() == "none" else column


def flags_of(name: str) -> tuple[str, ...]:
    return OPTIONS[name].flags or ("--" + name.replace("_", "-"),)


def flag_of(name: str) -> str:
    return flags_of(name)[0].partition("/")[0]


def for_model[T](values: Sequence[T], index: int, models: int, option: str) -> T | None:
    """A model's value of an option that is given once for all, or once for each."""
    if len(values) not in (0, 1, models):
        expected = "once" if models == 1 else f"once, or once for each of the {models} models"
        raise UsageError(f"{option} is given {len(values)} times. Give it {expected}.")
    return values[index % len(values)] if values else None
