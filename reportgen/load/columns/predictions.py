"""Find the column that holds a model's predictions."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import Advice, listed, quoted
from reportgen.load.columns.glance import Glance, as_candidates, glances
from reportgen.load.columns.named import ModelColumns
from reportgen.load.columns.previews import rough_values
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.rivals import weigh
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_MISMATCHED, _WORD, _USUAL = 1, 2, 3
_RUN_WORDS = frozenset(["fold", "seed", "epoch", "run"])
_MOST_HINTED = 50  # more than this are a score for each class


def output_labels(table: Table, named: ModelColumns, free: Sequence[str]) -> list[str]:
    """A lone `label` beside a score that never falls below one half is a model's own output."""
    if named.pred or named.score or any(plain(name) in usual.PRED for name in free):
        return []
    labels = [name for name in free if plain(name) in usual.ANY_LABEL]
    scores = [table.require(named.confidence, "--confidence")] if named.confidence else []
    scores = scores or [name for name in free if plain(name) in usual.SCORE]
    if len(labels) != 1 or len(scores) != 1:
        return []
    (score,) = glances(table, scores)
    values = np.array(rough_values(score.values))
    # The top of a file that is sorted by score shows nothing.
    is_sorted = not score.is_whole_column and (np.diff(values) <= 0).all()
    is_confidence = (
        score.holds_scores and not score.holds_lists and ((values >= 0.5) & (values <= 1)).all()
    )
    return labels if named.confidence or (is_confidence and not is_sorted) else []


def hinted(table: Table, named: ModelColumns, free: Sequence[str]) -> list[Glance]:
    """The column that was named, or those with a name that says they could be predictions."""
    if named.pred:
        return glances(table, [table.require(named.pred, "--pred")])
    if named.shares_table and not named.confidence:
        return []
    names = [name for name in free if plain(name) in usual.PRED]
    by_word = [name for name in free if name not in names and _has_prediction_word(name)]
    return glances(table, names + (by_word if len(by_word) <= _MOST_HINTED else []))


def prediction_glances(
    table: Table, named: ModelColumns, free: Sequence[str], outputs: Sequence[str]
) -> list[Glance]:
    """Those of `hinted` that hold classes, before the truth is known."""
    columns = hinted(table, named, free) + glances(table, outputs)
    return [column for column in columns if not column.holds_scores]


def find_prediction(
    table: Table,
    named: ModelColumns,
    columns: Sequence[Glance],
    truth: Glance,
    spec: Spec,
    models: int,
) -> tuple[str | None, list[str]]:
    """The prediction among `columns`, and the others that could have been one."""
    classes_are_fractions = truth.holds_scores or Glance("", spec.labels).holds_scores
    labels = [column for column in columns if classes_are_fractions or not column.holds_scores]
    if named.pred and not labels:
        raise table.fault(
            f"the column {quoted(columns[0].name)} holds fractions, not classes.",
            advice=[Advice("If they are scores", {"score": columns[0].name}, replaces="pred")],
        )
    if named.pred:
        return labels[0].name, []
    supports = {column: support for column in labels if (support := _support(column, truth, spec))}
    best = [
        column.name for column, support in supports.items() if support == max(supports.values())
    ]
    known = {"truth": truth.name} if spec.truth else {}
    to_compare = Advice("If they are several models", known | {"pred": best}, compare=table.paths)
    question = f"{table.name}: the prediction could be any of {listed(best)}."
    can_compare = models == 1 and not spec.truth_file
    chosen = weigh(
        as_candidates(supports, "pred"), question, *([to_compare] if can_compare else [])
    )
    others = [
        column.name
        for column, support in supports.items()
        if column.name != chosen and support > _MISMATCHED
    ]
    return chosen, others if len(best) == 1 else []


def _has_prediction_word(name: str) -> bool:
    words = usual.words(name)
    # pred_correct is no prediction, but pred_seed_1 is one.
    return bool(words & usual.PRED_WORDS) and not words & (usual.BOOKKEEPING_WORDS - _RUN_WORDS)


def _support(column: Glance, truth: Glance, spec: Spec) -> int:
    is_usual = plain(column.name) in usual.PRED | usual.ANY_LABEL
    if is_usual:
        return _MISMATCHED if column.is_unrelated_to(truth) and not spec.label_names else _USUAL
    if usual.words(column.name) & usual.SCORE_WORDS:  # and yet it holds no fractions
        return 0
    shares_a_class = (
        column.classes & truth.classes
        and len(column.classes - truth.classes) < len(column.values) / 2
    )
    return _WORD if shares_a_class or truth.holds_classes_of(column) else 0
