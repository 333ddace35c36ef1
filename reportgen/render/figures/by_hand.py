"""Figures of a few scores, as a student would draw them."""

from collections.abc import Mapping, Sequence

from reportgen.render import numbers
from reportgen.render.figures.canvas import (
    BLUE,
    FULL_WIDTH,
    INK,
    MUTED,
    ORANGE,
    RULE,
    Canvas,
    Point,
    text_width,
)
from reportgen.render.figures.labels import fitted, widest
from reportgen.teaching.scored import Score, Scored

_SIDE, _PALE_BLUE = 150, "#dde9f8"
Texts = Mapping[Score, str]


def moving_cut(
    scored: Scored, texts: Texts, cuts: Mapping[Score, str], classes: Sequence[str]
) -> Canvas:
    """A row for each cut, with its words. Dots really are positive, and squares are not."""
    samples = scored.samples
    step = min((FULL_WIDTH - widest(list(cuts.values()), 8) - 12) / len(samples), 36)
    canvas = Canvas(FULL_WIDTH, 34 + 26 * len(cuts))
    names, canvas.keys = fitted(classes, 150, 7.5)

    def mark(place: Point, is_positive: bool) -> None:
        if is_positive:
            canvas.dots([place], BLUE, 10)
        else:
            canvas.boxes([(place[0] - 4, place[1] - 4, 8, 8)], "white", INK, 1)

    size = min(7.5, 7.5 * (step - 2) / widest(list(texts.values()), 7.5))
    for at, (score, _) in enumerate(samples):
        canvas.text((at + 0.5) * step, 6, texts[score], size, MUTED)
    for row, (cut, words) in enumerate(cuts.items()):
        y, edge = 26 + 26 * row, scored.at(cut).flagged * step
        canvas.boxes([(0, y - 10, edge, 20)], _PALE_BLUE)
        canvas.lines([[(edge, y - 12), (edge, y + 12)]], ORANGE, 2)
        for at, (_, is_positive) in enumerate(samples):
            mark(((at + 0.5) * step, y), is_positive)
        canvas.text(len(samples) * step + 8, y, words, 8, INK, "left")
    left = 6.0
    for name, is_positive in zip(names, (True, False), strict=True):
        mark((left, canvas.height - 7), is_positive)
        canvas.text(left + 9, canvas.height - 7, name, 7.5, INK, "left")
        left += 30 + text_width(name, 7.5)
    return canvas


def staircase(scored: Scored, titles: Sequence[str], texts: Texts | None) -> Canvas:
    """The ROC curve, with each point's threshold. Without `texts`, only its grid."""
    rows, columns, left, top = len(scored.positives), len(scored.negatives), 34, 14
    canvas = Canvas(left + _SIDE + 30, top + _SIDE + 28)

    def at(fp: float, tp: float) -> Point:
        return left + _SIDE * fp / columns, top + _SIDE * (1 - tp / rows)

    points = {cut: at(scored.at(cut).fp, scored.at(cut).tp) for cut in scored.distinct}
    curve = [at(0, 0), *points.values()]
    if texts is not None:
        canvas.area([*curve, at(columns, 0)], _PALE_BLUE)
    across = [[at(0, tp), at(columns, tp)] for tp in range(rows + 1)]
    canvas.lines(
        [*across, *([at(fp, 0), at(fp, rows)] for fp in range(columns + 1))], "#aab2bf", 0.5
    )
    for steps, is_across in ((columns, True), (rows, False)):
        for step in range(steps + 1) if steps <= 8 else (0, steps):
            label = f"{step}/{steps}" if 0 < step < steps else numbers.count(step // steps)
            x, y = (at(step, 0)[0], top + _SIDE + 7) if is_across else (left - 4, at(0, step)[1])
            canvas.text(x, y, label, 7, MUTED, "centre" if is_across else "right")
    canvas.text(left + _SIDE / 2, top + _SIDE + 21, titles[0], 8)
    canvas.text(5, top + _SIDE / 2, titles[1], 8, angle=90)
    if texts is not None:
        canvas.lines([curve], BLUE, 1.8)
        canvas.dots(curve, BLUE, 5)
        for cut, text in texts.items():
            canvas.text(points[cut][0] + 3, points[cut][1] - 6, text, 6.5, INK, "left")
    return canvas


def pairs(scored: Scored, titles: Sequence[str], texts: Texts) -> Canvas:
    """A cell for each pair, laid out so that those in the right order lie under the ROC curve."""
    left, top = 18 + widest(list(texts.values()), 7), 4
    width, height = _SIDE / len(scored.negatives), _SIDE / len(scored.positives)
    size = min(7, 7 * (width - 1) / widest(list(texts.values()), 7))
    canvas = Canvas(left + _SIDE + 30, top + _SIDE + 28)
    for row, positive in enumerate(scored.positives[::-1]):
        y = top + row * height
        canvas.text(left - 4, y + height / 2, texts[positive], 7, MUTED, "right")
        for column, negative in enumerate(scored.negatives):
            x, is_right = left + column * width, positive > negative
            canvas.boxes([(x, y, width, height)], _PALE_BLUE if is_right else "white", RULE, 0.6)
            sign = "✓" if is_right else "½" if positive == negative else "×"
            canvas.text(x + width / 2, y + height / 2, sign, 9, BLUE if is_right else ORANGE)
    for column, negative in enumerate(scored.negatives):
        canvas.text(left + (column + 0.5) * width, top + _SIDE + 7, texts[negative], size, MUTED)
    canvas.text(left + _SIDE / 2, top + _SIDE + 21, titles[0], 8)
    canvas.text(5, top + _SIDE / 2, titles[1], 8, angle=90)
    return canvas
