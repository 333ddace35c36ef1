"""Many runs: what their page shows of each test set, and what it must warn of."""

from collections.abc import Iterable
from functools import cached_property
from statistics import median
from typing import NamedTuple

from reportgen.metrics.catalogue import direction
from reportgen.metrics.league import ranks
from reportgen.record.estimates import Estimate
from reportgen.record.runs import AcrossFolds, Contrast, Entry, Run, Runs, Step, TestSet
from reportgen.record.types import Gate
from reportgen.record.withholding import WITHHELD
from reportgen.render.views.forest import Scale, fitted_scale
from reportgen.render.views.history import History
from reportgen.render.views.model import is_of_scores
from reportgen.render.views.table import Row, table_of_runs
from reportgen.text.facts import is_fold, is_seed, varying

_FAR_BEHIND = 12  # usual widths of an interval


def _known(facts: Iterable[str]) -> list[str]:
    """Without those whose names a PDF withheld."""
    return [fact for fact in facts if not fact.startswith(WITHHELD)]


class Ranked(NamedTuple):
    entry: Entry
    row: Row
    values: list[float]  # of its runs, if it has several


class Field:
    """The runs of one test set."""

    def __init__(self, record: Runs, number: int, rows: list[Row]) -> None:
        self.number, self.key = number, record.primary[0]
        self.test_set: TestSet = record.test_sets[number - 1]
        self.history = History(self.test_set, record.by, record.timed)
        self.every = [
            Ranked(entry, row, self._values(entry))
            for entry, row in zip(self.test_set.ranking, rows, strict=True)
        ]
        self.is_pooled = any(entry.spread is not None for entry in self.test_set.ranking)
        self.is_ranked = sum(entry.rank is not None for entry in self.test_set.ranking) > 1

    def standing(self, word: str) -> list[Entry]:
        """`untested` are those that are close only for want of an interval."""
        return [entry for entry in self.test_set.ranking if self.word(entry) == word]

    @staticmethod
    def word(entry: Entry) -> str:
        return "untested" if entry.from_best and entry.from_best.low is None else entry.standing

    @cached_property
    def latest(self) -> Entry:
        last = len(self.test_set.runs) - 1
        return next(entry for entry in self.test_set.ranking if last in entry.runs)

    def shown(self, most: int | None) -> list[Ranked]:
        """The best, and the latest too."""
        return [
            ranked
            for at, ranked in enumerate(self.every)
            if most is None or at < most or ranked.entry is self.latest
        ]

    def scale(self, shown: list[Ranked]) -> Scale:
        """A run that failed outright must not squeeze the others into a corner."""
        estimates = [ranked.row.cells[self.key].estimate for ranked in shown]
        widths = [
            high - low for low, high in (each.ends() for each in estimates if each.low is not None)
        ]
        reach, best = _FAR_BEHIND * median(widths or [1]), estimates[0].value or 0
        every = [*estimates, *(Estimate(value) for ranked in shown for value in ranked.values)]
        near = [each for each in every if abs((each.value or 0) - best) <= reach]
        return fitted_scale(near if len(near) > len(every) / 2 else every)

    @property
    def contrasts(self) -> list[Contrast]:
        of_ranking = (entry.from_best for entry in self.test_set.ranking)
        return list(filter(None, [*of_ranking, *(step.change for step in self.test_set.history)]))

    def _values(self, entry: Entry) -> list[float]:
        values = (self.test_set.runs[place].metrics[self.key].value for place in entry.runs)
        return [value for value in values if value is not None] if len(entry.runs) > 1 else []


