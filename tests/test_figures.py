"""What each kind of figure draws: which count is in which cell, and which value on which axis."""

from collections import Counter

import numpy as np
import pytest
from drawings import BLUE, GRID, INK, MUTED, ORANGE, Drawing
from experiments import nightly
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve
from support import binary_scores, counted

import reportgen
from reportgen.render.figures.gallery import KINDS

CLOSE = 0.002
TWO = {("sick", "sick"): 11, ("sick", "well"): 7, ("well", "sick"): 3, ("well", "well"): 29}
THREE = {("ant", "ant"): 9, ("ant", "bee"): 4, ("bee", "bee"): 7, ("bee", "cat"): 2}
THREE |= {("cat", "ant"): 1, ("cat", "cat"): 5}
ANIMALS = ["ant", "bee", "cat"]
TRUTH, SCORE = binary_scores(60, seed=3, signal=1.0)


def drawn(cells, name, **options):
    counted(cells, figures="figures", **options)
    return Drawing(name)


def scored(name, **options):
    reportgen.evaluate(truth=TRUTH, score=SCORE, figures="figures", **options)
    return Drawing(name)


def holds(points, wanted):
    """Whether each wanted point is among the points."""
    gaps = np.abs(np.asarray(points)[None] - np.asarray(wanted)[:, None]).max(axis=2)
    return bool((gaps.min(axis=1) < CLOSE).all())


def test_every_kind_of_figure_has_a_test():
    assert [kind for kind in KINDS if f"test_{kind}" not in globals()] == []


def test_four_cells():
    figure = drawn(TWO, "matrix", positive="sick")
    assert not figure.text("It really was").upright
    assert figure.text("The model said").upright
    assert figure.table(["sick", "well"], ["sick", "well"]) == {
        ("sick", "sick"): ("11", "blue"),
        ("sick", "well"): ("7", "orange"),
        ("well", "sick"): ("3", "orange"),
        ("well", "well"): ("29", "blue"),
    }
    names = ["found", "missed", "false alarms", "rightly ruled out"]
    for name, count in zip(names, TWO.values(), strict=True):
        words, number = figure.text(name), figure.text(str(count))
        assert abs(words.x - number.x) < 10
        assert 0 < words.y - number.y < 25
    assert abs(figure.text("18").y - figure.text("11").y) < 10
    assert abs(figure.text("14").x - figure.text("11").x) < 10


@pytest.mark.parametrize(("side", "partner"), [("row", "7"), ("column", "3")])
def test_a_handout_outlines_the_cells_of_recall_and_precision(side, partner):
    figure = drawn(TWO, f"matrix-{side}", positive="sick", layout="handout")
    (outline,) = figure.lines(INK)
    inside = [
        text.text
        for text in figure.texts
        if text.text.isdigit()
        and (outline.min(axis=0) < (text.x, text.y)).all()
        and (outline.max(axis=0) > (text.x, text.y)).all()
    ]
    assert inside == ["11", partner]


def test_matrix():
    figure = drawn(THREE, "matrix")
    assert not figure.text("It really was").upright
    assert figure.table(ANIMALS, ANIMALS) == {
        (truth, pred): (str(count), "blue" if truth == pred else "orange")
        for (truth, pred), count in THREE.items()
    }
    assert abs(figure.text("13").y - figure.text("4").y) < 2
    assert abs(figure.text("11").x - figure.text("4").x) < 2


def test_difference_matrix():
    truth = ["ant"] * 5 + ["bee"] * 5 + ["cat"]
    old, new = ["bee"] * 3 + truth[3:], [*truth[:8], "cat", "cat", "cat"]
    reportgen.compare({"old": old, "new": new}, truth=truth, figures="figures")
    assert Drawing("difference-matrix-1").table(ANIMALS, ANIMALS) == {
        ("ant", "ant"): ("+3", "blue"),
        ("ant", "bee"): ("−3", "blue"),
        ("bee", "bee"): ("−2", "orange"),
        ("bee", "cat"): ("+2", "orange"),
    }


def test_overview():
    cells = {(label, label): 9 for label in range(30)} | {(0, 1): 6}
    figure = drawn(cells, "matrix-overview")
    assert not figure.text("It really was").upright
    red, blue = figure.image[..., 0], figure.image[..., 2]
    assert np.array_equal(blue > red, np.eye(30, dtype=bool))
    # The confused pair comes first, and the paler of its two blue cells is the class that erred.
    erring = int(red[1, 1] > red[0, 0])
    assert np.argwhere(red > blue).tolist() == [[erring, 1 - erring]]


