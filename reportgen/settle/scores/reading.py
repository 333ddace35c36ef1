"""What a model's scores mean, and the evidence from which that is worked out."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, rounded_off
from reportgen.errors import Advice
from reportgen.metrics.ranking import Ranking
from reportgen.metrics.task import Task
from reportgen.record.scores import Aim, PredictionRule, Scale, ScoreKind, Tuning
from reportgen.settle.labels import Labels
from reportgen.settle.scores.scale import in_unit_range
from reportgen.tally.description import Description
from reportgen.tally.roles import Kind, Use

_ROWS_LOOKED_AT = 50_000
CLEAR, CERTAIN = 0.75, 0.99  # how well a score must tell the two predictions apart


class Unusable(Exception):
    """The scores fit no reading. `code` names the note for a column that was only found by name."""

    def __init__(
        self,
        code: str | None,
        problem: str = "cannot be read as scores. Pass --pred or --score",
        *advice: Advice,
    ) -> None:
        self.code, self.problem, self.advice = code, problem, advice


class Reading(Struct, frozen=True):
    """How to turn the columns as read into scores for `classes`, using those at `rows`."""

    kind: ScoreKind
    reason: str
    probabilities: bool
    rows: list[int]
    classes: list[int]
    owner: int | None = None  # whose score a single column is
    margin: bool = False
    rivals: dict[int, int] | None = None  # each column's class, if two are true but more are scored
    threshold: float | None = None
    predictions: PredictionRule = "column"
    scale: Scale | None = None
    aim: Aim | None = None
    tuned_on: Tuning | None = None

    @property
    def is_flipped(self) -> bool:
        return self.owner is not None and self.owner != self.classes[0]

    @property
    def offset(self) -> float:
        return float(self.is_flipped and self.probabilities)

    @property
    def is_scorecard(self) -> bool:
        """Whether they are points for the negative class, so that low ones are positive."""
        return self.is_flipped and not self.probabilities

    def convert(self, raw: Array, pred: Array | None, task: Task) -> dict[Kind, Array]:
        """The score, the confidence and the top class, as far as they are needed."""
        if self.kind == "confidence":
            assert pred is not None
            confidence = np.where(pred < task.no_answer, raw[0], np.nan)
            if not self.classes:
                return {"score": raw[:0], "confidence": confidence}
            other = np.where(pred == task.negative, rounded_off(1 - raw), np.nan)
            return {"score": np.where(pred == task.positive, raw, other), "confidence": confidence}
        values = raw if self.rows == list(range(len(raw))) else raw[self.rows]
        if self.margin:
            values = values[:1] - values[1:]
        converted: dict[Kind, Array] = {"score": -values if self.is_flipped else values}
        if self.rivals and pred is None:
            top_row = raw[list(self.rivals)].argmax(axis=0)
            converted["top-class"] = np.array(list(self.rivals.values()))[top_row]
        return converted

    def passes(self, scores: Array, threshold: float) -> Array:
        if self.is_scorecard:
            return np.less(-scores, threshold)
        shown = rounded_off(scores + self.offset) if self.offset else scores
        return np.greater_equal(shown, threshold)


class ScoreColumns:
    """A model's score columns as read, and a seeded sample of their rows.

    The truth never picks a reading. It can only show that one is in doubt.
    """

    def __init__(
        self,
        use: Use,
        raw: Array,
        truth: Array,
        pred: Array | None,
        task: Task,
        labels: Labels,
        description: Description,
    ) -> None:
        self.use, self.raw, self.task, self.labels = use, raw, task, labels
        self.has_predictions, self.where = pred is not None, description.input_name(use.role)
        self.paths = description.paths
        size, most = raw.shape[1], max(_ROWS_LOOKED_AT // len(raw), 2000)
        rows = (
            np.random.default_rng(0).integers(size, size=most) if size > most else np.arange(size)
        )
        rows = rows[~np.isnan(raw[:, rows]).all(axis=0)]
        self.sample, self.truth = raw[:, rows], truth[rows]
        self.pred = np.full(len(rows), task.no_answer) if pred is None else pred[rows]

    @cached_property
    def in_unit_range(self) -> bool:
        return in_unit_range(self.raw)

    def check_usable(self) -> None:
        if self.sample.size == 0 and np.isnan(self.raw).all():
            raise Unusable("blank", "is blank")
        if (
            not self.use.named
            and self.has_predictions
            and self.sample.size
            and np.isin(self.sample, (0, 1)).all()
        ):
            raise Unusable("hard-labels", "holds only 0 and 1")

    def gap(self, scores: Array) -> tuple[float, float]:
        """The highest score that was called negative, and the lowest that was called positive."""
        known = ~np.isnan(scores)
        return (
            float(scores.max(where=known & (self.pred == self.task.negative), initial=-np.inf)),
            float(scores.min(where=known & (self.pred == self.task.positive), initial=np.inf)),
        )

    def separation(self, scores: Array) -> float | None:
        """The chance that a sample predicted positive outscores one predicted negative."""
        positive = self.pred == self.task.positive
        rows = (positive | (self.pred == self.task.negative)) & ~np.isnan(scores)
        ranking = Ranking(scores[rows], positive[rows], None)
        return ranking.auc()[0] if ranking.has_both_sides else None
