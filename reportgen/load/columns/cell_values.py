"""Whole columns of cells to labels, sets of labels and numbers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.arrow import lists, strings, to_arrow, to_numpy
from reportgen.tally.columns import SET_SEPARATOR, Coded
from reportgen.tally.groups import NO_GROUP
from reportgen.text.hashing import hashes
from reportgen.text.numbers import NUMBER, REWRITES
from reportgen.text.spelling import NOT_AVAILABLE
from reportgen.text.values import cell_text

_BLANK, _SEPARATOR = strings(["", SET_SEPARATOR])
_BLANK_HASHES = hashes(strings(["", "NaN", "None", *NOT_AVAILABLE, *map(str.upper, NOT_AVAILABLE)]))
_MEMBERS_AT_ONCE = 2**18  # so that a large array is not copied whole on its way into the table
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(%s\d{3})+$"


class BadCell(Exception):
    """A cell that cannot be read. The feed adds the file, the place and the value."""

    def __init__(self, row: int, problem: str) -> None:
        self.row, self.problem = row, problem


def refuse_where(wrong: Array, problem: str) -> None:
    if wrong.any():
        raise BadCell(int(np.argmax(wrong)), problem)


def coded(column: pa.Array) -> Coded:
    if isinstance(column.type, pa.BaseExtensionType):  # such as a UUID
        column = strings([cell_text(value) for value in column.to_pylist()])
    if column.type.num_fields:
        raise BadCell(0, "holds several values where one is needed")
    if pa.types.is_null(column.type) or str(column.type).endswith(("view", "halffloat")):
        column = column.cast(pa.string())
    if not pa.types.is_dictionary(column.type):
        column = pc.dictionary_encode(column)
    try:
        spellings = pc.fill_null(column.dictionary.cast(pa.string()), _BLANK)
    except pa.ArrowException:
        raise BadCell(0, "is not text") from None
    if pa.types.is_timestamp(column.dictionary.type):
        spellings = pc.replace_substring_regex(spellings, r"( 00:00:00)?(\.0+)?$", "")
    codes = to_numpy(column.indices.cast(pa.int32()), null=len(spellings))
    if column.null_count:
        spellings = pa.concat_arrays([spellings, strings([""])])
    return Coded(codes, spellings)


def tidy_ids(ids: pa.Array) -> pa.Array:
    """Without outer spaces, or the .0 that a column with blanks gives to whole numbers."""
    bare = pc.utf8_trim_whitespace(ids)
    if not any(pc.any(pc.ends_with(bare, ending)).as_py() for ending in (".0", ",0")):
        return bare
    return pc.replace_substring_regex(bare, r"^(\d+)[.,]0$", r"\1")


def hashed(column: pa.Array) -> Coded:
    """With a hash in place of each spelling, so that no later stage can show one."""
    text = coded(column)
    keys = hashes(tidy_ids(text.spellings))
    keys[np.isin(keys, _BLANK_HASHES)] = NO_GROUP
    return Coded(text.codes, to_arrow(keys))


def numbers(column: pa.Array, whole: bool = False) -> Array:
    """Floats, with NaN for blanks. Text may have decimal commas, thousands marks and %."""
    if pa.types.is_dictionary(column.type) or pa.types.is_null(column.type):
        column = coded(column).written()
    if pa.types.is_float64(column.type):  # a wide table comes here for each column of each block
        values = to_numpy(column, null=np.nan)
    elif "string" in str(column.type) and not column.type.num_fields:
        values = _written_numbers(column.cast(pa.string()), whole)
    else:
        try:
            values = to_numpy(column.cast(pa.float64(), safe=False), null=np.nan)
        except pa.ArrowException:
            raise BadCell(0, "is not a number") from None
    refuse_where(np.isinf(values), "is not a finite number")
    return values


def number_lists(column: pa.Array) -> Array:
    """Equally long lists as an array with a row for each position. A blank list is all NaN."""
    lengths, members = _members(column, r"[\s,]+")
    width = int(lengths.max(initial=0))
    refuse_where((lengths != width) & (lengths > 0), f"is shorter than other lists, of {width}")
    table, filled = np.full((width, len(column)), np.nan), np.flatnonzero(lengths)
    step = _MEMBERS_AT_ONCE // (width or 1) + 1
    for start in range(0, len(filled), step):
        rows = filled[start : start + step]
        try:
            values = numbers(members[start * width : (start + step) * width])
        except BadCell as bad:
            row = int(rows[bad.row // width])
            raise BadCell(row, f"has a member that {bad.problem}") from None
        table[:, rows] = values.reshape(-1, width).T
    return table


def flags(column: pa.Array) -> Array:
    """Yes or no, from 1 and 0, true and false, or a blank."""
    text = coded(column)
    bare = pc.utf8_lower(pc.utf8_trim_whitespace(text.spellings))
    yes = _matches(bare, r"^(1([.,]0*)?|true|yes)$")[text.codes]
    refuse_where(~yes & ~_matches(bare, r"^(0([.,]0*)?|false|no|)$")[text.codes], "is not 0 or 1")
    return yes


def flagged_sets(flagged: Array, names: Sequence[str]) -> Coded:
    """Sets of labels, from an array of flags with a row for each label."""
    _, labels = np.nonzero(flagged.T)
    return _sets(flagged.sum(axis=0), strings(names).take(to_arrow(labels)))


def listed_sets(column: pa.Array) -> Coded:
    """Sets of labels, from lists or from text that spells lists, such as ['a', 'b']."""
    lengths, members = _members(column, r"""['"]\s*,?\s*['"]""", r"[\s,]+")
    return _sets(lengths, coded(members).written())


