"""Check that a finding has the results that it is based on."""

from typing import Any

import msgspec

from reportgen.errors import quoted
from reportgen.record.checks.demands import require, require_all
from reportgen.record.findings import VALUES
from reportgen.record.types import Evaluation, Finding


def check_finding(model: Evaluation, finding: Finding) -> None:
    code, values, scores = finding.code, finding.values, model.scores
    require(
        code in VALUES,
        f"this version has no finding {quoted(code)}. Upgrade reportgen if a later one wrote it",
    )
    msgspec.convert(values, VALUES[code])
    require_all(
        [values[key] for key in ("label", "first", "second") if key in values],
        model.per_class,
        "the class",
    )
    match code:
        case "slice-gap" | "case-mix":
            own = [
                part
                for part in model.slices
                if (part.column, part.value) == (values["column"], values["value"])
            ]
            has_evidence = bool(own) and (
                values["label"] in own[0].per_class and values.get("metric") == "recall"
                if "label" in values
                else values.get("metric", model.exact_key) in own[0].metrics
            )
            has_evidence &= _has_each_worse_figure(model, values)
        case "adverse-impact":
            has_evidence = any(
                (group.column, group.value) == (values["column"], values["value"])
                and group.disadvantaged
                for group in model.fairness
            )
        case "declining":
            has_evidence = any(
                (timeline.column, trend.metric) == (values["column"], values["metric"])
                and trend.declining
                for timeline in model.timelines
                for trend in timeline.trends
            )
        case "population-shift":
            has_evidence = any(
                (timeline.column, period.value) == (values["column"], values["value"])
                and period.stability
                for timeline in model.timelines
                for period in timeline.periods
            )
        case "target-missed":
            has_evidence = bool(
                scores and scores.aim and scores.aim.target and scores.aim.metric in model.metrics
            )
        case "few-samples":
            has_evidence = values.get("metric", model.exact_key) in model.metrics
        case "overstates-risk" | "understates-risk":
            has_evidence = (
                bool(scores and scores.calibration) and "observed_expected" in model.metrics
            )
        case "better-threshold":
            has_evidence = bool(
                scores and any(cut.purpose == values["purpose"] for cut in scores.cuts)
            )
        case "threshold-picked":
            has_evidence = bool(scores and scores.threshold is not None)
        case "reversed-scores":
            has_evidence = "roc_auc" in model.metrics
        case "miscalibrated" | "over-confident" | "under-confident":
            has_evidence = bool(scores and scores.calibration)
        case _:
            has_evidence = True
    require(has_evidence, f"the finding {code} lacks the results that it is based on")


def _has_each_worse_figure(model: Evaluation, values: dict[str, Any]) -> bool:
    if "worse_on" not in values:
        return True
    figures = {part.value: part.metrics for part in model.slices if part.column == values["column"]}
    require_all(
        [each["label"] for each in values["worse_on"] if "label" in each],
        model.per_class,
        "the class",
    )
    named = {(each["value"], each["metric"]) for each in values["worse_on"]}
    return {name for name, _ in named} == set(values.get("worse", ())) and all(
        name in figures and (key in figures[name] or key == "recall") for name, key in named
    )
