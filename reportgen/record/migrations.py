"""Bring a saved record, as plain JSON values, up from each older format to the next."""

from collections.abc import Callable
from typing import Any

from reportgen.record.types import FORMAT, exact_key

Saved = dict[str, Any]


def migrated(saved: Saved) -> Saved:
    for older in range(saved["format"], FORMAT):
        saved = _STEPS[older](saved)
    return saved


def _from_format_1(saved: Saved) -> Saved:
    """Format 2 names its kind, the metric that a verdict rests on, and each pair's verdict."""
    if "models" not in saved:
        return saved | {"kind": "model", "format": 2, "primary": [exact_key(saved["task"])]}
    models = {name: _from_format_1(model) for name, model in saved["models"].items()}
    primary = _primary_of_format_1(saved)
    pairs = [_pair_of_format_1(saved, pair, primary) for pair in saved["pairs"]]
    return saved | {
        "kind": "comparison",
        "format": 2,
        "models": models,
        "primary": [primary],
        "pairs": pairs,
    }


def _pair_of_format_1(comparison: Saved, pair: Saved, primary: str) -> Saved:
    verdicts = {(row["model"], row["metric"]): row["verdict"] for row in comparison["differences"]}
    exact = exact_key(comparison["models"][pair["model"]]["task"])
    return pair | {
        "verdict": verdicts[pair["model"], primary],
        "rests_on": "primary",
        "worse_classes": [change | {"metric": "recall"} for change in pair["worse_classes"]],
        "worse_slices": [change | {"metric": exact} for change in pair["worse_slices"]],
    }


def _primary_of_format_1(comparison: Saved) -> str:
    """What its pages rested on. A signed verdict must not move when today's rule changes."""
    models = list(comparison["models"].values())
    areas = [
        difference
        for difference in comparison["differences"]
        if difference["metric"] == "roc_auc" and difference["value"] is not None
    ]
    cut_was_picked = any(
        (model.get("scores") or {}).get("predictions") == "youden" for model in models
    )
    if cut_was_picked and len(areas) == len(models) - 1:
        return "roc_auc"
    if models[0]["task"] == "multilabel":
        return "subset_accuracy"
    misleads = any(model["baseline"]["standing"] == "accuracy-misleads" for model in models)
    return "balanced_accuracy" if misleads else "accuracy"


_STEPS: dict[int, Callable[[Saved], Saved]] = {1: _from_format_1}
