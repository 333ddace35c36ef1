"""The label rules. They run once, on the merged counts, so no batch can settle a spelling alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from reportgen.errors import Advice, ReportgenError, did_you_mean, listed, quoted
from reportgen.options.spec import Spec
from reportgen.record.types import Merge
from reportgen.settle.answers import free_text, without_shared_prefix
from reportgen.settle.names_list import check_names_fit
from reportgen.tally.description import Description
from reportgen.text.column_names import without_class_word
from reportgen.text.spelling import (
    alike_key,
    blanks_among_numbers,
    natural_key,
    number_of,
    plain,
    same_key,
    tidy,
    unwrapped,
)

BLANK, IGNORED, OUTSIDE, FREE_TEXT = -1, -2, -3, -4
Spellings = Mapping[str, float]  # each spelling in a column, and how many samples have it
_BOOLEAN_NUMBERS = {"true": "1", "false": "0"}
_PLACEHOLDER = re.compile(r"LABEL_(\d+)")


class Labels:
    """The classes, and the class (or the code for none) that each spelling stands for.

    `predictions` has the spellings of each model. `order` is a categorical's, if there is one.
    `scored_classes` are never true, but some row gives each its top score.
    """

    def __init__(
        self,
        truth: Spellings,
        predictions: Sequence[Spellings],
        spec: Spec,
        description: Description,
        order: Sequence[str] = (),
        scored_classes: Sequence[str] = (),
    ) -> None:
        self._spec, self._where = spec, description.input_name()
        self.declared = bool(spec.labels)
        self.as_declared = spec.labels
        self._names = description.label_names
        self._aliases: dict[str, str] = {}
        self._ignored = {self._key(label) for label in spec.ignore_label}
        self._settle_aliases(truth, predictions)
        if description.names_are_a_list and not spec.labels:
            check_names_fit(self._names, [*truth, *chain(*predictions)], self._where)

        self._shown: dict[str, str] = {self._key(label): self._show(label) for label in spec.labels}
        if len(self._shown) < len(spec.labels):
            raise ReportgenError(f"--labels names one class twice: {listed(spec.labels)}.")
        truth_keys = self._declared_truth(truth) if spec.labels else self._undeclared_truth(truth)
        self._true = dict(self._shown)
        pred_keys = [self._predicted(spellings) for spellings in predictions]

        for name in () if spec.labels else scored_classes:
            self._shown.setdefault(self._key(name), self._show(name))
        keys = list(self._shown)
        # An alphabetical list, such as scikit-learn's classes_, gives no order of grades.
        is_alphabetical = list(spec.labels) == sorted(spec.labels)
        if not spec.labels or (spec.ordinal and order and is_alphabetical):
            hints = [*order, *self._names.values()]
            rank = {self._key(label): at for at, label in reversed(list(enumerate(hints)))}
            keys.sort(key=lambda key: (rank.get(key, len(hints)), natural_key(self._shown[key])))
        self.keys = keys
        self.classes = [self._shown[key] for key in keys]
        self._index: dict[str | int, int] = {key: at for at, key in enumerate(keys)}
        self.truth = self._numbered(truth_keys)
        self.predictions = list(map(self._numbered, pred_keys))

    def find(self, name: str, loosely: bool = False) -> int | None:
        """The class that an option names or, `loosely`, that a column's name does."""
        key = self._key(name)
        match = key if key in self._index else self._nearest(key, self._all_lookups)
        if match is None and loosely and number_of(key) is None:  # -1 is not 1
            match = _single(self._by_plain_name.get(plain(name)))
        if match is None and loosely and (number := without_class_word(name)) != name:
            return self.find(number)
        return None if match is None else self._index[match]

    def require(self, name: str, option: str) -> int:
        index = self.find(name)
        if index is None:
            raise ReportgenError(
                f"{self._where}: {option} {quoted(name)} is not a class."
                f"{did_you_mean(name, self.classes)} The classes are {listed(self.classes)}."
            )
        return index

    def merges(self) -> list[Merge]:
        others = defaultdict(set)
        for mapping in (self.truth, *self.predictions):
            for spelling, index in mapping.items():
                if index >= 0 and spelling != self.classes[index] and not self._name_of(spelling):
                    others[index].add(spelling)
        return [Merge(self.classes[index], sorted(others[index])) for index in sorted(others)]

    def _name_of(self, spelling: str) -> str | None:
        if not self._names:
            return None
        key = same_key(tidy(spelling))
        numbered = _PLACEHOLDER.fullmatch(key)
        return self._names.get(key) or self._names.get(
            numbered[1] if numbered else key.lstrip("0") or key[:1]
        )

    def _show(self, spelling: str) -> str:
        return self._name_of(spelling) or tidy(spelling)

    def _key(self, spelling: str) -> str:
        key = same_key(self._show(spelling))
        return self._aliases.get(key, key)

    def _settle_aliases(self, truth: Spellings, predictions: Sequence[Spellings]) -> None:
        """Decide whether NA is a blank, and whether true and 1 are one class."""
        declared = {self._key(label) for label in self._spec.labels}
        written = {
            same_key(tidy(spelling)) for column in (truth, *predictions) for spelling in column
        }
        written -= {"", *(same_key(tidy(label)) for label in self._spec.ignore_label)}
        blanks = blanks_among_numbers(written, _BOOLEAN_NUMBERS)
        self._aliases |= dict.fromkeys(blanks - declared, "")
        true_keys = {self._key(spelling) for spelling in truth} - self._ignored - {""}
        every = written | declared
        both_kinds = every & {"0", "1"} and every & _BOOLEAN_NUMBERS.keys()
        if both_kinds and true_keys <= {"0", "1", *_BOOLEAN_NUMBERS}:
            self._aliases |= _BOOLEAN_NUMBERS
        if self._names:
            named = set(map(same_key, self._names.values()))
            unnamed = sorted(key for key in true_keys - named if number_of(key) is not None)
            if unnamed:
                raise ReportgenError(
                    f"{self._where}: --label-names has no name for the id {quoted(unnamed[0])}. "
                    "A list of names counts from 0; for other ids, use a table of id and name."
                )

    def _no_class(self, key: str) -> int | None:
        return BLANK if not key else IGNORED if key in self._ignored else None

    def _declared_truth(self, truth: Spellings) -> dict[str, str | int]:
        lookups, keys = self._lookups(self._shown), {}
        for spelling in truth:
            key = self._key(spelling)
            match = self._no_class(key) or (
                key if key in self._shown else self._nearest(key, lookups)
            )
            if (
                match is None
                and all(same_key(tidy(text)).isdigit() for text in truth)
                and not any(map(str.isdigit, self._shown))
            ):
                raise ReportgenError(
                    f"{self._where}: the truth holds class numbers such as {quoted(spelling)}, but "
                    "--labels holds names. To name the numbers, give the names as --label-names."
                )
            if match is None:
                raise ReportgenError(
                    f"{self._where}: the truth holds {quoted(spelling)}, which is not in --labels."
                    f"{did_you_mean(spelling, self._spec.labels)} If it is a class, add it.",
                    Advice("To leave its rows out", {"ignore_label": spelling}),
                )
            keys[spelling] = match
        return keys

    def _undeclared_truth(self, truth: Spellings) -> dict[str, str | int]:
        keys: dict[str, str | int] = {}
        alike: dict[str, dict[str, str]] = defaultdict(dict)
        for spelling in self._commonest_first(truth):
            key = self._key(spelling)
            if no_class := self._no_class(key):
                keys[spelling] = no_class
                continue
            twins = alike[key if self._spec.case == "sensitive" else alike_key(key)]
            twins.setdefault(key, self._show(spelling))
            if len(twins) > 1 and self._spec.case is None:
                raise ReportgenError(
                    f"{self._where}: the truth holds both "
                    f"{' and '.join(map(quoted, twins.values()))}.",
                    Advice("If they are one class", {"case": "ignore"}),
                    Advice("If they are two", {"case": "sensitive"}),
                )
            keys[spelling] = first = next(iter(twins))
            self._shown[first] = twins[first]
        return keys

    def _predicted(self, spellings: Spellings) -> dict[str, str | int]:
        keys = {spelling: self._key(spelling) for spelling in self._commonest_first(spellings)}
        answers = [key for key in dict.fromkeys(keys.values()) if not self._no_class(key)]
        matches: dict[str, str | int] = dict(self._matches(answers))
        strays = [key for key in answers if key not in matches]
        if self._spec.labels:
            matches |= dict.fromkeys(strays, OUTSIDE)
        else:
            pooled = free_text({self._alike(key) for key in strays}, self._true)
            known = {self._alike(key): key for key in self._shown if key not in self._true}
            for key in strays:
                alike = self._alike(key)
                matches[key] = FREE_TEXT if alike in pooled else known.setdefault(alike, key)
        for spelling, key in keys.items():
            if isinstance(match := matches.get(key), str):
                self._shown.setdefault(match, self._show(spelling))
        return {spelling: matches.get(key, BLANK) for spelling, key in keys.items()}

    def _matches(self, answers: list[str]) -> dict[str, str]:
        """The true class that each answer stands for, where there is one."""
        by_likeness, by_value = self._lookups(self._true)
        # 1 stands for 01 only if 01 itself is never predicted.
        exact = set(answers)
        by_value = {value: alike for value, alike in by_value.items() if exact.isdisjoint(alike)}
        by_content = _lookup(self._true, lambda key: self._alike(unwrapped(key)))
        matches = {}
        for key in answers:
            match = key if key in self._true else self._nearest(key, (by_likeness, by_value))
            if match := match or _single(by_content.get(self._alike(unwrapped(key)))):
                matches[key] = match
        return matches or without_shared_prefix(answers, self._true)

    def _commonest_first(self, spellings: Spellings) -> list[str]:
        """So that the spelling that is shown does not depend on the order of the rows."""
        uses: Counter[str] = Counter()
        for spelling, count in spellings.items():
            uses[tidy(spelling)] += int(count)
        return sorted(
            spellings, key=lambda written: (-uses[tidy(written)], len(tidy(written)), written)
        )

    def _alike(self, key: str) -> str:
        return alike_key(key, keep_case=self._spec.case == "sensitive")

    def _lookups(self, keys: Iterable[str]) -> tuple[_Lookup, _Lookup]:
        return _lookup(keys, self._alike), _lookup(keys, number_of)

    def _nearest(self, key: str, lookups: tuple[_Lookup, _Lookup]) -> str | None:
        by_likeness, by_value = lookups
        return _single(by_likeness.get(self._alike(key))) or _single(by_value.get(number_of(key)))

    def _numbered(self, keys: Mapping[str, str | int]) -> dict[str, int]:
        return {
            spelling: key if isinstance(key, int) else self._index[key]
            for spelling, key in keys.items()
        }

    @cached_property
    def _all_lookups(self) -> tuple[_Lookup, _Lookup]:
        return self._lookups(self.keys)

    @cached_property
    def _by_plain_name(self) -> _Lookup:
        return _lookup(self.keys, plain)


_Lookup = dict[Hashable, list[str]]


def _lookup(keys: Iterable[str], reduce: Callable[[str], Hashable]) -> _Lookup:
    lookup: _Lookup = {}
    for key in keys:
        if (reduced := reduce(key)) is not None:
            lookup.setdefault(reduced, []).append(key)
    return lookup


def _single(keys: list[str] | None) -> str | None:
    return keys[0] if keys and len(keys) == 1 else None
