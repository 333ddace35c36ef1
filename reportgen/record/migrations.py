"""Bring a saved record, as plain JSON values, up from each older format to the next."""

from collections.abc import Callable
from typing import Any

from reportgen.record.types import FORMAT

Saved = dict[str, Any]


def migrated(saved: Saved) -> Saved:
    for older in range(saved["format"], FORMAT):
        saved = _STEPS[older](saved)
    return saved


def _from_format_1(saved: Saved) -> Saved:
    """Format 2 names its kind, and the metric that a comparison's verdict rests on."""
    if "models" not in saved:
        return saved | {"kind": "model", "format": 2}
    models = {name: _from_format_1(model) for name, model in saved["models"].items()}
    primary = [_primary_of_format_1(saved)]
    return saved | {"kind": "comparison", "format": 2, "models": models, "primary": primary}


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
