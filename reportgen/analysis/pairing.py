"""What lets a record be paired with another that was made on the same test set."""

import hashlib
import json

import numpy as np

from reportgen.analysis.measurement import Measurement
from reportgen.arrays import Array
from reportgen.inference.folds import changes_of_counts
from reportgen.metrics.catalogue import with_formula
from reportgen.metrics.cells import Cells
from reportgen.metrics.grouping import Grouping
from reportgen.metrics.metric import Rescaled
from reportgen.record.types import Folding
from reportgen.settle.dataset import Dataset
from reportgen.tally.folds import PAIRING_FOLDS
from reportgen.tally.roles import CELL, FOLD

_DECIMALS = 10


def folding_of(dataset: Dataset, whole: Measurement) -> Folding:
    cells, fold = whole.cells, np.zeros(len(whole.cells.truth), int)
    if whole.folds:
        table, every = whole.folds.table, whole.sample.unmerged
        cell, fold = table.numbers[CELL], table.numbers[FOLD]
        cells = Cells(whole.task, every.truth[cell], every.pred[cell], table.amounts)
    return Folding(
        fingerprint=_fingerprint(cells, fold, dataset.labels.keys),
        by=whole.folds.by if whole.folds else "nothing",
        without={}
        if whole.fold_numbers is None
        else _without_each(whole, cells, whole.fold_numbers[fold]),
    )


def _fingerprint(cells: Cells, fold: Array, class_keys: list[str]) -> str:
    """Of how many samples of each true class are in each fold, and of what the classes weigh.

    Ids, groups or positions decide the folds, so they are covered too.
    """
    entry, label = cells.task.expand(cells.truth)
    amounts, classes = cells.amounts[entry], len(class_keys)
    samples = np.bincount(
        label * PAIRING_FOLDS + fold[entry], amounts.samples, classes * PAIRING_FOLDS
    )
    weights, by_class = np.bincount(label, amounts.weight, classes), samples.reshape(classes, -1)
    true = sorted(np.flatnonzero(by_class.any(axis=1)).tolist(), key=class_keys.__getitem__)
    names = json.dumps([[class_keys[at], f"{weights[at]:.5g}"] for at in true])
    sizes = np.vstack([np.bincount(fold, cells.amounts.samples, PAIRING_FOLDS), by_class[true]])
    return hashlib.sha256(names.encode() + sizes.astype("<f8").tobytes()).hexdigest()[:32]


def _without_each(whole: Measurement, cells: Cells, fold: Array) -> dict[str, list[float]]:
    grouped = Cells(
        cells.task, cells.truth, cells.pred, cells.amounts, Grouping(fold, int(fold.max()) + 1)
    )
    changes = changes_of_counts(whole.margins, grouped)
    changes |= whole.of_scores.fold_changes if whole.of_scores else {}
    for metric in with_formula(Rescaled):
        if metric.key in whole.metrics and metric.formula.area in changes:
            changes[metric.key] = metric.formula.factor * changes[metric.formula.area]
    return {
        key: np.round(value + moves, _DECIMALS).tolist()
        for key, moves in sorted(changes.items())  # threads fill them in any order
        if (value := whole.metrics[key].value) is not None
    }
