"""Give each model's score columns their reading."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, listed
from reportgen.record.types import Note
from reportgen.settle.dataset import Dataset
from reportgen.settle.observations import Observations, per_row
from reportgen.settle.positive import GUESS
from reportgen.settle.scores.reading import Reading, ScoreColumns, Unusable
from reportgen.settle.scores.several import read_class_scores, read_label_scores
from reportgen.settle.scores.single import read_single_score
from reportgen.tally.columns import Columns
from reportgen.tally.roles import TRUTH, Role, Use


def unseen_winners(dataset: Dataset) -> tuple[str, ...]:
    """Classes that are never true, but that have the top score where no column predicts."""
    whole, names = dataset.whole, []
    for role, raw in whole.scored.scores().items():
        use = dataset.description.uses[role]
        top_class_predicts = len(raw) > 1 and whole.predictions(role.number) is None
        if (
            not top_class_predicts
            or use.form == "bare-class-scores"
            or whole.task.kind == "multilabel"
        ):
            continue
        columns = use.names or tuple(map(str, range(len(raw))))
        known = [dataset.labels.find(name, loosely=True) is not None for name in columns]
        columns_name_classes = use.names or (known[0] and len(raw) != whole.task.classes)
        if columns_name_classes and any(known) and not all(known):
            names += [columns[at] for at in np.unique(raw.argmax(axis=0)) if not known[at]]
    return tuple(names)


def with_reading(dataset: Dataset, model: int) -> Dataset:
    whole, role = dataset.whole, Role("score", model)
    use = dataset.description.uses.get(role)
    if use is None:
        return dataset
    task, pred = whole.task, whole.predictions(model)
    row_pred = None if pred is None else per_row(pred, whole.scored)
    try:
        reading = _read(dataset, use, row_pred)
    except Unusable as unusable:
        if use.named or pred is None:
            raise ReportgenError(
                f"{dataset.description.input_name(role)}: the score column "
                f"{listed(use.columns, 3)} {unusable.problem}."
            ) from None
        note = Note("unused-score", {"why": unusable.code, "columns": list(use.columns[:3])})
        return replace(dataset, notes=(*dataset.notes, (model, note))) if unusable.code else dataset

    reason = dataset.positive_reason
    if reason == GUESS and reading.owner is not None and not whole.readings:
        # The class that the model scores is a better guess than the rarer one.
        if reading.is_flipped:
            task = replace(task, positive=task.negative, negative=task.positive)
        reading, reason = replace(reading, classes=[reading.owner]), "score"

    def converted(rows: Columns, rows_pred: Array | None) -> Columns:
        by_kind = reading.convert(rows.numbers[role], rows_pred, task)
        return rows.with_numbers({Role(kind, model): values for kind, values in by_kind.items()})

    kept = converted(dataset.kept, None if pred is None else per_row(pred, dataset.kept))
    whole = Observations(
        task, whole.cells, converted(whole.scored, row_pred), whole.readings | {model: reading}
    )
    return replace(dataset, whole=whole, kept=kept, positive_reason=reason)


def _read(dataset: Dataset, use: Use, pred: Array | None) -> Reading:
    whole, truth = dataset.whole, dataset.whole.cells.numbers[TRUTH]
    raw = whole.scored.numbers[use.role]
    columns = ScoreColumns(use, raw, per_row(truth, whole.scored), pred, whole.task, dataset.labels)
    columns.check_usable()
    if whole.task.kind == "multilabel":
        return read_label_scores(columns)
    if len(raw) == 1:
        return read_single_score(columns, dataset.positive_reason == GUESS)
    declared = dataset.labels.declared or bool(dataset.description.label_names)
    return read_class_scores(columns, np.unique(truth).tolist(), declared)
