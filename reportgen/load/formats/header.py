"""Tell the header from the title rows above it."""

from collections.abc import Callable, Iterable, Sequence

from reportgen.options.spec import Spec
from reportgen.text import column_names as usual
from reportgen.text.spelling import plain

HeaderRank = Callable[[Sequence[str]], int]
LINES_SEARCHED = 100
NAMES_ALL = 3
_LONG_NAME = 40


def header_rank(spec: Spec) -> HeaderRank:
    """A function that says how much a line looks like the header: NAMES_ALL at best, 0 at worst."""
    truths = {plain(spec.truth)} if spec.truth else usual.TRUTH | usual.ANY_LABEL
    named = {plain(name) for name in (*spec.pred, *spec.score, *spec.confidence)}
    answers = named or usual.PRED | usual.SCORE

    def rank(cells: Sequence[str]) -> int:
        filled = [cell.strip() for cell in cells if cell.strip()]
        names = set(map(plain, filled))
        if spec.truth_file and len(cells) == 2 and filled and not cells[0].strip():
            return NAMES_ALL  # one column beside an index, as pandas saves a series
        if len(filled) < 2:
            return 0
        if spec.truth_file and spec.id and plain(spec.id) in names:
            return NAMES_ALL
        if names & truths and names & answers:
            return NAMES_ALL
        if len(usual.label_columns(filled, "true")) > 1:
            return NAMES_ALL
        # "true" is a usual name for the truth, but in a line of its own it is just a label.
        hinted = any(
            len(cell) <= _LONG_NAME and usual.words(cell) & usual.PRED_WORDS for cell in filled
        )
        return 2 if hinted or names & (truths | answers) - {"true"} else 1

    return rank


def best_header[T](candidates: Iterable[tuple[T, Sequence[str]]], rank: HeaderRank) -> T | None:
    """The key of the first candidate that no other outranks.

    One usual name does not outrank an earlier line that is as wide: it may be a value, such as y.
    """
    best, best_rank, widest = None, -1, 0
    for key, cells in candidates:
        own_rank, width = rank(cells), sum(bool(cell.strip()) for cell in cells)
        if own_rank > best_rank and (own_rank == NAMES_ALL or width > widest or best is None):
            best, best_rank = key, own_rank
        widest = max(widest, width)
        if best_rank == NAMES_ALL:
            break
    return best
