"""The record: everything that a layout needs, and the only input of rendering.

Saved records must open in every later release: add fields with defaults, or add a migration.
"""

import datetime
from typing import Annotated, Any, ClassVar, Final, Literal

from msgspec import Meta, Struct

from reportgen.record.estimates import Amount, ClassResult, Code, Estimate, intern_text
from reportgen.record.scores import ScoreSummary

FORMAT: Final = 2

Picture = Annotated[str, Meta(pattern=r"^data:image/(png|jpeg);base64,[A-Za-z0-9+/=]+$")]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$")]
Matrix = dict[str, dict[str, Amount]]
TaskKind = Literal["binary", "multiclass", "multilabel"]
Severity = Literal["problem", "check", "note"]
Verdict = Literal["better", "worse", "unclear"]
Part = Literal["samples", "examples", "notes", "slices", "requirements", "models", "runs", "input"]
Vocabulary = Literal["ml", "clinical", "credit"]
TimeUnit = Literal["day", "week", "month", "quarter", "year"]
DoubtfulCut = Literal["assumed", "chosen"]  # given by nobody, or picked on the test set
PairedBy = Literal["id", "group", "position", "nothing"]
Primary = Annotated[list[Code], Meta(min_length=1, max_length=2)]  # what verdicts rest on
NO_PREDICTION = ""
ATTACHMENT = "record.json"  # the name of the record inside a PDF


class Baseline(Struct, frozen=True):
    """The best constant answer, and how the model stands against it.

    Where the cut was only assumed, the standing is that of its ranking against chance.
    """

    answer: list[str]
    standing: Literal[
        "above",
        "accuracy-misleads",
        "not-shown",
        "below",
        "one-class",
        "ranks",
        "ranking-not-shown",
    ]


class Cost(Struct, frozen=True):
    """The price of each kind of error, and what the model's errors come to."""

    fp: float
    fn: float
    total: float


class Population(Struct, frozen=True):
    """The model's results restated for `size` cases at another prevalence."""

    prevalence: float
    size: int
    tp: int
    fp: int
    fn: int
    tn: int
    precision: Estimate
    npv: Estimate


class Slice(Struct, frozen=True, omit_defaults=True):
    """The samples that share a value of a column. A blank is the value ''."""

    column: str
    value: str
    n: int
    small: bool
    matrix: Matrix
    metrics: dict[Code, Estimate]
    per_class: dict[str, ClassResult]
    only_for_fairness: bool = False  # its column was given as protected, and not as a slice


class GroupOutcome(Struct, frozen=True):
    """How one protected group fares. Its other figures are those of the slice of that name.

    `n` and the favourable rate include the `unlabelled` samples, which that slice lacks.
    `wrongly_denied` is a share of the samples that truly have the favourable class, and
    `wrongly_favoured` of the others. `disadvantaged` says that its ratio is clearly too low or,
    of the reference, that another group's is clearly too high.
    """

    column: str
    value: str
    reference: str
    reference_was_given: bool
    n: int
    unlabelled: int
    favourable_rate: Estimate
    impact_ratio: Estimate
    wrongly_denied: Estimate
    wrongly_favoured: Estimate
    disadvantaged: bool


class Stability(Struct, frozen=True):
    """The population stability index against the first period, and what luck seldom passes."""

    index: float
    by_chance: float


class Period(Struct, frozen=True):
    """A slice in time. `position` counts units from the first period."""

    value: str
    position: int
    stability: Stability | None


class Trend(Struct, frozen=True):
    """A straight line through a figure: its two ends, and the p-value of its slope.

    `positions` are those of the first and the last period that have the figure.
    """

    metric: Code
    positions: tuple[int, int]
    start: float
    end: float
    p: float
    declining: bool


class Timeline(Struct, frozen=True):
    """The periods of one date column, in order."""

    column: str
    unit: TimeUnit
    periods: list[Period]
    trends: list[Trend]


class Gap(Struct, frozen=True):
    """The distance between the highest and the lowest slice of a column."""

    column: str
    metric: Code
    highest: str
    lowest: str
    gap: float


class Finding(Struct, frozen=True):
    code: Code
    severity: Severity
    values: dict[str, Any]


