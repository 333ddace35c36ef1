"""Settle the classes, the positive class and the rows to leave out: once, on the merged counts."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
import pyarrow.compute as pc

from reportgen.analysis.coding import Spelled, number_sets
from reportgen.analysis.dataset import Dataset
from reportgen.analysis.task import choose_task
from reportgen.arrays import Array, to_numpy
from reportgen.columns import AMOUNTS, SET_SEPARATOR, Columns, role_of
from reportgen.counts import Counts
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.load.label_checks import check_not_sets, check_some_label_shared, check_vocabulary
from reportgen.load.labels import BLANK, IGNORED, OUTSIDE, Labels
from reportgen.load.plan import Plan
from reportgen.load.positive import GUESS
from reportgen.load.spelling import TOTAL_WORDS
from reportgen.load.uses import SetForm
from reportgen.metrics.cells import LabelSets
from reportgen.record import Note, Rows

_TOTALS = -4
_LEFT_OUT = {BLANK: "blank-truth", IGNORED: "ignored", _TOTALS: "totals"}


@dataclass(frozen=True)
class Settled:
    """`kept` has the rows that a page might show, with their cell in `data`."""

    plan: Plan
    labels: Labels
    data: Dataset
    kept: Columns
    rows: Rows
    positive_reason: str | None
    notes: dict[int, list[Note]]
    binned: bool

    @property
    def positive_is_guess(self) -> bool:
        return self.positive_reason in (GUESS, "score")

    def require_positive(self, option: str) -> None:
        """Refuse an option that would mean something else were the other class positive."""
        if self.data.task.negative is None:
            raise ReportgenError(
                f"{option} needs two classes; these are {listed(self.labels.classes, 4)}."
            )
        if self.positive_is_guess:
            raise ReportgenError(
                f"{option} depends on which class is positive, and nothing says whether that is "
                f"{' or '.join(map(quoted, self.pair))}. Name it with --positive."
            )

    @property
    def pair(self) -> list[str]:
        task = self.data.task
        return [self.labels.classes[at] for at in (task.positive, task.negative) if at is not None]


def settle(counts: Counts, plan: Plan, also_predicted: tuple[str, ...] = ()) -> Settled:
    """`also_predicted` names classes that only the scores predict."""
    spec, where, n = plan.spec, plan.name(), counts.cells.numbers["n"]
    if spec.ordinal and plan.class_order and not spec.labels:
        spec = replace(spec, labels=tuple(plan.class_order))
    is_sets = _is_multilabel(counts, plan)
    spelled = {
        role: Spelled(text, n, is_sets)
        for role, text in counts.cells.texts.items()
        if role_of(role) != "slice"
    }
    truths = [role for role in spelled if role_of(role) == "truth"]
    preds = [role for role in spelled if role_of(role) == "pred"]
    labels, index_of = _settle_labels(counts, replace(plan, spec=spec), spelled, also_predicted)
    if not is_sets:
        check_not_sets(labels, where)
    sets, codes = _codes(labels, spelled, index_of, is_sets)
    truth, rows = codes[truths[0]], counts.cells.numbers["rows"]
    _check_same_truth(plan, counts, {role: codes[role] for role in truths})
    left_out = {reason: int(rows[truth == code].sum()) for code, reason in _LEFT_OUT.items()}
    left_out = {reason: n for reason, n in (left_out | {"no-truth": plan.unmatched}).items() if n}
    used = np.flatnonzero((truth >= 0) & (n > 0))
    if not counts.cells.numbers["w"][used].sum() > 0:
        raise ReportgenError(
            f"{where}: no row has both a true label and a count or weight above 0."
        )

    notes: dict[int, list[Note]] = {model: [] for model in range(plan.models)}
    numbers = {"truth": truth[used]} | {name: counts.cells.numbers[name][used] for name in AMOUNTS}
    for role in preds:
        pred, written = codes[role][used], list(spelled[role].counts)
        if not is_sets and not spec.threshold:
            check_vocabulary(labels, truth[used], pred, n[used], written, plan.name(role))
        elif is_sets:
            check_some_label_shared(labels, index_of[role], plan.name(role))
        outside = sorted(one for one in written if index_of[role][one] == OUTSIDE)
        if outside:
            notes[int(role.partition(":")[2])].append(
                Note("outside-labels", {"spellings": len(outside)})
            )
        numbers[role] = np.where(pred < 0, len(labels.classes), pred)
    slices = {
        role: text.take(used)
        for role, text in counts.cells.texts.items()
        if role_of(role) == "slice"
    }
    cells = Columns(slices, numbers)

    task, reason = choose_task(labels, cells, sets, spec)
    read = counts.rows + plan.unmatched
    return Settled(
        plan=plan,
        labels=labels,
        data=Dataset(task, cells, _in_cells(counts.scored, used, len(n)), {}),
        kept=_in_cells(counts.kept, used, len(n)),
        rows=Rows(read, read - sum(left_out.values()), left_out),
        positive_reason=reason,
        notes=notes,
        binned=counts.binned,
    )


def _settle_labels(
    counts: Counts, plan: Plan, spelled: dict[str, Spelled], also_predicted: tuple[str, ...]
) -> tuple[Labels, dict[str, dict[str, int]]]:
    """The labels, and for each column the class of each of its spellings."""
    totals = _only_in_totals(counts, spelled, shards=len(plan.parts[0].tables) if plan.parts else 0)
    found = {
        role: {one: n for one, n in column.counts.items() if one not in totals[role]}
        for role, column in spelled.items()
    }
    preds = [role for role in found if role_of(role) == "pred"]
    truth = {
        one: n for role in reversed(found) if role not in preds for one, n in found[role].items()
    }
    predicted = [*(found[role] for role in preds), dict.fromkeys(also_predicted, 0.0)]
    order = plan.class_order or (plan.uses["truth:0"].names if plan.uses else ())
    labels = Labels(truth, predicted, plan.spec, plan.name(), order)
    if not labels.classes:
        raise ReportgenError(
            f"{plan.name()}: no row has a true label. Choose the column with --truth."
        )
    own = dict(zip(preds, labels.predictions, strict=False))
    return labels, {
        role: dict.fromkeys(totals[role], _TOTALS) | own.get(role, labels.truth) for role in spelled
    }


def _only_in_totals(
    counts: Counts, spelled: dict[str, Spelled], shards: int
) -> dict[str, set[str]]:
    """For each column, the spellings that only a spreadsheet's "Total" row has."""
    texts, rows = counts.cells.texts, counts.cells.numbers["rows"]
    predicted = [spelled[role].counts for role in spelled if role_of(role) == "pred"]
    is_word = [
        word.strip(" :").casefold() in TOTAL_WORDS and not any(word in one for one in predicted)
        for word in texts["truth:0"].spellings.to_pylist()
    ]
    in_totals = np.array(is_word)[texts["truth:0"].codes]
    found: dict[str, set[str]] = {role: set() for role in spelled}
    if not 0 < rows[in_totals].sum() <= shards:
        return found
    for role in spelled:
        found[role] = {texts[role][cell] for cell in np.flatnonzero(in_totals).tolist()} - {""}
        elsewhere = texts[role].take(np.flatnonzero(~in_totals)).trimmed().spellings.to_pylist()
        if not found[role].isdisjoint(elsewhere):  # it got a real prediction, so it is a sample
            return {role: set() for role in spelled}
    return found


