"""How several models are put in order, and which figures their table has."""

from bisect import bisect_right
from collections.abc import Sequence

from reportgen.metrics.catalogue import METRICS, direction
from reportgen.record.types import Evaluation

_MOST_FIGURES = 5
_DIGITS = 12  # so that means which differ only by rounding share a rank
_WITHOUT_A_CUT = ("roc_auc", "average_precision", "brier", "log_loss")
_OF_TWO_CLASSES = ("accuracy", "precision", "recall", "f1", "roc_auc")
_OF_MORE = ("accuracy", "subset_accuracy", "micro_f1", "macro_f1", "balanced_accuracy", "roc_auc")


def ranks(key: str, values: Sequence[float | None]) -> list[int | None]:
    """From 1 for the best. Equal values share a rank, and a missing one has none."""
    sign = direction(key)
    merits = [
        round(sign * value, _DIGITS) if sign and value is not None else None for value in values
    ]
    ordered = sorted(merit for merit in merits if merit is not None)
    return [
        None if merit is None else 1 + len(ordered) - bisect_right(ordered, merit)
        for merit in merits
    ]


def table_figures(primary: Sequence[str], models: Sequence[Evaluation]) -> list[str]:
    """The primary figures, and the usual ones that mean the same for every model."""
    usual: Sequence[str] = _OF_MORE
    if all(model.task == "binary" for model in models):
        usual = _WITHOUT_A_CUT if any(each.rests_on_ranking for each in models) else _OF_TWO_CLASSES
    shared = [
        key
        for key in usual
        if all(key in model.metrics for model in models) and not rival_positives(key, models)
    ]
    return list(dict.fromkeys([*primary, *shared]))[:_MOST_FIGURES]


def rival_positives(key: str, models: Sequence[Evaluation]) -> list[str]:
    """The two classes, if the figure is about one in some models and the other in the rest."""
    if not METRICS[key].depends_on_the_positive:
        return []
    pairs = {(model.positive, model.negative) for model in models if model.task == "binary"}
    return next((sorted(map(str, pair)) for pair in pairs if pair[::-1] in pairs), [])
