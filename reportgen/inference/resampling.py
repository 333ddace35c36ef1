"""Metrics of counts on resamples of the non-empty cells, never of the rows."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Array
from reportgen.inference.design import Design
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, OfCounts


def resampled_values(
    design: Design, models: Sequence[Cells], metrics: Sequence[Metric[OfCounts]]
) -> list[dict[str, Array]]:
    """Each model's metrics on the same resamples. The models' cells must line up.

    Values have a row for each resample, and one column or one for each class.
    """
    first = models[0]
    truth, predictions, pseudo_samples = _unseen_outcomes(models)
    amounts = first.amounts.map(lambda sums: np.append(sums, np.zeros(len(truth))))
    padded = [
        Cells(first.task, np.append(first.truth, truth), np.append(model.pred, pred), amounts)
        for model, pred in zip(models, predictions, strict=True)
    ]
    entries = sum(len(cells) for cells, _ in padded[0].entries.values())
    work = max(entries, len(amounts.weight)) + 4 * first.task.classes
    blocks: list[dict[str, list[Array]]] = [{metric.key: [] for metric in metrics} for _ in models]
    for weights in design.resamples(first.amounts, pseudo_samples, work):
        for cells, values in zip(padded, blocks, strict=True):
            margins = Margins(cells, weights)
            for metric in metrics:
                values[metric.key].append(metric.formula.value(margins).reshape(len(weights), -1))
    return [{key: np.concatenate(parts) for key, parts in values.items()} for values in blocks]


def _unseen_outcomes(models: Sequence[Cells]) -> tuple[Array, list[Array], Array]:
    """Cells for a right and a wrong answer in each true class, and how many samples to put there.

    Without them, a class with no errors would have none in any resample either. The amounts were
    set by benchmarks/interval_coverage.py.
    """
    first, task = models[0], models[0].task
    margins = Margins(first, first.amounts.weight)
    true = np.flatnonzero(margins.support > 0)
    if task.kind == "binary":
        true = np.array(task.pair)
    elif task.kind == "multilabel":
        true = np.flatnonzero(margins.occurs) if margins.occurs.any() else np.arange(task.classes)
    nothing = np.full(len(true), task.classes)  # no answer, or the empty set
    other = nothing if task.kind == "multilabel" or len(true) == 1 else np.roll(true, 1)
    if task.is_ordinal and task.classes > 1:
        other = np.where(true > 0, true - 1, 1)

    # About one sample for each class, wrong as often as the model is; and a little more wrong.
    recall = margins.tp.sum() / max(margins.support.sum(), 1e-300)
    right, wrong = recall, 1 - recall + 0.7 / len(true)
    if task.kind == "binary":
        right, wrong = 1.0, 0.8
    if len(models) > 1:
        wrong = 0.17 if task.kind == "binary" else (1 - recall) / 4 + 0.42 / len(true)

    patterns = [(true, [true] * len(models), right)]
    # A label can be missed, and it can also be a false alarm.
    for truth, mistake in [
        (true, other),
        *([(nothing, true)] if task.kind == "multilabel" else []),
    ]:
        for erring in range(len(models)):
            answers = [mistake if model == erring else truth for model in range(len(models))]
            patterns.append((truth, answers, wrong))
    truths, columns, masses = zip(*patterns, strict=True)
    predictions = [np.concatenate(column) for column in zip(*columns, strict=True)]
    return np.concatenate(truths), predictions, np.repeat(masses, len(true))
