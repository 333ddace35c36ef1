"""What the first rows of a column show about the classes that it could hold."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

from reportgen.errors import Advice, quoted
from reportgen.load.columns.previews import has_fractions, is_numeric, list_members
from reportgen.load.table import PREVIEW_ROWS, Table
from reportgen.rivals import Candidate
from reportgen.text.spelling import alike_key, number_of, same_key, tidy, unwrapped
from reportgen.text.values import cell_text

_AS_NUMBERS = {"true": "1", "false": "0"}
_OF_ANY_FEATURE = frozenset(["0", "1", "-1", "yes", "no", "y", "n"])


class Glance:
    def __init__(self, name: str, cells: Sequence[Any]) -> None:
        self.name, self._cells = name, cells
        self.values = [value for value in cells if cell_text(value).strip()]
        self.is_whole_column = len(cells) < PREVIEW_ROWS

    @cached_property
    def keys(self) -> list[str]:
        """Each row's label, in a form that is equal for spellings of one class."""
        texts = list(map(cell_text, self._cells))
        key_of = {text: alike_key(same_key(unwrapped(tidy(text)))) for text in set(texts)}
        return [_AS_NUMBERS.get(key_of[text], key_of[text]) for text in texts]

    @cached_property
    def classes(self) -> set[str]:
        return set(self.keys) - {""}

    @cached_property
    def holds_scores(self) -> bool:
        return is_numeric(self.values) and has_fractions(self.values)

    @cached_property
    def holds_lists(self) -> bool:
        return list_members(self.values) is not None

    @property
    def are_numbers(self) -> bool:
        return all(number_of(key) is not None for key in self.classes)

    @property
    def could_be_any_feature(self) -> bool:
        return self.classes <= _OF_ANY_FEATURE

    def holds_classes_of(self, other: Glance) -> bool:
        """Most of the other's labels occur here, and this is no id that holds every number."""
        if self.holds_lists or other.holds_lists:
            return self.holds_lists and other.holds_lists and not self.holds_scores
        shared = sum(key in self.classes for key in other.keys)
        not_many_more = len(self.classes) <= 2 * len(other.classes) + 2
        return 2 * shared > len(other.values) and not_many_more

    def is_unrelated_to(self, other: Glance) -> bool:
        """Whether it is sure that they share no class, even if the rows are sorted."""
        both_vary = min(len(self.classes), len(other.classes)) > 1
        comparable = self.classes and other.classes and not (self.holds_lists or other.holds_lists)
        return (
            bool(comparable)
            and self.classes.isdisjoint(other.classes)
            and (both_vary or self.are_numbers != other.are_numbers)
        )

    def follows(self, other: Glance) -> bool:
        """Whether the two agree clearly more often than unrelated columns would."""
        rows, theirs = len(self.keys), Counter(other.keys)
        agreed = sum(own == their for own, their in zip(self.keys, other.keys, strict=False))
        by_chance = sum(n * theirs[key] for key, n in Counter(self.keys).items()) / max(rows, 1)
        return agreed > by_chance + 2 * math.sqrt(by_chance * (1 - by_chance / max(rows, 1)))

    def pattern(self) -> tuple[int, ...]:
        """Equal for a column of ids and the column of their names."""
        first_seen: dict[str, int] = {}
        return tuple(first_seen.setdefault(key, len(first_seen)) for key in self.keys)


def glances(table: Table, columns: Sequence[str]) -> list[Glance]:
    peeked = table.peek([table.positions(column)[0] for column in columns]) if columns else []
    return [Glance(column, cells) for column, cells in zip(columns, peeked, strict=True)]


def as_candidates(supports: Mapping[Glance, int], option: str) -> list[Candidate[str]]:
    """Columns as rivals for a role. Of a column of ids and that of their names, names are used."""

    def figures(column: Glance) -> Hashable:
        rivals = [
            other
            for other in supports
            if other is not column and supports[other] == supports[column]
        ]
        if all(map(column.is_unrelated_to, rivals)):
            return column.pattern()
        # In one coding, two columns could still differ past the first rows.
        return tuple(column.keys) if column.is_whole_column else None

    return [
        Candidate(
            column.name,
            supports[column],
            Advice(f"If it is {quoted(column.name)}", {option: column.name}),
            figures(column),
        )
        for column in sorted(supports, key=lambda column: column.are_numbers)
    ]
