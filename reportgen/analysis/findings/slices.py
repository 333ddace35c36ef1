"""Findings on slices. Each is tested against the rest, allowing for how many were looked at."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from reportgen.analysis.findings import slice_looks
from reportgen.analysis.findings.evidence import Evidence
from reportgen.analysis.findings.slice_looks import Look
from reportgen.analysis.measurement import Measurement, SliceMeasurement
from reportgen.inference import gaps
from reportgen.inference.design import Design
from reportgen.inference.significance import holm
from reportgen.metrics.overall import ACCURACY
from reportgen.record.types import Finding


def adverse_impact(evidence: Evidence) -> Iterator[Finding]:
    for column, groups in groupby(evidence.fairness, lambda group: group.column):
        behind = [group for group in groups if group.disadvantaged]
        if behind:
            lowest, *others = sorted(behind, key=lambda group: group.impact_ratio.value or 0)
            values = {"column": column, "value": lowest.value}
            yield Finding(
                "adverse-impact", "problem", values | {"others": [each.value for each in others]}
            )


def slice_findings(evidence: Evidence) -> Iterator[Finding]:
    whole, slices = evidence.whole, evidence.slices
    if not slices:
        return
    design = whole.design.allowing_for(len(slices) * slice_looks.looks_per_slice(whole))
    looks = [] if whole.cut_is_assumed else list(slice_looks.error_looks(design, whole, slices))
    for _, parts in groupby(slices, lambda part: part.column):
        looks += slice_looks.ranking_looks(design, whole, list(parts))
    looks += slice_looks.calibration_looks(design, whole, slices)
    worse = _clear(whole.design, looks)

    by_finding: dict[tuple[str, bool], list[Look]] = {}
    # A decline says the same of the later periods, and more.
    in_decline = {
        (timeline.column, period.value)
        for timeline in evidence.timelines
        if any(trend.declining for trend in timeline.trends)
        for period in timeline.periods[len(timeline.periods) // 2 :]
    }
    for look in worse:
        about_risk = look.values["metric"] == "observed_expected"
        if (look.part.column, look.part.value) in in_decline and not about_risk:
            continue
        by_finding.setdefault((look.part.column, about_risk), []).append(look)
    for gaps_found in by_finding.values():
        own = _against_their_groups(evidence, gaps_found)
        by_gap = sorted(own, key=lambda look: -look.gap)
        widest = by_gap[0]
        values = {
            **_place(widest),
            **widest.values,
            "p": widest.p,
            "worse": list(dict.fromkeys(look.part.value for look in own)),
            "worse_on": list(map(_worse_figure, by_gap)),
        }
        if _other_error_has_its_own_slices(widest, own, slices):
            values.pop("other_error", None)
        yield Finding("slice-gap", "problem", values)
    if not whole.cut_is_assumed:
        yield from _case_mix(design, whole, slices, {look.part.column for look in worse})


def _worse_figure(look: Look) -> dict[str, Any]:
    kept = {key: own for key, own in look.values.items() if key != "other_error"}
    return {"value": look.part.value, **kept}


def _other_error_has_its_own_slices(
    widest: Look, worse: list[Look], slices: Sequence[SliceMeasurement]
) -> bool:
    """Then each has a fault of its own, and the first has not traded one error for the other."""
    other_error = "fpr" if widest.values["metric"] == "fnr" else "fnr"
    at_fault = {look.part.value for look in worse if look.values["metric"] == other_error}
    others = sum(part.column == widest.part.column for part in slices) - 1
    return 0 < len(at_fault) < others


def _against_their_groups(evidence: Evidence, looks: list[Look]) -> list[Look]:
    """Among protected groups, one whose errors give it the favourable answer does not do worse.

    Its gap is told only if there is no other, and then as the kind of error that it is.
    """
    if not any(group.column == looks[0].part.column for group in evidence.fairness):
        return looks
    in_its_favour = "fpr" if evidence.favourable == evidence.whole.task.positive else "fnr"
    favouring = [look for look in looks if look.values["metric"] == in_its_favour]
    favoured = {look.part.value for look in favouring}
    against = [
        look
        for look in looks
        if look.values["metric"] != in_its_favour
        and not ("own_mix" in look.values and look.part.value in favoured)
    ]
    return against or favouring


def _case_mix(
    design: Design,
    whole: Measurement,
    slices: Sequence[SliceMeasurement],
    with_gaps: Collection[str],
) -> Iterator[Finding]:
    """A clearly lower accuracy, that the slice's mix of classes explains, or could."""
    every, by_class = (
        whole.sample.share(ACCURACY.formula.fraction).opposite(),
        slice_looks.errors_by_kind_of_sample(whole),
    )
    looks = []
    for part in (part for part in slices if part.column not in with_gaps):
        errors = part.measurement.sample.share(ACCURACY.formula.fraction).opposite()
        own, rest, p = map(float, gaps.higher(design, errors, every.without(errors)))
        looks.append(Look(part, p, slice_looks.material_gap(own, rest), {"rest": 1 - rest}))
    widest: dict[str, Look] = {}
    for look in sorted(_clear(whole.design, looks), key=lambda look: -look.gap):
        errors = slice_looks.errors_by_kind_of_sample(look.part.measurement)
        elsewhere = by_class.without(errors)
        at_its_mix, expected, _ = gaps.higher_for_its_mix(design, errors, elsewhere)
        if 2 * errors.whole[elsewhere.whole > 0].sum() < errors.whole.sum():
            widest.setdefault(
                look.part.column, replace(look, values=look.values | {"confounded": True})
            )
        elif at_its_mix - expected < look.gap / 2:
            widest.setdefault(look.part.column, look)
    for look in widest.values():
        yield Finding("case-mix", "note", {**_place(look), **look.values})


def _clear(design: Design, looks: Sequence[Look]) -> list[Look]:
    """Those that matter and are more than luck, with a p that allows for all the looks."""
    adjusted = zip(looks, holm([look.p for look in looks]), strict=True)
    return [replace(look, p=p) for look, p in adjusted if look.gap and design.is_clear(p)]


def _place(look: Look) -> dict[str, str]:
    return {"column": look.part.column, "value": look.part.value}
