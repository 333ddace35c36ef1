"""Every metric. A new one is a declaration in its family's module and a template in terms/."""

from reportgen.metrics import ordinal, overall, per_class, score_metrics

LABEL_METRICS = (*overall.METRICS, *per_class.METRICS, *ordinal.METRICS)

# Which way is better, for every key that a record's `metrics` can hold.
DIRECTIONS: dict[str, str] = {
    **{metric.key: metric.better for metric in LABEL_METRICS},
    **{metric.key: metric.better for metric in per_class.RATIOS},
    **{metric.key: metric.better for metric in score_metrics.AREAS},
    **{metric.key: metric.better for metric in score_metrics.ROW_METRICS},
    "ece": "lower",
}
PER_CLASS_KEYS = (
    *(metric.key for metric in per_class.FOR_EVERY_CLASS),
    *(metric.key for metric in score_metrics.AREAS),
)
