"""Metrics of one class against the rest. With two classes, the positive one's are headlines."""

from functools import partial

from reportgen.metrics.metric import Metric, RatioMetric

_rate = partial(Metric, interval="wilson", tasks=("binary",), per_class=True)

PRECISION = _rate("precision", lambda c: (c.tp, c.predicted), undefined="never-predicted")
RECALL = _rate("recall", lambda c: (c.tp, c.support), undefined="never-true")
F1 = _rate(
    "f1",
    lambda c: (2 * c.tp, c.support + c.predicted),
    interval="wilson-jaccard",
    undefined="never-occurs",
)
SPECIFICITY = _rate("specificity", lambda c: (c.tn, c.negatives), undefined="no-negatives")
NPV = _rate("npv", lambda c: (c.tn, c.ruled_out), undefined="never-ruled-out")
FPR = _rate(
    "fpr", lambda c: (c.negatives - c.tn, c.negatives), undefined="no-negatives", better="lower"
)
FNR = _rate("fnr", lambda c: (c.fn, c.support), undefined="never-true", better="lower")
SELECTION_RATE = _rate(
    "selection_rate", lambda c: (c.predicted, c.support + c.negatives), better="neither"
)

FOR_EVERY_CLASS = (PRECISION, RECALL, F1, SPECIFICITY)
METRICS = (*FOR_EVERY_CLASS, NPV, FPR, FNR, SELECTION_RATE)
RATIOS = (
    RatioMetric("lr_positive", RECALL, FPR, "no-false-positives", "higher"),
    RatioMetric("lr_negative", FNR, SPECIFICITY, "no-true-negatives", "lower"),
)
