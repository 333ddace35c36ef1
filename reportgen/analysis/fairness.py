"""How each protected group fares against a reference group."""

from collections.abc import Iterator, Sequence

from reportgen.analysis.measurement import Measurement, Model, SliceMeasurement
from reportgen.inference import gaps
from reportgen.inference.design import Design
from reportgen.inference.ratios import ratio_of
from reportgen.inference.share import Share
from reportgen.metrics.per_class import FNR, IMPACT_RATIO
from reportgen.record.conventions import FOUR_FIFTHS, SMALL_SLICE
from reportgen.record.estimates import Estimate
from reportgen.record.types import GroupOutcome
from reportgen.settle.dataset import Dataset


def fairness_of(dataset: Dataset, model: Model) -> list[GroupOutcome]:
    groups = {
        column: [part for part in model.slices if part.column == column]
        for column in dataset.references
    }
    looks = sum(_looks(len(groups[column]), named) for column, named in dataset.references.items())
    design = model.whole.design.allowing_for(looks)
    return [
        outcome
        for column, named in dataset.references.items()
        if dataset.favourable is not None
        for outcome in _outcomes(design, groups[column], dataset.favourable, named)
    ]


def _looks(groups: int, named_reference: str | None) -> int:
    """If the reference is picked for its high rate, any pair of groups could have stood out."""
    return groups - 1 if named_reference else groups * (groups - 1) // 2


def _outcomes(
    for_all_looks: Design, parts: Sequence[SliceMeasurement], favourable: int, named: str | None
) -> Iterator[GroupOutcome]:
    rates = {
        part.value: part.measurement.sample.share(lambda m: (m.predicted, m.support + m.negatives))[
            favourable
        ]
        for part in parts
    }
    reference = _most_favoured(parts, rates) if named is None else named
    for part in parts:
        own, rate, is_clear = part.measurement, rates[part.value], False
        ratio = Estimate(None, reason=IMPACT_RATIO.undefined)
        if rates[reference].value > 0 and part.value == reference:
            ratio = Estimate(1.0, 1.0, 1.0, part=float(rate.value), whole=float(rate.value))
        elif rates[reference].value > 0:
            ratio = ratio_of(own.design, rate, rates[reference])
            p = (
                2
                * float(gaps.higher(for_all_looks, rates[reference], rate).p)
                * for_all_looks.looks
            )
            is_clear = for_all_looks.is_clear(p) and ratio.ends()[1] < 1
        is_low = ratio.value is not None and ratio.value < FOUR_FIFTHS - 1e-12
        denied = own.sample.share(FNR.formula.fraction)[favourable]
        favoured = own.sample.share(lambda m: (m.fp, m.negatives))[favourable]
        yield GroupOutcome(
            column=part.column,
            value=part.value,
            reference=reference,
            reference_was_given=named is not None,
            favourable_rate=_estimate(own, rate, "no-samples"),
            impact_ratio=ratio,
            wrongly_denied=_estimate(own, denied, "never-true"),
            wrongly_favoured=_estimate(own, favoured, "no-negatives"),
            # A blank is no group, and a cut that was only assumed is not the model's.
            disadvantaged=is_low and is_clear and bool(part.value) and not own.cut_is_assumed,
        )


def _most_favoured(parts: Sequence[SliceMeasurement], rates: dict[str, Share]) -> str:
    """A small group would often win by luck, and a blank is no group."""
    return max(
        parts,
        key=lambda part: (
            bool(part.value),
            part.measurement.n >= SMALL_SLICE,
            float(rates[part.value].value),
            part.measurement.n,
        ),
    ).value


def _estimate(own: Measurement, share: Share, undefined: str) -> Estimate:
    if not share.whole > 0:
        return Estimate(None, reason=undefined)
    low, high = map(float, own.design.interval(share))
    return Estimate(
        float(share.value), low, high, "wilson", part=float(share.part), whole=float(share.whole)
    )
