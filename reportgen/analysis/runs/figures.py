"""Choose the figures that runs are ranked by, and refuse runs whose figures are not alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

from reportgen.analysis.runs.members import Member
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.league import rival_positives


def primary_of_runs(members: Sequence[Member], given: Sequence[str]) -> list[str]:
    """By default the runs' own. Accuracy gives way, since it suits only even classes."""
    models = [member.model for member in members]
    for key in given:
        if not any(key in model.metrics for model in models):
            own = models[-1].metrics
            hint = f"For the mean over the classes, give macro_{key}."
            hint = hint if f"macro_{key}" in own else f"The last has {listed(own, 50)}."
            raise ReportgenError(f"--primary {quoted(key)}: no run has that figure. {hint}")
    if given:
        if not any(all(key in model.metrics for key in given) for model in models):
            raise ReportgenError(f"No run has both {quoted(given[0])} and {quoted(given[1])}.")
        return list(given)
    votes = Counter(tuple(model.primary) for model in models)
    shared = [
        keys
        for keys, _ in votes.most_common()
        if all(key in METRICS and key in model.metrics for key in keys for model in models)
    ]
    shared.sort(key=lambda keys: keys in (("accuracy",), ("subset_accuracy",)))
    return list(shared[0]) if shared else ["macro_f1"]


def check_alike(members: Sequence[Member], keys: Iterable[str]) -> None:
    by_level = {member.model.provenance.level: member for member in members}
    if len(by_level) > 1:
        (level, first), (other_level, second), *_ = by_level.items()
        raise ReportgenError(
            f"The intervals of {first.source} are at the level {level:g}, and those of "
            f"{second.source} at {other_level:g}. Make the records with one --level."
        )
    for key in keys:
        if classes := rival_positives(key, [member.model for member in members]):
            first, second = (
                next(member for member in members if member.model.positive == label)
                for label in classes
            )
            raise ReportgenError(
                f"The runs cannot be compared on {key}, since {first.source} looks for "
                f"{quoted(classes[0])} and {second.source} for {quoted(classes[1])}. "
                "Make the records with one --positive."
            )
