"""What kind of problem the settled classes make, and which class is positive."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, listed
from reportgen.metrics.task import LabelSets, Task
from reportgen.options.spec import Spec
from reportgen.settle.labels import Labels
from reportgen.settle.positive import choose_positive
from reportgen.tally.columns import Columns
from reportgen.tally.roles import TRUTH
from reportgen.text.spelling import number_of


def choose_task(
    labels: Labels, cells: Columns, sets: LabelSets | None, spec: Spec
) -> tuple[Task, str | None]:
    """The task, and the code of the reason for its positive class."""
    classes = len(labels.classes)
    given = None if spec.positive is None else labels.require(spec.positive, "--positive")
    reason = None if given is None else "given"
    if sets:
        if spec.ordinal:
            raise ReportgenError("--ordinal does not apply to sets of labels.")
        return Task(classes, given, sets=sets), reason
    grades = _grades(labels, spec) if spec.ordinal else None
    support = np.bincount(cells.numbers[TRUTH], cells.amounts.samples, classes)
    # Stray answers do not make a third class, unless they were declared.
    pair = list(range(classes)) if classes == 2 or spec.labels else np.flatnonzero(support).tolist()
    if len(pair) != 2 or given not in (None, *pair):
        return Task(classes, given, grades=grades), reason
    if given is None:
        at, reason = choose_positive(
            [labels.keys[index] for index in pair],
            support[pair].tolist(),
            spec.vocabulary == "credit",
        )
        given = pair[at]
    return Task(classes, given, sum(pair) - given, grades=grades), reason


def _grades(labels: Labels, spec: Spec) -> Array:
    """The labels' values if they are rising numbers, and otherwise their positions."""
    values = [number_of(key) for key in labels.keys]
    numbers = np.array([float(value) for value in values if value is not None])
    if len(numbers) == len(values) and (np.diff(numbers) > 0).all():
        return numbers
    if not (spec.labels or spec.label_names):
        raise ReportgenError(
            f"--ordinal needs the order of {listed(labels.classes)}. "
            "Give it with --labels, lowest first."
        )
    return np.arange(len(values), dtype=float)
