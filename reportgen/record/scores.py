"""The part of a record that describes a model's scores."""

from typing import Literal

from msgspec import Struct

from reportgen.record.estimates import Amount, Code, Estimate, intern_text

PredictionRule = Literal["column", "given", "default", "youden", "top", "chosen", "tuned"]
Scale = Literal["logits", "shares"]  # what scores were, before they were made probabilities
ScoreKind = Literal["class", "confidence", "per-class"]


class Curve(Struct, frozen=True):
    """One class's rates at falling cuts, thinned for drawing."""

    label: str
    cuts: list[float]
    fpr: list[float]
    recall: list[float]
    precision: list[float]
    f1: list[float]
    positive_share: float


class Histogram(Struct, frozen=True):
    """The share of each of two groups in each score bin."""

    edges: list[float]
    positive: list[float]
    negative: list[float]


class Cut(Struct, frozen=True, omit_defaults=True):
    """What a threshold gives. With no threshold it is the file's predictions, or 'never'.

    `metrics` has its recall, specificity and precision with their intervals.
    """

    purpose: Code
    threshold: float | None
    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount
    precision: float | None
    recall: float | None
    f1: float | None
    fpr: float | None
    cost: float | None = None
    metrics: dict[Code, Estimate] = {}


class Aim(Struct, frozen=True):
    """What a threshold is chosen for: a `target` that a metric must reach, or else its best."""

    metric: Literal["recall", "specificity", "precision", "f1", "youden", "cost"]
    target: float | None = None


class Tuning(Struct, frozen=True):
    """The other data that a threshold was chosen on. `files` is empty if they were in memory."""

    files: list[str]
    sha256: list[str]
    n: int


class Tenth(Struct, frozen=True):
    """A band of scores that holds about a tenth of the samples, or more if scores are tied.

    `lift` is its share of events over that of all samples. `captured` is the share of all events
    that are in this band or a riskier one.
    """

    low: float
    high: float
    n: int
    events: Amount
    mean_score: float
    observed: Estimate
    lift: float | None
    captured: float | None


class Benefit(Struct, frozen=True):
    """The net benefit of acting on every sample whose probability is `risk` or more."""

    risk: float
    tp: Amount
    fp: Amount
    model: Estimate
    act_on_all: float


class DecisionCurve(Struct, frozen=True):
    """Net benefit at rising risks; at a few of them with intervals; and at that of --cost."""

    risks: list[float]
    model: list[float]
    act_on_all: list[float]
    listed: list[Benefit]
    at_cost: Benefit | None


class CalibrationBin(Struct, frozen=True):
    low: float
    high: float
    n: int
    mean_score: float
    observed: Estimate


class Calibration(Struct, frozen=True, omit_defaults=True):
    """Stated probabilities against outcomes, and the ECE that chance alone would give."""

    bin_count: int
    bins: list[CalibrationBin]
    mean_score: float
    observed: float
    ece_by_chance: float
    ece_ceiling: float
    overconfidence: float
    bins_were_given: bool = False


class Handover(Struct, frozen=True):
    """Accuracy when only the samples at or above a confidence are answered."""

    confidence: float
    answered: float
    accuracy: Estimate


class ScoreSummary(Struct, frozen=True, omit_defaults=True):
    """On a scorecard, every score is as the file has it, and those under a cut are positive."""

    kind: ScoreKind
    reading: Code
    probabilities: bool
    n: int
    owner: str | None = None
    threshold: float | None = None
    predictions: PredictionRule = "column"
    curves: list[Curve] = []
    histogram: Histogram | None = None
    cuts: list[Cut] = []
    lesson_cuts: list[Cut] = []
    lesson_scores: tuple[list[float], list[float]] | None = None  # a few of each class, falling
    calibration: Calibration | None = None
    handover: list[Handover] = []
    auc_error_bound: float | None = None
    scale: Scale | None = None
    is_scorecard: bool = False
    aim: Aim | None = None
    tuned_on: Tuning | None = None
    tenths: list[Tenth] = []  # the riskiest first
    decision_curve: DecisionCurve | None = None

    def __post_init__(self) -> None:
        intern_text(self, "predictions")
