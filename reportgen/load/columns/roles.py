"""Decide which column plays which role, from the options, the names and the first rows."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from reportgen.errors import UsageError, listed, quoted
from reportgen.load.columns.previews import has_fractions, is_numeric, list_members
from reportgen.load.columns.score_columns import found_score, named_score
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.tally.roles import Form, Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain


class ModelColumns(Struct, frozen=True):
    """The columns that the user named for one model."""

    pred: str | None = None
    score: tuple[str, ...] = ()
    confidence: str | None = None
    shares_table: bool = False


def truth_use(table: Table, spec: Spec, index: int = 0) -> Use:
    role = Role("truth", index)
    if spec.truth:
        return _label_use(table, role, table.require(spec.truth, "--truth"), spec)
    column = table.only(_named_like(table, usual.TRUTH), "the truth", "--truth")
    flagged = usual.label_columns(table.header, "true")
    has_pred = bool(spec.pred or _named_like(table, usual.PRED))
    if column is None and len(flagged) > 1 and not has_pred:
        return Use(role, tuple(flagged.values()), "flags", tuple(flagged))
    vague = [name for name in _named_like(table, usual.ANY_LABEL) if name not in spec.pred]
    column = column or table.only(vague, "the truth", "--truth")
    if column is None:
        raise table.fault(
            f"cannot tell which column is the truth. {table.contents()} Pass --truth."
        )
    return _label_use(table, role, column, spec)


def model_uses(
    table: Table, named: ModelColumns, index: int, truth: Use, classes: list[Any], spec: Spec
) -> list[Use]:
    """The prediction and score columns of one model. `classes` previews the truth."""
    pred_role, score_role = Role("pred", index), Role("score", index)
    if truth.form == "flags":
        return _flag_uses(table, truth, pred_role, score_role)
    taken = {spec.weight, spec.count, spec.id, spec.image}
    taken |= {*named.score, named.confidence, *(() if spec.truth_file else truth.columns)}
    taken = {table.find(name) for name in taken if name}
    free = [name for name in dict.fromkeys(table.header) if name not in taken]

    pred, fractions = _prediction(table, named, free, classes, spec)
    score = named_score(table, score_role, named.score, named.confidence)
    # With several models in one table, a column that is only found could be any one's.
    if score is None and not named.shares_table:
        seen = [*classes, *spec.labels, *(table.preview([pred])[0] if pred else [])]
        rest = [name for name in free if name != pred]
        score = found_score(table, score_role, rest, fractions, seen)
    described = {plain(name) for name in (*spec.slices, *spec.show)}
    vague = [name for name in free if plain(name) in usual.ANY_LABEL - described]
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


def _label_use(table: Table, role: Role, column: str, spec: Spec) -> Use:
    members = list_members(table.preview([column])[0])
    if members is None:
        return Use(role, (column,), "text" if spec.multilabel is None else "separated")
    widths = set(map(len, members))
    all_flags = all(
        plain(value) in ("0", "1", "00", "10", "true", "false") for row in members for value in row
    )
    if len(widths) == 1 and (width := widths.pop()) > 1 and all_flags:
        names = spec.labels if len(spec.labels) == width else tuple(map(str, range(width)))
        return Use(role, (column,), "vector", names)
    repeating = [row for row in members if len(set(row)) < len(row)]
    if repeating and role.kind == "truth" and spec.multilabel is None:
        raise table.fault(
            f"the column {quoted(column)} holds sequences with repeats "
            f"({listed(repeating[0], 4)}), not sets of labels. "
            "Flatten it to a row for each item, or pass --multilabel."
        )
    return Use(role, (column,), "list")


def _flag_uses(table: Table, truth: Use, pred_role: Role, score_role: Role) -> list[Use]:
    by_prefix = {prefix: usual.label_columns(table.header, prefix) for prefix in ("pred", "score")}
    if not by_prefix["score"] and any(
        map(has_fractions, table.preview(list(by_prefix["pred"].values())))
    ):
        by_prefix = {"pred": {}, "score": by_prefix["pred"]}
    forms: dict[str, tuple[Role, Form]] = {
        "pred": (pred_role, "flags"),
        "score": (score_role, "class-scores"),
    }
    uses = []
    for prefix, columns in by_prefix.items():
        by_label = {plain(label): column for label, column in columns.items()}
        missing = [label for label in truth.names if plain(label) not in by_label]
        if missing and (columns or not any(by_prefix.values())):
            raise table.fault(
                f"the label {quoted(missing[0])} has no column {prefix}_{missing[0]}."
            )
        extra = sorted(
            set(columns.values()) - {by_label.get(plain(label)) for label in truth.names}
        )
        if extra and prefix == "pred":
            raise table.fault(
                f"the column {quoted(extra[0])} has no true_ column. Add or remove one."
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
    elif named.shares_table and not named.confidence:
        candidates = []
    else:
        candidates = [name for name in free if plain(name) in usual.PRED]
        if spec.truth_file and not candidates:
            candidates = [name for name in free if plain(name) in usual.ANY_LABEL]
    classes_are_fractions = has_fractions([*classes, *spec.labels])
    fractions = [
        name
        for name, values in zip(candidates, table.preview(candidates), strict=True)
        if is_numeric(values) and has_fractions(values) and not classes_are_fractions
    ]
    if named.pred and fractions:
        raise table.fault(
            f"the column {quoted(fractions[0])} holds fractions, not classes. "
            "If they are scores, pass it as --score."
        )
    labels = [name for name in candidates if name not in fractions]
    return table.only(labels, "the prediction", "--pred"), fractions
