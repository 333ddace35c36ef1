"""Hugging Face's objects, known by their attributes so that its libraries are never imported."""

from collections.abc import Mapping
from typing import Any


def is_dataset(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("features", "with_format", "num_rows"))


def class_names(dataset: Any) -> dict[str, dict[str, str]]:
    """For each ClassLabel column, the name of each class id."""
    return {
        column: {str(number): name for number, name in enumerate(feature.names)}
        for column, feature in dataset.features.items()
        if hasattr(feature, "names")
    }


def unpack_outputs(data: Any, options: dict[str, Any]) -> Any:
    """Move a Trainer's or a pipeline's output into the options. Returns what is left of `data`."""
    if hasattr(type(data), "label_ids") and hasattr(type(data), "predictions"):
        logits = data.predictions[0] if isinstance(data.predictions, tuple) else data.predictions
        _fill_in(options, truth=data.label_ids, score=logits, logits=True)
        return None
    has_true_values = not isinstance(options.get("truth"), str | None)
    if has_true_values and options.get("pred") is None and _is_pipeline_output(data):
        data, options["pred"] = None, data
    for key in ("pred", "score"):
        if _is_pipeline_output(options.get(key)):
            _fill_in(options, **_from_pipeline(options.pop(key)))
            break
    return data


def _fill_in(options: dict[str, Any], **values: Any) -> None:
    options |= {key: value for key, value in values.items() if options.get(key) is None}


def _is_pipeline_output(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    pairs = (pair for row in value for pair in (row if isinstance(row, list) and row else [row]))
    return all(isinstance(pair, Mapping) and pair.keys() == {"label", "score"} for pair in pairs)


def _from_pipeline(output: list[Any]) -> dict[str, Any]:
    rows = [row if isinstance(row, list) else [row] for row in output]
    if any(len(row) > 1 for row in rows):
        return {"score": rows}
    return {
        "pred": [row[0]["label"] for row in rows],
        "confidence": [row[0]["score"] for row in rows],
    }
