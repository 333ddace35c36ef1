"""Hold a ranking and a history against the runs' own figures."""

from statistics import fmean

from reportgen.analysis.audit.agreement import is_same
from reportgen.errors import quoted
from reportgen.metrics.catalogue import direction
from reportgen.metrics.league import ranks
from reportgen.record.checks.demands import require
from reportgen.record.runs import Contrast, Runs, TestSet


def audit_runs(record: Runs) -> None:
    for test_set in record.test_sets:
        _audit_ranking(test_set, record.primary[0])
        _audit_history(test_set, record.primary[0])


def _mean(test_set: TestSet, places: list[int], key: str) -> float | None:
    values = [test_set.runs[place].metrics[key].value for place in places]
    return None if None in values else fmean(value or 0 for value in values)


def _audit_ranking(test_set: TestSet, key: str) -> None:
    entries = test_set.ranking
    means = [_mean(test_set, entry.runs, key) for entry in entries]
    for entry, mean, rank in zip(entries, means, ranks(key, means), strict=True):
        problem = f"the standing of {quoted(entry.name)} does not follow from its figures"
        require(is_same(entry.value, mean) and entry.rank == rank, problem)
        standing = "best" if rank == 1 else "unranked"
        if entry.from_best:
            require(_holds(entry.from_best, means[0], mean, key), problem)
            standing = "behind" if entry.from_best.verdict == "worse" else "close"
        require(entry.standing == standing, problem)


def _audit_history(test_set: TestSet, key: str) -> None:
    for step in test_set.history:
        problem = f"the change at {quoted(step.name)} does not follow from its figures"
        require(is_same(step.estimate.value, _mean(test_set, step.runs, key)), problem)
        if step.change:
            before = test_set.history[step.against or 0].estimate.value
            require(_holds(step.change, before, step.estimate.value, key), problem)


def _holds(contrast: Contrast, before: float | None, after: float | None, key: str) -> bool:
    if before is None or after is None or not is_same(contrast.value, after - before):
        return False
    if (contrast.low or 0) <= 0 <= (contrast.high or 0):
        return contrast.verdict == "unclear"
    return contrast.verdict == ("better" if contrast.value * direction(key) > 0 else "worse")
