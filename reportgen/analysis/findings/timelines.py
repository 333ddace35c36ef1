"""Findings on results over time."""

from collections.abc import Iterator

from reportgen.analysis.findings.evidence import Evidence
from reportgen.record.conventions import LARGE_SHIFT
from reportgen.record.types import Finding


def declining(evidence: Evidence) -> Iterator[Finding]:
    """Of two figures that decline, it names the ranking, which no threshold affects."""
    for timeline in evidence.timelines:
        for trend in [trend for trend in timeline.trends if trend.declining][-1:]:
            values = {"column": timeline.column, "metric": trend.metric, "p": trend.p}
            yield Finding("declining", "problem", values)


def population_shift(evidence: Evidence) -> Iterator[Finding]:
    for timeline in evidence.timelines:
        large = {
            period.value: shift.index
            for period in timeline.periods
            if (shift := period.stability) and shift.index > max(LARGE_SHIFT, shift.by_chance)
        }
        if large:
            values = {"column": timeline.column, "value": max(large, key=large.__getitem__)}
            yield Finding("population-shift", "check", values)
