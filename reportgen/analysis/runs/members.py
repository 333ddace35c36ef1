"""The runs of an experiment: their names, and the pools that --by makes of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from reportgen.errors import Advice, ReportgenError, did_you_mean, listed, quoted
from reportgen.inference.between_runs import Figure
from reportgen.record.estimates import NO_SCORES, Estimate
from reportgen.record.types import Evaluation
from reportgen.text.facts import is_fold, is_seed, stated, varying


class Member(Struct, frozen=True):
    """A run. `names` are what it could be called, the best first.

    `written` is the time of its file, if only a folder's listing gave it its place in the order.
    """

    model: Evaluation
    names: tuple[str, ...]
    source: str
    facts: dict[str, str]
    written: float | None = None

    @property
    def name(self) -> str:
        return self.names[0]

    def figure(self, key: str) -> Figure:
        estimate, folds = self.model.metrics.get(key), self.model.folds
        # Over a long tail, this figure is so biased that no test of a difference holds.
        is_too_thin = key == "average_precision" and estimate and estimate.reason == "long-tail"
        return self.figure_from(
            estimate, folds.without.get(key) if folds and not is_too_thin else None
        )

    def figure_from(self, estimate: Estimate | None, without: list[float] | None = None) -> Figure:
        estimate = estimate or NO_SCORES
        return Figure(estimate, without, self.model.effective_n or self.model.n)


class Pooled(NamedTuple):
    """Runs that count as one, by their places in a test set."""

    name: str
    places: list[int]


def grouped[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """In the order in which each key first appears."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def with_distinct_names(members: Sequence[Member]) -> list[Member]:
    """Runs that share a name go by their next one. If all have one title, it names none of them."""
    names = [list(member.names) for member in members]
    for _ in range(max(map(len, names)) - 1):
        counts = Counter(own[0] for own in names)
        for own in names:
            if counts[own[0]] > 1 and len(own) > 1:
                first = own.pop(0)
                if len(counts) > 1 and first not in own[0]:
                    own[0] = f"{first} ({own[0]})"
    counts = Counter(own[0] for own in names)
    return [
        replace(member, names=(own[0] if counts[own[0]] == 1 else f"{own[0]} ({at})",))
        for at, (member, own) in enumerate(zip(members, names, strict=True), 1)
    ]


def facts_to_pool_by(members: Sequence[Member], asked: Sequence[str]) -> list[str]:
    known = list(dict.fromkeys(fact for member in members for fact in member.facts))
    parts = ([fact] if fact in known else re.split(r"\s*[+,]\s*", fact) for fact in asked)
    facts = list(dict.fromkeys(fact for part in parts for fact in part))
    for fact in facts:
        if fact not in known:
            have = f"They have {listed(known, 20)}." if known else "Give them some with --meta."
            raise ReportgenError(
                f"No run has the fact {quoted(fact)}.{did_you_mean(fact, known)} {have}"
            )
    if facts and all(is_seed(fact) or is_fold(fact) for fact in facts):
        _refuse_pooling_unlike_runs(members, facts[0])
    return facts


def _refuse_pooling_unlike_runs(members: Sequence[Member], fact: str) -> None:
    others = varying([member.facts for member in members])
    others = [other for other in others if not (is_seed(other) or is_fold(other))]
    if others:
        raise ReportgenError(
            f"--by {quoted(fact)} would pool different models that happen to share that fact. "
            "Name the facts that runs of one configuration have in common.",
            Advice("If these make a configuration", {"by": others[:6]}, replaces="by"),
        )


def pools_of(members: Sequence[Member], by: Sequence[str]) -> list[Pooled]:
    """A run that has none of the facts stands alone."""

    def shared(place: int) -> Hashable:
        values = tuple(members[place].facts.get(fact) for fact in by)
        return values if any(values) else place

    pools = grouped(range(len(members)), shared)
    return [Pooled(_pool_name(members[places[0]], by), places) for places in pools]


def _pool_name(member: Member, by: Sequence[str]) -> str:
    parts = [stated(fact, value) for fact in by if (value := member.facts.get(fact))]
    return ", ".join(parts) or member.name
