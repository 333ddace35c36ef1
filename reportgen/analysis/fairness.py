"""How each protected group fares against a reference group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportgen.analysis.measurement import Measurement, Model
from reportgen.inference import gaps
from reportgen.inference.design import Design
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.ratios import ratio_of
from reportgen.inference.share import Share
from reportgen.metrics.per_class import FNR, IMPACT_RATIO
from reportgen.record.conventions import FOUR_FIFTHS, SMALL_SLICE
from reportgen.record.estimates import Estimate
from reportgen.record.types import GroupOutcome
from reportgen.settle.dataset import Dataset


class _Group(NamedTuple):
    """`n` and `rate` cover all its samples, and `labelled` those that have a truth, if any."""

    column: str
    value: str
    n: int
    rate: Share
    labelled: Measurement | None


def fairness_of(dataset: Dataset, model: Model) -> list[GroupOutcome]:
    if (favourable := dataset.favourable) is None:
        return []
    labelled = {(part.column, part.value): part.measurement for part in model.slices}
    groups: dict[str, list[_Group]] = {column: [] for column in dataset.references}
    for part in dataset.protected_groups:
        sample = LabelSample(part.observations.model_cells(model.whole.model))
        rate = sample.share(lambda m: (m.predicted, m.support + m.negatives))[favourable]
        n, own = (
            round(float(sample.cells.amounts.samples.sum())),
            labelled.get((part.column, part.value)),
        )
        groups[part.column].append(_Group(part.column, part.value, n, rate, own))

    looks = sum(_looks(len(groups[column]), named) for column, named in dataset.references.items())
    return [
        outcome
        for column, named in dataset.references.items()
        for outcome in _outcomes(model.whole, looks, groups[column], favourable, named)
    ]


def _looks(groups: int, named_reference: str | None) -> int:
    """If the reference is picked for its high rate, any pair of groups could have stood out."""
    return groups - 1 if named_reference else groups * (groups - 1) // 2


def _outcomes(
    whole: Measurement, looks: int, groups: Sequence[_Group], favourable: int, named: str | None
) -> Iterator[GroupOutcome]:
    design, by_value = whole.design, {group.value: group for group in groups}
    reference = max(groups, key=_merit_as_reference) if named is None else by_value[named]
    for group in groups:
        rivals = groups if group is reference else [reference]
        is_behind = any(_is_clearly_behind(design, looks, group, rival) for rival in rivals)
        denied = favoured = Estimate(None, reason="no-truth")
        if own := group.labelled:
            misses = own.sample.share(FNR.formula.fraction)[favourable]
            alarms = own.sample.share(lambda m: (m.fp, m.negatives))[favourable]
            denied = _estimate(design, misses, "never-true")
            favoured = _estimate(design, alarms, "no-negatives")
        yield GroupOutcome(
            column=group.column,
            value=group.value,
            reference=reference.value,
            reference_was_given=named is not None,
            n=group.n,
            unlabelled=group.n - (own.n if own else 0),
            favourable_rate=_estimate(design, group.rate, "no-samples"),
            impact_ratio=_ratio(design, group, reference),
            wrongly_denied=denied,
            wrongly_favoured=favoured,
            disadvantaged=is_behind and not whole.cut_is_assumed,
        )


def _merit_as_reference(group: _Group) -> tuple[bool, bool, float, int]:
    """A blank is no group, and a small one would often have the highest rate by luck."""
    return bool(group.value), group.n >= SMALL_SLICE, float(group.rate.value), group.n


def _ratio(design: Design, group: _Group, reference: _Group) -> Estimate:
    rate = float(reference.rate.value)
    if rate == 0:
        return Estimate(None, reason=IMPACT_RATIO.undefined)
    if group is reference:
        return Estimate(1.0, 1.0, 1.0, part=rate, whole=rate)
    return ratio_of(design, group.rate, reference.rate)


def _is_clearly_behind(design: Design, looks: int, group: _Group, rival: _Group) -> bool:
    is_low = group.rate.value < FOUR_FIFTHS * rival.rate.value - 1e-12
    if not (is_low and group.value and rival.value):
        return False
    for_all_looks = design.allowing_for(looks)
    p = 2 * float(gaps.higher(for_all_looks, rival.rate, group.rate).p) * for_all_looks.looks
    return bool(design.is_clear(p)) and ratio_of(design, group.rate, rival.rate).ends()[1] < 1


def _estimate(design: Design, share: Share, undefined: str) -> Estimate:
    if not share.whole > 0:
        return Estimate(None, reason=undefined)
    low, high = map(float, design.interval(share))
    return Estimate(
        float(share.value), low, high, "wilson", part=float(share.part), whole=float(share.whole)
    )
