"""The runs of one test set in their order."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.record.runs import Contrast, Step, TestSet
from reportgen.record.withholding import WITHHELD
from reportgen.text.facts import is_seed

_FEWEST_CHARTED, _MOST_FACTS, _DAYS_WITHOUT_A_YEAR = 3, 3, 300
_STANDS_OUT = 1.3  # times the drop as a whole


class FactChange(NamedTuple):
    fact: str
    before: str | None
    after: str


class ClearChange(NamedTuple):
    """`is_later` says that the order of the two is known, and is not just that of their files."""

    place: int
    before: Step
    after: Step
    change: Contrast
    facts: list[FactChange]
    is_later: bool


class History:
    def __init__(self, test_set: TestSet, by: Sequence[str], is_timed: bool) -> None:
        self._test_set, self._by, self._is_timed = test_set, by, is_timed
        self.steps = test_set.history
        dates = [step.date for step in self.steps]
        self.has_dates = len(set(dates)) > 1
        self.is_in_given_order = len(set(dates)) < len(dates) and not is_timed
        self.changes = [
            self._clear_change(place, step, step.change)
            for place, step in enumerate(self.steps)
            if step.change and step.change.verdict != "unclear"
        ]
        drops = [each for each in self.changes if each.change.verdict == "worse"]
        self.drop = drops[-1] if drops else None
        self.is_charted = (
            sum(step.estimate.value is not None for step in self.steps) >= _FEWEST_CHARTED
        )

    @property
    def open_drop(self) -> ClearChange | None:
        """The latest drop, if it truly came later and the figure is still clearly down."""
        drop = self._test_set.drop
        is_open = drop and drop.recovery in (None, "not-recovered")
        return self.drop if is_open and self.drop and self.drop.is_later else None

    @property
    def a_slice_stands_out(self) -> bool:
        falls = self._test_set.drop.slices if self._test_set.drop else []
        whole = abs(self.drop.change.value) if self.drop else 0
        return bool(falls) and abs(falls[0].after - falls[0].before) >= _STANDS_OUT * whole

    @property
    def pools_that_changed(self) -> list[str]:
        names = (each.after.name for each in self.changes if each.after.name == each.before.name)
        return list(dict.fromkeys(names))

    @property
    def numbers(self) -> list[str]:
        return [f"{place:,}" for place in range(1, len(self.steps) + 1)]

    def dates_in_short(self, months: Sequence[str]) -> list[str]:
        """With the year only if they span more than one."""
        dates = [step.date for step in self.steps]
        is_long = (dates[-1] - dates[0]).days > _DAYS_WITHOUT_A_YEAR
        return [
            f"{date.day} {months[date.month - 1][:3]}" + f" {date.year}" * is_long for date in dates
        ]

    def _clear_change(self, place: int, step: Step, change: Contrast) -> ClearChange:
        before = self.steps[step.against or 0]
        old, new = self._shared_facts(before), self._shared_facts(step)
        facts = [
            FactChange(fact, old.get(fact), value)
            for fact, value in new.items()
            if old.get(fact) != value and fact not in self._by and not fact.startswith(WITHHELD)
        ]
        facts.sort(key=lambda each: is_seed(each.fact))
        is_later = self._is_timed or step.date > before.date
        return ClearChange(place, before, step, change, facts[:_MOST_FACTS], is_later)

    def _shared_facts(self, step: Step) -> dict[str, str]:
        first, *others = (self._test_set.runs[place].facts for place in step.runs)
        return {
            fact: value
            for fact, value in first.items()
            if all(facts.get(fact) == value for facts in others)
        }
