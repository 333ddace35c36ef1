"""The chart of runs in their order."""

from collections.abc import Sequence

from reportgen.render import numbers
from reportgen.render.figures.canvas import BLUE, FULL_WIDTH, ORANGE, Canvas, text_width
from reportgen.render.figures.plot import Plot, short_score
from reportgen.render.views.forest import fitted_scale
from reportgen.render.views.history import History

_MOST_TICKS, _CROWD = 8, 60


def history(
    runs: History,
    titles: Sequence[str],
    in_percent: bool,
    tick_names: Sequence[str],
    notes: Sequence[str],
) -> Canvas:
    """A line joins each step to the one that it is held against. Each clear change has a note."""
    steps, last = runs.steps, len(runs.steps) - 1
    scale = fitted_scale(step.estimate for step in steps)
    room = (scale.high - scale.low) * 0.12
    every = -(-len(steps) // _MOST_TICKS)
    first_of_name = {tick_names[at]: at for at in range(last, -1, -every)}
    plot = Plot(
        titles,
        (-last / 30, last + last / 30),
        (scale.low - room, scale.high + room),
        (lambda at: tick_names[round(at)], _share if in_percent else short_score),
        x_ticks=sorted(first_of_name.values()),
        width=FULL_WIDTH,
    )
    bands = {
        at: step.estimate.ends() for at, step in enumerate(steps) if step.estimate.low is not None
    }
    whiskers = [[plot.at(at, end) for end in ends] for at, ends in bands.items()]
    if len(steps) > _CROWD:
        plot.area([*(low for low, _ in whiskers), *(high for _, high in whiskers[::-1])], "#dde9f8")
    else:
        plot.lines(whiskers, "#b9d0ec", 3)
    points = {
        at: plot.at(at, step.estimate.value)
        for at, step in enumerate(steps)
        if step.estimate.value is not None
    }
    for verdict, colour, width in (
        ("unclear", "#8a94a3", 0.7),
        ("better", BLUE, 2),
        ("worse", ORANGE, 2),
    ):
        joined = [
            [points[step.against or 0], points[at]]
            for at, step in enumerate(steps)
            if step.change and step.change.verdict == verdict
        ]
        plot.lines(joined, colour, width)
    plot.dots(list(points.values()), size=2 if len(steps) > _CROWD else 4.5)
    _annotate(plot, runs, notes, scale.low, scale.high)
    return plot


def _share(value: float) -> str:
    return numbers.plain_percent(value) if 0 <= value <= 1 + 1e-9 else ""


def _annotate(plot: Plot, runs: History, notes: Sequence[str], low: float, high: float) -> None:
    """Rises along the top and falls along the bottom, the latest first, while there is room."""
    free_until = {True: float(FULL_WIDTH), False: float(FULL_WIDTH)}
    for clear, note in zip(runs.changes[::-1], notes[::-1], strict=True):
        is_rise = clear.change.value > 0
        (x, y), half = (
            plot.at(clear.place, high if is_rise else low),
            text_width(note, 7.5, True) / 2,
        )
        x = min(x, FULL_WIDTH - half)
        if x + half <= free_until[is_rise]:
            colour = BLUE if clear.change.verdict == "better" else ORANGE
            plot.text(x, y + (-4 if is_rise else 4), note, 7.5, colour, bold=True)
            free_until[is_rise] = x - half - 4
