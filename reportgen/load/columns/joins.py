"""Line up the rows of several files, by id or by position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.arrow import strings, to_arrow, to_numpy
from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.load.columns.cell_values import tidy_ids
from reportgen.tally.columns import ABSENT, Coded, Columns
from reportgen.tally.groups import NO_GROUP
from reportgen.tally.roles import COUNT, GROUP, ID, WEIGHT, Role
from reportgen.text.column_names import UNNAMED_FIRST
from reportgen.text.hashing import hashes

Named = tuple[str, Iterable[Columns]]


def join_by_id(files: Sequence[Named], gaps_allowed: bool) -> tuple[Columns, int]:
    """The first file's rows with the others' beside them, and how many others had no match."""
    tables = [_whole(name, batches) for name, batches in files]
    names = [name for name, _ in files]
    ids = _comparable([_ids(name, table) for name, table in zip(names, tables, strict=True)])
    joined, unmatched = tables[0], 0
    for name, table, own_ids in zip(names[1:], tables[1:], ids[1:], strict=True):
        rows = to_numpy(pc.index_in(ids[0], value_set=own_ids), null=-1)
        matched = np.zeros(len(table), bool)
        matched[rows[rows >= 0]] = True
        if not matched.any():
            raise ReportgenError(
                f"{name} and {names[0]} have no id in common: one starts with "
                f"{quoted(own_ids[0])} and the other with {quoted(ids[0][0])}. Check --id."
            )
        if not gaps_allowed:
            _refuse_gap(names[0], ids[0], rows >= 0, name)
            _refuse_gap(name, own_ids, matched, names[0])
        if (rows < 0).any() and {WEIGHT, COUNT} & table.numbers.keys():
            lacking = quoted(ids[0][int(np.argmin(rows))])
            raise ReportgenError(f"{name} has no row, and so no weight, for the id {lacking}.")
        unmatched = max(unmatched, int((~matched).sum()))
        joined = joined.beside(Columns.concat([table, _blank_row(table)]).take(rows))
    return joined, unmatched


def join_by_position(files: Sequence[Named], id_columns: Mapping[Role, str]) -> Iterator[Columns]:
    streams = [iter(batches) for _, batches in files]
    heads, done, keys = [Columns() for _ in files], 0, _KeySums()
    while True:
        heads = [
            head if len(head) else next(stream, Columns())
            for head, stream in zip(heads, streams, strict=True)
        ]
        size = min(map(len, heads))
        if size == 0:
            break
        joined, *others = (head.take(slice(size)) for head in heads)
        keys.add([joined, *others])
        for (name, _), other in zip(files[1:], others, strict=True):
            for role in other.texts_of("id"):
                _check_same_ids(
                    files[0][0], joined.texts[role], name, other.texts[role], done, id_columns[role]
                )
            joined = joined.beside(other)
        yield joined
        heads, done = [head.take(slice(size, None)) for head in heads], done + size
    if any(map(len, heads)):
        lengths = [
            done + len(head) + sum(map(len, stream))
            for head, stream in zip(heads, streams, strict=True)
        ]
        (short, _), (long, _) = (
            files[lengths.index(min(lengths))],
            files[lengths.index(max(lengths))],
        )
        raise ReportgenError(
            f"{short} has {min(lengths):,} rows but {long} has {max(lengths):,}, so they "
            "cannot be paired "
            "by position. To match them by a column, name it with --id."
        )
    for role in keys.same_in_any_order():
        column = id_columns[role] or UNNAMED_FIRST
        raise ReportgenError(
            f"{listed(name for name, _ in files)} hold the same values of {quoted(column)} in "
            "different orders, so their rows cannot be paired by position.",
            Advice("To match the rows by that column", {"id": column}),
        )


class _KeySums:
    """For each column that might be a key, a sum in each file that ignores the order of rows."""

    def __init__(self) -> None:
        self._sums: dict[Role, Array] = {}

    def add(self, batch_of_each_file: Sequence[Columns]) -> None:
        for role in batch_of_each_file[0].texts_of("key"):
            sums = np.array(
                [hashes(_tidy(batch.texts[role])).sum() for batch in batch_of_each_file]
            )
            self._sums[role] = self._sums.get(role, 0) + sums

    def same_in_any_order(self) -> list[Role]:
        return [role for role, sums in self._sums.items() if (sums == sums[0]).all()]


def _whole(name: str, batches: Iterable[Columns]) -> Columns:
    parts = list(batches)
    if not parts:
        raise ReportgenError(f"{name} has a header but no rows.")
    return Columns.concat(parts)


def _tidy(ids: Coded) -> pa.Array:
    return tidy_ids(ids.written())


def _ids(name: str, table: Columns) -> pa.Array:
    ids = _tidy(table.texts[ID])
    blank = to_numpy(pc.binary_length(ids)) == 0
    if blank.any():
        raise ReportgenError(f"{name}: data row {np.argmax(blank) + 1} has no id. Fill it in.")
    codes = to_numpy(pc.dictionary_encode(ids).indices)
    # Codes count up from 0 until the first repeat.
    repeats = codes != np.arange(len(codes))
    if repeats.any():
        row = int(np.argmax(repeats))
        raise ReportgenError(
            f"{name}: the id {quoted(ids[row])} is on data rows {codes[row] + 1} and {row + 1}. "
            "Remove one, or name a column of unique ids with --id."
        )
    return ids


def _comparable(ids: list[pa.Array]) -> list[pa.Array]:
    """Without leading zeros, which spreadsheets drop, unless that would merge two ids."""
    if not any(pc.any(pc.starts_with(column, "0")).as_py() for column in ids):
        return ids
    bare = [pc.replace_substring_regex(column, r"^0+(\d+)$", r"\1") for column in ids]
    return bare if all(len(pc.unique(column)) == len(column) for column in bare) else ids


def _refuse_gap(name: str, ids: pa.Array, matched: Array, other: str) -> None:
    if not matched.all():
        raise ReportgenError(
            f"The id {quoted(ids[int(np.argmin(matched))])} is in {name} but not in {other}. "
            "Compare on the same rows, or pass --truth-file to count absent rows as misses."
        )


def _check_same_ids(
    name: str, ids: Coded, other_name: str, other: Coded, done: int, column: str
) -> None:
    differs = to_numpy(pc.not_equal(ids.written(), other.written()))
    if differs.any():
        differs = to_numpy(pc.not_equal(*_comparable([_tidy(ids), _tidy(other)])))
    if differs.any():
        row = int(np.argmax(differs))
        raise ReportgenError(
            f"Data row {done + row + 1} has the id {quoted(ids[row])} in {name} but "
            f"{quoted(other[row])} in {other_name}.",
            Advice("To match the rows by id", {"id": column}),
        )


def _blank_row(table: Columns) -> Columns:
    return Columns(
        {role: Coded(np.zeros(1, np.int32), _blank_of(role)) for role in table.texts},
        {role: np.full((*values.shape[:-1], 1), np.nan) for role, values in table.numbers.items()},
    )


def _blank_of(role: Role) -> pa.Array:
    if role == GROUP:
        return to_arrow(np.array([NO_GROUP], np.uint64))
    return strings([ABSENT if role.kind == "pred" else ""])
