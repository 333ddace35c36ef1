"""Decide which column plays which role. Names propose, and the first rows confirm."""

from msgspec.structs import replace

from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.load.columns.glance import Glance, glances
from reportgen.load.columns.labelled_scores import labels_scored
from reportgen.load.columns.named import ModelColumns, free_columns
from reportgen.load.columns.predictions import find_prediction, hinted, output_labels
from reportgen.load.columns.previews import are_probabilities, has_fractions, list_members
from reportgen.load.columns.score_columns import found_score, named_score, single_score
from reportgen.load.columns.truth import find_truth
from reportgen.load.columns.unnamed import refuse_data_as_header
from reportgen.load.table import Table
from reportgen.options.spec import Spec
from reportgen.record.types import Note
from reportgen.tally.roles import Form, Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain, same_key
from reportgen.text.values import cell_text

_FEW_COLUMNS = 300


def truth_use(table: Table, named: ModelColumns, spec: Spec, index: int) -> Use:
    role = Role("truth", index)
    if spec.truth:
        return _label_use(table, role, table.require(spec.truth, "--truth"), spec)
    flagged, names = usual.label_columns(table.header, "true"), set(map(plain, table.header))
    if len(flagged) > 1 and not (spec.pred or names & (usual.TRUTH | usual.PRED)):
        columns = glances(table, list(flagged.values()))
        if all(column.could_be_any_feature for column in columns):
            return Use(role, tuple(flagged.values()), "flags", tuple(flagged))
    return _label_use(
        table, role, find_truth(table, named, spec, spec.truth_file is not None), spec
    )


def model_uses(
    table: Table,
    named: ModelColumns,
    index: int,
    truth: Use,
    classes: Glance,
    spec: Spec,
    models: int,
) -> tuple[list[Use], list[Note]]:
    """The prediction and score columns of one model, and notes on columns that were passed over."""
    pred_role, score_role = Role("pred", index), Role("score", index)
    if truth.form == "flags":
        return _flag_uses(table, truth, pred_role, score_role), []
    free = [
        name
        for name in free_columns(table, named, spec)
        if spec.truth_file or name not in truth.columns
    ]
    score = named_score(table, score_role, named.score, named.confidence, spec)
    if spec.truth_file and len(free) == 1 and not (named.pred or score):
        (only,) = glances(table, free)
        if only.holds_scores and not classes.holds_scores:
            return [single_score(table, score_role, only.name, spec)], []
        return [_label_use(table, pred_role, only.name, spec)], []

    described = {plain(name) for name in (*spec.breakdowns, *spec.show)}
    vague = [name for name in free if plain(name) in usual.ANY_LABEL - described]
    columns = hinted(table, named, free) or glances(
        table, vague if spec.truth_file else output_labels(table, named, free)
    )
    columns = [column for column in columns if named.pred or not labels_scored(column.values[:5])]
    pred, other_predictions = find_prediction(table, named, columns, classes, spec, models)
    notes = [Note("unused-prediction", {"columns": other_predictions})] if other_predictions else []
    # With several models in one table, a column that is only found could be any one's.
    if score is None and not named.shares_table:
        answers = [value for column in columns if column.name == pred for value in column.values]
        seen = {same_key(cell_text(value)) for value in (*classes.values, *spec.labels, *answers)}
        rest = [name for name in free if name not in (pred, *other_predictions)]
        score, left = found_score(table, score_role, rest, seen, spec, pred is not None)
        notes += [Note("unused-score", {"why": "several", "columns": left[:3]})] if left else []
    if pred is None:
        may_predict = (
            []
            if spec.threshold or named.shares_table
            else _hold_classes(table, free, classes, spec)
        )
        if score is None or ((vague or may_predict) and not score.named):
            raise _no_prediction(table, free, classes, spec)
        notes += [Note("unused-prediction", {"columns": may_predict})] if may_predict else []
    uses = (
        [replace(_label_use(table, pred_role, pred, spec), named=bool(named.pred))] if pred else []
    )
    return uses + ([score] if score else []), notes


def _hold_classes(table: Table, free: list[str], truth: Glance, spec: Spec) -> list[str]:
    """Columns whose names say nothing, but whose values are the classes, and no feature's."""
    if truth.could_be_any_feature or truth.are_numbers:
        return []
    described = {plain(name) for name in (*spec.breakdowns, *spec.show)}
    names = [name for name in free if plain(name) not in described and not usual.class_score(name)]
    return [
        column.name
        for column in glances(table, names[:_FEW_COLUMNS])
        if len(column.classes) > 1 and column.classes <= truth.classes
    ]


def _no_prediction(table: Table, free: list[str], truth: Glance, spec: Spec) -> ReportgenError:
    refuse_data_as_header(table, spec)
    columns = glances(
        table, [name for name in free if plain(name) not in usual.ROW_NUMBER][:_FEW_COLUMNS]
    )
    labels = [
        column.name
        for column in columns
        if truth.holds_classes_of(column) or plain(column.name) in usual.ANY_LABEL
    ]
    scores = [
        column.name
        for column in columns
        if column.holds_scores and are_probabilities(column.values)
    ]
    advice = [
        Advice(f"If {quoted(name)} holds the predictions", {"pred": name}) for name in labels[:4]
    ]
    advice += [Advice(f"If {quoted(name)} is the score", {"score": name}) for name in scores[:3]]
    if len(labels) > 1 and not spec.truth_file:
        advice.append(
            Advice(
                "If those are several models",
                {"truth": truth.name, "pred": labels[:12]},
                table.paths,
            )
        )
    return table.fault(
        f"cannot tell which column is the prediction. {table.contents()} "
        "Name it with --pred or --score.",
        advice=advice,
    )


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
            "If each item is a sample, save a row for each.",
            advice=[Advice("If they are sets after all", {"multilabel": ","})],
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
                f"the column {quoted(extra[0])} has no matching true_ column. Add the true_ "
                "column, or remove this one."
            )
        if columns:
            ordered = tuple(by_label[plain(label)] for label in truth.names)
            uses.append(Use(forms[prefix][0], ordered, forms[prefix][1], truth.names))
    return uses
