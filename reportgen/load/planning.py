"""Make the plan for each kind of input."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.errors import UsageError
from reportgen.load.columns.counts import find_count
from reportgen.load.columns.glance import glances
from reportgen.load.columns.groups import group_use
from reportgen.load.columns.named import ModelColumns
from reportgen.load.columns.pairing import add_ids
from reportgen.load.columns.roles import model_uses, truth_use
from reportgen.load.columns.slices import Factor, factors_of, without_reference
from reportgen.load.formats import counted
from reportgen.load.label_names import read_label_names
from reportgen.load.plan import Part, Plan, Shards
from reportgen.load.shard_checks import check_shards
from reportgen.options.spec import OPTIONS, Spec, flag_of, for_model
from reportgen.record.types import Note
from reportgen.tally.columns import Columns
from reportgen.tally.description import Description
from reportgen.tally.roles import COUNT, ID, IMAGE, TRUTH, WEIGHT, Role, Use
from reportgen.text.values import as_text

_SKIPPED_NAMED = 20


def plan_cells(spec: Spec) -> Plan:
    assert spec.cells is not None
    _refuse_columns(spec, "--cells")
    labels = spec.labels or ("Positive", "Negative")
    positive = spec.positive if spec.positive in labels else labels[0]
    rows = counted.from_cells(spec.cells, labels, positive or "")
    description = Description({TRUTH: "--cells"}, label_names=read_label_names(spec).by_id)
    return Plan(
        spec.with_options(labels=labels, positive=spec.positive or positive), description, [], rows
    )


def plan_matrix(shards: Shards, spec: Spec) -> Plan:
    _refuse_columns(spec, "--matrix")
    matrices, part = (
        [counted.from_matrix(table, spec) for table in shards.tables],
        Part(shards.tables, []),
    )
    description = Description(
        {TRUTH: part.name},
        class_order=tuple(matrices[0].classes),
        label_names=read_label_names(spec).by_id,
        shards=len(shards.tables),
        notes=((None, Note(matrices[0].orientation, {})), *_skipped(shards, None)),
    )
    return Plan(spec, description, [part], Columns.concat([matrix.rows for matrix in matrices]))


def plan_tables(
    inputs: Sequence[Shards], truth_file: Shards | None, spec: Spec, compare: bool
) -> Plan:
    """`inputs` has the shards of each model's table, or of one table that holds every model."""
    models = _model_columns(spec, inputs, compare)
    if not truth_file:
        _refuse_two_lone_columns(inputs[0])
    truth_parts = [Part(truth_file.tables, [])] if truth_file else []
    model_parts = [Part(shards.tables, []) for shards in inputs]
    parts = truth_parts + model_parts
    notes = _skipped(truth_file, None) if truth_file else []

    for index, part in enumerate(truth_parts or model_parts):
        part.uses.append(
            truth_use(part.tables[0], ModelColumns() if truth_file else models[index], spec, index)
        )
    first, truth = parts[0].tables[0], parts[0].uses[0]
    (classes,) = glances(first, truth.columns[:1])
    for index, named in enumerate(models):
        part = model_parts[index % len(model_parts)]
        own_truth = truth if truth_file else part.uses[0]
        uses, own_notes = model_uses(
            part.tables[0], named, index, own_truth, classes, spec, len(models)
        )
        part.uses.extend(uses)
        notes += [(index, note) for note in own_notes] + _skipped(
            inputs[index % len(inputs)], index
        )
    for use in _named_uses(spec) + _found_count(parts, spec):
        _add(parts, use)
    slices, pairing = _Slices(parts, spec), add_ids(parts, spec)
    if group := group_use(parts, spec, pairing):
        _add(parts, group)
    elif spec.id and len(parts) == 1:
        _add(parts, Use(ID, (spec.id,)))
    for part in parts:
        check_shards(part, spec)
    if truth_file and pairing == "position":
        notes.append((None, Note("truth-by-position", {})))
    names = read_label_names(spec)
    description = Description(
        input_names={use.role: part.name for part in reversed(parts) for use in part.uses},
        uses={use.role: use for part in reversed(parts) for use in part.uses},
        models=len(models),
        pairing=pairing,
        slices=slices.roles,
        protected=slices.references,
        only_protected=slices.only_protected,
        class_order=tuple(first.class_order(truth.columns[0], spec.ordinal)),
        label_names=names.by_id or first.class_names(truth.columns[0]),
        names_are_a_list=names.may_start_with_a_heading,
        shards=len(parts[0].tables),
        notes=tuple(notes),
        paths=tuple(first.paths),
    )
    return Plan(spec, description, parts)


def _refuse_two_lone_columns(shards: Shards) -> None:
    if [len(table.header) for table in shards.tables] == [1, 1]:
        first, second = (table.name for table in shards.tables)
        raise UsageError(
            f"{first} and {second} have one column each. Give the predictions as the input, "
            "and the other file as --truth-file."
        )