@pytest.mark.parametrize(
    ("metric", "shares"),
    [("recall", [(9, 13), (7, 9), (5, 6)]), ("precision", [(9, 10), (7, 11), (5, 7)])],
)
def test_dots(metric, shares):
    figure = drawn(THREE, f"class-{metric}")
    assert figure.text(f"{metric.capitalize()}, with 95% interval")
    rows = zip(ANIMALS, shares, figure.dots(BLUE), figure.lines(BLUE), strict=True)
    for name, (hits, n), dot, whisker in rows:
        assert abs(figure.text(name).y - dot[1]) < 1
        interval = binomtest(hits, n).proportion_ci(method="wilson")
        assert figure.values([dot, *whisker], 0) == pytest.approx([hits / n, *interval], abs=CLOSE)


def test_spread():
    cells = {(label, label): 6 for label in range(25)} | {(0, 1): 4, (2, 1): 2}
    figure = drawn(cells, "class-spread")
    assert figure.titles() == ("Recall", "Precision")
    expected = [(0.6, 1), (0.75, 1), (1, 0.5), (1, 1)]
    assert figure.values(figure.dots(BLUE)) == pytest.approx(np.array(expected), abs=CLOSE)


def test_steps():
    figure = drawn({(1, 1): 4, (1, 3): 3, (2, 2): 2, (3, 2): 1}, "ordinal-steps", ordinal=True)
    assert figure.titles() == ("Steps from the true grade", "Share of samples")
    for colour, expected in ((BLUE, [(0, 0.6)]), (ORANGE, [(-1, 0.1), (2, 0.3)])):
        tops = [figure.values(box[:2]).mean(axis=0) for box in figure.boxes(colour)]
        assert np.array(tops) == pytest.approx(np.array(expected), abs=CLOSE)


def at_the_cut(cut):
    said = cut <= SCORE
    return TRUTH[said].mean(), said[TRUTH == 1].mean(), said[TRUTH == 0].mean()


def test_roc():
    figure = scored("roc")
    assert figure.titles() == ("False positive rate", "Recall")
    expected = np.column_stack(roc_curve(TRUTH, SCORE, drop_intermediate=False)[:2])
    assert figure.values(figure.lines(BLUE)[0]) == pytest.approx(expected, abs=CLOSE)
    _, recall, fpr = at_the_cut(0.5)
    assert holds(figure.values(figure.dots(INK)), [(fpr, recall)])


def test_precision_recall():
    figure = scored("precision-recall")
    assert figure.titles() == ("Recall", "Precision")
    precision, recall, _ = precision_recall_curve(TRUTH, SCORE)
    assert holds(figure.values(figure.lines(BLUE)[0]), np.column_stack([recall, precision])[:-1])
    assert holds(figure.values(figure.dots(INK)), [at_the_cut(0.5)[1::-1]])
    assert figure.values(figure.lines(MUTED)[0], 1) == pytest.approx(TRUTH.mean(), abs=0.01)


def test_distribution():
    figure = scored("score-distribution")
    assert figure.titles() == ("Score", "Share of the class")
    for label, colour in ((1, BLUE), (0, ORANGE)):
        key, outline = figure.lines(colour)
        name = min(figure.texts, key=lambda text: np.hypot(*(key[1] - (text.x, text.y))))
        assert name.text == str(label)
        counts, edges = np.histogram(SCORE[label == TRUTH], 20, (0, 1))
        assert holds(
            figure.values(outline), np.column_stack([edges[1:], counts / counts.sum()])[counts > 0]
        )


def test_thresholds():
    figure = scored("thresholds")
    assert figure.titles() == ("Threshold", "Value")
    precision, recall, cuts = precision_recall_curve(TRUTH, SCORE)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    series = {"Precision": (BLUE, precision), "Recall": (ORANGE, recall), "F1": (INK, f1)}
    for name, (colour, rates) in series.items():
        key, line = figure.lines(colour)
        assert 0 < figure.text(name).x - key[1, 0] < 30
        assert holds(figure.values(line), np.column_stack([cuts, rates[:-1]]))
    assert figure.values(figure.lines(MUTED)[0], 0) == pytest.approx(0.5, abs=CLOSE)


def test_reliability():
    figure = scored("reliability")
    assert figure.titles() == ("Stated probability", "Share that came true")
    observed, stated = calibration_curve(TRUTH, SCORE, n_bins=10, strategy="quantile")
    expected = np.column_stack([stated, observed])
    assert figure.values(figure.dots(BLUE)) == pytest.approx(expected, abs=CLOSE)


