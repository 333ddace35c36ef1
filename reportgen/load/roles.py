"""Decide which column plays which role, from the options, the names and the first rows."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from reportgen.errors import UsageError, listed, quoted
from reportgen.load import column_names as usual
from reportgen.load.cell_values import NOT_AVAILABLE
from reportgen.load.table import Table, cell_text, plain
from reportgen.spec import Spec

SetForm = Literal["separated", "list", "vector", "flags"]
ScoreForm = Literal["score", "confidence", "class-scores", "bare-class-scores", "score-list"]
Form = Literal["text", "bands", "amount"] | SetForm | ScoreForm
_NUMBER = re.compile(r"[+\-−]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?\s?%?")
_WRITTEN_LIST = re.compile(r"\[\s*((['\"]|[+-]?[\d.]).*)?\]", re.DOTALL)


@dataclass(frozen=True)
class Use:
    """Some columns in a role. `names` are the classes or labels that their values stand for."""

    role: str
    columns: tuple[str, ...]
    form: Form = "text"
    names: tuple[str, ...] = ()
    named: bool = False
    edges: tuple[float, ...] = ()


@dataclass(frozen=True)
class ModelColumns:
    """The columns that the user named for one model."""

    pred: str | None = None
    score: tuple[str, ...] = ()
    confidence: str | None = None


def truth_use(table: Table, spec: Spec, index: int = 0) -> Use:
    role = f"truth:{index}"
    if spec.truth:
        return _label_use(table, role, table.require(spec.truth, "--truth"), spec)
    column = _only(table, _named_like(table, usual.TRUTH), "the truth", "--truth")
    flagged = usual.label_columns(table.header, "true")
    has_pred = bool(spec.pred or _named_like(table, usual.PRED))
    if column is None and len(flagged) > 1 and not has_pred:
        return Use(role, tuple(flagged.values()), "flags", tuple(flagged))
    vague = [name for name in _named_like(table, usual.ANY_LABEL) if name not in spec.pred]
    column = column or _only(table, vague, "the truth", "--truth")
    if column is None:
        raise table.fault(
            f"cannot tell which column is the truth. {table.contents()} Pass --truth."
        )
    return _label_use(table, role, column, spec)


def model_uses(
    table: Table, named: ModelColumns, index: int, truth: Use, classes: list[Any], spec: Spec
) -> list[Use]:
    """The prediction and score columns of one model. `classes` previews the truth."""
    pred_role, score_role = f"pred:{index}", f"score:{index}"
    if truth.form == "flags":
        return _flag_uses(table, truth, pred_role, score_role)
    taken = {spec.weight, spec.count, spec.id, spec.image, *spec.slices, *spec.show}
    taken |= {*named.score, named.confidence, *(() if spec.truth_file else truth.columns)}
    taken = {table.find(name) for name in taken if name}
    free = [name for name in dict.fromkeys(table.header) if name not in taken]

    pred, fractions = _prediction(table, named, free, classes, spec)
    score = _named_score(table, named, score_role)
    # With several models in one table, a score that is only found could be any one's.
    if score is None and len(spec.pred) < 2:
        seen = [*classes, *spec.labels, *(table.preview([pred])[0] if pred else [])]
        rest = [name for name in free if name != pred]
        score = _found_score(table, score_role, rest, fractions, seen)
    vague = [name for name in free if plain(name) in usual.ANY_LABEL]
    if pred is None and (score is None or (vague and not score.named)):
        guess = f" If it is {quoted(vague[0])}, pass --pred {vague[0]}." if vague else ""
        raise table.fault(
            f"cannot tell which column is the prediction. {table.contents()}"
            + (guess or " Pass --pred or --score.")
        )
    uses = [_label_use(table, pred_role, pred, spec)] if pred else []
    return uses + ([score] if score else [])


def slice_parts(
    table_has: Callable[[str], bool], asked: str
) -> list[tuple[str, tuple[float, ...]]]:
    """The columns of a --slice, each with its band edges."""
    parts: list[tuple[str, tuple[float, ...]]] = []
    for part in [asked] if table_has(asked) else asked.split("+"):
        column, colon, written = part.rpartition(":")
        if table_has(part) or not colon:
            parts.append((part.strip(), ()))
            continue
        try:
            edges = tuple(map(float, written.split(",")))
        except ValueError:
            edges = ()
        if not edges or not all(
            low < high for low, high in zip((-1e308, *edges), (*edges, 1e308), strict=True)
        ):
            raise UsageError(f"--slice {quoted(asked)} needs rising numbers, as in age:18,40,65.")
        parts.append((column.strip(), edges))
    return parts


def _named_like(table: Table, names: Collection[str]) -> list[str]:
    return [name for name in dict.fromkeys(table.header) if plain(name) in names]


def _only(table: Table, candidates: Sequence[str], what: str, option: str) -> str | None:
    if len(candidates) > 1:
        raise table.fault(f"{what} could be any of {listed(candidates)}. Choose one with {option}.")
    return candidates[0] if candidates else None


def _label_use(table: Table, role: str, column: str, spec: Spec) -> Use:
    members = _list_members(table.preview([column])[0])
    if members is None:
        return Use(role, (column,), "text" if spec.multilabel is None else "separated")
    widths = set(map(len, members))
    all_flags = all(
        plain(value) in ("0", "1", "00", "10", "true", "false") for row in members for value in row
    )
    if len(widths) == 1 and (width := widths.pop()) > 1 and all_flags:
        names = spec.labels if len(spec.labels) == width else tuple(map(str, range(width)))
        return Use(role, (column,), "vector", names)
    return Use(role, (column,), "list")


def _flag_uses(table: Table, truth: Use, pred_role: str, score_role: str) -> list[Use]:
    found = {prefix: usual.label_columns(table.header, prefix) for prefix in ("pred", "score")}
    if not found["score"] and any(map(_has_fractions, table.preview(list(found["pred"].values())))):
        found = {"pred": {}, "score": found["pred"]}
    forms: dict[str, tuple[str, Form]] = {
        "pred": (pred_role, "flags"),
        "score": (score_role, "class-scores"),
    }
    uses = []
    for prefix, columns in found.items():
        by_label = {plain(label): column for label, column in columns.items()}
        missing = [label for label in truth.names if plain(label) not in by_label]
        if missing and (columns or not any(found.values())):
            raise table.fault(
                f"the label {quoted(missing[0])} has no column {prefix}_{missing[0]}."
            )
        if columns:
            ordered = tuple(by_label[plain(label)] for label in truth.names)
            uses.append(Use(forms[prefix][0], ordered, forms[prefix][1], truth.names))
    return uses


def _prediction(
    table: Table, named: ModelColumns, free: list[str], classes: list[Any], spec: Spec
) -> tuple[str | None, list[str]]:
    """The prediction column, and those that are named like one but hold scores."""
    if named.pred:
        candidates = [table.require(named.pred, "--pred")]
    elif len(spec.score) > 1 and len(named.score) == 1:
        candidates = []  # several models, told apart by their scores alone
    else:
        candidates = [name for name in free if plain(name) in usual.PRED]
        if spec.truth_file and not candidates:
            candidates = [name for name in free if plain(name) in usual.ANY_LABEL]
    classes_are_fractions = _has_fractions([*classes, *spec.labels])
    fractions = [
        name
        for name, values in zip(candidates, table.preview(candidates), strict=True)
        if _is_numeric(values) and _has_fractions(values) and not classes_are_fractions
    ]
    if named.pred and fractions:
        raise table.fault(
            f"the column {quoted(fractions[0])} holds fractions, not classes. "
            "If they are scores, pass it as --score."
        )
    labels = [name for name in candidates if name not in fractions]
    return _only(table, labels, "the prediction", "--pred"), fractions


def _named_score(table: Table, named: ModelColumns, role: str) -> Use | None:
    if named.confidence and named.score:
        raise UsageError("Pass --score or --confidence for a model, not both.")
    if named.confidence:
        return Use(
            role, (table.require(named.confidence, "--confidence"),), "confidence", named=True
        )
    columns = tuple(table.require(column, "--score") for column in named.score)
    if len(columns) > 1:
        return Use(role, columns, "class-scores", tuple(map(_class_named, columns)), named=True)
    return _single_score(table, role, columns[0], named=True) if columns else None


def _found_score(
    table: Table, role: str, free: list[str], fractions: list[str], seen: list[Any]
) -> Use | None:
    classes = {plain(re.sub(r"\.0+$", "", cell_text(value))) for value in seen}
    families: dict[str, list[str]] = {}
    for name in _numeric(table, [name for name in free if usual.class_score(name)]):
        families.setdefault((usual.class_score(name) or ("",))[0], []).append(name)
    likely = [
        columns
        for columns in families.values()
        if any(plain(_class_named(name)) in classes for name in columns)
    ]
    singles = fractions + _numeric(table, [name for name in free if plain(name) in usual.SCORE])
    # The first rows may not show every class, so a family that names none is still worth a try.
    if not likely and not singles and len(families) == 1:
        likely = list(families.values())
    if _only(table, [columns[0] for columns in likely], "the scores", "--score"):
        columns = tuple(likely[0])
        if len(columns) == 1:
            return Use(role, columns, "score", (_class_named(columns[0]),))
        return Use(role, columns, "class-scores", tuple(map(_class_named, columns)))
    if _numeric(table, [name for name in free if plain(name) in classes], probabilities=True):
        columns = tuple(_numeric(table, [name for name in free if name], probabilities=True))
        if len(columns) > 1:
            return Use(role, columns, "bare-class-scores", columns)
    single = _only(table, singles, "the score", "--score or --confidence")
    return _single_score(table, role, single, named=False) if single else None


def _single_score(table: Table, role: str, column: str, named: bool) -> Use:
    if _list_members(table.preview([column])[0]) is not None:
        return Use(role, (column,), "score-list", named=named)
    return Use(role, (column,), "score", (_class_named(column),), named)


def _class_named(column: str) -> str:
    return (usual.class_score(column) or ("", column))[1]


def _numeric(table: Table, columns: list[str], probabilities: bool = False) -> list[str]:
    def fits(values: list[Any]) -> bool:
        # A few values settle it, and there may be a thousand columns.
        few = values[:50]
        if not _is_numeric(few):
            return False
        return not probabilities or all(0 <= _value(text) <= 1.001 for text in _numbers(few))

    return [
        name for name, values in zip(columns, table.preview(columns), strict=True) if fits(values)
    ]


def _list_members(values: list[Any]) -> list[list[str]] | None:
    """The members of each value, if all are lists or spell lists."""
    members = []
    for value in values:
        if isinstance(value, list):
            members.append([cell_text(member) for member in value])
        elif isinstance(value, str) and _WRITTEN_LIST.fullmatch(value.strip()):
            members.append(value.strip()[1:-1].replace(",", " ").split())
        else:
            return None
    return members or None


def _numbers(values: list[Any]) -> list[str]:
    members = _list_members(values) or [[cell_text(value).strip() for value in values]]
    return [text for row in members for text in row if text.lower() not in NOT_AVAILABLE]


def _is_numeric(values: list[Any]) -> bool:
    """Whether most are numbers. The odd one out is then refused by its line, not passed over."""
    texts = _numbers(values)
    return 2 * sum(bool(_NUMBER.fullmatch(text)) for text in texts) > len(texts)


def _has_fractions(values: list[Any]) -> bool:
    return any(_value(text) % 1 > 0 for text in _numbers(values))


def _value(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace(" ", "").replace("%", "e-2"))
    except ValueError:
        return float("nan")
