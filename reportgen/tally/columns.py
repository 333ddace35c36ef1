"""Columns keyed by role: the form of a batch of rows, and of the tables inside Counts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.arrow import factorize, to_arrow, to_numpy
from reportgen.tally.amounts import Amounts
from reportgen.tally.roles import Kind, Role

# Between the members of a set of labels that is spelled as one text.
SET_SEPARATOR = "\x1f"
# For a row that a file lacks. Among sets of labels, a blank cell is an answer: the empty set.
ABSENT = "\x1e"


class Coded(Struct, frozen=True):
    """A text column as codes into its spellings. A blank is the spelling ''."""

    codes: Array
    spellings: pa.Array

    @staticmethod
    def concat(parts: Sequence[Coded]) -> Coded:
        """Join columns. The result's spellings are distinct."""
        merged = pc.dictionary_encode(pa.concat_arrays([part.spellings for part in parts]))
        ends = np.cumsum([len(part.spellings) for part in parts])
        renumbered = np.split(to_numpy(merged.indices), ends[:-1])
        codes = [new[part.codes] for new, part in zip(renumbered, parts, strict=True)]
        return Coded(np.concatenate(codes), merged.dictionary)

    def take(self, rows: Array | slice) -> Coded:
        return Coded(self.codes[rows], self.spellings)

    def trimmed(self) -> Coded:
        """Without the spellings that no row uses."""
        codes, used = factorize(self.codes)
        return Coded(codes, self.spellings.take(to_arrow(used)))

    def written(self) -> pa.Array:
        return self.spellings.take(to_arrow(self.codes))

    def __getitem__(self, row: int) -> str:
        return str(self.spellings[int(self.codes[row])].as_py())


class Columns(Struct, frozen=True):
    """Text and numbers of equal length. Rows run along the last axis of a numeric array."""

    texts: dict[Role, Coded] = {}
    numbers: dict[Role, Array] = {}
    stated_amounts: Amounts | None = None  # None if each row is one sample of weight 1

    @staticmethod
    def concat(parts: Sequence[Columns]) -> Columns:
        first = parts[0]
        return Columns(
            {role: Coded.concat([part.texts[role] for part in parts]) for role in first.texts},
            {
                role: np.concatenate([part.numbers[role] for part in parts], -1)
                if len(parts) > 1
                else own
                for role, own in first.numbers.items()
            },
            first.stated_amounts and Amounts.concat([part.amounts for part in parts]),
        )

    @property
    def amounts(self) -> Amounts:
        return self.stated_amounts or Amounts.unweighted(np.ones(len(self)))

    def amounts_by(self, groups: Array, size: int = 0) -> Amounts:
        """The amounts of the rows in each group."""
        if self.stated_amounts:
            return self.stated_amounts.summed_by(groups, size)
        return Amounts.unweighted(np.bincount(groups, minlength=size).astype(float))

    def texts_of(self, *kinds: Kind) -> dict[Role, Coded]:
        return {role: text for role, text in self.texts.items() if role.kind in kinds}

    def scores(self) -> dict[Role, Array]:
        return {role: values for role, values in self.numbers.items() if role.kind == "score"}

    def take(self, rows: Array | slice) -> Columns:
        return Columns(
            {role: column.take(rows) for role, column in self.texts.items()},
            {
                role: column[..., rows] if isinstance(rows, slice) else column.take(rows, -1)
                for role, column in self.numbers.items()
            },
            self.stated_amounts and self.stated_amounts[rows],
        )

    def trimmed(self) -> Columns:
        return replace(self, texts={role: text.trimmed() for role, text in self.texts.items()})

    def with_numbers(self, numbers: dict[Role, Array]) -> Columns:
        return replace(self, numbers=self.numbers | numbers)

    def beside(self, other: Columns) -> Columns:
        return replace(self, texts=other.texts | self.texts, numbers=other.numbers | self.numbers)

    def __len__(self) -> int:
        arrays = [*(text.codes for text in self.texts.values()), *self.numbers.values()]
        return int(arrays[0].shape[-1]) if arrays else 0