def test_bins_that_are_asked_for_have_equal_widths():
    figure = scored("reliability", bins=5)
    observed, stated = calibration_curve(TRUTH, SCORE, n_bins=5, strategy="uniform")
    expected = np.column_stack([stated, observed])
    assert figure.values(figure.dots(BLUE)) == pytest.approx(expected, abs=CLOSE)
    heights = np.array([np.ptp(figure.values(box, 1)) for box in figure.boxes("#d9dee5")])
    sizes = np.histogram(SCORE, 5, (0, 1))[0]
    assert heights / heights.sum() == pytest.approx(sizes / 60, abs=CLOSE)


def test_decision_curve():
    figure = scored("decision-curve", cost="fp=1,fn=4")
    assert figure.titles() == ("Risk from which you act", "Net benefit")
    benefit = np.mean((SCORE >= 0.2) * np.where(TRUTH, 1, -0.25))
    assert holds(figure.values(max(figure.lines(BLUE), key=len)), [(0.2, benefit)])
    on_all = np.mean(np.where(TRUTH, 1, -0.25))
    assert holds(figure.values(max(figure.lines(ORANGE), key=len)), [(0.2, on_all)])


def test_over_time():
    right = {"2025-01": 90, "2025-02": 80, "2025-04": 60}
    cells = {}
    for month, n in right.items():
        cells |= {
            (1, 1, month): n,
            (1, 0, month): 100 - n,
            (0, 0, month): n,
            (0, 1, month): 100 - n,
        }
    truth, pred, day = zip(*cells, strict=True)
    reportgen.evaluate(
        truth=truth,
        pred=pred,
        count=list(cells.values()),
        slices={"day:month": day},
        figures="figures",
    )
    figure = Drawing("over-time-accuracy")
    dots = np.array(figure.dots(BLUE))
    assert figure.values(dots, 1) == pytest.approx([0.9, 0.8, 0.6], abs=CLOSE)
    assert np.diff(dots[:, 0])[1] == pytest.approx(2 * np.diff(dots[:, 0])[0], rel=0.01)
    assert figure.text("2025-04").x == pytest.approx(dots[-1, 0], abs=6)


def test_history():
    steps = nightly([0.95], figures="figures").record.test_sets[0].history
    figure, values = Drawing("history"), [step.estimate.value for step in steps]
    assert figure.values(figure.dots(BLUE), 1) == pytest.approx(values, abs=CLOSE)
    (fall,), (rise,) = figure.lines(ORANGE), figure.lines(BLUE)
    assert figure.values(fall, 1) == pytest.approx(values[1:3], abs=CLOSE)
    assert figure.values(rise, 1) == pytest.approx(values[2:], abs=CLOSE)
    assert figure.text("3 Dec").x == pytest.approx(fall[1, 0], abs=6)
    assert figure.text(f"+{100 * (values[3] - values[2]):.1f}").x == pytest.approx(
        rise[1, 0], abs=6
    )


def test_handover():
    confidence = np.linspace(0.99, 0.4, 20)
    truth, right = np.arange(20) % 3, ~np.isin(np.arange(20), (4, 11, 15, 16, 19))
    pred = np.where(right, truth, (truth + 1) % 3)
    reportgen.evaluate(truth=truth, pred=pred, confidence=confidence, figures="figures")
    figure = Drawing("handover")
    assert figure.titles() == ("Share of samples answered", "Accuracy")
    answered = np.arange(1, 21)
    expected = np.column_stack([answered / 20, right.cumsum() / answered])[::-1]
    assert figure.values(figure.lines(BLUE)[0]) == pytest.approx(expected, abs=CLOSE)


def test_icons():
    figure = drawn(TWO, "samples-all", positive="sick", layout="handout")
    legend = figure.text("Found: 11").y
    icons = [shape for shape in figure.shapes if shape.stroke != "#ffffff"]
    names = {
        (True, BLUE): "Found: 11",
        (True, ORANGE): "Missed: 7",
        (False, ORANGE): "False alarms: 3",
        (False, BLUE): "Rightly ruled out: 29",
    }
    in_array = Counter(
        (icon.is_dot, icon.stroke) for icon in icons if icon.points[0, 1] < legend - 5
    )
    assert in_array == dict(zip(names, TWO.values(), strict=True))
    for key in (icon for icon in icons if icon.points[0, 1] > legend - 5):
        after = [text for text in figure.texts if text.x > key.points[0, 0]]
        assert min(after, key=lambda text: text.x).text == names[key.is_dot, key.stroke]


def test_an_icon_for_fewer_samples_is_smaller():
    cells = {
        ("sick", "sick"): 450,
        ("sick", "well"): 5,
        ("well", "sick"): 40,
        ("well", "well"): 2000,
    }
    figure = drawn(cells, "samples-all", positive="sick", layout="handout")
    widths = {
        colour: [one.width for one in figure.shapes if one.is_dot and one.stroke == colour]
        for colour in (BLUE, ORANGE)
    }
    assert len(widths[BLUE]) == 45 + 1  # with the legend's
    assert (widths[ORANGE][0] / widths[BLUE][0]) ** 2 == pytest.approx(0.5, abs=0.01)