def _is_multilabel(counts: Counts, plan: Plan) -> bool:
    forms = {use.form for use in plan.uses.values()} & set(get_args(SetForm))
    if plan.spec.multilabel is not None or "flags" in forms:
        return True
    # Lists that all hold one label, as one-hot rows do, are just a way to write that label.
    return bool(forms) and any(
        to_numpy(
            pc.match_substring_regex(text.spellings, SET_SEPARATOR + "|^$" * (role == "truth:0"))
        ).any()
        for role, text in counts.cells.texts.items()
        if role_of(role) != "slice"
    )


def _codes(
    labels: Labels, spelled: dict[str, Spelled], index_of: dict[str, dict[str, int]], is_sets: bool
) -> tuple[LabelSets | None, dict[str, Array]]:
    if not is_sets:
        return None, {role: one.classes(index_of[role]) for role, one in spelled.items()}
    columns = [
        (one.members(index_of[role]), len(one.column.spellings)) for role, one in spelled.items()
    ]
    sets, codes = number_sets(labels, columns)
    return sets, {
        role: code[one.column.codes]
        for (role, one), code in zip(spelled.items(), codes, strict=True)
    }


def _check_same_truth(plan: Plan, counts: Counts, truths: dict[str, Array]) -> None:
    (first_role, first), *others = truths.items()
    for role, other in others:
        differs = first != other
        if differs.any():
            rows, cell = int(counts.cells.numbers["rows"][differs].sum()), int(np.argmax(differs))
            example = " against ".join(
                quoted(counts.cells.texts[one][cell]) for one in (first_role, role)
            )
            way_out = (
                "Check --id." if plan.pairing == "id" else "If only their order differs, pass --id."
            )
            raise ReportgenError(
                f"{plan.name(first_role)} and {plan.name(role)} disagree on the truth of {rows:,} "
                f"row{'s' * (rows > 1)} ({example}), so they are not the same samples. {way_out}"
            )


def _in_cells(rows: Columns, used: Array, cells: int) -> Columns:
    """The rows whose cell is among `used`, numbered accordingly."""
    if len(used) == cells or not rows.numbers:
        return rows
    new = np.full(cells, -1, np.int32)
    new[used] = np.arange(len(used))
    cell = new[rows.numbers["cell"]]
    return rows.with_numbers(cell=cell).take(np.flatnonzero(cell >= 0))
