"""The part of a record that describes the slices."""

from collections.abc import Collection

from reportgen.analysis.measurement import SliceMeasurement
from reportgen.record.conventions import CLASSES_PER_SLICE, SMALL_SLICE
from reportgen.record.types import Gap, Slice

_GAP_METRICS = ("selection_rate", "fpr", "fnr")


def describe_slice(part: SliceMeasurement, only_protected: Collection[str]) -> Slice:
    own = part.measurement
    return Slice(
        column=part.column,
        value=part.value,
        n=own.n,
        small=own.n < SMALL_SLICE,
        matrix=own.matrix,
        metrics=own.metrics,
        per_class=own.per_class if len(own.classes) <= CLASSES_PER_SLICE else {},
        only_for_fairness=part.column in only_protected,
    )


def gaps(slices: list[Slice]) -> list[Gap]:
    """Small slices would be the extremes by chance, so they count only if there are no others."""
    widest = []
    for column in dict.fromkeys(part.column for part in slices):
        own = [part for part in slices if part.column == column]
        large = [part for part in own if not part.small]
        for metric in _GAP_METRICS:
            rates = {
                part.value: rate
                for part in (large if len(large) > 1 else own)
                if metric in part.metrics and (rate := part.metrics[metric].value) is not None
            }
            if len(rates) > 1:
                lowest, *_, highest = sorted(rates, key=rates.__getitem__)
                widest.append(Gap(column, metric, highest, lowest, rates[highest] - rates[lowest]))
    return widest
