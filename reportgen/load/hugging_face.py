"""Hugging Face's objects, known by their attributes so that its libraries are never imported."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError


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
    if is_trainer_output(data):
        _fill_in(options, truth=data.label_ids, score=trainer_logits(data), logits=True)
        return None
    has_true_values = not isinstance(options.get("truth"), str | None)
    if has_true_values and options.get("pred") is None and is_pipeline_output(data):
        data, options["pred"] = None, data
    for key in ("pred", "score"):
        if is_pipeline_output(options.get(key)):
            output, options[key] = options[key], None
            _fill_in(options, **from_pipeline(output))
            break
    return data


def take_shared_truth(models: Collection[Any], options: dict[str, Any]) -> None:
    """If every model is a Trainer's output, move the labels that they share into the options."""
    if not models or not all(map(is_trainer_output, models)):
        return
    first, *others = (output.label_ids for output in models)
    if not all(np.array_equal(first, labels) for labels in others):
        raise ReportgenError(
            "The Trainers' outputs have different true labels, so they are not for the same "
            "samples. Run every model on the same dataset, in the same order."
        )
    _fill_in(options, truth=first, logits=True)


def is_trainer_output(data: Any) -> bool:
    return hasattr(type(data), "label_ids") and hasattr(type(data), "predictions")


def trainer_logits(output: Any) -> Any:
    return output.predictions[0] if isinstance(output.predictions, tuple) else output.predictions


def _fill_in(options: dict[str, Any], **values: Any) -> None:
    options |= {key: value for key, value in values.items() if options.get(key) is None}


def is_pipeline_output(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    pairs = (pair for row in value for pair in (row if isinstance(row, list) and row else [row]))
    return all(isinstance(pair, Mapping) and pair.keys() == {"label", "score"} for pair in pairs)


def from_pipeline(output: list[Any]) -> dict[str, Any]:
    rows = [row if isinstance(row, list) else [row] for row in output]
    if any(len(row) > 1 for row in rows):
        return {"score": rows}
    return {
        "pred": [row[0]["label"] for row in rows],
        "confidence": [row[0]["score"] for row in rows],
    }
