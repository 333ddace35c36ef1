"""Make the plan for each kind of input."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.errors import ReportgenError, UsageError
from reportgen.load.columns.roles import ModelColumns, model_uses, slice_parts, truth_use
from reportgen.load.formats import counted
from reportgen.load.label_names import read_label_names
from reportgen.load.plan import Part, Plan, Shards
from reportgen.options.spec import OPTIONS, Spec, flags_of, for_model
from reportgen.record.types import Pairing
from reportgen.tally.columns import Columns
from reportgen.tally.description import Description
from reportgen.tally.roles import COUNT, IMAGE, TRUTH, WEIGHT, Role, Use
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

_ROWS_TO_BE_SURE = 20


def plan_cells(spec: Spec) -> Plan:
    assert spec.cells is not None
    _refuse_columns(spec, "--cells")
    labels = spec.labels or ("Positive", "Negative")
    positive = spec.positive if spec.positive in labels else labels[0]
    rows = counted.from_cells(spec.cells, labels, positive or "")
    description = Description({TRUTH: "--cells"}, label_names=read_label_names(spec.label_names))
    return Plan(
        spec.with_options(labels=labels, positive=spec.positive or positive), description, [], rows
    )


def plan_matrix(tables: Shards, spec: Spec) -> Plan:
    _refuse_columns(spec, "--matrix")
    matrices, part = [counted.from_matrix(table, spec) for table in tables], Part(tables, [])
    description = Description(
        {TRUTH: part.name},
        class_order=tuple(matrices[0][1]),
        label_names=read_label_names(spec.label_names),
        shards=len(tables),
    )
    return Plan(spec, description, [part], Columns.concat([rows for rows, _ in matrices]))


def plan_tables(inputs: Sequence[Shards], truth_file: Shards, spec: Spec, compare: bool) -> Plan:
    """`inputs` has the shards of each model's table, or of one table that holds every model."""
    if truth_file and not spec.id:
        raise UsageError("--truth-file needs --id, the column that matches rows across the files.")
    models = _model_columns(spec, len(inputs), compare)
    truth_parts = [Part(truth_file, [])] if truth_file else []
    model_parts = [Part(shards, []) for shards in inputs]
    parts = truth_parts + model_parts

    for index, part in enumerate(truth_parts or model_parts):
        part.uses.append(truth_use(part.tables[0], spec, index))
    first, truth = parts[0].tables[0], parts[0].uses[0]
    class_order = first.class_order(truth.columns[0], spec.ordinal)
    classes = first.preview(truth.columns[:1])[0]
    for index, named in enumerate(models):
        part = model_parts[index % len(model_parts)]
        own_truth = truth if truth_file else part.uses[0]
        part.uses.extend(model_uses(part.tables[0], named, index, own_truth, classes, spec))
    for use in _named_uses(spec):
        _add(parts, use)
    slices, pairing = _add_slices(parts, spec), _add_ids(parts, spec)
    if len(parts[-1].tables) > 1:
        _refuse_same_rows(parts[-1])
    description = Description(
        input_names={use.role: part.name for part in reversed(parts) for use in part.uses},
        uses={use.role: use for part in reversed(parts) for use in part.uses},
        models=len(models),
        pairing=pairing,
        slices=slices,
        class_order=tuple(class_order),
        label_names=read_label_names(spec.label_names),
        shards=len(parts[0].tables),
    )
    return Plan(spec, description, parts)


def _refuse_columns(spec: Spec, source: str) -> None:
    for name, option in OPTIONS.items():
        if (option.group == "Columns" or name == "truth_file") and getattr(spec, name):
            raise UsageError(f"{flags_of(name)[0]} needs a table of rows, which {source} is not.")


