"""Tell which runs were tested on the same samples, and what to call each test set."""

import re
from collections.abc import Hashable, Sequence
from statistics import fmean, stdev

from reportgen.analysis.runs.members import Member, grouped
from reportgen.record.runs import AcrossFolds, TestSet
from reportgen.record.types import Evaluation, PairedBy
from reportgen.text.facts import fold_in, is_fold, is_seed, stated, without_fold
from reportgen.text.spelling import plain

_USUAL_FACTS = ("testset", "dataset", "split", "data", "site", "cohort", "fold", "prefix")
_FEWEST_UNNAMED_FOLDS = 3


def class_sizes(model: Evaluation) -> Hashable:
    sizes = ((label, f"{own.support:.9g}") for label, own in model.per_class.items() if own.support)
    return model.n, frozenset(sizes)


def paired_by(model: Evaluation) -> PairedBy:
    return model.folds.by if model.folds else "nothing"


def by_test_set(members: Sequence[Member]) -> list[list[Member]]:
    """A record without folds joins the test set that has its class sizes, if only one has."""

    def identity(member: Member) -> Hashable:
        folds = member.model.folds
        if folds and folds.by in ("id", "group"):
            return folds.fingerprint
        # Stratified folds can have the same classes in the same order.
        if folds and folds.by == "position":
            return folds.fingerprint, _fold(member)
        return class_sizes(member.model), _fold(member)

    known: dict[Hashable, set[Hashable]] = {}
    for member in members:
        if paired_by(member.model) != "nothing":
            alike = known.setdefault((class_sizes(member.model), _fold(member)), set())
            alike.add(identity(member))

    def settled(member: Member) -> Hashable:
        own = identity(member)
        return next(iter(known[own])) if len(known.get(own, ())) == 1 else own

    return grouped(members, settled)


def _fold(member: Member) -> str | None:
    """Which fold of a cross-validation its facts or its name say that it is."""
    as_a_fact = next((value for fact, value in member.facts.items() if is_fold(fact)), None)
    return as_a_fact or fold_in(" ".join(member.names))


def names_of(test_sets: Sequence[Sequence[Member]], by: Sequence[str]) -> list[str | None]:
    """From a fact, or else a file, that all the runs of each test set share and no others have."""
    if len(test_sets) == 1:
        return [None]
    facts = [fact for fact in test_sets[0][0].facts if fact not in by and not is_seed(fact)]
    # With one run on each, any fact would tell them apart, and most are about the model.
    if all(len(members) == 1 for members in test_sets):
        facts = [fact for fact in facts if plain(fact) in _USUAL_FACTS]
    facts.sort(key=lambda fact: plain(fact) not in _USUAL_FACTS)
    candidates = [
        *([{_stated(member, fact) for member in own} for own in test_sets] for fact in facts),
        [{(fold := _fold(member)) and f"fold {fold}" for member in own} for own in test_sets],
        [{_first_file(member.model) for member in own} for own in test_sets],
    ]
    for spellings in candidates:
        names = [next(iter(own)) for own in spellings if len(own) == 1]
        if all(names) and len(set(names)) == len(test_sets):
            return names
    return [None] * len(test_sets)


def _stated(member: Member, fact: str) -> str | None:
    value = member.facts.get(fact)
    return value and stated(fact, value)


def _first_file(model: Evaluation) -> str | None:
    return next((each.name for each in model.provenance.sources if each.kind == "file"), None)


def _is_a_place(test_set: TestSet) -> bool:
    """Folds differ only in a number, as in part-1.csv, while sites have names."""
    return bool(test_set.name) and not re.search(r"\d", test_set.name or "")


def across_folds(
    members: Sequence[Sequence[Member]], test_sets: Sequence[TestSet]
) -> list[AcrossFolds]:
    """Empty unless the runs say that they are folds, or the test sets are as alike as folds."""
    sizes = [test_set.n for test_set in test_sets]
    are_named = len(sizes) > 1 and all(_fold(member) for own in members for member in own)
    are_alike = len(sizes) >= _FEWEST_UNNAMED_FOLDS and max(sizes) - min(sizes) <= 1
    if not (are_named or (are_alike and not any(map(_is_a_place, test_sets)))):
        return []
    entries = [entry for own in test_sets for entry in own.ranking if entry.value is not None]
    names = [without_fold(entry.name) for entry in entries]
    if len(entries) == len(test_sets) == len(set(names)):  # such as run-1, run-2 and run-3
        names = [re.sub(r"[\s_-]*\d+$", "", name) for name in names]
    models = grouped(zip(names, entries, strict=True), lambda pair: pair[0])
    if not are_named and any(len(model) != len(test_sets) for model in models):
        return []
    results = []
    for model in models:
        values = [entry.value or 0.0 for _, entry in model]
        spread = stdev(values) if len(values) > 1 else None
        results.append(AcrossFolds(model[0][0], values, fmean(values), spread))
    return results if any(result.spread is not None for result in results) else []
