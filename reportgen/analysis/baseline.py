"""How a model stands against the best constant answer."""

import numpy as np

from reportgen.analysis.measurement import Measurement
from reportgen.record.types import Baseline


def judge_baseline(whole: Measurement) -> Baseline:
    by_answer, constant = whole.margins.by_answer, whole.metrics["majority_baseline"].value
    answer, truths = whole.names(int(by_answer.argmax())), int(np.count_nonzero(by_answer))
    low, high = whole.exact.ends()
    assert constant is not None
    if truths == 1:
        return Baseline(answer, "one-class")
    if low > constant:
        return Baseline(answer, "above")
    if _beats_chance(whole, truths):
        return Baseline(answer, "accuracy-misleads")
    return Baseline(answer, "below" if high < constant else "not-shown")


def _beats_chance(whole: Measurement, truths: int) -> bool:
    if whole.task.kind != "multilabel":
        return whole.metrics["balanced_accuracy"].ends()[0] > 1 / truths
    lows = [(result.recall.low, result.specificity.low) for result in whole.per_class.values()]
    labels_beat_it = [
        recall + specificity > 1 for recall, specificity in lows if recall and specificity
    ]
    return 2 * sum(labels_beat_it) > len(labels_beat_it)
