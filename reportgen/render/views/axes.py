"""The part of each axis that the data need. Captions say when it is not the whole."""

from collections.abc import Sequence

from reportgen.record.scores import CalibrationBin, Curve, Histogram, Tenth
from reportgen.render.views.scores import Mark

Range = tuple[float, float]
_CORNERS = (0.02, 0.05, 0.1, 0.2)
_ROOM = 3  # a corner is this many times as large as what it must hold
_FIRST_FEW = 0.05  # the precision of the first few positives swings widely, and sets no axis


def roc_corner(curves: Sequence[Curve], marks: Sequence[Mark]) -> float:
    """The side of the square at the top left that holds every curve's bend."""
    bends = [
        min(max(fpr, 1 - recall) for fpr, recall in zip(curve.fpr, curve.recall, strict=True))
        for curve in curves
    ]
    return _corner(bends, [max(at.fpr or 0, 1 - (at.recall or 0)) for _, at in marks])


def precision_window(curves: Sequence[Curve], marks: Sequence[Mark]) -> tuple[Range, Range]:
    """The top right corner for a model that is nearly perfect, or the bottom for a rare outcome."""
    lines = [list(zip(curve.recall, curve.precision, strict=True)) for curve in curves]
    points = [(at.recall or 0, at.precision or 0) for _, at in marks]
    side = _corner([1 - max(map(min, line)) for line in lines], [1 - min(at) for at in points])
    if side < 1:
        return (1 - side, 1), (1 - side, 1)
    points += [point for line in lines for point in line if point[0] >= _FIRST_FEW]
    highest = max(precision for _, precision in points)
    return (0, 1), (0, 1.3 * highest if 0 < highest < 0.4 else 1)


def occupied(histogram: Histogram, threshold: float | None) -> Range:
    """From the first bin that has a score to the last, and to a threshold among the bins."""
    edges, shares = histogram.edges, zip(histogram.positive, histogram.negative, strict=True)
    filled = [at for at, pair in enumerate(shares) if any(pair)]
    ends = [edges[filled[0]], edges[filled[-1] + 1]]
    ends += [threshold] if threshold is not None and edges[0] <= threshold <= edges[-1] else []
    return min(ends), max(ends)


def probability_range(bands: Sequence[Tenth | CalibrationBin]) -> Range:
    """For both axes of a calibration diagram."""
    ends = [end for band in bands for end in (band.mean_score, *band.observed.ends())]
    low, high = min(ends), max(ends)
    margin = (high - low) / 20
    return (0.0 if low < high / 4 else max(low - margin, 0)), min(high + margin, 1)


def _corner(bends: Sequence[float], marks: Sequence[float]) -> float:
    needed = max([_ROOM * max(bends), *(1.2 * mark for mark in marks)])
    return next((side for side in _CORNERS if 0 < needed <= side), 1.0)
