"""Hold a record's gates, standing and differences against the figures that they rest on."""

from reportgen.analysis.audit.agreement import is_same, require_same
from reportgen.errors import quoted
from reportgen.metrics.catalogue import direction
from reportgen.metrics.metric import BetweenGroups
from reportgen.options.requirements import Requirement, requirement_of
from reportgen.record.checks.demands import require
from reportgen.record.comparison import Comparison, Difference, Matchup
from reportgen.record.estimates import Estimate
from reportgen.record.kinds import Record
from reportgen.record.runs import Runs
from reportgen.record.types import Evaluation, Gate, Slice
from reportgen.text.spelling import plain


def audit_standing(model: Evaluation) -> None:
    low, high = model.metrics[model.exact_key].ends()
    constant, area = model.metrics["majority_baseline"].value or 0, model.metrics.get("roc_auc")
    holds = {
        "above": low > constant,
        "below": high < constant,
        "not-shown": low <= constant <= high,
        "accuracy-misleads": low <= constant,
        "ranks": bool(area and (area.low or 0) > 0.5),
    }
    require(
        holds.get(model.baseline.standing, True), "its verdict does not follow from its figures"
    )


def audit_gates(record: Record) -> None:
    for gate in record.gates:
        problem = f"the requirement {quoted(gate.requirement)} and its verdict disagree"
        if (requirement := requirement_of(gate)) is None:
            # A PDF's record has a stand-in for a requirement that the pages did not show.
            require("requirements" in record.document.left_out, problem)
            continue
        require(requirement.meets(gate.observed) == gate.passed, problem)
        require(not gate.passed or not (gate.slices_failed or gate.classes_failed), problem)
        if gate.estimate:
            require(is_same(gate.observed, requirement.observed(gate.estimate)), problem)
        if figures := _figures(record, gate, requirement):
            is_among_them = any(
                is_same(gate.observed, requirement.observed(each)) for each in figures
            )
            require(
                is_among_them and (not gate.passed or all(map(requirement.is_met, figures))),
                f"the requirement {quoted(gate.requirement)} was not judged on its figures",
            )


def _figures(record: Record, gate: Gate, requirement: Requirement) -> list[Estimate]:
    """Those that the requirement is about. None if the record does not hold them all."""
    if isinstance(record, Runs):
        return []
    if requirement.difference:
        is_listed = requirement.every is None and requirement.label is None
        return [
            Estimate(row.value, row.low, row.high)
            for row in (record.differences if is_listed and isinstance(record, Comparison) else [])
            if (row.model, row.metric) == (gate.model, gate.metric)
        ]
    model = record.models[gate.model or ""] if isinstance(record, Comparison) else record
    if isinstance(requirement.metric.formula, BetweenGroups):
        column = gate.slice[0] if gate.slice else None
        return [
            group.impact_ratio
            for group in model.fairness
            if group.column == column and group.value not in ("", group.reference)
        ]
    parts: list[Evaluation | Slice] = [model]
    if gate.slice:
        in_all = plain(requirement.every or "") == "slice"
        parts = [part for part in model.slices if in_all or part.column == gate.slice[0]]
    label = gate.label or (requirement.label or "").strip("'\"")
    if label:
        holders = [part.per_class[label].metrics for part in parts if label in part.per_class]
    else:
        holders = [part.metrics for part in parts]
    figures = [holder[gate.metric] for holder in holders if gate.metric in holder]
    return figures if len(figures) == len(parts) else []


def audit_comparison(record: Comparison) -> None:
    for row in record.differences:
        if row.value is not None:
            _audit_difference(record, row, row.value)
    for pair in record.pairs:
        _audit_pair(record, pair)


def _audit_difference(record: Comparison, row: Difference, value: float) -> None:
    what = f"the difference in {row.metric}"
    before, after = (record.models[name] for name in (row.baseline, row.model))
    old, new = before.metrics[row.metric].value, after.metrics[row.metric].value
    # Scores are compared on the samples that both models scored, which may be fewer.
    scored_all = all(not side.scores or side.scores.n == side.n for side in (before, after))
    if row.shared:
        require_same(value, row.shared.after - row.shared.before, what)
    elif scored_all and old is not None and new is not None:
        require_same(value, new - old, what)
    if row.verdict != "unclear":
        is_better = value * direction(row.metric) > 0
        is_clear = (row.p or 0) <= 1 - before.provenance.level + 1e-9
        require(
            is_clear and is_better == (row.verdict == "better"), f"{what} contradicts its verdict"
        )


def _audit_pair(record: Comparison, pair: Matchup) -> None:
    before, after = next(iter(record.models.values())), record.models[pair.model]
    what = f"the tally of what {quoted(pair.model)} fixed and broke"
    require_same(pair.fixed + pair.broken + pair.both_right + pair.both_wrong, after.n, what)
    if after.effective_n is None:
        require_same(
            pair.both_right + pair.broken, before.metrics[before.exact_key].part or 0, what
        )
        require_same(pair.both_right + pair.fixed, after.metrics[after.exact_key].part or 0, what)
    if pair.rests_on == "primary":
        verdicts = {
            row.verdict
            for row in record.differences
            if row.model == pair.model and row.metric in record.primary
        }
        clear = verdicts - {"unclear"}
        together = "trade-off" if len(clear) > 1 else next(iter(clear), "unclear")
        require(
            pair.verdict == together,
            f"its verdict on {quoted(pair.model)} contradicts its differences",
        )
