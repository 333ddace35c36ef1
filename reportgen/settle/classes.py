"""Settle the classes, the positive class and the rows to leave out."""

import textwrap
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.arrow import strings, to_numpy
from reportgen.errors import ReportgenError, quoted
from reportgen.metrics.task import LabelSets
from reportgen.options.spec import Spec
from reportgen.record.types import Note, Rows
from reportgen.settle import fillers
from reportgen.settle.coding import SpelledColumn, number_sets
from reportgen.settle.dataset import Dataset
from reportgen.settle.groups import settle_groups
from reportgen.settle.label_checks import check_not_sets, check_some_label_shared, check_vocabulary
from reportgen.settle.labels import BLANK, FREE_TEXT, IGNORED, OUTSIDE, Labels
from reportgen.settle.observations import Observations
from reportgen.settle.scores.scale import sum_to_one
from reportgen.settle.task import choose_task
from reportgen.tally import limits
from reportgen.tally.columns import ABSENT, SET_SEPARATOR, Columns
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description
from reportgen.tally.roles import CELL, ROWS, TRUTH, Role

_TOTALS, _PADDING = -5, -6
_TIMES_TO_QUOTE = 5
_LEFT_OUT = {BLANK: "blank-truth", IGNORED: "ignored", _TOTALS: "totals", _PADDING: "padding"}
_Spelled = dict[Role, SpelledColumn]
_ClassOf = dict[Role, dict[str, int]]  # for each column, the class of each of its spellings


def settle_classes(
    counts: Counts,
    description: Description,
    spec: Spec,
    also_predicted: tuple[str, ...] = (),
    keep_unlabelled: bool = False,
) -> Dataset:
    """`also_predicted` names classes that only the scores predict.

    With `keep_unlabelled`, a blank truth gets a stand-in, for figures that never look at it.
    """
    cells, samples = counts.cells, counts.cells.amounts.samples
    if spec.ordinal and description.class_order and not spec.labels:
        spec = spec.with_options(labels=description.class_order)
    is_sets = _is_multilabel(counts, description, spec)
    is_total, is_padding = (
        fillers.totals(cells, description.shards),
        fillers.padding(cells, spec.labels),
    )
    spelled = {
        role: SpelledColumn(text, samples, is_sets)
        for role, text in cells.texts_of("truth", "pred").items()
    }
    unused = fillers.only_in(cells, is_total | is_padding)
    labels, class_of = _settle_labels(spelled, unused, description, spec, also_predicted)
    if not is_sets:
        check_not_sets(labels, description.input_name())
    sets, codes = _codes(labels, spelled, class_of, is_sets)
    _check_same_truth(cells, codes, description)
    truth = np.select([is_total, is_padding], [_TOTALS, _PADDING], codes[TRUTH])
    if keep_unlabelled:
        truth = np.where(truth == BLANK, truth.max(), truth)
    used = np.flatnonzero((truth >= 0) & (samples > 0))
    if not cells.amounts.weight[used].sum() > 0:
        raise ReportgenError(
            f"{description.input_name()}: no row has both a true label "
            "and a count or weight above 0."
        )
    if cells.amounts.weight[used].sum() < limits.SMALLEST_TOTAL_WEIGHT:
        raise ReportgenError(
            f"The weights add up to less than {limits.SMALLEST_TOTAL_WEIGHT:g}, which is too "
            "small to compute with. Multiply them all by the same large number."
        )

    notes, numbers = [], {TRUTH: truth[used]}
    for role in cells.texts_of("pred"):
        pred, answers = codes[role][used], spelled[role].counts
        is_replaced = spec.threshold and Role("score", role.number) in description.uses
        if is_sets:
            check_some_label_shared(labels, class_of[role], description.input_name(role))
        elif not is_replaced:
            check_vocabulary(
                labels, numbers[TRUTH], pred, samples[used], list(answers), description, role
            )
        notes += [(role.number, note) for note in _invalid_answers(answers, class_of[role])]
        numbers[role] = np.where(pred < 0, len(labels.classes), pred)
    slices = {role: text.take(used) for role, text in cells.texts_of("slice").items()}
    settled_cells = Columns(slices, numbers, cells.amounts[used])

    task, reason = choose_task(labels, settled_cells, sets, spec)
    groups, grouping = settle_groups(counts, used, len(labels.classes), description, spec) or (
        None,
        None,
    )
    return Dataset(
        description=description,
        labels=labels,
        whole=Observations(
            task, settled_cells, _in_cells(counts.scored, used, len(cells)), {}, grouping
        ),
        kept=_in_cells(counts.kept, used, len(cells)),
        rows=_rows(cells.numbers[ROWS], truth, description.unmatched),
        positive_reason=reason,
        notes=tuple(notes),
        binned=counts.binned,
        groups=groups,
        by_fold={
            role: _in_cells(table, used, len(cells)) for role, table in counts.by_fold.items()
        },
    )


