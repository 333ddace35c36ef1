"""The values that each finding and each note carries, and that templates word."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from reportgen.record.estimates import Amount, Code

Share = Annotated[float, Meta(ge=0, le=1 + 1e-9)]


class _Nothing(TypedDict):
    pass


class _Classes(TypedDict):
    labels: list[str]  # the first few
    classes: int


class _AbsentClasses(_Classes):
    samples: Amount


class _FewSamples(_Classes):
    wide: bool
    metric: NotRequired[Code]  # whose interval is wide, if not accuracy's
    few: int


class _TwoClasses(TypedDict):
    first: str
    second: str


class _SwappedClasses(_TwoClasses):
    pairs: int


class _ConfusedPair(_TwoClasses):
    share: Share


class _WeakClass(TypedDict):
    label: str
    classes: int
    labels: NotRequired[list[str]]  # the next weakest
    rest: Share


class _InASlice(TypedDict):
    column: str
    value: str
    rest: Amount


class _CaseMix(_InASlice):
    confounded: NotRequired[bool]  # most of its samples are of classes that the rest lack


class _WorseFigure(TypedDict):
    value: str
    metric: Code
    rest: Amount
    label: NotRequired[str]
    own_mix: NotRequired[Share]


class _SliceGap(_InASlice):
    metric: Code
    p: Share
    worse: list[str]
    worse_on: NotRequired[list[_WorseFigure]]  # how each of those is worse, the widest gap first
    label: NotRequired[str]  # the class whose recall it is
    own_mix: NotRequired[Share]  # its figure, if `rest` is restated for its mix of classes
    other_error: NotRequired[Share]  # the rest's rate of the error that it makes clearly less often


class _AdverseImpact(TypedDict):
    column: str
    value: str  # the group with the lowest ratio
    others: list[str]


class _InAPeriod(TypedDict):
    column: str
    value: str


class _Declining(TypedDict):
    column: str
    metric: Code
    p: Share


class _MissingPredictions(TypedDict):
    missing: Amount
    share: Share


class _MissingTruth(TypedDict):
    rows: int


class _BetterThreshold(TypedDict):
    purpose: Literal["cheapest", "best-f1"]
    could_be_luck: NotRequired[bool]


class _Columns(TypedDict):
    columns: list[str]


class _UnusedScore(_Columns):
    why: Code


class _SkippedFiles(TypedDict):
    names: list[str]  # the first few
    files: int


class _FreeText(TypedDict):
    spellings: int
    recurring: list[str]


NOTES: dict[str, type] = {
    "free-text": _FreeText,
    "skipped-files": _SkippedFiles,
    "unused-prediction": _Columns,
    "unused-score": _UnusedScore,
}
VALUES: dict[str, type] = {
    "accuracy-misleads": _Nothing,
    "adverse-impact": _AdverseImpact,
    "better-threshold": _BetterThreshold,
    "case-mix": _CaseMix,
    "confused-pair": _ConfusedPair,
    "declining": _Declining,
    "few-samples": _FewSamples,
    "miscalibrated": _Nothing,
    "missing-predictions": _MissingPredictions,
    "missing-truth": _MissingTruth,
    "never-predicted": _AbsentClasses,
    "never-true": _AbsentClasses,
    "not-above-baseline": _Nothing,
    "over-confident": _Nothing,
    "overstates-risk": _Nothing,
    "population-shift": _InAPeriod,
    "reversed-scores": _Nothing,
    "slice-gap": _SliceGap,
    "suspiciously-perfect": _Nothing,
    "swapped-classes": _SwappedClasses,
    "target-missed": _Nothing,
    "threshold-picked": _Nothing,
    "under-confident": _Nothing,
    "understates-risk": _Nothing,
    "weak-class": _WeakClass,
}
