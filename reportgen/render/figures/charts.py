"""Charts of results by class, by grade and over time."""

from collections import defaultdict
from collections.abc import Sequence

from reportgen.record.estimates import Estimate
from reportgen.record.types import NO_PREDICTION
from reportgen.render import numbers
from reportgen.render.figures.canvas import BLUE, HALF_WIDTH, INK, MUTED, ORANGE, Canvas, text_width
from reportgen.render.figures.labels import fitted, widest
from reportgen.render.figures.plot import GUIDE, Plot, short_score, ticks
from reportgen.render.views.forest import fitted_scale
from reportgen.render.views.model import View
from reportgen.render.views.timelines import Series


def dots(
    names: Sequence[str],
    estimates: Sequence[Estimate],
    title: str,
    undefined: str,
    reference: float | None = None,
) -> Canvas:
    """A row for each name, against a dashed line at `reference`."""
    labels, keys = fitted(names, 96, 7.5)
    left, right, top, step = (
        widest(labels, 7.5) + 10,
        HALF_WIDTH - 14,
        28,
        13 if len(names) <= 12 else 11,
    )
    bottom = top + step * len(names)
    canvas = Canvas(HALF_WIDTH, bottom + 2)
    canvas.keys = keys
    ends = [
        end
        for estimate in estimates
        for end in (estimate.value, estimate.low, estimate.high, reference)
        if end is not None
    ] or [0, 1]
    margin = max((max(ends) - min(ends)) * 0.08, 1e-4)
    low, high = max(min(ends) - margin, 0), min(max(ends) + margin, 1)

    def x_of(value: float) -> float:
        return left + (value - low) / (high - low) * (right - left)

    canvas.text(
        min((left + right) / 2, HALF_WIDTH - text_width(title, 8, True) / 2),
        6,
        title,
        8,
        MUTED,
        bold=True,
    )
    marks = ticks(low, high, 5 if high - low > 0.05 else 3)
    marks = marks if len(marks) > 1 else ticks(low, high)
    canvas.lines([[(x_of(tick), top - 2), (x_of(tick), bottom)] for tick in marks], "#e6e9ee", 0.5)
    for tick in marks:
        written = numbers.plain_percent(tick)
        canvas.text(
            min(x_of(tick), HALF_WIDTH - text_width(written, 7) / 2), top - 8, written, 7, MUTED
        )
    if reference is not None:
        canvas.lines([[(x_of(reference), top - 2), (x_of(reference), bottom)]], INK, 0.7, GUIDE)

    whiskers, points = [], []
    for row, (label, estimate) in enumerate(zip(labels, estimates, strict=True)):
        y = top + (row + 0.5) * step
        canvas.text(left - 7, y, label, 7.5, align="right")
        if estimate.value is None:
            canvas.text(left + 2, y, undefined, 7, MUTED, "left")
            continue
        if estimate.low is not None:
            whiskers.append([(x_of(end), y) for end in estimate.ends()])
        points.append((x_of(estimate.value), y))
    canvas.lines(whiskers, BLUE, 1.3)
    canvas.dots(points)
    return canvas


def spread(view: View, titles: Sequence[str]) -> Canvas:
    """Every true class by its recall and its precision, an undefined one as 0."""
    plot = Plot(titles)
    results = [view.record.per_class[label] for label in view.true]
    points = {
        (round(result.recall.value or 0, 2), round(result.precision.value or 0, 2))
        for result in results
    }
    plot.dots(
        [plot.at(*point) for point in sorted(points)], BLUE, 2.2 if len(points) > 150 else 3.5
    )
    return plot


def steps(view: View, titles: Sequence[str]) -> Canvas:
    """The share of samples at each signed distance between the predicted and the true grade."""
    place = {label: at for at, label in enumerate(view.record.labels)}
    shares: dict[int, float] = defaultdict(float)
    for truth, row in view.record.matrix.items():
        for pred in (pred for pred in row if pred != NO_PREDICTION):
            shares[place[pred] - place[truth]] += row[pred] / view.total
    furthest = max(2, *map(abs, shares), 0) + 0.5
    formats = (lambda step: numbers.signed(numbers.score(step)), numbers.plain_percent)
    plot = Plot(titles, (-furthest, furthest), (0, max(shares.values(), default=1) * 1.05), formats)
    for step, share in sorted(shares.items()):
        (left, top), (right, bottom) = plot.at(step - 0.42, share), plot.at(step + 0.42, 0)
        plot.boxes([(left, top, right - left, bottom - top)], ORANGE if step else BLUE)
    return plot


def over_time(series: Series, titles: Sequence[str], in_percent: bool) -> Canvas:
    positions = [period.position for period in series.periods]
    first, last = positions[0], positions[-1]
    margin = max((last - first) / 20, 0.4)
    # The very wide interval of one small period must not flatten the rest.
    widths = sorted(high - low for low, high in (each.ends() for each in series.estimates))
    usual = widths[len(widths) // 2]
    ends = [
        each if each.ends()[1] - each.ends()[0] <= 3 * usual else Estimate(each.value)
        for each in series.estimates
    ]
    scale = fitted_scale([*ends, *map(Estimate, series.line or ())])
    names = {period.position: period.value for period in series.periods}
    labelled = [
        min(positions, key=lambda position: abs(position - wanted))
        for wanted in (first, (first + last) / 2, last)
    ]
    if min(labelled[1] - first, last - labelled[1]) < (last - first) / 3:
        del labelled[1]
    formats = (lambda at: names[round(at)], numbers.plain_percent if in_percent else short_score)
    plot = Plot(titles, (first - margin, last + margin), scale[:2], formats, x_ticks=labelled)
    if series.line:
        plot.guide((first, series.line[0]), (last, series.line[1]))
    plot.estimates(positions, series.estimates)
    return plot
