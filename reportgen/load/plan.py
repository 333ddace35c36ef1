"""A plan for reading: which tables, which columns in which roles, and how rows are lined up."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import pyarrow.compute as pc

from reportgen.columns import SET_SEPARATOR, Columns, role_of
from reportgen.counts import Counts
from reportgen.errors import ReportgenError, UsageError, quoted
from reportgen.load import column_names as usual
from reportgen.load import counted, limits
from reportgen.load.feed import feed
from reportgen.load.joins import join_by_id, join_by_position
from reportgen.load.roles import ModelColumns, model_uses, slice_parts, truth_use
from reportgen.load.table import Table, plain
from reportgen.load.uses import Use
from reportgen.record import Source
from reportgen.spec import OPTIONS, Spec, flags_of

T = TypeVar("T")
Shards = Sequence[Table]
_ROWS_TO_BE_SURE = 20


@dataclass
class Part:
    """One logical table, and what is read from it."""

    tables: Shards
    uses: list[Use] = field(default_factory=list)

    @property
    def name(self) -> str:
        more = len(self.tables) - 1
        return self.tables[0].name + (f" and {more:,} more" if more else "")


@dataclass
class Plan:
    spec: Spec
    parts: list[Part]
    pairing: Literal["columns", "id", "position", "position-and-id"] = "columns"
    models: int = 1
    slices: dict[str, list[str]] = field(default_factory=dict)  # a slice's name, and its roles
    class_order: list[str] = field(default_factory=list)
    counted: Columns | None = None
    unmatched: int = 0
    _sources: dict[Table, Future[Source]] = field(default_factory=dict)

    @property
    def uses(self) -> dict[str, Use]:
        return {use.role: use for part in reversed(self.parts) for use in part.uses}

    def name(self, role: str = "truth:0") -> str:
        """What messages call the input that a role is read from."""
        holding = [part for part in self.parts if role in (use.role for use in part.uses)]
        return (holding or self.parts)[0].name if self.parts else "--cells"

    def batches(self) -> Iterator[Columns]:
        files = [(part.name, feed(part.tables, part.uses, self.spec)) for part in self.parts]
        if self.counted:
            yield self.counted
        elif len(files) == 1:
            yield from files[0][1]
        elif self.pairing == "id":
            joined, self.unmatched = join_by_id(files, self.spec.truth_file is not None)
            yield joined
        else:
            yield from join_by_position(files)

    def share_read(self) -> float:
        shares = [table.share_read for part in self.parts for table in part.tables]
        return sum(shares) / len(shares) if shares else 1.0

    def start_fingerprints(self) -> None:
        """Hash the files on another core, while the counts are analysed."""
        pool = ThreadPoolExecutor(1)
        self._sources = {
            table: pool.submit(table.source) for part in self.parts for table in part.tables
        }
        pool.shutdown(wait=False)

    def sources(self, model: int) -> list[Source]:
        roles = {"truth:0" if self.spec.truth_file else "", f"pred:{model}", f"score:{model}"}
        own = [part for part in self.parts if roles & {use.role for use in part.uses}]
        found = [
            self._sources[table].result() for part in own or self.parts for table in part.tables
        ]
        return found or [Source("cells", "")]

    def check_limits(self, counts: Counts) -> None:
        for role, text in counts.cells.texts.items():
            use, spellings = self.uses.get(role), text.spellings
            if use and use.form not in ("text", "bands"):
                spellings = pc.unique(pc.list_flatten(pc.split_pattern(spellings, SET_SEPARATOR)))
            is_slice = role_of(role) == "slice"
            limit = limits.SLICE_VALUES if is_slice else limits.CLASSES
            if len(spellings) > limit:
                column = use.columns[0] if use else role_of(role)
                advice = (
                    f"For numbers, give bands: --slice {column}:10,20,30."
                    if is_slice
                    else f"Is it an id or a text? Choose the column with --{role_of(role)}."
                )
                raise ReportgenError(
                    f"{self.name(role)}: the column {quoted(column)} has more than the limit of "
                    f"{limit:,} values, such as {quoted(spellings[len(spellings) - 1])}. {advice}"
                )


def plan_cells(spec: Spec) -> Plan:
    assert spec.cells is not None
    _refuse_columns(spec, "--cells")
    labels = spec.labels or ("Positive", "Negative")
    positive = spec.positive if spec.positive in labels else labels[0]
    rows = counted.from_cells(spec.cells, labels, positive or "")
    return Plan(replace(spec, labels=labels, positive=spec.positive or positive), [], counted=rows)


def plan_matrix(tables: Shards, spec: Spec) -> Plan:
    _refuse_columns(spec, "--matrix")
    matrices = [counted.from_matrix(table, spec) for table in tables]
    rows = Columns.concat([rows for rows, _ in matrices])
    return Plan(spec, [Part(tables)], class_order=matrices[0][1], counted=rows)


def plan_tables(inputs: Sequence[Shards], truth_file: Shards, spec: Spec, compare: bool) -> Plan:
    """`inputs` has the shards of each model's table, or of one table that holds every model."""
    if truth_file and not spec.id:
        raise UsageError("--truth-file needs --id, the column that matches rows across the files.")
    models = _model_columns(spec, len(inputs), compare)
    truth_parts = [Part(truth_file)] if truth_file else []
    model_parts = [Part(shards) for shards in inputs]
    plan = Plan(spec, truth_parts + model_parts, models=len(models))

    for index, part in enumerate(truth_parts or model_parts):
        part.uses.append(truth_use(part.tables[0], spec, index))
    first, truth = plan.parts[0].tables[0], plan.parts[0].uses[0]
    plan.class_order = first.class_order(truth.columns[0], spec.ordinal)
    classes = first.preview(truth.columns[:1])[0]
    for index, named in enumerate(models):
        part = model_parts[index % len(model_parts)]
        own_truth = truth if truth_file else part.uses[0]
        part.uses += model_uses(part.tables[0], named, index, own_truth, classes, spec)
    _add_optional_uses(plan)
    if len(plan.parts) > 1:
        _add_pairing(plan)
    elif spec.id:
        first.require(spec.id, "--id")
    if len(plan.parts[-1].tables) > 1:
        _refuse_same_rows(plan.parts[-1])
    return plan


