"""Columns keyed by role: the form of a batch of rows, and of the tables inside Counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array, factorize, to_arrow, to_numpy

# Between the members of a set of labels that is spelled as one text.
SET_SEPARATOR = "\x1f"
# What is summed over rows: samples, weights and squared weights.
AMOUNTS = ("n", "w", "w2")


@dataclass(frozen=True)
class Coded:
    """A text column as codes into its spellings. A blank is the spelling ''."""

    codes: Array
    spellings: pa.Array

    @staticmethod
    def concat(parts: Sequence["Coded"]) -> "Coded":
        """Join columns. The result's spellings are distinct."""
        merged = pc.dictionary_encode(pa.concat_arrays([part.spellings for part in parts]))
        ends = np.cumsum([len(part.spellings) for part in parts])
        renumbered = np.split(to_numpy(merged.indices), ends[:-1])
        codes = [new[part.codes] for new, part in zip(renumbered, parts, strict=True)]
        return Coded(np.concatenate(codes), merged.dictionary)

    def take(self, rows: Array | slice) -> "Coded":
        return Coded(self.codes[rows], self.spellings)

    def trimmed(self) -> "Coded":
        """Without the spellings that no row uses."""
        codes, used = factorize(self.codes)
        return Coded(codes, self.spellings.take(to_arrow(used)))

    def written(self) -> pa.Array:
        return self.spellings.take(to_arrow(self.codes))

    def __getitem__(self, row: int) -> str:
        return str(self.spellings[int(self.codes[row])].as_py())


@dataclass(frozen=True)
class Columns:
    """Text and numbers of equal length. Rows run along the last axis of a numeric array.

    A name is a role, followed by a number where there may be several: truth:0, pred:1, slice:2.
    """

    texts: dict[str, Coded] = field(default_factory=dict)
    numbers: dict[str, Array] = field(default_factory=dict)

    @staticmethod
    def concat(parts: Sequence["Columns"]) -> "Columns":
        texts, numbers = parts[0].texts, parts[0].numbers
        return Columns(
            {name: Coded.concat([part.texts[name] for part in parts]) for name in texts},
            {name: np.concatenate([part.numbers[name] for part in parts], -1) for name in numbers},
        )

    def take(self, rows: Array | slice) -> "Columns":
        return Columns(
            {name: column.take(rows) for name, column in self.texts.items()},
            {
                name: column[..., rows] if isinstance(rows, slice) else column.take(rows, -1)
                for name, column in self.numbers.items()
            },
        )

    def trimmed(self) -> "Columns":
        return Columns({name: text.trimmed() for name, text in self.texts.items()}, self.numbers)

    def with_numbers(self, **numbers: Array) -> "Columns":
        return Columns(self.texts, self.numbers | numbers)

    def beside(self, other: "Columns") -> "Columns":
        return Columns(other.texts | self.texts, other.numbers | self.numbers)

    def scores(self) -> dict[str, Array]:
        return {name: values for name, values in self.numbers.items() if role_of(name) == "score"}

    def __len__(self) -> int:
        arrays = [*(text.codes for text in self.texts.values()), *self.numbers.values()]
        return int(arrays[0].shape[-1]) if arrays else 0


def role_of(name: str) -> str:
    return name.partition(":")[0]
