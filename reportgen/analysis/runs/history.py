"""The runs of one test set in order, and what lies behind their latest drop."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from reportgen.analysis.runs.contest import Stage, StageTests
from reportgen.analysis.runs.members import Member, Pooled
from reportgen.inference.design import Design
from reportgen.metrics.catalogue import METRICS, direction
from reportgen.metrics.metric import OfCounts
from reportgen.record.estimates import Amount, Estimate
from reportgen.record.runs import Drop, Fall, Recovery, Step
from reportgen.record.types import Evaluation

_FALLS_LISTED = 5
Part = tuple[str | None, str]  # a slice's column and value, or no column and a class
Parts = Callable[[Evaluation], Iterator[tuple[Part, Amount, Estimate | None]]]


def steps_of(
    members: Sequence[Member],
    pools: Sequence[Pooled],
    stages: Sequence[Stage],
    tests: StageTests,
    designs: tuple[Design, Design],
) -> list[Step]:
    """The second design allows for the number of comparisons."""
    plain, widened = designs
    return [
        Step(
            name=pools[stage.pool].name,
            date=members[stage.places[0]].model.document.date,
            runs=stage.places,
            estimate=tests.estimate(plain, at),
            against=stage.against,
            change=None if stage.against is None else tests.change(widened, stage.against, at),
        )
        for at, stage in enumerate(stages)
    ]


def latest_drop(
    key: str, members: Sequence[Member], steps: Sequence[Step], tests: StageTests, design: Design
) -> Drop | None:
    drops = [at for at, step in enumerate(steps) if step.change and step.change.verdict == "worse"]
    if not drops:
        return None
    at, against = drops[-1], steps[drops[-1]].against or 0
    before, after = ([members[run].model for run in steps[own].runs] for own in (against, at))
    of_counts = isinstance(METRICS[key].formula, OfCounts)
    class_key = "recall" if of_counts else "roc_auc"

    def classes(model: Evaluation) -> Iterator[tuple[Part, Amount, Estimate | None]]:
        if of_counts or model.task != "binary":  # two classes share one area
            for label, result in model.per_class.items():
                yield (None, label), result.support, result.get(class_key)

    def slices(model: Evaluation) -> Iterator[tuple[Part, Amount, Estimate | None]]:
        for part in model.slices:
            yield (part.column, part.value), part.n, part.metrics.get(key)

    in_classes = _falls(class_key, classes, before, after)
    lost = [fall.n * (fall.before - fall.after) for fall in in_classes]
    return Drop(
        step=at,
        classes=in_classes[:_FALLS_LISTED],
        slices=_falls(key, slices, before, after)[:_FALLS_LISTED],
        share_of_first=lost[0] / sum(lost) if lost and of_counts else None,
        recovery=_recovery(key, steps, at, tests, design),
    )


def _falls(
    key: str, parts_of: Parts, before: Sequence[Evaluation], after: Sequence[Evaluation]
) -> list[Fall]:
    """The clearest first: a fall counts for more where it rests on more samples."""
    sizes: dict[Part, Amount] = {}

    def means(models: Sequence[Evaluation]) -> dict[Part, float]:
        values = defaultdict(list)
        for model in models:
            for part, size, estimate in parts_of(model):
                if estimate and estimate.value is not None:
                    values[part].append(estimate.value)
                    sizes[part] = size
        return {part: fmean(own) for part, own in values.items() if len(own) == len(models)}

    old, new, sign = means(before), means(after), direction(key)
    falls = [
        Fall(*part, sizes[part], key, old[part], new[part])
        for part in old
        if part in new and sign * (old[part] - new[part]) > 1e-12
    ]
    return sorted(falls, key=lambda fall: -abs(fall.before - fall.after) * math.sqrt(fall.n))


def _recovery(
    key: str, steps: Sequence[Step], drop: int, tests: StageTests, design: Design
) -> Recovery | None:
    """How the last step that follows from the drop stands against the one before the drop."""
    since = {drop}
    for at, step in enumerate(steps):
        if step.against in since and step.estimate.value is not None:
            since.add(at)
    change = tests.change(design, steps[drop].against or 0, max(since))
    if len(since) == 1 or change is None:
        return None
    if change.value * direction(key) >= 0:
        return "recovered"
    return "not-recovered" if change.verdict == "worse" else "unclear"