def _invalid_answers(answers: dict[str, float], class_of: dict[str, int]) -> Iterator[Note]:
    if outside := sum(class_of[answer] == OUTSIDE for answer in answers):
        yield Note("outside-labels", {"spellings": outside})
    if texts := [answer for answer in answers if class_of[answer] == FREE_TEXT]:
        # Free text is the content of a row. Only what recurs is a habit of the model.
        recurring = [text for text in texts if answers[text] >= _TIMES_TO_QUOTE]
        recurring.sort(key=lambda text: (-answers[text], text))
        quotes = [textwrap.shorten(text, 80, placeholder="…") for text in recurring[:3]]
        yield Note("free-text", {"spellings": len(texts), "recurring": quotes})


def _rows(in_each_cell: Array, truth: Array, unmatched: int) -> Rows:
    by_reason = {
        reason: int(in_each_cell[truth == code].sum()) for code, reason in _LEFT_OUT.items()
    }
    left_out = {
        reason: rows for reason, rows in (by_reason | {"no-truth": unmatched}).items() if rows
    }
    read = int(in_each_cell.sum()) + unmatched
    return Rows(read, read - sum(left_out.values()), left_out)


def _settle_labels(
    spelled: _Spelled,
    unused: dict[Role, set[str]],
    description: Description,
    spec: Spec,
    also_predicted: tuple[str, ...],
) -> tuple[Labels, _ClassOf]:
    """`unused` has the spellings that no sample has."""
    preds, truths = ([role for role in spelled if role.kind == kind] for kind in ("pred", "truth"))

    def spellings(role: Role) -> dict[str, float]:
        counts = spelled[role].counts.items()
        return {spelling: n for spelling, n in counts if spelling not in unused.get(role, ())}

    truth = {spelling: n for role in reversed(truths) for spelling, n in spellings(role).items()}
    order = description.class_order or (description.uses[TRUTH].names if description.uses else ())
    labels = Labels(truth, list(map(spellings, preds)), spec, description, order, also_predicted)
    if not labels.classes:
        raise ReportgenError(
            f"{description.input_name()}: no row has a true label. Choose the column with --truth."
        )
    class_of = dict.fromkeys(truths, labels.truth) | dict(
        zip(preds, labels.predictions, strict=True)
    )
    return labels, {
        role: dict.fromkeys(unused.get(role, ()), BLANK) | class_of[role] for role in spelled
    }


def _is_multilabel(counts: Counts, description: Description, spec: Spec) -> bool:
    uses, cells = description.uses.values(), counts.cells
    if spec.multilabel is not None or not any(use.holds_sets for use in uses):
        return spec.multilabel is not None
    some_hold_several = any(
        pc.any(pc.match_substring(text.spellings, SET_SEPARATOR)).as_py()
        for text in cells.texts_of("truth", "pred").values()
    )
    if some_hold_several or "" in cells.texts[TRUTH].spellings.to_pylist():
        return True
    # Lists that all hold one label, as one-hot rows do, are just a way to write that label. A
    # column for each label is too, if the scores say that the labels compete.
    scores = counts.scored.scores().values()
    labels_compete = bool(scores) and all(map(sum_to_one, scores))
    return any(use.form == "flags" for use in uses) and not labels_compete


def _codes(
    labels: Labels, spelled: _Spelled, class_of: _ClassOf, is_sets: bool
) -> tuple[LabelSets | None, dict[Role, Array]]:
    """Each cell's class or set of labels, for each column."""
    if not is_sets:
        return None, {role: column.classes(class_of[role]) for role, column in spelled.items()}
    members = [
        (column.members(class_of[role]), len(column.coded.spellings))
        for role, column in spelled.items()
    ]
    sets, codes = number_sets(labels, members)
    for column, code in zip(spelled.values(), codes, strict=True):
        code[to_numpy(pc.equal(column.coded.spellings, strings([ABSENT])[0]))] = (
            len(labels.classes) + 1
        )
    return sets, {
        role: code[spelled[role].coded.codes] for role, code in zip(spelled, codes, strict=True)
    }


def _check_same_truth(cells: Columns, codes: dict[Role, Array], description: Description) -> None:
    for role, text in cells.texts_of("truth").items():
        differs = codes[role] != codes[TRUTH]
        if differs.any():
            rows, cell = int(cells.numbers[ROWS][differs].sum()), int(np.argmax(differs))
            by_id = description.pairing == "id"
            raise ReportgenError(
                f"{description.input_name()} and {description.input_name(role)} disagree on the "
                f"truth of {rows:,} {'row' if rows == 1 else 'rows'} "
                f"({quoted(cells.texts[TRUTH][cell])} against {quoted(text[cell])}), "
                "so they are not the same samples. "
                + ("Check --id." if by_id else "If only their order differs, pass --id.")
            )


def _in_cells(rows: Columns, used: Array, cells: int) -> Columns:
    """The rows whose cell is among `used`, numbered accordingly."""
    if len(used) == cells or not rows.numbers:
        return rows
    new = np.full(cells, -1, np.int32)
    new[used] = np.arange(len(used))
    cell = new[rows.numbers[CELL]]
    return rows.with_numbers({CELL: cell}).take(np.flatnonzero(cell >= 0))
