"""The classes and slices in which a model does worse than the baseline, on any kind of error."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reportgen.analysis.differences import Challenge, MeasuredPair
from reportgen.inference.design import Design
from reportgen.inference.moves import Moves
from reportgen.inference.significance import holm
from reportgen.metrics.overall import ACCURACY
from reportgen.record.comparison import Change
from reportgen.record.conventions import CHANGES_LISTED, CLASSES_PER_SLICE
from reportgen.record.types import exact_key


def worse_classes(challenge: Challenge) -> list[Change]:
    pair = challenge.whole
    if _cut_is_assumed(pair):
        return []
    if pair.before.task.kind == "binary":
        # These are recall and specificity, which the table of differences tests one by one.
        recalls = _in_each_class(pair, pair.design, "recall", pair.of_labels.moves_in_each_class())
        return _worst([change for look in recalls for change in _judged(pair.design, [look])])
    design = pair.design.allowing_for(2 * pair.before.task.classes)
    looks = [
        *_in_each_class(pair, design, "recall", pair.of_labels.moves_in_each_class()),
        *_in_each_class(pair, design, "specificity", pair.of_labels.moves_in_false_alarms()),
    ]
    return _worst(_judged(pair.design, looks))


def worse_slices(challenge: Challenge) -> list[Change]:
    classes = challenge.whole.before.task.classes
    by_class = classes <= CLASSES_PER_SLICE
    design = challenge.whole.design.allowing_for(len(challenge.slices) * (1 + by_class * classes))
    looks = []
    for part, pair in zip(challenge.model.slices, challenge.slices, strict=True):
        own = _of_ranking(pair) if _cut_is_assumed(pair) else _of_errors(pair, design, by_class)
        looks += [replace(change, column=part.column, value=part.value) for change in own]
    return _worst(_judged(challenge.whole.design, looks))


def _cut_is_assumed(pair: MeasuredPair) -> bool:
    return pair.before.cut_is_assumed or pair.after.cut_is_assumed


def _of_errors(pair: MeasuredPair, design: Design, by_class: bool) -> Iterator[Change]:
    moves, key = pair.of_labels.moves(ACCURACY.formula, 0), exact_key(pair.before.task.kind)
    before, after = (
        float(own.margins.right / own.margins.total) for own in (pair.before, pair.after)
    )
    yield _change("", key, before, after, moves, 0, moves.p_values(design)[0])
    if by_class:
        for change in _in_each_class(pair, design, "recall", pair.of_labels.moves_in_each_class()):
            yield replace(change, label=change.value)


def _of_ranking(pair: MeasuredPair) -> Iterator[Change]:
    if (paired := pair.of_scores.get("roc_auc")) and (scored := paired.scored):
        own_p = 1.0 if paired.p == 1 else paired.p / pair.design.looks
        yield Change(None, "", scored.n, scored.before, scored.after, 0, 0, own_p, False, "roc_auc")


def _in_each_class(pair: MeasuredPair, design: Design, key: str, moves: Moves) -> Iterator[Change]:
    for at, (name, p) in enumerate(zip(pair.before.classes, moves.p_values(design), strict=True)):
        before, after = (own.per_class[name][key].value for own in (pair.before, pair.after))
        if before is not None and after is not None:
            yield _change(name, key, before, after, moves, at, p)


def _change(
    name: str, key: str, before: float, after: float, moves: Moves, at: int, p: float
) -> Change:
    """Its p does not yet allow for any other look."""
    n, fixed, broken = (
        round(float(sums.samples[at])) for sums in (moves.every, moves.gained, moves.lost)
    )
    has_lost = moves.lost.weight[at] > moves.gained.weight[at]
    return Change(None, name, n, before, after, fixed, broken, p if has_lost else 1.0, False, key)


def _judged(design: Design, looks: Sequence[Change]) -> list[Change]:
    """Those that fell, the strongest evidence first, allowing for the looks and for the models."""
    adjusted = [min(p * design.looks, 1.0) for p in holm([look.p for look in looks])]
    fallen = [
        (look, p) for look, p in zip(looks, adjusted, strict=True) if look.after < look.before
    ]
    fallen.sort(key=lambda each: (each[0].p, each[0].after - each[0].before))
    return [replace(look, p=p, clear=design.is_clear(p)) for look, p in fallen]


def _worst(changes: Sequence[Change]) -> list[Change]:
    """One for each class or slice."""
    first: dict[tuple[str | None, str], Change] = {}
    for change in sorted(changes, key=lambda change: change.p):
        first.setdefault((change.column, change.value), change)
    return list(first.values())[:CHANGES_LISTED]
