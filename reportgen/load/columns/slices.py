"""Read the value of a --slice."""

from collections.abc import Callable

from reportgen.errors import UsageError, quoted


def slice_parts(
    table_has: Callable[[str], bool], asked: str
) -> list[tuple[str, tuple[float, ...]]]:
    """The columns of a --slice, each with its band edges."""
    parts: list[tuple[str, tuple[float, ...]]] = []
    for part in [asked] if table_has(asked) else asked.split("+"):
        column, colon, written = part.rpartition(":")
        if table_has(part) or not colon:
            parts.append((part.strip(), ()))
            continue
        try:
            edges = tuple(map(float, written.split(",")))
        except ValueError:
            edges = ()
        if not edges or not all(
            low < high for low, high in zip((-1e308, *edges), (*edges, 1e308), strict=True)
        ):
            raise UsageError(f"--slice {quoted(asked)} needs rising numbers, as in age:18,40,65.")
        parts.append((column.strip(), edges))
    return parts
