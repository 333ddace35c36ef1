"""Find the columns that hold a model's scores. What they mean is settled after counting."""

from collections.abc import Collection, Sequence

from reportgen.errors import Advice, UsageError, listed, quoted
from reportgen.load.columns.labelled_scores import labels_scored
from reportgen.load.columns.previews import (
    are_probabilities,
    has_fractions,
    is_numeric,
    list_members,
)
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.rivals import POSSIBLE, Candidate, weigh
from reportgen.tally.roles import Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain, shared_start

# How strongly names propose some columns as the scores.
_WORD, _FAMILY, _USUAL, _BARE_CLASSES, _FAMILY_OF_CLASSES = range(1, 6)
_VALUES_LOOKED_AT = 50  # a few settle it, and there may be a thousand columns


def named_score(
    table: Table, role: Role, score: Sequence[str], confidence: str | None, spec: Spec
) -> Use | None:
    if confidence and score:
        raise UsageError("Pass --score or --confidence for a model, not both.")
    if confidence:
        return Use(role, (table.require(confidence, "--confidence"),), "confidence", named=True)
    columns = tuple(column for name in score for column in _named(table, name))
    if len(columns) > 1:
        return Use(role, columns, "class-scores", _classes_named(columns, spec), named=True)
    return single_score(table, role, columns[0], spec, named=True) if columns else None


def found_score(
    table: Table,
    role: Role,
    free: list[str],
    classes: Collection[str],
    spec: Spec,
    has_prediction: bool,
) -> tuple[Use | None, list[str]]:
    """The scores and, if nothing says which of several they are, the columns that were left."""
    keys = set(map(plain, classes))
    candidates = [
        *_families(table, role, free, keys, spec),
        *_bare(table, role, free, keys),
        *_singles(table, role, free, spec, has_prediction),
    ]
    best = max((candidate.support for candidate in candidates), default=POSSIBLE)
    rivals = [candidate.reading.columns[0] for candidate in candidates if candidate.support == best]
    # The predictions make a report by themselves, so a mere hint is no reason to stop and ask.
    if has_prediction and (best == POSSIBLE or (best <= _FAMILY and len(rivals) > 1)):
        return None, rivals if best > POSSIBLE else []
    return weigh(candidates, f"{table.name}: cannot tell which column holds the scores."), []


def single_score(table: Table, role: Role, column: str, spec: Spec, named: bool = False) -> Use:
    (values,) = table.preview([column])
    if labels := labels_scored(values):
        return Use(
            role, (column,), "labelled-scores", tuple(dict.fromkeys([*labels, *spec.labels])), named
        )
    if list_members(values) is not None:
        return Use(role, (column,), "score-list", named=named)
    parsed = usual.class_score(column)
    return Use(
        role,
        (column,),
        "score",
        (parsed.name if parsed and parsed.class_comes_last else column,),
        named,
    )


def _named(table: Table, name: str) -> list[str]:
    """A nested object is flattened into a column for each key, and its name stands for them all."""
    inside = [column for column in table.header if column.startswith(f"{name}.")]
    return inside if inside and not table.find(name) else [table.require(name, "--score")]


def _candidate(use: Use, support: int) -> Candidate[Use]:
    columns = list(use.columns)
    case = (
        f"If it is {quoted(columns[0])}"
        if len(columns) == 1
        else f"If they are {listed(columns, 3)}"
    )
    return Candidate(
        use, support, Advice(case, {"score": columns[0] if len(columns) == 1 else columns})
    )


def _families(
    table: Table, role: Role, free: list[str], classes: set[str], spec: Spec
) -> list[Candidate[Use]]:
    """Columns such as prob_cat and prob_dog."""
    families: dict[str, list[str]] = {}
    for column in _numeric(table, [name for name in free if usual.class_score(name)]):
        families.setdefault((usual.class_score(column) or ("",))[0], []).append(column)
    candidates = []
    for family, members in families.items():
        columns, names = tuple(members), _classes_named(members, spec)
        # pred_1 and pred_2 may be the first and second choice, and p_value is anything.
        is_score_word = usual.words(family) & usual.SCORE_WORDS
        if not is_score_word and not any(map(has_fractions, table.preview(columns))):
            continue
        use = Use(role, columns, "score" if len(columns) == 1 else "class-scores", names)
        if any({plain(name), usual.without_class_word(name)} & classes for name in names):
            # Where a file has both, probabilities say all that their logits do.
            is_logits = bool(usual.words(family) & usual.LOGIT_WORDS)
            candidates.append(_candidate(use, _BARE_CLASSES if is_logits else _FAMILY_OF_CLASSES))
        elif family != "p" and not family.startswith("*"):
            # The first rows may not show its classes.
            candidates.append(_candidate(use, _FAMILY))
    return candidates


def _bare(table: Table, role: Role, free: list[str], classes: set[str]) -> list[Candidate[Use]]:
    """Columns that are just named like classes."""
    if not _numeric(table, [name for name in free if plain(name) in classes], probabilities=True):
        return []
    columns = tuple(_numeric(table, [name for name in free if name], probabilities=True))
    return (
        [_candidate(Use(role, columns, "bare-class-scores", columns), _BARE_CLASSES)]
        if len(columns) > 1
        else []
    )


def _singles(
    table: Table, role: Role, free: list[str], spec: Spec, has_prediction: bool
) -> list[Candidate[Use]]:
    hinted = [
        name
        for name in free
        if plain(name) in usual.SCORE | usual.PRED
        or usual.words(name) & (usual.SCORE_WORDS | usual.PRED_WORDS)
    ]
    hinted = [
        name
        for name in hinted
        if not ((parsed := usual.class_score(name)) and parsed.class_comes_last)
    ]
    candidates = []
    for name, cells in zip(hinted, table.preview(hinted), strict=True):
        values = cells[:_VALUES_LOOKED_AT]
        if labels_scored(values):
            support = _USUAL
        elif not is_numeric(values):
            continue
        elif not has_fractions(cells):  # points, which a feature may hold as well
            support = _WORD if plain(name) in usual.SCORE else POSSIBLE
        elif plain(name) in usual.SCORE | usual.PRED:
            support = _USUAL
        elif usual.words(name) & (usual.PROBABILITY_WORDS | usual.PRED_WORDS):
            support = _WORD
        else:  # a credit score, say, is as likely a feature; only predictions can confirm it
            support = _WORD if has_prediction and are_probabilities(values) else POSSIBLE
        candidates.append(_candidate(single_score(table, role, name, spec), support))
    return candidates


def _classes_named(columns: Sequence[str], spec: Spec) -> tuple[str, ...]:
    """--labels gives the classes of numbered columns, unless the numbers are the classes."""
    parsed = [usual.class_score(column) for column in columns]
    parent = "".join(shared_start(columns).rpartition(".")[:2]) if len(columns) > 1 else ""
    names = [
        own.name if own else column.removeprefix(parent)
        for column, own in zip(columns, parsed, strict=True)
    ]
    if (
        len(columns) == len(spec.labels) > 1
        and set(names) != set(spec.labels)
        and not spec.label_names
    ):
        for first in (0, 1):
            by_number = {str(number): label for number, label in enumerate(spec.labels, first)}
            if set(names) == by_number.keys():
                return tuple(by_number[name] for name in names)
    return tuple(names)


def _numeric(table: Table, columns: list[str], probabilities: bool = False) -> list[str]:
    previews = (values[:_VALUES_LOOKED_AT] for values in table.preview(columns))
    return [
        name
        for name, values in zip(columns, previews, strict=True)
        if is_numeric(values) and (not probabilities or are_probabilities(values))
    ]
