"""The one way that a doubt about the input is settled.

A name proposes a reading, and the values confirm it or rule it out. The best supported of those
that are left is used. If its equals would give other figures, the user is asked. How well the
model would score is never support.
"""

from collections.abc import Hashable, Iterable

from msgspec import Struct

from reportgen.errors import Advice, ReportgenError

POSSIBLE = 0  # worth offering, but never assumed
_MOST_OFFERED = 6


class Candidate[T](Struct, frozen=True):
    """A reading that the values allow, and the options that would ask for it."""

    reading: T
    support: int
    advice: Advice
    figures: Hashable = None  # equal, and not None, for readings that give the same figures


def weigh[T](candidates: Iterable[Candidate[T]], question: str, *more_advice: Advice) -> T | None:
    """None if there is no candidate. Of equals that give the same figures, the first."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.support)
    if not ranked:
        return None
    best, *rivals = equals = [other for other in ranked if other.support == ranked[0].support]
    agree = all(best.figures is not None and rival.figures == best.figures for rival in rivals)
    if best.support > POSSIBLE and agree:
        return best.reading
    raise ReportgenError(
        question, *more_advice, *(other.advice for other in equals[:_MOST_OFFERED])
    )