def _skipped(shards: Shards, model: int | None) -> list[tuple[int | None, Note]]:
    values = {
        "names": list(map(as_text, shards.skipped[:_SKIPPED_NAMED])),
        "files": len(shards.skipped),
    }
    return [(model, Note("skipped-files", values))] if shards.skipped else []


def _found_count(parts: Sequence[Part], spec: Spec) -> list[Use]:
    (part, *others), uses = parts, parts[0].uses
    if spec.count or spec.weight or others or [use.role.kind for use in uses] != ["truth", "pred"]:
        return []
    table = part.tables[0]
    taken = {*table.reserved, *map(table.find, spec.columns_named())}
    column = find_count(table, uses[0].columns[0], uses[1].columns[0], taken)
    return [Use(COUNT, (column,), "amount")] if column else []


def _refuse_columns(spec: Spec, source: str) -> None:
    for name, option in OPTIONS.items():
        needs_rows = option.group == "Columns" or name in ("truth_file", "tune_on")
        if needs_rows and getattr(spec, name) not in (None, ()):
            raise UsageError(
                f"{flag_of(name)} applies only to a table of rows, so it cannot be used with "
                f"{source}."
            )


def _model_columns(spec: Spec, inputs: Sequence[Shards], compare: bool) -> list[ModelColumns]:
    models = len(inputs)
    if compare and models == 1:
        models = max(len(spec.pred), len(spec.score), len(spec.confidence))
        if models < 2:
            raise UsageError("Comparing needs two files, or --pred or --score given twice.")
        if 1 in (len(spec.score), len(spec.confidence)):
            raise UsageError("Give --score or --confidence once for each model, or not at all.")
    if not compare and len(spec.pred) > 1:
        raise UsageError(
            "--pred is given more than once. To compare several models, use reportgen compare."
        )

    def columns_of(index: int) -> ModelColumns:
        own_score = for_model(spec.score, index, models, "--score") if compare else None
        score = (own_score,) if own_score else spec.score
        # A score that is named once is for the files that have it: a reader gives only labels.
        has_it = [bool(shards.tables[0].find(own_score or "")) for shards in inputs]
        if len(spec.score) == 1 < len(inputs) and any(has_it) and not has_it[index]:
            score = ()
        return ModelColumns(
            for_model(spec.pred, index, models, "--pred"),
            score,
            for_model(spec.confidence, index, models, "--confidence"),
            shares_table=models > len(inputs),
        )

    return [columns_of(index) for index in range(models)]


def _named_uses(spec: Spec) -> list[Use]:
    amounts = ((WEIGHT, spec.weight), (COUNT, spec.count_column))
    uses = [Use(role, (column,), "amount", named=True) for role, column in amounts if column]
    if spec.image:
        uses.append(Use(IMAGE, (spec.image,)))
    return uses + [Use(Role("show", at), (column,)) for at, column in enumerate(spec.show)]


def _holder(parts: Sequence[Part], column: str) -> Part | None:
    return next((part for part in parts if part.tables[0].find(column)), None)


def _add(parts: Sequence[Part], use: Use, option: str | None = None) -> Use:
    """Read a column from the first table that has it. Returns the use, under the table's name."""
    part = _holder(parts, use.columns[0]) or parts[-1]
    column = part.tables[0].require(use.columns[0], option or f"--{use.role.kind}")
    order = part.tables[0].class_order(column, True) if use.role.kind == "slice" else []
    part.uses.append(replace(use, columns=(column,), names=tuple(order)))
    return part.uses[-1]


class _Slices:
    """Adds the columns of each --slice and --protected to the parts, and names the slices."""

    def __init__(self, parts: Sequence[Part], spec: Spec) -> None:
        self._parts = parts
        self._uses: dict[Factor, Use] = {}
        self.roles: dict[str, tuple[Role, ...]] = {}
        sliced = {self._added(asked, "--slice") for asked in spec.slices}
        requests = [without_reference(self._has, asked) for asked in spec.protected]
        self.references = {self._added(asked, "--protected"): group for asked, group in requests}
        self.only_protected = frozenset(self.references.keys() - sliced)

    def _has(self, column: str) -> bool:
        return _holder(self._parts, column) is not None

    def _added(self, asked: str, option: str) -> str:
        factors = factors_of(self._has, asked, option)
        for factor in factors:
            if factor not in self._uses:
                self._uses[factor] = _add(self._parts, factor.use(len(self._uses)), option)
        name = "+".join(self._uses[factor].columns[0] for factor in factors)
        roles = tuple(self._uses[factor].role for factor in factors)
        name = name if self.roles.get(name, roles) == roles else asked
        self.roles[name] = roles
        return name
