"""Metrics of counts on resamples of the non-empty cells, never of the rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.arrays import Array, ratio
from reportgen.inference.design import Design
from reportgen.inference.unseen import Unseen
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import Metric, OfCounts
from reportgen.tally.amounts import Amounts

Draws = dict[str, Array]  # a row for each resample, and one column or one for each class


def resampled(
    design: Design,
    cells: Cells,
    unseen: Unseen,
    effects: Array,
    metrics: Sequence[Metric[OfCounts]],
) -> Draws:
    """`effects` says, for each code of the truth, how many related samples count as one."""
    padded = joined(cells, unseen.cells)
    expected, units = _effective(padded.amounts)
    real = len(cells.truth)
    expected[real:] = unseen.samples
    units *= effects[padded.truth]
    expected[:real] /= effects[cells.truth]
    expected *= expected[:real].sum() / expected.sum()
    resamples = design.resamples(expected, units, _work(padded))
    needs_each_class = any(metric.scope != "whole" for metric in metrics)
    (draws,) = _values(resamples, [padded if needs_each_class else padded.compact], metrics)
    return draws


def resampled_together(
    design: Design, models: Sequence[Cells], metrics: Sequence[Metric[OfCounts]]
) -> list[Draws]:
    """Each model's metrics on the same resamples. The models' cells must line up."""
    resamples = design.resamples(*_effective(models[0].amounts), _work(models[0]))
    return _values(resamples, models, metrics)


def joined(first: Cells, second: Cells) -> Cells:
    truth, pred = np.append(first.truth, second.truth), np.append(first.pred, second.pred)
    return Cells(first.task, truth, pred, Amounts.concat([first.amounts, second.amounts]))


def _effective(amounts: Amounts) -> tuple[Array, Array]:
    """Each cell's effective samples, and what one of them weighs."""
    weight, squares = amounts.weight, amounts.squares
    return ratio(weight**2, squares, 0.0), ratio(squares, weight, 0.0)


def _work(cells: Cells) -> int:
    entries = sum(len(at) for at, _ in cells.entries.values())
    return max(entries, len(cells.truth)) + 4 * cells.task.classes


def _values(
    resamples: Iterator[Array], models: Sequence[Cells], metrics: Sequence[Metric[OfCounts]]
) -> list[Draws]:
    blocks: list[dict[str, list[Array]]] = [{metric.key: [] for metric in metrics} for _ in models]
    for weights in resamples:
        for cells, values in zip(models, blocks, strict=True):
            margins = Margins(cells, weights)
            for metric in metrics:
                values[metric.key].append(metric.formula.value(margins).reshape(len(weights), -1))
    return [{key: np.concatenate(parts) for key, parts in values.items()} for values in blocks]
