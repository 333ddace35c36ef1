"""Blue for right answers and orange for errors, each from pale to dark."""

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from numpy.typing import ArrayLike, NDArray

from reportgen.render.figures.canvas import BLUE, INK, ORANGE

_BLUES = np.array([to_rgb(colour) for colour in ("#e8f0fa", "#8db4e2", BLUE)])
_ORANGES = np.array([to_rgb(colour) for colour in ("#fdefe3", "#f3a765", ORANGE)])


def ramp(is_right: bool, strength: ArrayLike) -> NDArray[np.float64]:
    stops = _BLUES if is_right else _ORANGES
    return np.stack(
        [np.interp(np.asarray(strength, float), (0, 0.5, 1), channel) for channel in stops.T], -1
    )


def shade(is_right: bool, strength: float) -> tuple[str, str]:
    """A cell's colour, and the colour of text that can be read on it."""
    # Few steps, so that cells of one shade can be drawn as one path.
    red, green, blue = ramp(is_right, round(strength * 16) / 16)
    luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
    text = "white" if luminance < 0.18 else "black" if luminance < 0.3 else INK
    return to_hex((red, green, blue)), text
