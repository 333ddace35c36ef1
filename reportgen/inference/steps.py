"""How far one changed answer can move a metric."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import ratio
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.resampling import joined
from reportgen.metrics.cells import Cells
from reportgen.metrics.margins import Margins
from reportgen.metrics.metric import OfCounts
from reportgen.tally.amounts import Amounts

_CLASSES_TRIED = 4
_CHANGES_THAT_HALVE = 5  # the more changes are seen, the less likely is one unlike them all

_OneMore = tuple[Margins, Margins]  # with a row for each added sample: if right, and if wrong


class Steps:
    def __init__(self, samples: Sequence[LabelSample], changed_answers: float) -> None:
        self._usual = [_with_one_more(sample, _usual_errors(sample)) for sample in samples]
        self._gross = [
            _with_one_more(sample, errors)
            for sample in samples
            if (errors := _gross_errors(sample))
        ]
        self._doubt = 1 / (1 + changed_answers / _CHANGES_THAT_HALVE)

    def of(self, formula: OfCounts, at: int) -> float:
        def largest(trials: Sequence[_OneMore]) -> float:
            changes = (formula.value(wrong) - formula.value(right) for right, wrong in trials)
            sizes = (
                np.nan_to_num(np.abs(change.reshape(len(change), -1)[:, at])) for change in changes
            )
            return max((float(size.max()) for size in sizes), default=0.0)

        return max(largest(self._usual), largest(self._gross) * self._doubt)


def _usual_errors(sample: LabelSample) -> Cells:
    """An ordinary error in each of the classes where one would count most."""
    unseen = sample.unseen.cells
    wrong = np.flatnonzero(~unseen.is_right)
    support = np.append(sample.margins.support, 0)[unseen.truth[wrong]]
    share_of_class = ratio(unseen.amounts.weight[wrong], support, 0.0)
    wrong = wrong[np.argsort(-share_of_class, kind="stable")[:_CLASSES_TRIED]]
    return Cells(unseen.task, unseen.truth[wrong], unseen.pred[wrong], unseen.amounts[wrong])


def _gross_errors(sample: LabelSample) -> Cells | None:
    """Between the furthest grades, or between no labels and the most that a sample has."""
    cells, task = sample.cells, sample.cells.task
    if task.sets:
        seen = np.append(cells.truth, cells.pred)
        ends = np.array([task.classes, seen[np.diff(task.sets.starts)[seen].argmax()]])
    elif task.is_ordinal:
        ends = np.array([0, task.classes - 1])
    else:
        return None
    weight = np.full(2, sample.unseen.cells.amounts.weight.max())
    return Cells(task, ends, ends[::-1], Amounts.weighted(np.ones(2), weight))


def _with_one_more(sample: LabelSample, errors: Cells) -> _OneMore:
    added = np.diag(errors.amounts.weight)
    weights = np.hstack([np.tile(sample.cells.amounts.weight, (len(added), 1)), added])
    if_right = joined(sample.cells, replace(errors, pred=errors.truth))
    return Margins(if_right, weights), Margins(joined(sample.cells, errors), weights)
