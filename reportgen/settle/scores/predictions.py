"""Make a model's predictions from its scores."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, group, tops
from reportgen.errors import ReportgenError
from reportgen.metrics.cuts import Prices
from reportgen.metrics.task import Task
from reportgen.options.thresholds import Threshold
from reportgen.settle.coding import number_sets
from reportgen.settle.dataset import Dataset
from reportgen.settle.observations import Observations
from reportgen.settle.positive import GUESS
from reportgen.settle.scores.reading import Reading
from reportgen.settle.scores.rules import with_rule
from reportgen.tally.columns import Columns
from reportgen.tally.roles import CELL, Role, Use


def with_predictions(
    dataset: Dataset, model: int, threshold: Threshold | None, prices: Prices
) -> Dataset:
    whole, task = dataset.whole, dataset.whole.task
    reading = whole.readings.get(model)
    if reading is None or (threshold is not None and task.kind == "multiclass"):
        raise ReportgenError(
            "--threshold works only on data with two classes or with sets of labels. It also "
            "needs a score column, which you can name with --score."
        )
    if threshold is not None and dataset.positive_reason == GUESS:
        dataset.require_positive("--threshold")
    reading = with_rule(dataset, model, threshold, prices)
    tables = [whole.scored, dataset.kept]
    if task.kind == "multilabel":
        scores = [table.numbers[Role("score", model)] for table in tables]
        whole, predictions = _predicted_sets(dataset, reading, scores)
    else:
        predictions = [_predicted_classes(task, reading, table, model) for table in tables]

    # Kept rows go in with no amounts, so that they find their cells without adding to them.
    old_cell = np.concatenate([table.numbers[CELL] for table in tables])
    cell, (parent, pred) = group([old_cell, np.concatenate(predictions)])
    scored_cell, kept_cell = np.split(
        cell.astype(np.min_scalar_type(len(parent))), [len(whole.scored)]
    )
    whole = whole.with_cells(parent)
    cells = replace(
        whole.cells.with_numbers({Role("pred", model): pred}),
        stated_amounts=whole.scored.amounts_by(scored_cell, len(parent)),
    )
    scored = whole.scored.with_numbers({CELL: scored_cell})
    whole = replace(whole, cells=cells, scored=scored, readings=whole.readings | {model: reading})
    return replace(dataset, whole=whole, kept=dataset.kept.with_numbers({CELL: kept_cell}))


def as_hard_labels(dataset: Dataset, model: int) -> Dataset:
    """If the scores that gave a model's predictions were just two codes, it has no scores."""
    role, whole, uses = Role("score", model), dataset.whole, dict(dataset.description.uses)
    reading = whole.readings[model]
    if reading.kind != "class" or len(uses[role].columns) > 1 or uses[role].has_scores_in_each_cell:
        return dataset
    codes, values = (0, 1) if reading.probabilities else (-1, 1), whole.scored.numbers[role][0]
    # The first few rows settle it for nearly all real scores.
    for rows in (values[:100], values):
        if not (np.isin(rows + reading.offset, codes) | np.isnan(rows)).all():
            return dataset
    uses[Role("pred", model)] = Use(Role("pred", model), uses.pop(role).columns)
    readings = {other: own for other, own in whole.readings.items() if other != model}
    return replace(
        dataset,
        description=replace(dataset.description, uses=uses),
        whole=replace(whole, readings=readings),
    )


def _predicted_classes(task: Task, reading: Reading, rows: Columns, model: int) -> Array:
    scores = rows.numbers[Role("score", model)]
    if reading.threshold is not None:
        passes = reading.passes(scores[0], reading.threshold)
        pred = np.array([task.negative, task.positive], np.int32).take(passes)
    elif reading.rivals:
        pred = rows.numbers[Role("top-class", model)].copy()
    else:
        pred = np.array(reading.classes, np.int32)[tops(scores)[1]]
    pred[np.isnan(scores).any(axis=0)] = task.no_answer
    return np.asarray(pred)


def _predicted_sets(
    dataset: Dataset, reading: Reading, scores: list[Array]
) -> tuple[Observations, list[Array]]:
    """The sets that pass the threshold, and the samples renumbered to know those sets too."""
    whole, old = dataset.whole, dataset.whole.task.sets
    assert old is not None and reading.threshold is not None
    known = len(old.starts) - 1
    columns = [(old.expand(np.arange(known)), known)]
    for values in scores:
        row, column = np.nonzero(reading.passes(values, reading.threshold).T)
        columns.append(((row, np.array(reading.classes)[column]), values.shape[1]))
    sets, (new_code, *predictions) = number_sets(dataset.labels, columns)
    no_answer = new_code[whole.task.no_answer] = whole.task.no_answer
    for pred, values in zip(predictions, scores, strict=True):
        pred[np.isnan(values).all(axis=0)] = no_answer
    cells = whole.cells.with_numbers(
        {role: new_code[codes] for role, codes in whole.cells.numbers.items()}
    )
    return replace(whole, task=replace(whole.task, sets=sets), cells=cells), predictions
