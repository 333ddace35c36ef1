"""Find the column that holds the truth."""

from collections.abc import Sequence

from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.load.columns.glance import Glance, as_candidates, glances
from reportgen.load.columns.named import ModelColumns, free_columns
from reportgen.load.columns.predictions import output_labels, prediction_glances
from reportgen.load.columns.unnamed import refuse_data_as_header
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.rivals import POSSIBLE, Candidate, weigh
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

# What a name is worth. A column that plainly shares no class with the predictions has less.
_MISMATCHED, _MISMATCHED_USUAL, _BY_VALUES, _LABEL_WORD, _TRUTH_WORD, _USUAL = range(1, 7)
_FEW_COLUMNS = 300  # to look through, where no name helps


def find_truth(table: Table, named: ModelColumns, spec: Spec, answers_are_elsewhere: bool) -> str:
    free = free_columns(table, named, spec)
    if answers_are_elsewhere and len(free) == 1:
        return free[0]
    outputs = [] if answers_are_elsewhere else output_labels(table, named, free)
    answers = [] if answers_are_elsewhere else prediction_glances(table, named, free, outputs)
    taken = {answer.name for answer in answers}
    free = [name for name in free if name not in taken and not _is_answer(name)]
    # Scores may replace the predictions, and ids need not look like the names they are given.
    trusts_names = bool(spec.label_names or spec.threshold)

    candidates = _candidates(glances(table, list(filter(_by_name, free))), answers, trusts_names)
    if not any(candidate.support > _BY_VALUES for candidate in candidates):
        refuse_data_as_header(table, spec)
        rest = [
            name
            for name in free
            if not _by_name(name) and plain(name) not in usual.ROW_NUMBER | usual.ID
        ]
        candidates += _candidates(glances(table, rest[:_FEW_COLUMNS]), answers, trusts_names)

    question = f"{table.name}: cannot tell which column is the truth. {table.contents()}"
    if outputs:
        question += (
            f" The scores never fall below one half, so {quoted(outputs[0])} "
            "looks like the model's own answer."
        )
        advice = Advice(f"If {quoted(outputs[0])} is the truth after all", {"truth": outputs[0]})
        candidates.append(Candidate(outputs[0], POSSIBLE, advice))
    truth = weigh(candidates, question)
    if truth is None:
        raise ReportgenError(f"{question} Name it with --truth, or its file with --truth-file.")
    return truth


def _is_answer(name: str) -> bool:
    """By its name alone."""
    hints = usual.words(name) & (usual.PRED_WORDS | usual.PROBABILITY_WORDS)
    return plain(name) in usual.PRED | usual.SCORE or (
        bool(hints) and plain(name) not in usual.TRUTH
    )


def _by_name(name: str) -> int:
    words = usual.words(name)
    if plain(name) in usual.TRUTH:
        return _USUAL
    if words & usual.BOOKKEEPING_WORDS:
        return 0
    if plain(name) in usual.ANY_LABEL or words & usual.TRUTH_WORDS:
        return _TRUTH_WORD
    return _LABEL_WORD if words & usual.LABEL_WORDS else 0


def _candidates(
    columns: Sequence[Glance], answers: Sequence[Glance], trusts_names: bool
) -> list[Candidate[str]]:
    supports = {column: _support(column, answers, trusts_names) for column in columns}
    allowed = {column: support for column, support in supports.items() if support is not None}
    # Any small numbers can hold each other's classes, so with no name they must also go together.
    by_values = [column for column, support in allowed.items() if support == _BY_VALUES]
    if (
        len(by_values) == 1
        and by_values[0].are_numbers
        and not any(map(by_values[0].follows, answers))
    ):
        allowed[by_values[0]] = POSSIBLE
    return as_candidates(allowed, "truth")


def _support(column: Glance, answers: Sequence[Glance], trusts_names: bool) -> int | None:
    """None if the values rule the column out."""
    by_name = _by_name(column.name)
    if plain(column.name) in usual.TRUTH | usual.ANY_LABEL:
        if (
            answers
            and not trusts_names
            and all(column.is_unrelated_to(answer) for answer in answers)
        ):
            return _MISMATCHED_USUAL if by_name == _USUAL else _MISMATCHED
        return by_name
    if column.holds_scores or not column.classes:
        return None
    if not answers:
        repeats = 2 * len(column.classes) <= len(column.values) or column.holds_lists
        return (by_name or POSSIBLE) if repeats else None
    matched = [answer for answer in answers if column.holds_classes_of(answer)]
    if not matched:
        return {_TRUTH_WORD: _MISMATCHED, _LABEL_WORD: POSSIBLE}.get(by_name)
    if by_name:
        return by_name
    if column.could_be_any_feature or usual.words(column.name) & usual.BOOKKEEPING_WORDS:
        return POSSIBLE
    return _BY_VALUES