def screening(name):
    options = {"labels": "Ill,Well", "vocabulary": "clinical", "layout": "handout"}
    reportgen.evaluate(cells="tp=9,fp=89,fn=1,tn=901", figures="figures", **options)
    return Drawing(name)


def test_crowd():
    figure = screening("crowd-tested")
    legend = figure.text("Found: 9").y - 8
    frames = np.array([box.mean(axis=0) for box in figure.boxes("#fbe3cf")])
    counts = Counter(
        (colour, bool(np.abs(frames - head).max(axis=1).min() < 2.3))
        for colour in (INK, "#b4bcc8")
        for head in figure.dots(colour) + np.array([-0.5, 1.5])
        if head[1] < legend
    )
    assert counts == {
        (INK, True): 9,
        (INK, False): 1,
        ("#b4bcc8", True): 89,
        ("#b4bcc8", False): 901,
    }


def test_tree():
    figure = screening("tree")
    names = {"People": "1,000", "Really positive": "10", "Missed": "1", "False alarms": "89"}
    for name, count in names.items():
        assert figure.text(name).x == pytest.approx(figure.text(count).x, abs=8)
    assert figure.text("1").x < figure.text("10").x < figure.text("9").x < figure.text("89").x


def test_by_prevalence():
    figure = screening("by-prevalence")
    share, precision = figure.values(figure.lines(BLUE)[0]).T
    assert precision[20:] == pytest.approx(
        (0.9 * share / (0.9 * share + 89 / 990 * (1 - share)))[20:], abs=0.01
    )


def by_hand(name):
    scores = {"truth": [1, 1, 0, 1, 0], "score": [0.9, 0.8, 0.7, 0.6, 0.1]}
    reportgen.evaluate(**scores, layout="handout", figures="figures")
    return Drawing(name)


def test_moving_cut():
    figure = by_hand("moving-cut")
    cut = figure.lines(ORANGE)[1][0, 0]
    assert figure.text("0.70").x < cut < figure.text("0.60").x
    assert figure.text("≥ 0.70: TP = 2; FP = 1")


def test_staircase():
    (curve,) = by_hand("roc-by-hand").lines(BLUE)
    steps = (curve - curve[0]) / (curve[-1] - curve[0]) * (2, 3)
    assert steps == pytest.approx(
        np.array([(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]), abs=0.01
    )


def test_pairs():
    figure = by_hand("pairs")
    assert Counter(text.text for text in figure.texts if text.text in "✓×") == {"✓": 5, "×": 1}
    assert figure.text("×").x == pytest.approx(figure.text("0.70").x, abs=4)
    assert figure.text("×").y == pytest.approx(figure.text("0.60").y, abs=4)


def test_means():
    figure = drawn(TWO, "harmonic-mean", positive="sick", layout="handout")
    left, right = figure.lines(MUTED)[0][:, 0]
    marks = [*figure.dots(BLUE)[:2], figure.lines(ORANGE)[0][0], figure.lines(INK)[0][0]]
    expected = {"Precision": 11 / 14, "Recall": 11 / 18, "F1": 22 / 32}
    expected["Average"] = (11 / 14 + 11 / 18) / 2
    places = [(x - left) / (right - left) for x, _ in marks]
    assert places == pytest.approx(list(expected.values()), abs=CLOSE)
    assert all(figure.text(f"{name} {value:.2f}") for name, value in expected.items())


def test_a_nearly_perfect_curve_fills_its_axes_and_stays_true():
    truth, score = binary_scores(3000, signal=4.0)
    reportgen.evaluate(truth=truth, score=score, figures="figures")
    figure = Drawing("roc")
    points = figure.values(np.concatenate(figure.lines(BLUE)))
    assert points[:, 0].max() < 0.21
    assert points[:, 1].min() > 0.79
    fpr, recall, _ = roc_curve(truth, score)
    highest = np.interp(points[:, 0] + CLOSE, fpr, recall)
    assert (points[:, 1] <= highest + CLOSE).all()


def test_the_precision_of_a_rare_outcome_fills_its_axis():
    truth, score = binary_scores(20_000, signal=0.8, share=0.005)
    reportgen.evaluate(truth=truth, score=score, figures="figures")
    figure = Drawing("precision-recall")
    assert figure.values(np.concatenate(figure.lines(GRID)), 1).max() < 0.2


def test_an_overview_names_its_classes_where_they_fit():
    cells = {(f"c{label}", f"c{label}"): 9 for label in range(30)}
    assert sum(text.text == "c17" for text in drawn(cells, "matrix-overview").texts) == 2
