"""One class against the rest, as the handout and the worksheet present it."""

from functools import cached_property
from typing import NamedTuple

from reportgen.errors import Advice, ReportgenError, printable
from reportgen.record.conventions import SMALL_FILE
from reportgen.record.types import Evaluation
from reportgen.render.names import shortened
from reportgen.render.views.model import View

OUTCOMES = ("tp", "fn", "fp", "tn")
_MOST_ICONS = 200
_REPORT_ROWS = 12
_MOST_PAIRS_IN_CODE, _MOST_SAMPLES_IN_CODE, _LONGEST_NAME_IN_CODE = 16, 10_000_000, 40


class Card(NamedTuple):
    truth: str
    pred: str
    outcome: str
    picture: str | None = None

    @property
    def is_right(self) -> bool:
        return self.outcome in ("tp", "tn")


class CardRow(NamedTuple):
    """Widths are percentages, chosen so that cards are equally wide in a short last row."""

    cards: list[Card]
    width: float
    heading_width: float


class Lesson:
    def __init__(self, view: View) -> None:
        record = view.record
        if obstacle := _obstacle(record, view):
            raise ReportgenError(
                "The teaching layouts count samples that each have one true and one predicted "
                f"class, but {obstacle}.",
                Advice("To use the review layout instead", {"layout": "review"}),
            )
        self.record, self.view, self.label = record, view, view.focus
        self.other = next(label for label in [*view.true, *view.order] if label != self.label)
        self.is_two = len(record.labels) == 2
        own = record.per_class[self.label]
        tp, fn, fp = round(own.tp), round(own.fn), round(own.fp)
        self.cells = {"tp": tp, "fn": fn, "fp": fp, "tn": record.n - tp - fn - fp}

    @cached_property
    def cards(self) -> list[Card]:
        """Every sample, in file order if that is known; nothing if there are too many."""
        record = self.record
        pairs = [(sample.truth[0], sample.pred[0], sample.picture) for sample in record.samples]
        if not pairs and record.n <= SMALL_FILE:
            # Deal the cells out in turn, so that equal samples do not stand in blocks.
            cells = [
                (truth, pred, round(n))
                for truth, row in record.matrix.items()
                for pred, n in row.items()
            ]
            dealt = [((at + 0.5) / n, truth, pred) for truth, pred, n in cells for at in range(n)]
            pairs = [(truth, pred, None) for _, truth, pred in sorted(dealt)]
        return [
            Card(truth, pred, OUTCOMES[2 * (truth != self.label) + (pred != self.label)], picture)
            for truth, pred, picture in pairs
        ]

    @cached_property
    def per_icon(self) -> int:
        steps = (unit * 10**power for power in range(20) for unit in (1, 2, 5))
        return int(next(step for step in steps if self.record.n / step <= _MOST_ICONS))

    @cached_property
    def icons(self) -> dict[str, int]:
        """Rounded, but an outcome that occurs gets at least one."""
        return {key: max(round(n / self.per_icon), min(n, 1)) for key, n in self.cells.items()}

    @cached_property
    def card_names(self) -> dict[str, str]:
        return shortened(self.record.labels, 24)

    @property
    def card_rows(self) -> list[CardRow]:
        across = 10 if max(map(len, self.card_names.values())) <= 10 else 5
        rows = [self.cards[start : start + across] for start in range(0, len(self.cards), across)]
        widths = [11 + 89 * len(cards) / across for cards in rows]
        return [
            CardRow(cards, round(width, 1), round(1100 / width, 1))
            for cards, width in zip(rows, widths, strict=True)
        ]

    @property
    def counts_fit_in_code(self) -> bool:
        record = self.record
        return (
            sum(map(len, record.matrix.values())) <= _MOST_PAIRS_IN_CODE
            and record.n <= _MOST_SAMPLES_IN_CODE
            and max(map(len, record.labels)) <= _LONGEST_NAME_IN_CODE
        )

    @property
    def plain_average(self) -> float:
        """Of precision and recall, which students often give for F1."""
        own = self.record.per_class[self.label]
        return ((own.precision.value or 0) + (own.recall.value or 0)) / 2

    def classification_report(self) -> str:
        """The table as scikit-learn prints it, cut short if there are many classes."""
        record, labels = self.record, sorted(self.view.occurring)
        width = max(len("weighted avg"), *map(len, labels))

        def line(name: str, values: list[str]) -> str:
            return f"{name:>{width}} " + "".join(f" {value:>9}" for value in values)

        def figures(values: list[float | None], support: float) -> list[str]:
            return [*(f"{value or 0:.2f}" for value in values), str(round(support))]

        keys = ("precision", "recall", "f1")
        rows = [
            line(
                printable(label),
                figures([result[key].value for key in keys], result.support),
            )
            for label in labels[:_REPORT_ROWS]
            for result in [record.per_class[label]]
        ]
        if len(labels) > _REPORT_ROWS:
            rows.append(line("...", []))
        averages = [
            line(
                f"{kind} avg",
                figures([record.metrics[f"{kind}_{key}"].value for key in keys], record.n),
            )
            for kind in ("macro", "weighted")
        ]
        accuracy = line("accuracy", ["", "", *figures([self.view.exact.value], record.n)])
        heading = line("", ["precision", "recall", "f1-score", "support"])
        return "\n".join([heading, "", *rows, "", accuracy, *averages])


def _obstacle(record: Evaluation, view: View) -> str | None:
    if record.task == "multilabel":
        return "here samples have sets of labels"
    if record.effective_n is not None:
        return "here samples have weights"
    if view.unanswered:
        return "here some have no valid prediction"
    return "here there is only one class" if len(record.labels) < 2 else None
