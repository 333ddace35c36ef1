"""Findings on single classes, and on pairs of them."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.findings.evidence import FEW_SAMPLES, NAMED, Evidence
from reportgen.arrays import group, ratio
from reportgen.inference import gaps
from reportgen.inference.significance import holm
from reportgen.metrics.overall import ACCURACY
from reportgen.metrics.per_class import FNR, RECALL
from reportgen.record.estimates import amount
from reportgen.record.types import Finding

_WEAK_CLASSES_NAMED = 10
_WEAK_CLASS_GAP = 0.10
_PAIR_SHARE = 0.15


def swapped_classes(evidence: Evidence) -> Iterator[Finding]:
    whole, cells, design = evidence.whole, evidence.whole.cells, evidence.whole.design
    if whole.task.kind == "multilabel":
        return
    of_its_class = ratio(cells.amounts.weight, whole.margins.support[cells.truth], 0.0)
    sizes = design.size_of(whole.sample.share(RECALL.formula.fraction))
    is_most = design.is_clearly_above(of_its_class, sizes[cells.truth], 0.5)
    swaps = is_most & ~cells.is_right & (cells.pred < whole.task.no_answer)
    goes_to = dict(zip(cells.truth[swaps].tolist(), cells.pred[swaps].tolist(), strict=True))
    pairs = [(a, b) for a, b in goes_to.items() if a < b and goes_to.get(b) == a]
    if pairs:
        first, second = (whole.classes[index] for index in pairs[0])
        yield Finding(
            "swapped-classes", "problem", {"first": first, "second": second, "pairs": len(pairs)}
        )


def absent_classes(evidence: Evidence) -> Iterator[Finding]:
    whole, margins = evidence.whole, evidence.whole.margins
    for code, has, lacks in (
        ("never-predicted", margins.support, margins.predicted),
        ("never-true", margins.predicted, margins.support),
    ):
        absent = np.flatnonzero((has > 0) & (lacks == 0))
        absent = absent[np.argsort(-has[absent], kind="stable")]
        if len(absent):
            labels = [whole.classes[index] for index in absent[:NAMED].tolist()]
            samples = amount(float(has[absent].sum()))
            is_grave = code == "never-predicted" and samples >= FEW_SAMPLES
            values = {"labels": labels, "classes": len(absent), "samples": samples}
            yield Finding(code, "problem" if is_grave else "check", values)


def weak_class(evidence: Evidence) -> Iterator[Finding]:
    whole, design = evidence.whole, evidence.whole.design
    missed = whole.sample.share(FNR.formula.fraction)
    overall = missed.pooled()
    rest = overall.without(missed)
    p = gaps.higher(design.allowing_for(whole.task.classes), missed, rest).p
    is_clear = design.is_clear(np.array(holm(p.tolist())))
    matters = missed.value - overall.value >= _WEAK_CLASS_GAP
    if whole.task.kind == "binary":  # any cut favours one class, and the verdict gives both
        matters &= missed.value > 0.5
    weak = np.flatnonzero(is_clear & matters & (whole.margins.predicted > 0))
    if len(weak):
        worst, *others = weak[np.argsort(-missed.value[weak], kind="stable")].tolist()
        values = {
            "label": whole.classes[worst],
            "classes": len(weak),
            "labels": [whole.classes[at] for at in others[:_WEAK_CLASSES_NAMED]],
            "rest": 1 - float(rest.value[worst]),
        }
        yield Finding("weak-class", "check", values)


def confused_pair(evidence: Evidence) -> Iterator[Finding]:
    whole, cells, design = evidence.whole, evidence.whole.cells, evidence.whole.design
    mistaken = ~cells.is_right & (cells.pred < whole.task.no_answer)
    classes, weights = int(np.count_nonzero(whole.margins.occurs)), cells.amounts.weight[mistaken]
    if whole.task.kind != "multiclass" or classes < 3 or not weights.sum():
        return
    truth, pred, errors = (
        cells.truth[mistaken],
        cells.pred[mistaken],
        cells.amounts[~cells.is_right],
    )
    pair, (first, second) = group([np.minimum(truth, pred), np.maximum(truth, pred)])
    by_pair, pairs = np.bincount(pair, weights), classes * (classes - 1) // 2
    top = int(by_pair.argmax())
    share, size = float(by_pair[top] / errors.weight.sum()), design.size(errors)
    size /= float(design.effect_on(whole.sample.share(ACCURACY.formula.fraction)))
    matters = share >= max(_PAIR_SHARE, 1.5 / pairs) and share * size >= FEW_SAMPLES
    if matters and design.allowing_for(pairs).is_clearly_above(share, size, 1 / pairs):
        names = {"first": whole.classes[first[top]], "second": whole.classes[second[top]]}
        yield Finding("confused-pair", "check", {**names, "share": share})
