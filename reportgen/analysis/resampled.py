"""Label metrics on resamples of the cells."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Array
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric
from reportgen.stats.resampling import resamples


def resampled_values(
    models: Sequence[Cells], metrics: Sequence[Metric], seed: int
) -> list[dict[str, Array]]:
    """Each model's metrics on the same resamples. The models' cells must line up."""
    first = models[0]
    truth, predictions, pseudo = _unseen_outcomes(models)
    zeros = np.zeros(len(truth))
    n, w, w2 = (np.append(amount, zeros) for amount in (first.n, first.w, first.w2))
    padded = [
        Cells(first.task, np.append(first.truth, truth), np.append(model.pred, pred), n, w, w2)
        for model, pred in zip(models, predictions, strict=True)
    ]
    entries = sum(len(cells) for cells, _ in padded[0].entries.values())
    size = max(entries, len(w)) + 4 * first.task.classes
    found: list[dict[str, list[Array]]] = [{metric.key: [] for metric in metrics} for _ in models]
    for weights in resamples(first.w, first.w2, pseudo, size, seed):
        for cells, values in zip(padded, found, strict=True):
            margins = Margins(cells, weights)
            for metric in metrics:
                value = metric.value(margins)
                values[metric.key].append(
                    value[:, first.task.positive] if metric.per_class else value
                )
    return [{key: np.concatenate(parts) for key, parts in values.items()} for values in found]


def _unseen_outcomes(models: Sequence[Cells]) -> tuple[Array, list[Array], Array]:
    """Cells for a right and a wrong answer in each true class, and how many samples to put there.

    Without them, a class with no errors would have none in any resample either. The amounts were
    set by benchmarks/interval_coverage.py.
    """
    first, task = models[0], models[0].task
    margins = Margins(first, first.w)
    true = np.flatnonzero(margins.support > 0)
    if task.negative is not None:
        true = np.array([task.positive, task.negative])
    elif task.sets:
        true = np.flatnonzero(margins.occurs) if margins.occurs.any() else np.arange(task.classes)
    nothing = np.full(len(true), task.classes)
    other = nothing if task.sets or len(true) == 1 else np.roll(true, 1)
    if task.grades is not None and task.classes > 1:
        other = np.where(true > 0, true - 1, 1)

    # About one sample for each class, wrong as often as the model is; and a little more wrong.
    found = margins.tp.sum() / max(margins.support.sum(), 1e-300)
    right, wrong = found, 1 - found + 0.7 / len(true)
    if task.negative is not None:
        right, wrong = 1.0, 0.8
    if len(models) > 1:
        wrong = 0.17 if task.negative is not None else (1 - found) / 4 + 0.42 / len(true)

    patterns = [(true, [true] * len(models), right)]
    # A label can be missed, and it can also be a false alarm.
    for truth, mistake in [(true, other), *([(nothing, true)] if task.sets else [])]:
        for erring in range(len(models)):
            answers = [mistake if model == erring else truth for model in range(len(models))]
            patterns.append((truth, answers, wrong))
    truths, columns, masses = zip(*patterns, strict=True)
    predictions = [np.concatenate(column) for column in zip(*columns, strict=True)]
    return np.concatenate(truths), predictions, np.repeat(masses, len(true))