class Gate(Struct, frozen=True, omit_defaults=True):
    """A requirement's verdict, with the figure that decided it: of several, the worst.

    `in_doubt` counts the figures that meet the bar by their value, but not by their whole interval.
    If only its interval fails, `more_samples` in `more_groups` would about settle it.
    """

    requirement: str
    passed: bool
    metric: Code
    bar: float
    observed: float | None
    reason: Code | None = None
    difference: bool = False
    model: str | None = None
    slice: tuple[str, str] | None = None
    slices_failed: int = 0
    label: str | None = None
    classes_failed: int = 0
    estimate: Estimate | None = None
    in_doubt: int = 0
    more_samples: int | None = None
    more_groups: int | None = None
    test_set: int | None = None  # its place, in a record of runs


class Sample(Struct, frozen=True, omit_defaults=True):
    """One row. `row` counts the data rows from 1."""

    row: int
    truth: list[str]
    pred: list[str]
    score: float | None = None
    shown: dict[str, str] = {}
    picture: Picture | None = None


class Rows(Struct, frozen=True):
    read: int
    used: int
    left_out: dict[Code, int]


class Groups(Struct, frozen=True, omit_defaults=True):
    """How many groups of related samples there are. Of millions, the count is an estimate.

    `blank` counts the rows that name no group, each of which stands alone.
    """

    column: str
    count: int
    exact: bool = True
    blank: int = 0


class Folding(Struct, frozen=True):
    """Records with one `fingerprint` have the same folds, which were drawn `by` the same means.

    `without` has each overall figure with each fold left out.
    """

    fingerprint: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}$")]
    by: PairedBy
    without: dict[Code, list[float]]


class Source(Struct, frozen=True, omit_defaults=True):
    kind: Literal["file", "stdin", "memory", "cells", "spark"]
    name: str
    sha256: str | None = None
    sheet: str | None = None


class Merge(Struct, frozen=True):
    """Spellings that were counted as one class."""

    label: str
    spellings: list[str]


class Note(Struct, frozen=True):
    """Something that was decided about the input and that the reader should know."""

    code: Code
    values: dict[str, Any]


class Provenance(Struct, frozen=True):
    version: str
    sources: list[Source]
    roles: dict[Code, list[str]]
    merges: list[Merge]
    notes: list[Note]
    level: Annotated[float, Meta(gt=0, lt=1)]
    seed: int


class Document(Struct, frozen=True, omit_defaults=True):
    """The author's part. `left_out` names what a record lacks because a PDF carried it."""

    date: datetime.date
    title: str | None = None
    paper: Literal["a4", "letter"] = "a4"
    notes: str | None = None
    meta: dict[str, str] = {}
    logo: Picture | None = None
    accent: Colour | None = None
    left_out: list[Part] = []
    vocabulary: Vocabulary = "ml"
    story: str | None = None  # with which a lesson opens

    def __post_init__(self) -> None:
        intern_text(self, "paper", "vocabulary")


class Evaluation(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="model"):
    """One model on one test set."""

    kind: ClassVar[str] = "model"
    format: Literal[2]
    task: TaskKind
    n: Annotated[int, Meta(ge=1)]
    rows: Rows
    labels: list[str]
    positive: str | None
    matrix: Matrix
    metrics: dict[Code, Estimate]
    primary: Primary
    per_class: dict[str, ClassResult]
    baseline: Baseline
    slices: list[Slice]
    findings: list[Finding]
    gates: list[Gate]
    provenance: Provenance
    document: Document
    negative: str | None = None
    positive_reason: Code | None = None
    ordinal: Literal["steps", "values"] | None = None
    effective_n: float | None = None
    scores: ScoreSummary | None = None
    cost: Cost | None = None
    population: Population | None = None
    groups: Groups | None = None
    gaps: list[Gap] = []
    favourable: str | None = None
    fairness: list[GroupOutcome] = []
    timelines: list[Timeline] = []
    folds: Folding | None = None  # which a record of format 1 lacks
    examples: list[Sample] = []
    samples: list[Sample] = []

    @property
    def rests_on_ranking(self) -> bool:
        """Whether it is judged by its scores alone, since nobody gave their cut."""
        return self.baseline.standing in ("ranks", "ranking-not-shown")

    @property
    def doubtful_cut(self) -> DoubtfulCut | None:
        if self.rests_on_ranking:
            return "assumed"
        return "chosen" if self.scores and self.scores.predictions == "chosen" else None

    @property
    def exact_key(self) -> str:
        return exact_key(self.task)


def exact_key(task: TaskKind) -> str:
    """The metric that is the share of samples answered wholly right."""
    return "subset_accuracy" if task == "multilabel" else "accuracy"
