"""Refuse predictions that are plainly in another vocabulary, rather than score them as 0."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.settle.labels import Labels
from reportgen.tally.description import Description
from reportgen.tally.roles import Role, Use
from reportgen.text.spelling import number_of

_ALWAYS_CLASSES = ({"0", "1"}, {"true", "false"}, {"yes", "no"})


def check_vocabulary(
    labels: Labels,
    truth: Array,
    pred: Array,
    n: Array,
    spelled: list[str],
    description: Description,
    role: Role,
) -> None:
    """`truth`, `pred` and `n` describe cells; `spelled` is the predictions as they were written."""
    where, answered = description.input_name(role), (pred >= 0) & (n > 0)
    use = description.uses.get(role)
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
            f"{quoted(labels.classes[fractions[0]])} that are not true classes.",
            *_as_scores(use, "If they are scores"),
        )
    if len(true) > 1 and strays:
        _check_codings(set(values[true]), set(values[predicted]), where, use)
        _check_shift(values[truth[answered]], values[pred[answered]], n[answered], where)
    if len(strays) == len(predicted) and not (
        predicted and any(keys <= pair for pair in _ALWAYS_CLASSES)
    ):
        if use is None:
            raise ReportgenError(
                f"{where}: its rows and its columns name no class in common. Give each class the "
                "same name on both sides, or type the four counts as --cells."
            )
        raise _nothing_in_common(labels, true, written, where)


def _as_scores(use: Use | None, case: str, **more: str) -> list[Advice]:
    """Advice to read the predictions as scores, unless they are a matrix's."""
    if use is None:
        return []
    return [Advice(case, {"score": use.columns[0], **more}, replaces="pred" if use.named else None)]


def _check_codings(true: set[float], predicted: set[float], where: str, use: Use | None) -> None:
    """Some detectors write -1 for the class that they look for, and others for the rest."""
    codings = ({0, 1}, {-1, 1})
    if true not in codings or true | predicted != {-1, 0, 1} or true <= predicted:
        return
    low, stray = f"{min(true):.0f}", f"{min(predicted - true):.0f}"
    meanings = {f"If {stray} means {low}": "1", f"If {stray} means 1, and 1 means {low}": low}
    raise ReportgenError(
        f"{where}: the truth is {low} or 1, but the predictions are {stray} or 1. "
        "The two sides code the classes differently, so it is unclear which predicted value "
        "means which true class.",
        *(
            advice
            for case, owner in meanings.items()
            for advice in _as_scores(use, case, score_of=owner)
        ),
        Advice(f"If {stray} means that there is no answer", {"labels": f"1,{low}"}),
    )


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
                "If the numbering is off, renumber either the truth or the predictions.",
                Advice(
                    "If the numbering is already right",
                    {"labels": ",".join(f"{value:.0f}" for value in np.union1d(truth, pred))},
                ),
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
                f"{where}: {listed(combined, 2)} look like sets of labels. "
                "If each is one class, list the classes with --labels.",
                Advice("If they are sets", {"multilabel": separator}),
            )
