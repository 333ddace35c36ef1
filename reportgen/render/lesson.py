"""One class against the rest, as the handout and the worksheet present it."""

from functools import cached_property
from typing import NamedTuple

from reportgen.errors import ReportgenError, printable
from reportgen.record import Evaluation
from reportgen.render.view import View
from reportgen.spec import SMALL_FILE

OUTCOMES = ("tp", "fn", "fp", "tn")
_MOST_ICONS = 200
_REPORT_ROWS = 12


class Card(NamedTuple):
    truth: str
    pred: str
    outcome: str
    picture: str | None = None


class Lesson:
    def __init__(self, record: Evaluation, view: View) -> None:
        if obstacle := _obstacle(record, view):
            raise ReportgenError(
                "The teaching layouts count samples that each have one true and one predicted "
                f"class, but {obstacle}. Use --layout review or --layout summary."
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
        pairs = [(one.truth[0], one.pred[0], one.picture) for one in record.samples]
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
                figures([getattr(result, key).value for key in keys], result.support),
            )
            for label in labels[:_REPORT_ROWS]
            for result in [record.per_class[label]]
        ]
        rows += [line("...", [])] * (len(labels) > _REPORT_ROWS)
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
