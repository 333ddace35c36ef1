"""Give each model its scores and, where they must come from the scores, its predictions."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.class_scores import read_class_scores, read_label_scores
from reportgen.analysis.coding import number_sets
from reportgen.analysis.dataset import Dataset, per_row
from reportgen.analysis.score_reading import Evidence, Reading, Unusable
from reportgen.analysis.settle import Settled, settle
from reportgen.analysis.single_score import read_single_score
from reportgen.analysis.thresholds import best_youden, roundest
from reportgen.arrays import Array, group
from reportgen.columns import AMOUNTS, Columns
from reportgen.counts import Counts
from reportgen.errors import ReportgenError, listed
from reportgen.load.plan import Plan, for_model
from reportgen.load.positive import GUESS
from reportgen.load.uses import Use
from reportgen.metrics.cells import LabelSets, Task
from reportgen.record import Note


def settle_with_scores(counts: Counts, plan: Plan) -> Settled:
    settled = settle(counts, plan)
    if unseen := _unseen_winners(settled):
        settled = settle(counts, plan, unseen)
    for model in range(plan.models):
        settled = _with_reading(settled, model)
    for model in range(plan.models):
        threshold = for_model(plan.spec.threshold, model, plan.models, "--threshold")
        if threshold is not None or f"pred:{model}" not in settled.data.cells.numbers:
            settled = _with_predictions(settled, model, threshold)
    return settled


def _unseen_winners(settled: Settled) -> tuple[str, ...]:
    """Classes that are never true, but that have the top score where no column predicts."""
    data, names = settled.data, []
    for role, raw in data.scored.scores().items():
        use = settled.plan.uses[role]
        predicted = role.replace("score", "pred") in data.cells.numbers
        if (
            len(raw) > 1
            and not predicted
            and use.form != "bare-class-scores"
            and not data.task.sets
        ):
            columns = use.names or tuple(map(str, range(len(raw))))
            known = [settled.labels.find(name, loosely=True) is not None for name in columns]
            if (
                any(known)
                and not all(known)
                and (use.names or (known[0] and len(raw) != data.task.classes))
            ):
                names += [columns[at] for at in np.unique(raw.argmax(axis=0)) if not known[at]]
    return tuple(names)


def _with_reading(settled: Settled, model: int) -> Settled:
    data, role = settled.data, f"score:{model}"
    use = settled.plan.uses.get(role)
    if use is None:
        return settled
    task, pred = data.task, data.cells.numbers.get(f"pred:{model}")
    row_pred = None if pred is None else per_row(pred, data.scored)
    try:
        reading = _read(settled, use, row_pred)
    except Unusable as unusable:
        if use.named or pred is None:
            problem = unusable.problem
            raise ReportgenError(
                f"{settled.plan.name(role)}: the score column {listed(use.columns, 3)} {problem}."
            ) from None
        note = Note("unused-score", {"why": unusable.code, "columns": list(use.columns[:3])})
        settled.notes[model] += [note] if unusable.code else []
        return settled

    reason = settled.positive_reason
    if reason == GUESS and reading.owner is not None and not data.readings:
        # The class that the model scores is a better guess than the rarer one.
        if reading.is_flipped:
            task = replace(task, positive=task.negative, negative=task.positive)
        reading, reason = replace(reading, classes=[reading.owner]), "score"

    def converted(rows: Columns, rows_pred: Array | None) -> Columns:
        found = reading.convert(rows.numbers[role], rows_pred, task)
        return rows.with_numbers(**{f"{name}:{model}": values for name, values in found.items()})

    kept = converted(settled.kept, None if pred is None else per_row(pred, settled.kept))
    data = Dataset(
        task, data.cells, converted(data.scored, row_pred), data.readings | {model: reading}
    )
    return replace(settled, data=data, kept=kept, positive_reason=reason)


def _read(settled: Settled, use: Use, pred: Array | None) -> Reading:
    data, truth = settled.data, settled.data.cells.numbers["truth"]
    raw = data.scored.numbers[use.role]
    evidence = Evidence(use, raw, per_row(truth, data.scored), pred, data.task, settled.labels)
    evidence.check_usable()
    if data.task.sets:
        return read_label_scores(evidence)
    if len(raw) == 1:
        return read_single_score(evidence, settled.positive_reason == GUESS)
    declared = settled.labels.declared or bool(settled.plan.spec.label_names)
    return read_class_scores(evidence, np.unique(truth).tolist(), declared)


def _with_predictions(settled: Settled, model: int, threshold: float | None) -> Settled:
    data, task = settled.data, settled.data.task
    reading = data.readings.get(model)
    if reading is None or (threshold is not None and task.kind == "multiclass"):
        raise ReportgenError(
            "--threshold needs two classes, or sets of labels, and a score: name it with --score."
        )
    if threshold is not None and settled.positive_reason == GUESS:
        settled.require_positive("--threshold")
    reading = _with_rule(data, model, reading, threshold)
    tables = [data.scored, settled.kept]
    scores = [table.numbers[f"score:{model}"] for table in tables]
    if task.sets:
        data, predictions = _predicted_sets(settled, reading, scores)
    else:
        predictions = [_predicted_classes(data.task, reading, table, model) for table in tables]

    # Kept rows go in with no amounts, so that they find their cells without adding to them.
    old_cell = np.concatenate([table.numbers["cell"] for table in tables])
    cell, (parent, pred) = group([old_cell, np.concatenate(predictions)])
    own, kept = np.split(cell.astype(np.min_scalar_type(len(parent))), [len(data.scored)])
    samples = np.bincount(own, minlength=len(parent)).astype(float)
    amounts = {
        name: np.bincount(own, data.scored.numbers[name], len(parent))
        if name in data.scored.numbers
        else samples
        for name in AMOUNTS
    }
    cells = data.cells.take(parent).with_numbers(**amounts, **{f"pred:{model}": pred})
    data = Dataset(
        data.task, cells, data.scored.with_numbers(cell=own), data.readings | {model: reading}
    )
    return replace(settled, data=data, kept=settled.kept.with_numbers(cell=kept))


def _with_rule(data: Dataset, model: int, reading: Reading, threshold: float | None) -> Reading:
    if threshold is not None:
        return replace(reading, predictions="given", threshold=threshold)
    if data.task.kind == "multiclass" or reading.rivals:
        return replace(reading, predictions="top")
    if reading.probabilities or reading.margin:
        return replace(reading, predictions="default", threshold=0.0 if reading.margin else 0.5)
    unpredicted = replace(
        data, cells=data.cells.with_numbers(**{f"pred:{model}": data.cells.numbers["truth"]})
    )
    scored = None if data.task.sets else unpredicted.model_scores(model)
    if scored is None or not (
        scored.ranking(0).positives.total and scored.ranking(0).negatives.total
    ):
        raise ReportgenError(
            "The scores are not probabilities, so give their cut with --threshold."
        )
    return replace(
        reading,
        predictions="youden",
        threshold=roundest(scored.ranking(0), best_youden(scored.ranking(0)), 0),
    )


def _predicted_classes(task: Task, reading: Reading, rows: Columns, model: int) -> Array:
    scores = rows.numbers[f"score:{model}"]
    if reading.threshold is None and reading.rivals:
        pred = rows.numbers[f"top:{model}"].copy()
    elif reading.threshold is None:
        pred = np.array(reading.classes)[scores.argmax(axis=0)]
    else:
        pred = np.array([task.negative, task.positive], np.int32).take(
            reading.passes(scores[0], reading.threshold)
        )
    pred[np.isnan(scores).any(axis=0)] = task.classes
    return np.asarray(pred)


def _predicted_sets(
    settled: Settled, reading: Reading, scores: list[Array]
) -> tuple[Dataset, list[Array]]:
    """The sets that pass the threshold, and the data renumbered to know those sets too."""
    data, old = settled.data, settled.data.task.sets
    assert isinstance(old, LabelSets) and reading.threshold is not None
    known = len(old.starts) - 1
    columns = [(old.expand(np.arange(known)), known)]
    for values in scores:
        row, column = np.nonzero(reading.passes(values, reading.threshold).T)
        columns.append(((row, np.array(reading.classes)[column]), values.shape[1]))
    sets, (new_code, *predictions) = number_sets(settled.labels, columns)
    labelled = [name for name in data.cells.numbers if name not in AMOUNTS]
    cells = data.cells.with_numbers(
        **{name: new_code[data.cells.numbers[name]] for name in labelled}
    )
    return replace(data, task=replace(data.task, sets=sets), cells=cells), predictions