def _refuse_same_rows(part: Part) -> None:
    """Two models' files, given as shards, would be pooled into one model."""
    (first, second, *_), uses = part.tables, part.uses
    ids = [name for name in first.header if plain(name) in usual.ID and second.find(name)]
    truth = [use.columns[0] for use in uses if use.role == TRUTH and second.find(use.columns[0])]
    for name in ids if truth else []:
        own, other = (
            table.preview([table.require(column, "") for column in (name, *truth)])
            for table in (first, second)
        )
        if own == other and len(own[0]) >= _ROWS_TO_BE_SURE and len(set(map(str, own[1]))) > 1:
            raise ReportgenError(
                f"{first.name} and {second.name} start with the same ids and truth, so they are "
                "not parts of one table. For two models, use reportgen compare."
            )


def _model_columns(spec: Spec, inputs: int, compare: bool) -> list[ModelColumns]:
    models = inputs
    if compare and inputs == 1:
        models = max(len(spec.pred), len(spec.score), len(spec.confidence))
        if models < 2:
            raise UsageError("Comparing needs two files, or --pred or --score given twice.")
        if 1 in (len(spec.score), len(spec.confidence)):
            raise UsageError("Give --score or --confidence once for each model, or not at all.")
    if not compare and len(spec.pred) > 1:
        raise UsageError("--pred is given more than once. For several models, use compare.")

    def columns_of(index: int) -> ModelColumns:
        own_score = for_model(spec.score, index, models, "--score") if compare else None
        return ModelColumns(
            for_model(spec.pred, index, models, "--pred"),
            (own_score,) if own_score else spec.score,
            for_model(spec.confidence, index, models, "--confidence"),
            shares_table=models > inputs,
        )

    return [columns_of(index) for index in range(models)]


def _named_uses(spec: Spec) -> list[Use]:
    amounts = ((WEIGHT, spec.weight), (COUNT, spec.count))
    uses = [Use(role, (column,), "amount") for role, column in amounts if column]
    if spec.image:
        uses.append(Use(IMAGE, (spec.image,)))
    return uses + [Use(Role("show", at), (column,)) for at, column in enumerate(spec.show)]


def _holder(parts: Sequence[Part], column: str) -> Part | None:
    return next((part for part in parts if part.tables[0].find(column)), None)


def _add(parts: Sequence[Part], use: Use) -> Use:
    """Read a column from the first table that has it. Returns the use, under the table's name."""
    part = _holder(parts, use.columns[0]) or parts[-1]
    column = part.tables[0].require(use.columns[0], f"--{use.role.kind}")
    order = part.tables[0].class_order(column, True) if use.role.kind == "slice" else []
    part.uses.append(replace(use, columns=(column,), names=tuple(order)))
    return part.uses[-1]


def _add_slices(parts: Sequence[Part], spec: Spec) -> dict[str, tuple[Role, ...]]:
    """Each slice's name, and the roles of its columns."""
    slices: dict[str, tuple[Role, ...]] = {}
    uses: dict[tuple[str, tuple[float, ...]], Use] = {}
    for asked in spec.slices:
        factors = slice_parts(lambda name: _holder(parts, name) is not None, asked)
        for column, edges in factors:
            if (column, edges) not in uses:
                use = Use(
                    Role("slice", len(uses)), (column,), "bands" if edges else "text", edges=edges
                )
                uses[column, edges] = _add(parts, use)
        name = "+".join(uses[factor].columns[0] for factor in factors)
        roles = tuple(uses[factor].role for factor in factors)
        slices[name if slices.get(name, roles) == roles else asked] = roles
    return slices


def _add_ids(parts: Sequence[Part], spec: Spec) -> Pairing:
    if len(parts) == 1:
        if spec.id:
            parts[0].tables[0].require(spec.id, "--id")
        return "columns"
    headers = [{plain(name) for name in part.tables[0].header} for part in parts]
    columns = [spec.id] if spec.id else sorted(usual.ID.intersection(*headers))
    for part in parts:
        for at, column in enumerate(columns):
            part.uses.append(Use(Role("id", at), (part.tables[0].require(column, "--id"),)))
    if spec.id:
        return "id"
    return "position-and-id" if columns else "position"