def separated_sets(column: pa.Array, separator: str) -> Coded:
    text = coded(column)
    return Coded(text.codes, pc.replace_substring(text.spellings, separator, SET_SEPARATOR))


def _sets(lengths: Array, members: pa.Array) -> Coded:
    return coded(pc.binary_join(lists(lengths, members), _SEPARATOR))


def _members(column: pa.Array, between: str, unquoted: str = "") -> tuple[Array, pa.Array]:
    """Each list's length, and all the members. In text, `between` parts them."""
    if pa.types.is_struct(column.type) or pa.types.is_map(column.type):
        raise BadCell(0, "is not a list")
    if not column.type.num_fields:
        written = pc.replace_substring_regex(coded(column).written(), r"^set\(\)$", "")
        inside = pc.utf8_trim(written, "[](){} \t\r\n,")
        if not unquoted:
            inside = pc.replace_substring(pc.replace_substring(inside, "True", "1"), "False", "0")
        elif not _matches(inside, """^['"]""").any():
            between = unquoted
        inside = pc.utf8_trim(inside, "'\"")
        blank = pc.equal(inside, _BLANK)
        column = pc.split_pattern_regex(
            pc.if_else(blank, pa.nulls(1, pa.string())[0], inside), between
        )
    return to_numpy(pc.list_value_length(column)), pc.list_flatten(column)


def _written_numbers(text: pa.Array, whole: bool) -> Array:
    text = pc.fill_null(text, _BLANK)
    try:
        # In counts, 1.234 may be over a thousand.
        if not (whole and _matches(text, r"\.\d{3}$").any()):
            return to_numpy(text.cast(pa.float64()))
    except pa.ArrowInvalid:
        pass
    text = pc.replace_substring_regex(text, "[\\s\u00a0\u202f'’]", "")
    blank = to_numpy(pc.is_in(pc.utf8_lower(text), value_set=strings(["", *NOT_AVAILABLE])))
    for typeset, plain in REWRITES:
        text = pc.replace_substring(text, typeset, plain)
    text = pc.replace_substring(_without_thousands_marks(text, whole, blank), ",", ".")
    refuse_where(~blank & ~_matches(text, f"^{NUMBER}$"), "is not a number")
    values = np.full(len(text), np.nan)
    values[~blank] = to_numpy(text.take(to_arrow(np.flatnonzero(~blank))).cast(pa.float64()))
    return values


def _without_thousands_marks(text: pa.Array, whole: bool, blank: Array) -> pa.Array:
    """Remove whichever mark the column uses for thousands, and refuse if that is in doubt."""
    doubt = "could have a decimal mark or a thousands mark. Save the column without thousands marks"
    for mark, pattern, other in ((",", ",", r"\."), (".", r"\.", ",")):
        marked = _matches(text, pattern)
        if not marked.any():
            continue
        if _matches(text, rf"{pattern}\d{{3}}({pattern}|{other})").any():
            return pc.replace_substring(text, mark, "")
        if not _matches(text, _THOUSANDS % pattern)[marked].all():
            continue
        if whole:
            # A column printed to three decimals has the mark in every cell.
            refuse_where(marked & (marked | blank).all(), doubt)
            return pc.replace_substring(text, mark, "")
        if _matches(text, other).any():  # then that one is the decimal mark
            return pc.replace_substring(text, mark, "")
        refuse_where(marked & (mark == ","), doubt)
    return text


def _matches(text: pa.Array, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(text, pattern))
