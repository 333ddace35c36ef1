"""Read tables into batches whose columns are named by role."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.arrow import strings, to_numpy
from reportgen.errors import quoted
from reportgen.load.columns import cell_values as cells
from reportgen.load.columns.cell_values import BadCell, refuse_where
from reportgen.load.columns.dates import periods
from reportgen.load.columns.labelled_scores import labelled_scores
from reportgen.load.table import Batch, Table
from reportgen.options.spec import Spec
from reportgen.tally import limits
from reportgen.tally.columns import Coded, Columns
from reportgen.tally.roles import Kind, Use

_LARGEST_AMOUNT = 1e15


def feed(tables: Sequence[Table], uses: Sequence[Use], spec: Spec) -> Iterator[Columns]:
    for table in tables:
        yield from _Feed(table, uses, spec).batches()
        table.share_read = 1.0


class _Feed:
    def __init__(self, table: Table, uses: Sequence[Use], spec: Spec) -> None:
        self.table, self.uses, self.spec = table, uses, spec
        self.copies = {
            column: table.positions(table.require(column, f"the {use.role.kind}"))
            for use in uses
            for column in use.columns
        }
        self.list_width = 0
        # A score may be the other class's.
        self.cuts = [*spec.known_cuts, *(round(1 - cut, 15) for cut in spec.known_cuts)]

    def batches(self) -> Iterator[Columns]:
        positions = list(dict.fromkeys(at for copies in self.copies.values() for at in copies))
        as_text = {
            at
            for use in self.uses
            if use.role.kind not in ("score", "weight") or use.has_scores_in_each_cell
            for column in use.columns
            for at in self.copies[column]
        }
        for batch in self.table.read(positions, [at for at in positions if at not in as_text]):
            if len(batch.places):
                values = {use.role: self._role(batch, use) for use in self.uses}
                yield Columns(
                    {role: column for role, column in values.items() if isinstance(column, Coded)},
                    {
                        role: column
                        for role, column in values.items()
                        if not isinstance(column, Coded)
                    },
                )

    def _role(self, batch: Batch, use: Use) -> Coded | Array:
        values: list[Any] = []
        for name in use.columns:
            column, *copies = (batch.columns[at] for at in self.copies[name])
            try:
                for copy in copies:
                    differs = pc.not_equal(
                        cells.coded(column).written(), cells.coded(copy).written()
                    )
                    refuse_where(to_numpy(differs), "differs from another column of that name")
                values.append(self._column(column, use))
            except BadCell as bad:
                value = column[bad.row].as_py()
                shown = "a blank" if value in (None, "") else quoted(value)
                raise self.table.fault(
                    f"{shown} in the column {quoted(name)} {bad.problem}.", batch.places[bad.row]
                ) from None
        if use.form == "flags":
            return cells.flagged_sets(np.stack(values), use.names)
        return (
            np.stack(values)
            if use.role.kind == "score" and not use.has_scores_in_each_cell
            else values[0]
        )

    def _column(self, column: pa.Array, use: Use) -> Coded | Array:
        match use.form:
            case "text":
                return (
                    _label(column, use.role.kind)
                    if use.role.kind in ("truth", "pred", "slice")
                    else cells.coded(column)
                )
            case "bands":
                values = _as_printed(cells.numbers(column), column, use.edges)
                bands = np.searchsorted(use.edges, values, "right")
                blank = len(use.edges) + 1
                spellings = strings([*map(str, range(blank)), ""])
                return Coded(np.where(np.isnan(values), blank, bands), spellings)
            case "periods":
                assert use.period is not None
                return periods(column, use.period)
            case "separated":
                return cells.separated_sets(column, self.spec.multilabel or "|")
            case "list":
                return cells.listed_sets(column)
            case "vector":
                flags = np.nan_to_num(_of_width(column, len(use.names)))
                refuse_where(((flags != 0) & (flags != 1)).any(axis=0), "holds more than 0s and 1s")
                return cells.flagged_sets(flags == 1, use.names)
            case "hashed":
                return cells.hashed(column)
            case "flags":
                return cells.flags(column)
            case "amount":
                return _amount(column, use.role.kind)
            case "score-list":
                scores = _of_width(column, self.list_width)
                self.list_width = len(scores)
                return _as_printed(scores, column, self.cuts)
            case "labelled-scores":
                return labelled_scores(column, use.names)
            case _:
                return _as_printed(cells.numbers(column), column, self.cuts)


def _label(column: pa.Array, kind: Kind) -> Coded:
    text = cells.coded(column)
    too_long = to_numpy(pc.utf8_length(text.spellings)) > limits.LABEL_CHARACTERS
    if too_long.any() and kind == "pred":  # it is no class, so its start will do
        return Coded(
            text.codes, pc.utf8_slice_codeunits(text.spellings, 0, limits.LABEL_CHARACTERS + 1)
        )
    if too_long.any():
        refuse_where(
            too_long[text.codes],
            f"is past the limit of {limits.LABEL_CHARACTERS:,} characters. Is it the right column? "
            f"Choose it with --{kind}",
        )
    return text


def _as_printed(values: Array, column: pa.Array, cuts: Sequence[float]) -> Array:
    """A 32-bit 0.7 is a little less than 0.7, but must meet a cut there as its text would."""
    kind = getattr(column.type, "value_type", column.type)
    if pa.types.is_floating(kind) and kind.bit_width < 64:
        for cut in cuts:
            values = np.where(values == np.dtype(f"f{kind.byte_width}").type(cut), cut, values)
    return values


def _amount(column: pa.Array, role: Kind) -> Array:
    values = cells.numbers(column, whole=role == "count")
    refuse_where(~(values >= 0), f"cannot be a {role}: that is a number of 0 or more")
    refuse_where(values > _LARGEST_AMOUNT, f"is too large for a {role}")
    if role == "count":
        refuse_where(values % 1 != 0, "is not a whole number. For weights, pass --weight")
    return values


def _of_width(column: pa.Array, width: int) -> Array:
    """Lists of numbers, as long as those of earlier batches (0 if there were none)."""
    table = cells.number_lists(column)
    if len(table) == 0 and width:
        return np.full((width, len(column)), np.nan)
    if len(table) == 0 or width not in (0, len(table)):
        raise BadCell(0, f"is not a list of {width or 'some'} numbers")
    return table