class Experiment:
    def __init__(self, record: Runs) -> None:
        self._record, self.key, self.table = record, record.primary[0], table_of_runs(record)
        self.fields = [
            Field(record, number, block.rows) for number, block in enumerate(self.table.blocks, 1)
        ]
        self.only = self.fields[0] if len(self.fields) == 1 else None
        self.runs = [run for test_set in record.test_sets for run in test_set.runs]
        entries = (entry for test_set in record.test_sets for entry in test_set.ranking)
        self.names = list(dict.fromkeys(entry.name for entry in entries))
        self.lower_is_better = direction(self.key) < 0
        contrasts = [contrast for field in self.fields for contrast in field.contrasts]
        tested = [contrast for contrast in contrasts if contrast.low is not None]
        self.has_tests = bool(tested)
        self.some_paired = any(contrast.paired for contrast in tested)
        self.some_unpaired = any(not contrast.paired for contrast in tested)
        self.covers_training = bool(tested) and all(each.covers_training for each in tested)

    @property
    def pairing_is_assumed(self) -> bool:
        """Whether, for some runs that are compared, no ids show that the samples are the same."""
        return any(
            field.contrasts and field.test_set.paired_by == "position" for field in self.fields
        )

    @property
    def facts_to_pool_by(self) -> list[str]:
        """What --by could name, if runs differ in their seeds or folds and were not pooled."""
        facts = _known(varying([run.facts for run in self.runs]))
        others = [fact for fact in facts if not (is_seed(fact) or is_fold(fact))]
        return others[:3] if others != facts and not (self._record.by or self.folds) else []

    @property
    def without_the_facts(self) -> list[str]:
        """The runs that --by left on their own."""
        by = self._record.by
        return [run.name for run in self.runs if by and not run.facts.keys() & set(by)]

    @property
    def has_tiny_pools(self) -> bool:
        """Whether a gap is too close to call on a spread that rests on two runs."""
        return any(
            field.standing("close")
            and max(len(entry.runs) for entry in field.test_set.ranking) == 2
            for field in self.fields
        )

    @property
    def are_named_folds(self) -> bool:
        return any(is_fold(fact) for fact in self.runs[0].facts) or bool(self.folds)

    @property
    def facts_within_pools(self) -> list[str]:
        """Those that differ between pooled runs, other than their seeds."""
        pools = (
            [field.test_set.runs[place].facts for place in entry.runs]
            for field in self.fields
            for entry in field.test_set.ranking
        )
        facts = dict.fromkeys(fact for pool in pools for fact in varying(pool))
        return [fact for fact in _known(facts) if not is_seed(fact)]

    def with_cut(self, cut: str) -> list[str]:
        """The runs whose primary figure rests on such a threshold."""
        return [run.name for run in self.runs if run.cut == cut and not is_of_scores(self.key)]

    @cached_property
    def folds(self) -> list[AcrossFolds]:
        """The models that were tested on every fold come first, the best of them first of all."""
        models, count = self._record.cross_validation, len(self.fields)
        means = [model.mean if len(model.values) == count else None for model in models]
        places = zip(ranks(self.key, means), models, strict=True)
        return [model for _, model in sorted(places, key=lambda pair: pair[0] or len(models) + 1)]

    @property
    def example_of_spread(self) -> AcrossFolds:
        pools = (
            AcrossFolds(entry.name, values, entry.value or 0, entry.spread)
            for field in self.fields
            for entry, _, values in field.every
        )
        return next(each for each in (*self.folds, *pools) if each.spread is not None)

    @property
    def scale_of_folds(self) -> Scale:
        return fitted_scale(Estimate(value) for model in self.folds for value in model.values)

    @cached_property
    def side_by_side(self) -> list[tuple[Field, Row]]:
        """A model's results stand together. Of large fields, only models that are in several."""
        rows = [(field, ranked.row) for field in self.fields for ranked in field.every]
        by_name: dict[str, list[tuple[Field, Row]]] = {}
        for field, row in rows:
            by_name.setdefault(row.name, []).append((field, row))
        return [
            (field, row)
            for results in by_name.values()
            for field, row in results
            if len(results) > 1 or row is field.every[0].row
        ]

    @property
    def scale_of_all(self) -> Scale:
        return fitted_scale(row.cells[self.key].estimate for _, row in self.side_by_side)

    def run_before(self, gate: Gate) -> str | None:
        """None if that is the same configuration at an earlier date."""
        *before, judged = self._steps_judged_by(gate)
        return before[0].name if before and before[0].name != judged.name else None

    def _steps_judged_by(self, gate: Gate) -> list[Step]:
        steps = self._record.test_sets[gate.test_set or 0].history
        judged = next((step for step in steps[::-1] if step.name == gate.model), steps[-1])
        has_both = gate.difference and judged.against is not None
        return [steps[judged.against or 0], judged] if has_both else [judged]

    def runs_judged_by(self, gate: Gate) -> list[Run]:
        runs = self._record.test_sets[gate.test_set or 0].runs
        return [runs[place] for step in self._steps_judged_by(gate) for place in step.runs]
