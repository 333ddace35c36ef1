"""Count batches of rows, and add the counts up as they stream past."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec.structs import replace

from reportgen.record.conventions import SMALL_FILE
from reportgen.tally.amounts import Amounts
from reportgen.tally.columns import Columns
from reportgen.tally.counts import (
    EXACT_SCORES,
    Counts,
    merge,
    sum_by_text,
    worth_keeping,
)
from reportgen.tally.folds import LOT_ROLES, by_answers, fold_of, summed_by_fold
from reportgen.tally.groups import ROSTER_ENTRIES, Roster, in_cells
from reportgen.tally.roles import CELL, COUNT, GROUP, ROW, WEIGHT

_CELLS_BETWEEN_MERGES = 100_000


def tally(batch: Columns, cuts: tuple[float, ...] = ()) -> Counts:
    amounts, scores = _amounts(batch), batch.scores()
    texts, groups = batch.texts_of("truth", "pred", "slice"), batch.texts.get(GROUP)
    is_folded = False
    if groups:
        texts[GROUP], is_folded = in_cells(groups)
    cell, cells = sum_by_text(Columns(texts, {}, amounts))
    numbers = {CELL: cell.astype(np.min_scalar_type(len(cells))), **scores}
    lots = {role: batch.numbers[role] for role in LOT_ROLES if role in batch.numbers}
    scored = Columns({}, numbers | lots, amounts) if scores else Columns()
    folded = {
        role: by_answers(summed_by_fold(numbers[CELL], fold_of(own), amounts), cells)
        for role, own in lots.items()
        if not scores
    }
    candidates = Columns(batch.texts_of("show", "image"), numbers)
    if not candidates.texts:
        candidates = candidates.take(slice(SMALL_FILE))
    kept = worth_keeping(candidates.with_numbers({ROW: np.arange(len(candidates))}))
    roster = Roster.of_rows(numbers[CELL], groups) if groups else None
    return Counts(
        cells.trimmed(), scored, kept, cuts, roster=roster, is_folded=is_folded, by_fold=folded
    )


def add_up(parts: Iterable[Counts], check: Callable[[Counts], None]) -> Counts | None:
    """Merge counts, calling `check` on each running total. None if there are no parts.

    Parts wait until they outweigh the total, so the work stays linear and the memory bounded.
    """
    total: list[Counts] = []
    waiting: list[Counts] = []
    cells = scores = listed = 0
    for part in parts:
        if total and total[0].roster and part.roster:
            part = replace(part, roster=part.roster.sampled(total[0].roster.halvings))
        waiting.append(part)
        cells += part.size + len(part.kept)
        scores += len(part.scored) if part.can_bin else 0
        listed += len(part.roster or ())
        many_cells = cells > max(_CELLS_BETWEEN_MERGES, *(counts.size for counts in total), 0)
        many_scores = scores > (EXACT_SCORES // 4 if total and total[0].binned else EXACT_SCORES)
        if many_cells or many_scores or listed > 4 * ROSTER_ENTRIES:
            total, waiting, cells, listed = [merge(total + waiting)], [], 0, 0
            scores = 0 if total[0].binned else scores
            check(total[0])
    if waiting:
        total = [merge(total + waiting)]
        check(total[0])
    return total[0] if total else None


def _amounts(batch: Columns) -> Amounts | None:
    """None if each row is one sample of weight 1."""
    count, weight = batch.numbers.get(COUNT), batch.numbers.get(WEIGHT)
    if weight is None:
        return None if count is None else Amounts.unweighted(count)
    return Amounts.weighted(np.ones(len(batch)) if count is None else count, weight)
