"""The record of many runs. Runs and steps refer to each other by their place in a test set."""

import datetime
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from reportgen.record.estimates import Amount, Code, Estimate
from reportgen.record.types import (
    Document,
    DoubtfulCut,
    Evaluation,
    Gate,
    PairedBy,
    Primary,
    Verdict,
)

Place = Annotated[int, Meta(ge=0)]
Places = Annotated[list[Place], Meta(min_length=1)]
Standing = Literal["best", "close", "behind", "unranked"]
Recovery = Literal["recovered", "not-recovered", "unclear"]


class Run(Struct, frozen=True, omit_defaults=True):
    name: str
    source: str
    date: datetime.date
    facts: dict[str, str]
    metrics: dict[Code, Estimate]
    cut: DoubtfulCut | None = None


class Contrast(Struct, frozen=True, omit_defaults=True):
    """One pool of runs minus another. Its interval allows for the number of comparisons."""

    value: float
    low: float | None
    high: float | None
    verdict: Verdict
    paired: bool
    covers_training: bool


class Entry(Struct, frozen=True):
    """A row of a ranking: one run, or the mean of those that share a fact."""

    name: str
    runs: Places
    value: float | None
    low: float | None
    high: float | None
    spread: float | None  # the standard deviation between its runs
    rank: int | None
    standing: Standing
    from_best: Contrast | None


class Step(Struct, frozen=True):
    """An entry's runs of one date, and their change from the step that they are held `against`."""

    name: str
    date: datetime.date
    runs: Places
    estimate: Estimate
    against: Place | None
    change: Contrast | None


class Fall(Struct, frozen=True):
    """A figure of a slice or, with no `column`, of a class."""

    column: str | None
    value: str
    n: Amount
    metric: Code
    before: float
    after: float


class Drop(Struct, frozen=True):
    """The latest step that is clearly worse. `recovery` is none if nothing came after it.

    `share_of_first` is the first class's part of all the right answers that classes lost.
    """

    step: Place
    classes: list[Fall]
    slices: list[Fall]
    share_of_first: float | None
    recovery: Recovery | None


class TestSet(Struct, frozen=True):
    """`name` is none unless a fact or a file tells it from the others. Runs are oldest first.

    `resembles` is an earlier test set with as many samples of each class.
    """

    name: str | None
    n: Annotated[int, Meta(ge=1)]
    paired_by: PairedBy
    resembles: Place | None
    runs: Annotated[list[Run], Meta(min_length=1)]
    ranking: Annotated[list[Entry], Meta(min_length=1)]
    history: list[Step]
    drop: Drop | None


class AcrossFolds(Struct, frozen=True):
    """One model's primary figure on each fold of a cross-validation."""

    name: str
    values: Annotated[list[float], Meta(min_length=1)]
    mean: float
    spread: float | None


class Runs(Struct, frozen=True, tag_field="kind", tag="runs"):
    """`figures` are the keys in each run's `metrics`. Terms are worked on the run `example`."""

    kind: ClassVar[str] = "runs"

    format: Literal[2]
    primary: Primary
    figures: list[Code]
    by: list[str]
    test_sets: Annotated[list[TestSet], Meta(min_length=1)]
    cross_validation: list[AcrossFolds]
    timed: bool  # whether runs of one date are in the order that they started
    gates: list[Gate]
    skipped: list[str]
    example_name: str
    example: Evaluation
    document: Document