def for_model(values: Sequence[T], index: int, models: int, option: str) -> T | None:
    """A model's value of an option that is given once for all, or once for each."""
    if len(values) not in (0, 1, models):
        expected = "once" if models == 1 else f"once, or once for each of the {models} models"
        raise UsageError(f"{option} is given {len(values)} times. Give it {expected}.")
    return values[index % len(values)] if values else None


def _refuse_columns(spec: Spec, source: str) -> None:
    for name, option in OPTIONS.items():
        if (option.group == "Columns" or name == "truth_file") and getattr(spec, name):
            raise UsageError(f"{flags_of(name)[0]} needs a table of rows, which {source} is not.")


def _refuse_same_rows(part: Part) -> None:
    """Two models' files, given as shards, would be pooled into one model."""
    (first, second, *_), uses = part.tables, part.uses
    ids = [name for name in first.header if plain(name) in usual.ID and second.find(name)]
    truth = [
        use.columns[0] for use in uses if use.role == "truth:0" and second.find(use.columns[0])
    ]
    for name in ids if truth else []:
        own, other = (
            table.preview([table.require(one, "") for one in (name, *truth)])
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


def _add_optional_uses(plan: Plan) -> None:
    spec = plan.spec

    def holder(column: str) -> Part | None:
        return next((part for part in plan.parts if part.tables[0].find(column)), None)

    def add(use: Use) -> str:
        part = holder(use.columns[0]) or plan.parts[-1]
        column = part.tables[0].require(use.columns[0], f"--{role_of(use.role)}")
        order = part.tables[0].class_order(column, True) if role_of(use.role) == "slice" else []
        part.uses.append(replace(use, columns=(column,), names=tuple(order)))
        return column

    for role, column in (("weight", spec.weight), ("count", spec.count)):
        if column:
            add(Use(role, (column,), "amount"))
    if spec.image:
        add(Use("image", (spec.image,)))
    for index, column in enumerate(spec.show):
        add(Use(f"show:{index}", (column,)))
    known: dict[tuple[str, tuple[float, ...]], tuple[str, str]] = {}
    for asked in spec.slices:
        parts = slice_parts(lambda name: holder(name) is not None, asked)
        for column, edges in parts:
            if (column, edges) not in known:
                use = Use(
                    f"slice:{len(known)}", (column,), "bands" if edges else "text", edges=edges
                )
                known[column, edges] = use.role, add(use)
        name = "+".join(known[part][1] for part in parts)
        roles = [known[part][0] for part in parts]
        plan.slices[name if plan.slices.get(name, roles) == roles else asked] = roles


def _add_pairing(plan: Plan) -> None:
    headers = [{plain(name) for name in part.tables[0].header} for part in plan.parts]
    columns = [plan.spec.id] if plan.spec.id else sorted(usual.ID.intersection(*headers))
    plan.pairing = "id" if plan.spec.id else "position-and-id" if columns else "position"
    for part in plan.parts:
        for index, column in enumerate(columns):
            part.uses.append(Use(f"id:{index}", (part.tables[0].require(column, "--id"),)))
