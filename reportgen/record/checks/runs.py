"""Check the record of many runs."""

from reportgen.record.checks.demands import require, require_all
from reportgen.record.estimates import Estimate
from reportgen.record.runs import Contrast, Entry, Runs, TestSet


def check_runs(record: Runs) -> None:
    require_all(record.primary, record.figures, "the metric")
    require_all(record.figures, record.example.metrics, "the metric")
    places = range(len(record.test_sets))
    require_all((gate.test_set for gate in record.gates), places, "the test set")
    for at, test_set in enumerate(record.test_sets):
        require_all([test_set.resembles], [None, *range(at)], "the test set")
        for run in test_set.runs:
            require_all(record.figures, run.metrics, "the metric")
        _check_test_set(test_set)


def _check_test_set(test_set: TestSet) -> None:
    every_run, steps = list(range(len(test_set.runs))), test_set.history
    for parts in (test_set.ranking, steps):
        listed = sorted(place for part in parts for place in part.runs)
        require(listed == every_run, "its ranking or its history does not hold each run once")
    for at, step in enumerate(steps):
        is_in_order = (
            step.against in range(at) if at else (step.against, step.change) == (None, None)
        )
        require(is_in_order, "its history is out of order")
    contrasts = [*(entry.from_best for entry in test_set.ranking), *(step.change for step in steps)]
    intervals: list[Entry | Estimate | Contrast] = [
        *test_set.ranking,
        *(step.estimate for step in steps),
        *filter(None, contrasts),
    ]
    require(
        all((each.low is None) == (each.high is None) for each in intervals),
        "a figure has only one end of its interval",
    )
    drops = [at for at, step in enumerate(steps) if step.change and step.change.verdict == "worse"]
    require(drops[-1:] == ([test_set.drop.step] if test_set.drop else []), "it lacks its drop")
