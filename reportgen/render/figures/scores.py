"""Figures of scores: curves, distributions, calibration and thresholds."""

from collections.abc import Sequence
from itertools import pairwise

from reportgen.record.scores import CalibrationBin, Curve, DecisionCurve, Handover, Histogram, Tenth
from reportgen.render import numbers
from reportgen.render.figures.canvas import MUTED, Canvas
from reportgen.render.figures.plot import UNIT, Plot, short_score
from reportgen.render.views.axes import occupied, precision_window, probability_range, roc_corner
from reportgen.render.views.scores import Mark

_SCORE_BY_SHARE = (short_score, numbers.plain_percent)


def roc(
    curves: Sequence[Curve],
    titles: Sequence[str],
    legend: Sequence[str] = (),
    marks: Sequence[Mark] = (),
) -> Canvas:
    side = roc_corner(curves, marks)
    plot = Plot(titles, (0, side), (1 - side, 1), legend=legend)
    plot.guide((0, 0), (1, 1))
    for series, curve in enumerate(curves):
        plot.series([(0, 0), *zip(curve.fpr, curve.recall, strict=True)], series)
    for text, point in marks:
        if point.fpr is not None and point.recall is not None:
            plot.mark(point.fpr, point.recall, text)
    return plot


def precision_recall(
    curves: Sequence[Curve],
    titles: Sequence[str],
    legend: Sequence[str] = (),
    marks: Sequence[Mark] = (),
) -> Canvas:
    plot = Plot(titles, *precision_window(curves, marks), legend=legend)
    for share in sorted({float(f"{curve.positive_share:.2g}") for curve in curves}):
        plot.guide((0, share), (1, share))
    for series, curve in enumerate(curves):
        # Steps, as in average precision: a straight line between two points would flatter.
        steps = zip(pairwise([0.0, *curve.recall]), curve.precision, strict=True)
        plot.series([(recall, precision) for span, precision in steps for recall in span], series)
    for text, point in marks:
        if point.recall is not None and point.precision is not None:
            plot.mark(point.recall, point.precision, text)
    return plot


def distribution(
    histogram: Histogram,
    titles: Sequence[str],
    legend: Sequence[str],
    threshold: float | None = None,
) -> Canvas:
    edges, tallest = histogram.edges, max(*histogram.positive, *histogram.negative) * 1.05
    plot = Plot(titles, occupied(histogram, threshold), (0, tallest), _SCORE_BY_SHARE, legend)
    for series, shares in enumerate((histogram.positive, histogram.negative)):
        tops = [
            (x, share) for span, share in zip(pairwise(edges), shares, strict=True) for x in span
        ]
        plot.series([(edges[0], 0), *tops, (edges[-1], 0)], series)
    if threshold is not None and edges[0] <= threshold <= edges[-1]:
        plot.guide((threshold, 0), (threshold, tallest))
    return plot


def thresholds(
    curve: Curve,
    histogram: Histogram,
    titles: Sequence[str],
    legend: Sequence[str],
    threshold: float | None,
    is_scorecard: bool = False,
) -> Canvas:
    low, high = occupied(histogram, threshold)
    plot = Plot(titles, (low, high), UNIT, _SCORE_BY_SHARE, legend)
    # A rate holds from its own cut down to the next one.
    spans = list(pairwise([*curve.cuts, high if is_scorecard else low]))
    for series, rates in enumerate((curve.precision, curve.recall, curve.f1)):
        plot.series(
            [(cut, rate) for span, rate in zip(spans, rates, strict=True) for cut in span], series
        )
    if threshold is not None and low <= threshold <= high:
        plot.guide((threshold, 0), (threshold, 1))
    return plot


def reliability(
    bands: Sequence[Tenth | CalibrationBin], titles: Sequence[str], with_sizes: bool
) -> Canvas:
    """Grey bars show each bin's share of the samples, where the whole height is all of them."""
    low, high = probability_range(bands)
    plot, total = Plot(titles, (low, high), (low, high)), sum(band.n for band in bands)
    bars = []
    for band in bands if with_sizes else ():
        left, top = plot.at(band.low, low + (high - low) * band.n / total)
        right, bottom = plot.at(band.high, low)
        bars.append((left + 0.4, top, right - left - 0.8, bottom - top))
    plot.boxes(bars, "#d9dee5")
    plot.guide((0, 0), (1, 1))
    plot.estimates([band.mean_score for band in bands], [band.observed for band in bands])
    return plot


def decision_curve(curve: DecisionCurve, titles: Sequence[str], legend: Sequence[str]) -> Canvas:
    """The legend names the model, acting on every sample, and acting on none."""
    highest = max(*curve.model, *curve.act_on_all, 1e-9) * 1.08
    formats = (numbers.plain_percent, short_score)
    plot = Plot(titles, (0, curve.risks[-1]), (-highest / 6, highest), formats, legend)
    for series, benefits in enumerate((curve.model, curve.act_on_all, [0.0] * len(curve.risks))):
        plot.series(zip(curve.risks, benefits, strict=True), series)
    if (at_cost := curve.at_cost) and at_cost.risk <= curve.risks[-1]:
        plot.guide((at_cost.risk, -highest), (at_cost.risk, highest))
    return plot


def handover(
    models: Sequence[Sequence[Handover]], titles: Sequence[str], legend: Sequence[str] = ()
) -> Canvas:
    """A single model gets its interval too."""
    lowest = min(step.accuracy.low or 0 for steps in models for step in steps)
    fewest = min(step.answered for steps in models for step in steps)
    plot = Plot(
        titles,
        (max(min(fewest - 0.1, 0.8), 0), 1),
        (max(min(lowest - 0.1 * (1 - lowest), 0.995), 0), 1),
        legend=legend,
    )
    for end in ("low", "high") if len(models) == 1 else ():
        plot.lines(
            [[plot.at(step.answered, getattr(step.accuracy, end)) for step in models[0]]],
            MUTED,
            0.5,
        )
    for series, steps in enumerate(models):
        plot.series([(step.answered, step.accuracy.value or 0) for step in steps], series)
    return plot
