"""Which lesson suits a model's results, and the counts that it is taught from."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal

from reportgen.errors import Advice, ReportgenError
from reportgen.metrics.frequencies import natural_frequencies
from reportgen.record.conventions import SMALL_FILE
from reportgen.record.types import Evaluation
from reportgen.render.views.model import View
from reportgen.render.views.printed_report import PrintedReport
from reportgen.render.views.score_lesson import ScoreLesson
from reportgen.teaching.basics import questions_on, setting_of
from reportgen.teaching.cells import OUTCOMES, Cells, f1_of, rounded
from reportgen.teaching.questions import Card, Exercise
from reportgen.teaching.stories import Story

DOG_CLASSES = ("Dog", "Not a dog")
UNNAMED_CLASSES = ("Positive", "Negative")
_RARE = 0.1
_FAIR_ROUNDING = 0.015  # how far whole counts may move the precision
_MOST_ICONS, _MOST_IN_A_CROWD = 250, 1000
_MOST_TURNS, _MOST_CLASSES_LISTED = 4, 12
_OTHER_PREVALENCES = (Fraction(1, 1000), Fraction(1, 100), Fraction(1, 10), Fraction(1, 2))


class Lesson:
    """Classes go by the names that the page gives them. Only built-in ones are translated."""

    def __init__(self, view: View, translated: Callable[[str], str]) -> None:
        record = view.record
        if obstacle := _obstacle(record, view):
            raise ReportgenError(
                "The teaching layouts count samples that each have one true and one predicted "
                f"class, but {obstacle}.",
                Advice("To use the review layout instead", {"layout": "review"}),
            )
        self._record, self._view, self._focus = record, view, view.focus
        self._other = next(label for label in [*view.true, *view.order] if label != view.focus)
        own_names = tuple(name.casefold() for name in (self._focus, self._other))
        dog_names = tuple(map(translated, DOG_CLASSES))
        self.is_about_dogs = len(record.labels) == 2 and own_names in [
            tuple(name.casefold() for name in names) for names in (DOG_CLASSES, dog_names)
        ]
        self._names = {label: label for label in record.labels}
        if self.is_about_dogs and dog_names != DOG_CLASSES:
            self._names = dict(zip((self._focus, self._other), dog_names, strict=True))
        elif (self._focus, self._other) == UNNAMED_CLASSES and len(record.labels) == 2:
            self._names = {label: translated(label) for label in UNNAMED_CLASSES}
        self._labels = {name: label for label, name in self._names.items()}
        self.label, self.other = self._names[self._focus], self._names[self._other]
        self.is_two, self.is_clinical = (
            record.task == "binary",
            record.document.vocabulary == "clinical",
        )
        self.cells = self.cells_of(self.label)
        self.recall, self.precision = (
            ("sensitivity", "ppv") if self.is_clinical else ("recall", "precision")
        )

    def cells_of(self, name: str) -> Cells:
        own = self._record.per_class[self._labels[name]]
        tp, fn, fp, tn = (round(own[key]) for key in OUTCOMES)
        return Cells(tp, fn, fp, tn, self._record.n - tp - fn - fp - tn)

    @property
    def course(self) -> Literal["two_classes", "rare_class", "many_classes"]:
        if not self.is_two:
            return "many_classes"
        is_rare = self.cells.share("prevalence") <= _RARE and self._record.n > SMALL_FILE
        is_wanted = is_rare or self.is_clinical or self._record.population
        if self._record.population and not self.crowd:
            raise ReportgenError(
                "A lesson at another prevalence needs a model that gives some positive answers, "
                "and no answer outside the two classes. Leave the prevalence out."
            )
        return "rare_class" if is_wanted and self.crowd else "two_classes"

    @property
    def has_strays(self) -> bool:
        """Whether some answers are neither of the two classes."""
        return self.is_two and len(self._view.occurring) > 2

    def cards(self, name: str | None = None) -> list[Card]:
        """Every sample with its outcome for a class; nothing if there are too many."""
        label = self._labels[name or self.label]

        def outcome(truth: str, pred: str) -> str:
            is_stray = self.is_two and label not in (truth, pred) and truth != pred
            return "stray" if is_stray else OUTCOMES[2 * (truth != label) + (pred != label)]

        return [
            Card(self._names[truth], self._names[pred], outcome(truth, pred), picture)
            for truth, pred, picture in self._samples
        ]

    @property
    def is_drawn(self) -> bool:
        """Whether the built-in drawings stand for the samples."""
        has_own = any(picture for _, _, picture in self._samples)
        return self.is_about_dogs and bool(self._samples) and not has_own

    @cached_property
    def _samples(self) -> list[tuple[str, str, str | None]]:
        """In file order, if that is known."""
        record = self._record
        if record.samples or record.n > SMALL_FILE:
            return [(each.truth[0], each.pred[0], each.picture) for each in record.samples]
        # Deal the cells out in turn, so that equal samples do not stand in blocks.
        dealt = [
            ((at + 0.5) / n, truth, pred)
            for truth, row in record.matrix.items()
            for pred, n in row.items()
            for at in range(round(n))
        ]
        return [(truth, pred, None) for _, truth, pred in sorted(dealt)]

    @property
    def per_icon(self) -> int:
        return _per_icon(self.cells.total, _MOST_ICONS)

    @cached_property
    def crowd(self) -> Cells | None:
        """The test set if it can be drawn whole, or else its rates in round numbers."""
        own, prevalence = self.cells, self.prevalence
        if self.has_strays or not (own.positives and own.negatives and own.flagged):
            return None
        is_restated = self._record.population is not None
        if not is_restated and own.total <= _MOST_IN_A_CROWD:
            return own
        found, cleared, share = map(
            float, (own.share("recall"), own.share("specificity"), prevalence)
        )
        for fewest in (10**power for power in range(3, 16)):
            crowd = Cells(*natural_frequencies(found, cleared, share, fewest))
            if not is_restated and crowd.total >= own.total:
                return own
            keeps_every_outcome = list(map(bool, crowd)) == list(map(bool, own))
            slip = abs(crowd.share("precision") - self._precision_at(prevalence))
            if keeps_every_outcome and slip <= _FAIR_ROUNDING:
                break
        return crowd

    @property
    def prevalence(self) -> Fraction:
        population = self._record.population
        return (
            Fraction(str(population.prevalence)) if population else self.cells.share("prevalence")
        )

    @property
    def crowd_is_rounded(self) -> bool:
        crowd = self.crowd or self.cells
        return any(crowd.share(key) != self.cells.share(key) for key in ("recall", "fpr"))

    def _precision_at(self, prevalence: Fraction) -> Fraction:
        found = prevalence * self.cells.share("recall")
        return found / (found + (1 - prevalence) * self.cells.share("fpr"))

    @property
    def per_figure(self) -> int:
        """How many cases one figure of the crowd stands for."""
        return _per_icon((self.crowd or self.cells).total, _MOST_IN_A_CROWD)

    @property
    def at_other_prevalences(self) -> list[tuple[Fraction, Fraction]]:
        """Each prevalence with its precision, but none that is very near the crowd's own."""
        own = self.prevalence
        shares = [share for share in _OTHER_PREVALENCES if not own / 1.3 < share < own * 1.3]
        rows = [(share, self._precision_at(share)) for share in shares]
        return sorted([*rows, (own, (self.crowd or self.cells).share("precision"))])

    @property
    def rounding_slip(self) -> tuple[Fraction, Fraction, Fraction] | None:
        """The other class's rounded precision and recall, if they give another F1; and that F1."""
        cells = self.cells_of(self.other)
        precision, recall = (rounded(cells.share(key)) for key in ("precision", "recall"))
        slip = rounded(f1_of(precision, recall))
        return (precision, recall, slip) if slip != rounded(cells.share("f1")) else None

    @property
    def turns(self) -> list[str]:
        """The classes that get a step each: all of a few, or else the weakest."""
        view = self._view
        rest = view.true if len(view.true) <= _MOST_TURNS else [self._focus, *view.by_recall[:2]]
        return list(dict.fromkeys(filter(None, [self._record.positive, *rest])))

    @property
    def listed_classes(self) -> list[str]:
        occurring = self._view.occurring
        return occurring if len(occurring) <= _MOST_CLASSES_LISTED else self._view.by_f1[:6]

    @cached_property
    def scores(self) -> ScoreLesson | None:
        scores = self._record.scores
        return ScoreLesson(scores) if scores and scores.lesson_cuts else None

    @cached_property
    def printed(self) -> PrintedReport:
        return PrintedReport(self._view, self._names, self.cards())

    @property
    def exercise(self) -> Exercise:
        cells, document = self.cells, self._record.document
        other = self.cells_of(self.other) if self.is_two and not self.has_strays else None
        classes = (self.label, self.other) if self.is_two else (self.label,)
        setting = setting_of(cells, self.cards(), Random(str(cells)))
        return Exercise(
            None, Story(classes, story=document.story), setting, questions_on(cells, other)
        )


def _per_icon(samples: int, most_icons: int) -> int:
    steps = (unit * 10**power for power in range(20) for unit in (1, 2, 5))
    return int(next(step for step in steps if samples / step <= most_icons))


def _obstacle(record: Evaluation, view: View) -> str | None:
    if record.task == "multilabel":
        return "here samples have sets of labels"
    if record.effective_n is not None:
        return "here samples have weights"
    if view.unanswered:
        return "here some have no valid prediction"
    return "here there is only one class" if len(record.labels) < 2 else None
