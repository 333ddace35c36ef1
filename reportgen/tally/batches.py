"""Count batches of rows, and add the counts up as they stream past."""

from collections.abc import Callable, Iterable

import numpy as np

from reportgen.arrays import Array
from reportgen.columns import AMOUNTS, Columns, role_of
from reportgen.counts import EXACT_SCORES, Counts, merge, sum_by_text, worth_keeping
from reportgen.spec import SMALL_FILE

_KEY_ROLES = ("truth", "pred", "slice")
_CONTENT_ROLES = ("show", "image")
_CELLS_BETWEEN_MERGES = 100_000


def tally(batch: Columns, cuts: tuple[float, ...] = ()) -> Counts:
    keys = {name: text for name, text in batch.texts.items() if role_of(name) in _KEY_ROLES}
    amounts = _amounts(batch)
    cell, cells = sum_by_text(Columns(keys, amounts))
    rows = np.bincount(cell).astype(float)
    cells = cells.with_numbers(rows=rows, **({} if amounts else dict.fromkeys(AMOUNTS, rows)))

    scores = batch.scores()
    cell = cell.astype(np.min_scalar_type(len(cells)))
    scored = Columns(numbers={"cell": cell, **scores, **amounts}) if scores else Columns()
    content = {name: text for name, text in batch.texts.items() if role_of(name) in _CONTENT_ROLES}
    candidates = Columns(content, {"cell": cell, **scores})
    if not content:
        candidates = candidates.take(slice(SMALL_FILE))
    kept = worth_keeping(candidates.with_numbers(row=np.arange(len(candidates))))
    return Counts(cells.trimmed(), scored, kept, cuts)


def add_up(parts: Iterable[Counts], check: Callable[[Counts], None]) -> Counts | None:
    """Merge counts, calling `check` on each running total. None if there are no parts.

    Parts wait until they outweigh the total, so the work stays linear and the memory bounded.
    """
    total: list[Counts] = []
    waiting: list[Counts] = []
    cells = scores = 0
    for part in parts:
        waiting.append(part)
        cells += len(part.cells) + len(part.kept)
        scores += len(part.scored) if part.can_bin else 0
        many_cells = cells > max(_CELLS_BETWEEN_MERGES, *(len(one.cells) for one in total), 0)
        many_scores = scores > (EXACT_SCORES // 4 if total and total[0].binned else EXACT_SCORES)
        if many_cells or many_scores:
            total, waiting, cells = [merge(total + waiting)], [], 0
            scores = 0 if total[0].binned else scores
            check(total[0])
    if waiting:
        total = [merge(total + waiting)]
        check(total[0])
    return total[0] if total else None


def _amounts(batch: Columns) -> dict[str, Array]:
    """Each row's samples, weight and squared weight; nothing if they are all 1."""
    if "count" not in batch.numbers and "weight" not in batch.numbers:
        return {}
    n = batch.numbers.get("count", np.ones(len(batch)))
    weight = batch.numbers.get("weight", np.ones(len(batch)))
    return {"n": n, "w": n * weight, "w2": n * weight**2}
