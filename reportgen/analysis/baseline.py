"""How a model stands against the best constant answer."""

import numpy as np

from reportgen.analysis.measurement import Measurement
from reportgen.analysis.primary import has_ranking
from reportgen.record.types import Baseline


def judge_baseline(whole: Measurement) -> Baseline:
    by_answer, constant = whole.margins.by_answer, whole.metrics["majority_baseline"].value
    answer, truths = whole.names(int(by_answer.argmax())), int(np.count_nonzero(by_answer))
    low, high = whole.exact.ends()
    assert constant is not None
    if truths == 1:
        return Baseline(answer, "one-class")
    if whole.cut_is_assumed and has_ranking(whole):
        ranks = whole.metrics["roc_auc"].ends()[0] > 0.5
        return Baseline(answer, "ranks" if ranks else "ranking-not-shown")
    if low > constant:
        return Baseline(answer, "above")
    reading = whole.observations.readings.get(whole.model)
    has_another_aim = reading is not None and reading.aim is not None
    can_mislead = whole.is_uneven or whole.task.kind == "multilabel" or has_another_aim
    if can_mislead and _beats_chance(whole, truths):
        return Baseline(answer, "accuracy-misleads")
    return Baseline(answer, "below" if high < constant else "not-shown")


def _beats_chance(whole: Measurement, truths: int) -> bool:
    if whole.task.kind != "multilabel":
        balanced = whole.metrics["balanced_accuracy"]
        # It has no interval among very many rare classes, where chance is next to nothing.
        return (balanced.low or (balanced.value or 0) / 2) > 1 / truths
    lows = [(result.recall.low, result.specificity.low) for result in whole.per_class.values()]
    labels_beat_it = [
        recall + specificity > 1 for recall, specificity in lows if recall and specificity
    ]
    return 2 * sum(labels_beat_it) > len(labels_beat_it)
