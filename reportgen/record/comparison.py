"""The record of several models on the same rows."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from reportgen.record.estimates import Code, Estimate
from reportgen.record.types import Document, Evaluation, Gate, Primary, Verdict

Pairing = Literal["columns", "id", "position", "position-and-id"]

PairVerdict = Literal["better", "worse", "trade-off", "unclear"]

Grounds = Literal["primary", "errors", "cost", "nothing"]


class Shared(Struct, frozen=True):
    """The two models' values on the `n` samples that both have a score for."""

    n: int
    before: float
    after: float


class Difference(Struct, frozen=True, omit_defaults=True):
    """Model minus baseline. Its interval, p and verdict allow for the number of models."""

    baseline: str
    model: str
    metric: Code
    value: float | None
    low: float | None
    high: float | None
    p: float | None
    verdict: Verdict
    method: Code | None = None
    reason: Code | None = None
    shared: Shared | None = None  # if some samples lack a score


class Change(Struct, frozen=True):
    """A figure in one class or slice, before and after. `p` is Holm-adjusted.

    `label` is the class whose figure it is within a slice. `n` counts the samples that it rests on.
    """

    column: str | None
    value: str
    n: int
    before: float
    after: float
    fixed: int
    broken: int
    p: float
    clear: bool
    metric: Code
    label: str | None = None


class Matchup(Struct, frozen=True):
    """One model against the baseline, sample by sample.

    The verdict `rests_on` the primary figures, on the two kinds of error, or on their cost. It has
    nothing to rest on if those would depend on a cut that was only assumed.
    """

    model: str
    verdict: PairVerdict
    rests_on: Grounds
    fixed: int
    broken: int
    both_right: int
    both_wrong: int
    worse_classes: list[Change]
    worse_slices: list[Change]
    cost: Estimate | None = None  # the change in the cost of all errors


class Comparison(Struct, frozen=True, tag_field="kind", tag="comparison"):
    """Several models on the same rows. The first is the baseline, and `primary` decides."""

    kind: ClassVar[str] = "comparison"
    format: Literal[2]
    models: Annotated[dict[str, Evaluation], Meta(min_length=2)]
    primary: Primary
    differences: list[Difference]
    pairs: list[Matchup]
    pairing: Pairing
    gates: list[Gate]
    document: Document
