"""Work out what a model's scores mean: from their names and the predictions, never the truth."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.load import column_names as usual
from reportgen.load.labels import Labels
from reportgen.load.roles import Use
from reportgen.load.table import plain
from reportgen.metrics.cells import Task
from reportgen.metrics.ranking import Ranking

_ROUNDING = 1e-3
_SUM_ROUNDING = 0.05
_ROWS_LOOKED_AT = 50_000
_CLEAR, _CERTAIN = 0.75, 0.99  # how well a score must tell the two predictions apart


class Unusable(Exception):
    """The scores fit no reading. `code` names the note for a column that was only found by name."""

    def __init__(self, code: str, problem: str) -> None:
        self.code, self.problem = code, problem


@dataclass(frozen=True)
class Reading:
    """How to turn the columns as read into scores for `classes`, using those at `rows`."""

    kind: Literal["class", "confidence", "per-class"]
    reason: str
    probabilities: bool
    rows: list[int]
    classes: list[int]
    owner: int | None = None  # whose score a single column is
    margin: bool = False
    threshold: float | None = None
    predictions: Literal["column", "given", "default", "youden", "top"] = "column"

    @property
    def is_flipped(self) -> bool:
        return self.owner is not None and self.owner != self.classes[0]

    @property
    def offset(self) -> float:
        return float(self.is_flipped and self.probabilities)

    def convert(self, raw: Array, pred: Array | None, task: Task) -> dict[str, Array]:
        """The score and the confidence, as far as there are any."""
        if self.kind == "confidence":
            assert pred is not None
            confidence = np.where(pred < task.classes, raw[0], np.nan)
            if not self.classes:
                return {"score": raw[:0], "confidence": confidence}
            other = np.where(pred == task.negative, 1 - raw, np.nan)
            return {"score": np.where(pred == task.positive, raw, other), "confidence": confidence}
        if self.margin:
            return {"score": raw[self.rows[:1]] - raw[self.rows[1:]]}
        values = raw if self.rows == list(range(len(raw))) else raw[self.rows]
        return {"score": -values if self.is_flipped else values}

    def passes(self, scores: Array, threshold: float) -> Array:
        # 1 - 0.9 falls a hair short of 0.1.
        shown = np.round(scores + self.offset, 15) if self.offset else scores
        return np.greater_equal(shown, threshold)


class ScoreReader:
    def __init__(
        self, use: Use, raw: Array, pred: Array | None, task: Task, labels: Labels
    ) -> None:
        self.use, self.raw, self.task, self.labels = use, raw, task, labels
        self.has_predictions = pred is not None
        size, most = raw.shape[1], max(_ROWS_LOOKED_AT // len(raw), 2000)
        rows = (
            np.random.default_rng(0).integers(size, size=most) if size > most else np.arange(size)
        )
        rows = rows[~np.isnan(raw[:, rows]).all(axis=0)]
        self.sample = raw[:, rows]
        self.sample_pred = np.full(len(rows), task.classes) if pred is None else pred[rows]

    def read(self, true_classes: list[int], positive_is_guess: bool, declared: bool) -> Reading:
        if self.sample.size == 0 and np.isnan(self.raw).all():
            raise Unusable("blank", "is blank")
        if not self.use.named and self.has_predictions and np.isin(self.sample, (0, 1)).all():
            raise Unusable("hard-labels", "holds only 0 and 1")
        if self.task.sets:
            return self._per_label()
        if len(self.raw) > 1:
            return self._per_class(true_classes, declared)
        if self.task.negative is not None:
            return self._one_of_two(positive_is_guess)
        if self._named_class() is not None or self.task.classes == 1:
            raise Unusable("one-class-only", "is one class's score, but there are not two classes")
        return self._confidence("many-classes")

    def _per_label(self) -> Reading:
        classes = self._column_classes(list(range(self.task.classes)), declared=True)[0]
        rows = sorted(
            (at for at in range(len(classes)) if classes[at] < self.task.classes),
            key=classes.__getitem__,
        )
        return Reading(
            "per-class", "names", _in_unit_range(self.raw), rows, [classes[at] for at in rows]
        )

    def _per_class(self, true_classes: list[int], declared: bool) -> Reading:
        options = self._column_classes(true_classes, declared)
        if len(options) > 1 and not self.has_predictions:
            raise ReportgenError(
                f"The order of the scores in {quoted(self.use.columns[0])} is in doubt. "
                "Give it with --labels; in Python, labels=model.classes_."
            )
        classes = max(options, key=self._agreement)
        rows = self._rows_in_use(classes)
        sums = self.raw.sum(axis=0) if len(rows) == len(self.raw) else self.raw[rows].sum(axis=0)
        probabilities = not (np.abs(sums - 1) > _SUM_ROUNDING).any() and all(
            _in_unit_range(self.raw[row]) for row in rows
        )
        if self.use.form == "bare-class-scores" and not probabilities:
            raise Unusable("", "")  # features that happen to be named like classes
        if self.task.negative is not None and {self.task.positive, self.task.negative} <= set(
            classes
        ):
            return self._pair(classes, probabilities)
        if self.has_predictions and self._agreement(classes) < 0.5:
            raise Unusable(
                "contradicts", "mostly gives the top score to a class that was not predicted"
            )
        rows.sort(key=classes.__getitem__)
        reason = "order" if self.use.form == "score-list" else "names"
        return Reading("per-class", reason, probabilities, rows, [classes[row] for row in rows])

    def _pair(self, classes: list[int], probabilities: bool) -> Reading:
        assert self.task.positive is not None and self.task.negative is not None
        rows = [classes.index(self.task.positive), classes.index(self.task.negative)]
        separation = self._separation(self.sample[rows[0]] - self.sample[rows[1]])
        if separation is not None and separation < 1 - _CLEAR:
            raise Unusable(
                "contradicts", "mostly gives the top score to a class that was not predicted"
            )
        if probabilities:
            reason = "order" if self.use.form == "score-list" else "names"
            return Reading("class", reason, True, rows[:1], [self.task.positive])
        return Reading("class", "margin", False, rows, [self.task.positive], margin=True)

    def _column_classes(self, needed: list[int], declared: bool) -> list[list[int]]:
        """The class of each column, as one or more candidates. task.classes stands for none."""
        nothing, width = self.task.classes, len(self.raw)
        if self.use.form != "score-list":
            options = [[self.labels.find(name, loosely=True) for name in self.use.names]]
        elif width == nothing and (declared or self.labels.classes == sorted(self.labels.classes)):
            options = [list(range(width))]
        else:
            options = [[self.labels.find(str(number)) for number in range(width)]]
            if width == nothing and None in options[0]:
                options = [list(range(width))]
                if not all(key.lstrip("-").isdigit() for key in self.labels.keys):
                    # scikit-learn sorts names by code point, which is not the natural order.
                    by_code_point = sorted(range(width), key=lambda at: self.labels.classes[at])
                    options.append([*by_code_point])
        classes = [[nothing if index is None else index for index in option] for option in options]
        matched = [index for index in classes[0] if index != nothing]
        missing = [self.labels.classes[index] for index in set(needed) - set(matched)]
        if missing and self.use.form == "bare-class-scores":
            raise Unusable("", "")
        if missing or len(set(matched)) < len(matched):
            problem = (
                f"has no score for {listed(sorted(missing), 3)}"
                if missing
                else "names a class twice"
            )
            raise Unusable("classes-differ", f"{problem}. List the classes in order with --labels")
        return [option for at, option in enumerate(classes) if option not in classes[:at]]

    def _rows_in_use(self, classes: list[int]) -> list[int]:
        """Bare-named columns are scores only if they name a class, or complete the sum to 1."""
        every = list(range(len(classes)))
        if self.use.form != "bare-class-scores":
            return every
        matched = [row for row in every if classes[row] != self.task.classes]
        errors = [
            np.nanmax(np.abs(self.sample[rows].sum(axis=0) - 1), initial=0)
            for rows in (matched, every)
        ]
        return matched if errors[0] <= errors[1] + _ROUNDING else every

    def _agreement(self, classes: list[int]) -> float:
        rows = self._rows_in_use(classes)
        row_of = np.full(self.task.classes + 1, -1)
        row_of[np.array(classes)[rows]] = np.arange(len(rows))
        answered = np.flatnonzero(self.sample_pred < self.task.classes)
        scores, said = self.sample[rows][:, answered], row_of[self.sample_pred[answered]]
        is_top = (said >= 0) & ~(scores[said, np.arange(len(said))] < scores.max(axis=0))
        return float(is_top.mean()) if len(said) else 1.0

    def _one_of_two(self, positive_is_guess: bool) -> Reading:
        positive, negative = self.task.positive, self.task.negative
        assert positive is not None and negative is not None
        scores, probabilities = self.sample[0], _in_unit_range(self.raw)
        separation = self._separation(scores)
        agrees = None
        if separation is not None and abs(separation - 0.5) >= _CLEAR - 0.5:
            agrees = positive if separation > 0.5 else negative
        splits = separation is not None and abs(separation - 0.5) >= _CERTAIN - 0.5
        # The more likely of two classes never has less than half.
        could_be_confidence = probabilities and not (self.raw < 0.5 - _ROUNDING).any()

        def owned_by(owner: int, reason: str) -> Reading:
            return Reading("class", reason, probabilities, [0], [positive], owner)

        if self.use.form == "confidence":
            if splits and probabilities and not could_be_confidence:
                raise Unusable("contradicts", "is one class's score. Pass it as --score")
            return self._confidence("named")
        if (named := self._named_class()) is not None:
            if agrees not in (None, named):
                raise Unusable("contradicts", "is high when the other class is predicted")
            return owned_by(named, "name")
        if could_be_confidence and self.has_predictions:
            sounds_so = plain(self.use.columns[0]) in usual.CONFIDENCE
            if not self.use.named and (sounds_so or not splits):
                return self._confidence("agreement")
            if separation is not None and not splits and len(scores) >= 10:
                raise Unusable(
                    "contradicts", "looks like the predicted class's. Pass it as --confidence"
                )
        if agrees is not None:
            return owned_by(agrees, "agreement")
        if separation is not None and not self.use.named and np.ptp(scores) > 0:
            raise Unusable("unrelated", "")
        if positive_is_guess:
            pair = [self.labels.classes[index] for index in (positive, negative)]
            raise ReportgenError(
                f"Nothing says whether a high {quoted(self.use.columns[0])} means "
                f"{quoted(pair[0])} or {quoted(pair[1])}. Name that class with --positive."
            )
        return owned_by(positive, "positive")

    def _confidence(self, reason: str) -> Reading:
        probabilities = _in_unit_range(self.raw)
        if not self.has_predictions:
            raise Unusable("", "is a confidence, which needs a prediction column. Pass --pred")
        if not probabilities and not self.use.named:
            raise Unusable("unrelated", "")
        reading = Reading("confidence", reason, probabilities, [0], [])
        if self.task.negative is None or self.task.positive is None:
            return reading
        if not probabilities:
            raise Unusable("", "must lie between 0 and 1, or be written with %")
        return replace(reading, classes=[self.task.positive])

    def _named_class(self) -> int | None:
        """The class that a single column is named after."""
        if self.use.form != "score":
            return None
        found = self.labels.find(self.use.names[0], loosely=True)
        if found is None and not self.use.named and self.use.names != self.use.columns:
            raise Unusable("classes-differ", "names no class. Pass it as --score")
        pair = (self.task.positive, self.task.negative)
        return found if self.task.negative is None or found in pair else None

    def _separation(self, scores: Array) -> float | None:
        """The chance that a sample predicted positive outscores one predicted negative."""
        said = self.sample_pred
        rows = ((said == self.task.positive) | (said == self.task.negative)) & ~np.isnan(scores)
        ranking = Ranking(scores[rows], said[rows] == self.task.positive, {})
        return ranking.auc()[0] if ranking.positives.total and ranking.negatives.total else None


def _in_unit_range(values: Array) -> bool:
    return not ((values < -_ROUNDING).any() or (values > 1 + _ROUNDING).any())
