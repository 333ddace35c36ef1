"""Give each model's score columns their reading."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, listed
from reportgen.options.spec import Spec
from reportgen.record.scores import Scale
from reportgen.record.types import Note
from reportgen.settle.dataset import Dataset
from reportgen.settle.observations import per_row
from reportgen.settle.positive import GUESS
from reportgen.settle.scores.reading import Reading, ScoreColumns, Unusable
from reportgen.settle.scores.scale import as_probabilities, blank_class_score, filled, find_scale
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
            names += [
                columns[at]
                for at in np.unique(np.nan_to_num(raw, nan=-np.inf).argmax(axis=0))
                if not known[at]
            ]
    return tuple(names)


def with_reading(dataset: Dataset, model: int, spec: Spec) -> Dataset:
    role = Role("score", model)
    use = dataset.description.uses.get(role)
    if use is None:
        return dataset
    rescaled, scale = _as_probabilities(dataset, use, spec)
    whole, kept = rescaled.whole, rescaled.kept
    task, pred = whole.task, whole.predictions(model)
    row_pred = None if pred is None else per_row(pred, whole.scored)
    try:
        reading = replace(_read(rescaled, use, row_pred, spec), scale=scale)
    except Unusable as unusable:
        if use.named or pred is None or spec.score_of:
            raise ReportgenError(
                f"{dataset.description.input_name(role)}: the score column "
                f"{listed(use.columns, 3)} {unusable.problem}.",
                *unusable.advice,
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

    kept = converted(kept, None if pred is None else per_row(pred, kept))
    scored, readings = converted(whole.scored, row_pred), whole.readings | {model: reading}
    whole = replace(whole, task=task, scored=scored, readings=readings)
    return replace(rescaled, whole=whole, kept=kept, positive_reason=reason)


def _as_probabilities(dataset: Dataset, use: Use, spec: Spec) -> tuple[Dataset, Scale | None]:
    """With logits and shares made probabilities, and the scale that they were on."""
    task, notes = dataset.whole.task, dataset.notes
    tables = [table.numbers[use.role] for table in (dataset.whole.scored, dataset.kept)]
    logits = spec.logits
    if (for_blanks := blank_class_score(tables[0], task)) is not None:
        tables = [filled(raw, for_blanks) for raw in tables]
        notes = (*notes, (use.role.number, Note("top-scores-only", {})))
        logits = logits or False  # a softmax over some of the classes would overstate them
    is_typed = any(isinstance(cut, float) for cut in spec.threshold)
    scale = find_scale(tables[0], use, task, logits, is_typed)
    scored, kept = (
        rows.with_numbers({use.role: as_probabilities(raw, scale, task)})
        for rows, raw in zip((dataset.whole.scored, dataset.kept), tables, strict=True)
    )
    return replace(
        dataset, whole=replace(dataset.whole, scored=scored), kept=kept, notes=notes
    ), scale


def _read(dataset: Dataset, use: Use, pred: Array | None, spec: Spec) -> Reading:
    whole, labels, truth = dataset.whole, dataset.labels, dataset.whole.cells.numbers[TRUTH]
    raw = whole.scored.numbers[use.role]
    columns = ScoreColumns(
        use, raw, per_row(truth, whole.scored), pred, whole.task, labels, dataset.description
    )
    columns.check_usable()
    score_of = None if spec.score_of is None else labels.require(spec.score_of, "--score-of")
    if score_of is not None and (len(raw) > 1 or use.form == "confidence"):
        raise Unusable(None, "is not one class's score, so --score-of does not apply")
    if whole.task.kind == "multilabel":
        return read_label_scores(columns)
    if len(raw) == 1:
        return read_single_score(columns, score_of, dataset.positive_reason == GUESS)
    declared = labels.declared or bool(dataset.description.label_names)
    return read_class_scores(columns, np.unique(truth).tolist(), declared)
