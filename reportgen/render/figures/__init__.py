"""Figures, drawn with matplotlib's renderers."""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    """Jupyter names its backend for every child process, even one whose environment lacks it.

    matplotlib then refuses to load, although no backend is needed here.
    """
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend


if os.environ.get("MPLBACKEND") and "matplotlib" not in sys.modules:
    _import_matplotlib()
