"""The figures that each field leads with. Their names are in templates/vocabularies.html."""

from typing import NamedTuple

from reportgen.record.types import Evaluation, Vocabulary

_OF_CALIBRATION = ("observed_expected", "calibration_intercept", "calibration_slope")


class Field(NamedTuple):
    """Each list is in order of preference, and a page takes those that the record has."""

    ranking: str  # the figure that says how well the scores rank
    tiles: tuple[str, ...]
    tiles_without_a_cut: tuple[str, ...]
    errors_by_slice: tuple[str, ...]
    risks_by_slice: tuple[str, ...]


FIELDS: dict[Vocabulary, Field] = {
    "ml": Field(
        ranking="roc_auc",
        tiles=("accuracy", "recall", "precision", "quadratic_kappa", "roc_auc", "f1"),
        tiles_without_a_cut=(
            *("roc_auc", "average_precision", "observed_expected", "brier", "gini", "ks"),
            *("recall", "precision"),
        ),
        errors_by_slice=("fnr", "fpr", "selection_rate", "roc_auc", "precision", "accuracy"),
        risks_by_slice=("roc_auc", "gini", "ks", *_OF_CALIBRATION),
    ),
    "clinical": Field(
        ranking="roc_auc",
        tiles=("recall", "specificity", "precision", "roc_auc", "npv"),
        tiles_without_a_cut=(
            *("roc_auc", "observed_expected", "calibration_slope", "brier"),
            *("average_precision", "prevalence", "ks"),
        ),
        errors_by_slice=("recall", "specificity", "precision", "npv"),
        risks_by_slice=("roc_auc", *_OF_CALIBRATION),
    ),
    "credit": Field(
        ranking="gini",
        tiles=("gini", "ks", "prevalence", "observed_expected", "recall", "fpr", "precision"),
        tiles_without_a_cut=("gini", "ks", "prevalence", "observed_expected", "roc_auc"),
        errors_by_slice=("recall", "fpr", "selection_rate", "precision"),
        risks_by_slice=("prevalence", "gini", "ks", *_OF_CALIBRATION),
    ),
}


def in_the_field(record: Evaluation, vocabulary: Vocabulary, key: str) -> str:
    """The same figure as the field gives it."""
    ranking = FIELDS[vocabulary].ranking
    return ranking if key == "roc_auc" and ranking in record.metrics else key


def leading_keys(record: Evaluation, vocabulary: Vocabulary) -> list[str]:
    """The primary figures, but for an accuracy, which neither a clinic nor a bank leads with."""
    has_own_figures = vocabulary != "ml" and record.task == "binary"
    passed_over = ("accuracy", "balanced_accuracy") if has_own_figures else ()
    keys = (in_the_field(record, vocabulary, key) for key in record.primary)
    return [key for key in keys if key not in passed_over]


def is_about_risk(record: Evaluation, vocabulary: Vocabulary) -> bool:
    """Whether the scores are the model's product, and not just a means to its answers."""
    has_risks = record.task == "binary" and "roc_auc" in record.metrics
    return has_risks and (record.rests_on_ranking or vocabulary != "ml")
