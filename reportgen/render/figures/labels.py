"""Users' names, made to fit in a figure."""

from collections.abc import Sequence

from reportgen.render.figures.canvas import text_width
from reportgen.render.figures.fonts import can_draw
from reportgen.render.names import shortened


def fitted(names: Sequence[str], width: float, size: float) -> tuple[list[str], dict[str, str]]:
    """A label for each name, no wider than `width`; and the names that had to become keys."""
    keys = {
        f"[{at}]": name
        for at, name in enumerate(names, 1)
        if not can_draw(shortened([name], 1000)[name])
    }
    key_of = {name: key for key, name in keys.items()}
    drawable = [name for name in names if name not in key_of]
    most = int(width / size * 2.2)
    while True:
        short = shortened(drawable, most)
        if most <= 5 or all(text_width(label, size) <= width for label in short.values()):
            return [key_of.get(name) or short[name] for name in names], keys
        most -= max(most // 10, 1)


def widest(labels: Sequence[str], size: float) -> float:
    return max((text_width(label, size) for label in labels), default=0)
