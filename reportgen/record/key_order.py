"""JSON objects have no order, and tools such as jq and databases sort their keys."""

from collections.abc import Sequence
from typing import Any

from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record, models_in
from reportgen.record.types import NO_PREDICTION, Evaluation, Slice


def restore_order(record: Record) -> None:
    """In place: classes go by `labels`, and models by `pairs`, after their baseline."""
    if isinstance(record, Comparison):
        _sort(record.models, _places([pair.model for pair in record.pairs]))
    for model in models_in(record):
        places = _places([*model.labels, NO_PREDICTION])
        parts: list[Evaluation | Slice] = [model, *model.slices]
        for part in parts:
            _sort(part.per_class, places)
            _sort(part.matrix, places)
            for row in part.matrix.values():
                _sort(row, places)


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}


def _sort(items: dict[str, Any], places: dict[str, int]) -> None:
    """A key that has no place comes first."""
    for key in sorted(items, key=lambda key: places.get(key, -1)):
        items[key] = items.pop(key)
