"""Whether scores are logits or shares, and how they become probabilities."""

import numpy as np

from reportgen.arrays import Array
from reportgen.errors import Advice, ReportgenError, listed
from reportgen.metrics.task import Task
from reportgen.record.scores import Scale
from reportgen.tally.roles import Use
from reportgen.text.column_names import LOGIT_WORDS, words

ROUNDING, _SUM_ROUNDING = 1e-3, 0.05
_ROWS_LOOKED_AT, _MANY_FRACTIONS = 1000, 10


def in_unit_range(values: Array) -> bool:
    lowest, highest = (
        np.fmin.reduce(values, None, initial=0),
        np.fmax.reduce(values, None, initial=0),
    )
    return bool(lowest >= -ROUNDING and highest <= 1 + ROUNDING)


def _code_for_missing(raw: Array) -> float | None:
    """A whole number such as -1 or 999, if all the other scores are probabilities."""
    outside = raw[(raw < -ROUNDING) | (raw > 1 + ROUNDING)]
    if not len(outside) or outside[0] % 1 or (outside != outside[0]).any():
        return None
    first = raw[:, :_ROWS_LOOKED_AT]
    return float(outside[0]) if len(np.unique(first[first % 1 > 0])) >= _MANY_FRACTIONS else None


def sum_to_one(scores: Array) -> bool:
    """Rows that are blank say nothing."""
    return not (np.abs(scores.sum(axis=0) - 1) > _SUM_ROUNDING).any()


def find_scale(
    raw: Array, use: Use, task: Task, logits: bool | None, has_threshold: bool
) -> Scale | None:
    """None for scores that are to be taken as written."""
    if logits is not None:
        return "logits" if logits else None
    if in_unit_range(raw) or use.form in ("confidence", "bare-class-scores"):
        return None
    if (code := _code_for_missing(raw)) is not None:
        raise ReportgenError(
            f"The scores in {listed(use.columns, 3)} lie between 0 and 1, except for {code:g}. "
            "If that stands for a missing score, leave those cells blank.",
            Advice("If it is a real score", {"logits": False}),
        )
    if _compete(raw, task) and not (raw < 0).any():
        sums = raw.sum(axis=0)
        if np.nanmax(sums, initial=0) > 0 and sum_to_one(raw / np.nanmedian(sums)):
            return "shares"
    if has_threshold:  # which is on the scale of the file
        return None
    if all(LOGIT_WORDS & words(column) for column in use.columns):
        return "logits"
    if not _compete(raw, task):
        return None
    are_log_probabilities = not (raw > ROUNDING).any() and sum_to_one(np.exp(raw))
    return "logits" if len(raw) > 2 or are_log_probabilities else None


def as_probabilities(raw: Array, scale: Scale | None, task: Task) -> Array:
    if scale is None:
        return raw
    if scale == "shares":
        return np.asarray(raw / raw.sum(axis=0))
    if not _compete(raw, task):
        return np.asarray(np.exp(-np.logaddexp(0, -raw)))
    odds: Array = raw - raw.max(axis=0, initial=-np.inf)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=0)
    return odds


def blank_class_score(raw: Array, task: Task) -> float | None:
    """If some rows score only their top classes, what the others get: less than any given."""
    if not _compete(raw, task) or not np.isnan(raw.sum()):
        return None
    blank = np.isnan(raw)
    if not (blank.any(axis=0) & ~blank.all(axis=0)).any():
        return None
    lowest = float(np.nanmin(raw))
    return 0.0 if lowest >= 0 else lowest - 1


def filled(raw: Array, score: float) -> Array:
    blank = np.isnan(raw)
    return np.where(blank & ~blank.all(axis=0), score, raw)


def _compete(raw: Array, task: Task) -> bool:
    """Whether a row's scores are rivals for one answer."""
    return len(raw) > 1 and task.kind != "multilabel"
