"""The table that scikit-learn prints for a lesson's data, and the code that prints it."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby

from reportgen.errors import printable
from reportgen.render import numbers
from reportgen.render.views.model import View
from reportgen.teaching.questions import Card

_KEYS = ("precision", "recall", "f1")
_MOST_ROWS, _MOST_DIGITS, _CODE_WIDTH = 12, 6, 92
_MOST_PAIRS_IN_CODE, _MOST_SAMPLES_IN_CODE, _LONGEST_NAME_IN_CODE = 16, 10_000_000, 40


class PrintedReport:
    """`names` has the lesson's name for each class."""

    def __init__(self, view: View, names: Mapping[str, str], cards: Sequence[Card]) -> None:
        self._record, self._names, self._cards = view.record, names, cards
        record, labels = view.record, sorted(view.occurring, key=names.__getitem__)
        self._is_cut_short, self._accuracy = len(labels) > _MOST_ROWS, view.exact.value or 0
        self._classes = [
            (printable(names[label]), [own[key].value or 0 for key in _KEYS], round(own.support))
            for label in labels[:_MOST_ROWS]
            for own in [record.per_class[label]]
        ]
        self._averages = [
            (f"{kind} avg", [record.metrics[f"{kind}_{key}"].value or 0 for key in _KEYS], record.n)
            for kind in ("macro", "weighted")
        ]
        self.has_undefined = any(
            record.per_class[label][key].value is None for label in labels for key in _KEYS
        )
        self._width = max(len("weighted avg"), *(len(names[label]) for label in labels))

    @property
    def digits(self) -> int:
        """More than two where Python would round a figure in another way than the lesson does."""
        rows = (*self._classes, *self._averages)
        values = [self._accuracy, *(value for _, own, _ in rows for value in own)]
        with numbers.in_notation({}):
            shown = [numbers.decimal(value, 2, (0, 1)) for value in values]
        if all(own == f"{value:.2f}" for own, value in zip(shown, values, strict=True)):
            return 2
        return min(max(3, *(len(own) - 2 for own in shown)), _MOST_DIGITS)

    @property
    def lists(self) -> str | None:
        """The lines that set `truth` and `predicted`, unless they would be too long."""
        record = self._record
        cells = [
            ((self._names[truth], self._names[pred]), round(n))
            for truth, row in record.matrix.items()
            for pred, n in row.items()
        ]
        is_too_long = len(cells) > _MOST_PAIRS_IN_CODE or record.n > _MOST_SAMPLES_IN_CODE
        if is_too_long or max(map(len, self._names.values())) > _LONGEST_NAME_IN_CODE:
            return None
        lines = []
        for side, variable in enumerate(("truth", "predicted")):
            if self._cards:
                items = [f"{card[side]!r}," for card in self._cards]
                lines.append(_wrapped(f"{variable} = [", [*items[:-1], items[-1][:-1] + "]"]))
            else:
                runs = groupby(cells, key=lambda cell: cell[0][side])
                items = [f"[{name!r}] * {sum(n for _, n in own)} +" for name, own in runs]
                lines.append(_wrapped(f"{variable} = (", [*items[:-1], items[-1][:-2] + ")"]))
        return "\n".join(lines)

    @property
    def table(self) -> str:
        digits = self.digits

        def line(name: str, cells: Sequence[str]) -> str:
            return f"{name:>{self._width}} " + "".join(f" {cell:>9}" for cell in cells)

        def row(name: str, values: Sequence[float], support: int) -> str:
            figures = [f"{value:.{digits}f}" for value in values]
            return line(name, [*[""] * (3 - len(values)), *figures, str(support)])

        return "\n".join(
            [
                line("", ["precision", "recall", "f1-score", "support"]),
                "",
                *(row(*own) for own in self._classes),
                *[line("...", [])] * self._is_cut_short,
                "",
                row("accuracy", [self._accuracy], self._record.n),
                *(row(*own) for own in self._averages),
            ]
        )


def _wrapped(start: str, items: Sequence[str]) -> str:
    """Lines break only between items."""
    whole = " ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(
        whole,
        _CODE_WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines).replace("\0", " ")
