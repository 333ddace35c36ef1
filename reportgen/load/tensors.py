"""What an evaluation loop leaves behind, lists of batches and grids of tokens, as plain rows."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import ReportgenError, quoted
from reportgen.load.formats.array_likes import as_numpy
from reportgen.record.conventions import FIRST_AXIS


def as_rows(columns: Mapping[str, Any], truth: str, answers: Sequence[str]) -> dict[str, Any]:
    """The columns with a row for each sample. `answers` names the predictions and the scores."""
    for name, values in columns.items():
        if getattr(values, "ndim", 1) == 0:
            raise ReportgenError(f"{name} must be a sequence of values, not a single one.")
    given = [columns[name] for name in answers]
    if _is_batched(columns[truth], given):
        batches = list(map(as_numpy, columns[truth]))
    elif _is_tensor(columns[truth]):
        batches = [as_numpy(columns[truth])]
    else:
        rows = len(columns[truth]) if isinstance(columns[truth], Sized) else 0
        return {name: _joined(values, rows) for name, values in columns.items()}

    rows = sum(map(len, batches))
    if not _holds_grids(batches, given):
        _check_not_votes(batches[0], given)
        others = {name: _joined(values, rows) for name, values in columns.items()}
        return others | {truth: _concatenated(batches) if len(batches) > 1 else batches[0]}
    flat = {}
    for name, values in columns.items():
        parts = zip(_split_like(batches, values, name), batches, strict=True)
        flat[name] = _concatenated(
            [_by_position(part, grid.shape, name, name in answers) for part, grid in parts]
        )
    positions = np.concatenate([np.full(len(grid), grid[:1].size) for grid in batches])
    return flat | {FIRST_AXIS: np.arange(rows).repeat(positions)}


def depth(values: Any) -> int:
    """The number of axes of an array, or of each of a list of batches; otherwise 0."""
    first = values[0] if _is_list_of_tensors(values) else values
    return int(first.ndim) if _is_tensor(first) else 0


def _is_tensor(value: Any) -> bool:
    is_labelled = type(value).__module__.startswith("pandas")
    return hasattr(value, "__array__") and getattr(value, "ndim", 0) > 0 and not is_labelled


def _is_list_of_tensors(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and all(map(_is_tensor, value))


def _is_batched(truth: Any, answers: Sequence[Any]) -> bool:
    """A list of arrays is batches of samples, or else a set of labels for each sample."""
    if not _is_list_of_tensors(truth):
        return False
    listed = [answer for answer in answers if _is_list_of_tensors(answer)]
    if any(values[0].ndim > 1 for values in (truth, *listed)):
        return True
    lengths = list(map(len, truth))
    if any(list(map(len, answer)) != lengths for answer in listed):
        return False
    whole = [
        len(answer)
        for answer in answers
        if isinstance(answer, Sized) and not _is_list_of_tensors(answer)
    ]
    if whole:
        return whole[0] == sum(lengths)
    arrays = list(map(as_numpy, truth))
    could_be_indicators = len(set(lengths)) == 1 and _is_zero_or_one(np.concatenate(arrays))
    has_repeats = any(len(set(array.tolist())) < len(array) for array in arrays)
    if set(lengths) == {1} or len(arrays) == 1 or (has_repeats and not could_be_indicators):
        return True
    raise ReportgenError(
        f"The truth is a list of {len(truth):,} arrays. Each could be a batch of samples, or the "
        "labels of one sample. If they are batches, join each list with numpy.concatenate or "
        "torch.cat. If each is one sample, pass [row.tolist() for row in rows]."
    )


def _is_zero_or_one(array: Array) -> bool:
    return bool(((array == 0) | (array == 1)).all())


def _holds_grids(truth: Sequence[Array], answers: Sequence[Any]) -> bool:
    """Whether each position after the first axis is a sample, as tokens and pixels are."""
    first = truth[0]
    if first.ndim != 2 or first.shape[1] == 1:
        return bool(first.ndim > 2)
    parts = [answer[0] if _is_list_of_tensors(answer) else answer for answer in answers]
    if any(getattr(part, "ndim", 0) > 2 for part in parts):
        return True
    if any(_is_tensor(part) and part.shape != first.shape for part in parts):
        return False
    return first.dtype.kind in "iu" and not all(map(_is_zero_or_one, truth))


def _check_not_votes(truth: Array, answers: Sequence[Any]) -> None:
    if truth.ndim != 2 or truth.shape[1] == 1 or truth.dtype.kind not in "biuf":
        return
    is_one_hot = _is_zero_or_one(truth) and (truth.sum(axis=1) == 1).all()
    if not is_one_hot and any(_is_tensor(answer) and answer.ndim == 1 for answer in answers):
        raise ReportgenError(
            f"The truth has {truth.shape[1]} values for each sample, but the model gives one. "
            "If they are the votes of several raters, pass the class that they settle on."
        )


def _concatenated(parts: Sequence[Array]) -> Array:
    if len({part.shape[1:] for part in parts}) > 1:
        raise ReportgenError("The batches must have the same number of values for each sample.")
    is_masked = any(map(np.ma.is_masked, parts))
    joined: Array = np.ma.concatenate(parts) if is_masked else np.concatenate(parts)
    return joined


def _joined(values: Any, rows: int) -> Any:
    is_batched = _is_list_of_tensors(values) and sum(map(len, values)) == rows
    return _concatenated(list(map(as_numpy, values))) if is_batched else values


def _split_like(truth: Sequence[Array], values: Any, name: str) -> Sequence[Array]:
    sizes = list(map(len, truth))
    if _is_list_of_tensors(values) and list(map(len, values)) == sizes:
        return list(map(as_numpy, values))
    try:
        whole = as_numpy(_joined(values, sum(sizes)))
    except ValueError:
        raise ReportgenError(f"The rows of {quoted(name)} must be equally long.") from None
    if whole.shape[:1] != (sum(sizes),):
        raise ReportgenError(
            f"{quoted(name)} has the shape {whole.shape}, but the truth has {sum(sizes):,} rows."
        )
    return np.split(whole, np.cumsum(sizes)[:-1])


def _by_position(values: Array, shape: tuple[int, ...], name: str, is_answer: bool) -> Array:
    """A row for each position in a grid of this shape."""
    if values.shape == shape:
        return values.reshape(-1)
    if values.shape == shape[:1] and not is_answer:
        return values.repeat(int(np.prod(shape[1:])))
    classes_last = values.shape[:-1] == shape
    classes_first = values.shape[:1] + values.shape[2:] == shape
    if classes_last and classes_first:
        raise ReportgenError(
            f"In {quoted(name)}, of shape {values.shape}, the classes could be on the second axis "
            "or on the last. Flatten the truth, and give the scores a row for each of its values."
        )
    if not (classes_last or classes_first):
        raise ReportgenError(
            f"{quoted(name)} has the shape {values.shape}, which does not fit the truth's, {shape}."
        )
    ordered = values if classes_last else np.moveaxis(values, 1, -1)
    return ordered.reshape(-1, ordered.shape[-1])
