"""What a check demands of a record. A demand that is not met raises ValueError."""

from collections.abc import Collection, Iterable

from reportgen.errors import quoted


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def require_all(needed: Iterable[object], present: Collection[object], what: str) -> None:
    for name in needed:
        require(name in present, f"its parts disagree on {what} {quoted(name)}")
