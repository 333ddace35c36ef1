"""The confusions that are listed beside the matrix, and the figures of the whole matrix."""

from typing import NamedTuple

from reportgen.metrics.catalogue import METRICS
from reportgen.record.types import Evaluation, Vocabulary
from reportgen.render.views.model import View, is_of_scores

_LISTED, _LISTED_OF_MANY = 6, 8
ORDINAL_KEYS = ("within_one", "mae", "mean_error", "linear_kappa", "quadratic_kappa")


class ListedConfusion(NamedTuple):
    truth: str
    pred: str
    amount: float
    share_of_class: float
    share_of_errors: float


class MatrixView:
    def __init__(self, view: View) -> None:
        self.confusions = [
            ListedConfusion(
                truth, pred, n, n / view.record.per_class[truth].support, n / view.wrong
            )
            for truth, pred, n in view.confusions[: _LISTED_OF_MANY if view.is_many else _LISTED]
        ]
        amounts = [confusion.amount for confusion in self.confusions]
        self.commonest_is_tied = len(amounts) > 1 and amounts[0] == amounts[1]
        self.unlisted_ties = sum(
            confusion.amount == amounts[-1] for confusion in view.confusions[len(amounts) :]
        )


def overall_keys(record: Evaluation, vocabulary: Vocabulary) -> list[list[str]]:
    """In two columns, the figures that no other section shows, and any that are not known.

    An average over just two classes adds nothing to their own figures.
    """

    def is_left_out(key: str) -> bool:
        of_classes = key in METRICS and METRICS[key].scope == "every-class"
        is_idle = record.task == "binary" and key.startswith(("macro_", "weighted_"))
        is_idle |= key == "prevalence" and vocabulary == "ml"
        of_classes &= vocabulary == "ml"  # a field's page has no table of two classes
        return of_classes or is_idle or key in ORDINAL_KEYS or is_of_scores(key)

    keys = [key for key in record.metrics if not is_left_out(key)]
    half = (len(keys) + 1) // 2
    return [keys[:half], keys[half:]]
