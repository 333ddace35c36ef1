"""Refuse predictions that are plainly in another vocabulary, rather than score them as 0."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.settle.labels import Labels
from reportgen.text.spelling import number_of

_ALWAYS_CLASSES = ({"0", "1"}, {"true", "false"}, {"yes", "no"})


def check_vocabulary(
    labels: Labels, truth: Array, pred: Array, n: Array, spelled: list[str], where: str
) -> None:
    """`truth`, `pred` and `n` describe cells; `spelled` is the predictions as they were written."""
    answered = (pred >= 0) & (n > 0)
    true, predicted = np.unique(truth[n > 0]).tolist(), np.unique(pred[answered]).tolist()
    keys = {labels.keys[index].lower() for index in true + predicted}
    written = sorted(filter(str.strip, spelled))
    if not written:
        raise ReportgenError(f"{where}: every prediction is blank. Choose the column with --pred.")
    if labels.declared and predicted:
        return
    numbers = [number_of(key) for key in labels.keys]
    values = np.array([np.nan if number is None else float(number) for number in numbers])
    strays = sorted(set(predicted) - set(true))
    fractions = [index for index in strays if values[index] % 1 > 0]
    if fractions and (not (values[true] % 1 > 0).any() or 2 * len(fractions) > len(predicted)):
        raise ReportgenError(
            f"{where}: the predictions hold fractions such as "
            f"{quoted(labels.classes[fractions[0]])} that are not true classes. "
            "If they are scores, pass the column as --score."
        )
    if len(true) > 1 and strays:
        _check_shift(values[truth[answered]], values[pred[answered]], n[answered], where)
    if len(strays) == len(predicted) and not (
        predicted and any(keys <= pair for pair in _ALWAYS_CLASSES)
    ):
        raise _nothing_in_common(labels, true, written, where)


def _check_shift(truth: Array, pred: Array, n: Array, where: str) -> None:
    if (truth % 1 != 0).any() or (pred % 1 != 0).any():
        return
    for shift in (-1, 1):
        shifted, predicted = set(truth + shift), set(pred)
        fits_better = n[pred == truth + shift].sum() > n[pred == truth].sum()
        covers_most = predicted <= shifted and 2 * len(predicted) > len(shifted)
        if predicted == shifted or (covers_most and fits_better):
            raise ReportgenError(
                f"{where}: the truth runs from {truth.min():.0f} to {truth.max():.0f} but the "
                f"predictions from {pred.min():.0f} to {pred.max():.0f}, which looks off by one. "
                "Renumber one side or, if this is right, list every class with --labels."
            )


def check_some_label_shared(labels: Labels, predicted: dict[str, int], where: str) -> None:
    """The same guard for sets of labels."""
    true = {index for index in labels.truth.values() if index >= 0}
    written = sorted(spelling for spelling in predicted if spelling.strip())
    if true and written and true.isdisjoint(predicted.values()) and not labels.declared:
        raise _nothing_in_common(labels, sorted(true), written, where)


def _nothing_in_common(
    labels: Labels, true: list[int], written: list[str], where: str
) -> ReportgenError:
    return ReportgenError(
        f"{where}: the truth ({listed((labels.classes[index] for index in true), 4)}) and the "
        f"predictions ({listed(written, 4)}) have no class in common. "
        "If one side holds ids, pass --label-names; otherwise check --truth and --pred."
    )


def check_not_sets(labels: Labels, where: str) -> None:
    """Refuse classes such as cat|dog, beside the classes cat and dog."""
    classes = set(labels.classes)
    for separator in () if labels.declared else "|;,":
        combined = [
            name
            for name in labels.classes
            if separator in name and classes >= {part.strip() for part in name.split(separator)}
        ]
        if len(combined) > 1:
            raise ReportgenError(
                f"{where}: {listed(combined, 2)} look like sets of labels. If they are, pass "
                f"--multilabel '{separator}'; if each is one class, list the classes with --labels."
            )
