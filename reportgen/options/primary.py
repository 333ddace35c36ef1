"""Check --primary."""

from reportgen.errors import UsageError, quoted
from reportgen.metrics.catalogue import metric_named
from reportgen.metrics.metric import BetweenGroups, MeanOverBins, RatioOfRates, WidestGap
from reportgen.options.requirements import no_such_metric
from reportgen.options.spec import Spec


def with_primary_keys(spec: Spec) -> Spec:
    """With each name, such as sensitivity, as its metric's key."""
    keys = tuple(dict.fromkeys(map(_key, spec.primary)))
    if len(keys) > 2:
        raise UsageError(f"--primary is given {len(keys)} times. Give it once or twice.")
    return spec.with_options(primary=keys)


def _key(name: str) -> str:
    metric = metric_named(name)
    if metric is None:
        raise UsageError(f"--primary {quoted(name)}: {no_such_metric(name)}")
    if metric.better == "neither":
        raise UsageError(
            f"--primary {quoted(name)} cannot decide a verdict, "
            "since neither a higher nor a lower value of this metric is better. Choose another "
            "metric."
        )
    if isinstance(metric.formula, MeanOverBins | RatioOfRates | WidestGap | BetweenGroups):
        raise UsageError(
            f"--primary {quoted(name)} cannot decide a verdict, "
            "since reportgen has no statistical test for a difference in this metric. Choose "
            "another metric."
        )
    return metric.key
