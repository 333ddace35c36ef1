"""Findings on slices. Each is tested against the rest, allowing for how many were looked at."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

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
    for look in worse:
        about_risk = look.values["metric"] == "observed_expected"
        by_finding.setdefault((look.part.column, about_risk), []).append(look)
    for own in by_finding.values():
        widest, names = max(own, key=lambda look: look.gap), [look.part.value for look in own]
        values = {
            **_place(widest),
            **widest.values,
            "p": widest.p,
            "worse": list(dict.fromkeys(names)),
        }
        yield Finding("slice-gap", "problem", values)
    if not whole.cut_is_assumed:
        yield from _case_mix(design, whole, slices, {look.part.column for look in worse})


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
