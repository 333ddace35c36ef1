"""Findings, slices, requirements and examples."""

import base64
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import (
    DOGS,
    ROOT,
    SAMPLES,
    binary_scores,
    codes,
    counted,
    record_of,
    refusal,
    words,
    write,
)

import reportgen

TRUTH, SCORE = binary_scores(4000, signal=2)
GOOD = {(1, 1): 180, (1, 0): 20, (0, 0): 270, (0, 1): 30}
THREE = {(a, b): 200 if a == b else 5 for a in "abc" for b in "abc"}


def sharpened(power):
    return reportgen.evaluate(truth=TRUTH, score=1 / (1 + (1 / SCORE - 1) ** power))


RAISES = {
    "adverse-impact": (
        lambda: reportgen.evaluate(
            SAMPLES / "loans.csv", threshold=0.15, protected="age:25", favourable="no default"
        ),
        "The group where age is “<25” is at a disadvantage",
    ),
    "population-shift": (
        lambda: reportgen.evaluate(
            truth=TRUTH, score=SCORE, slices={"day:year": np.where(SCORE > 0.5, "2025", "2024")}
        ),
        "In 2025, the population stability index against 2024 is",
    ),
    "target-missed": (
        lambda: reportgen.evaluate(
            truth=TRUTH,
            score=SCORE**3,
            threshold="recall=0.9",
            tune_on={"truth": TRUTH, "score": SCORE},
        ),
        "to reach a recall of at least 90%. Here the recall is only",
    ),
    "declining": (
        lambda: reportgen.evaluate(SAMPLES / "loans.csv", slices="opened:quarter"),
        "From 2025-Q1 to 2025-Q4, the trend of the model’s ROC AUC runs from",
    ),
    "not-above-baseline": (
        lambda: reportgen.evaluate(DOGS),
        "is right for 60.0% of the samples. This is called the majority baseline",
    ),
    "accuracy-misleads": (
        lambda: counted({(1, 1): 90, (1, 0): 10, (0, 0): 9702, (0, 1): 198}),
        "balanced accuracy is 94.0%",
    ),
    "weak-class": (
        lambda: counted(THREE | {("d", "d"): 5, ("d", "a"): 15}),
        "The model finds 5 of the 20 “d” samples",
    ),
    "never-predicted": (
        lambda: counted(THREE | {("d", "a"): 15}),
        "never answers “d”. That causes 15 misses",
    ),
    "never-true": (
        lambda: counted(THREE | {("a", "z"): 1}),
        "answers “z”, which no sample really is",
    ),
    "confused-pair": (lambda: counted(THREE | {("a", "b"): 40}), "answered “b” for 40 “a” samples"),
    "swapped-classes": (
        lambda: counted({("a", "b"): 40, ("b", "a"): 38, ("b", "b"): 2, ("c", "c"): 40}),
        "38 of the 40",
    ),
    "few-samples": (lambda: reportgen.evaluate(DOGS), "anywhere from 23.7% to 76.3%"),
    "slice-gap": (
        lambda: counted(
            {
                (1, 1, "n"): 90,
                (1, 0, "n"): 10,
                (1, 1, "s"): 20,
                (1, 0, "s"): 20,
                (0, 0, "n"): 900,
                (0, 0, "s"): 1200,
            }
        ),
        "false negative rate is 50.0% (",
    ),
    "case-mix": (
        lambda: counted(
            {
                (0, 0, "n"): 900,
                (1, 0, "n"): 40,
                (1, 1, "n"): 60,
                (0, 0, "s"): 100,
                (1, 0, "s"): 360,
                (1, 1, "s"): 540,
            }
        ),
        "accuracy is 64.0%, against 96.0%",
    ),
    "overstates-risk": (
        lambda: reportgen.evaluate(TRUTH, SCORE**0.4),
        "overstates the risk of “1”",
    ),
    "understates-risk": (
        lambda: reportgen.evaluate(TRUTH, SCORE / 3),
        "It expects 13.5% of the samples",
    ),
    "over-confident": (lambda: sharpened(4), "surer than it should be"),
    "under-confident": (lambda: sharpened(0.3), "less sure than it could be"),
    "miscalibrated": (
        lambda: reportgen.evaluate(
            truth=TRUTH, score=np.minimum(SCORE + 0.1 * (SCORE > 0.5) + 0.04, 1)
        ),
        "do not match",
    ),
    "better-threshold": (
        lambda: reportgen.evaluate(truth=TRUTH, score=SCORE, threshold=0.97),
        "would give an F1 of",
    ),
    "threshold-picked": (
        lambda: reportgen.evaluate(truth=TRUTH, score=SCORE * 100),
        "look better here than they would on new data",
    ),
    "reversed-scores": (lambda: reportgen.evaluate(truth=1 - TRUTH, score=SCORE), "wrong way"),
    "missing-predictions": (lambda: counted(GOOD | {(1, ""): 50}), "50 samples (9.1%)"),
    "missing-truth": (lambda: counted(GOOD | {("", 1): 1}), "1 of 5 rows had no true label"),
    "suspiciously-perfect": (lambda: counted({(0, 0): 50, (1, 1): 50}), "no errors on 100 samples"),
}


@pytest.mark.parametrize("code", RAISES)
def test_each_finding_is_raised_with_its_evidence(code):
    make, evidence = RAISES[code]
    report = make()
    assert code in codes(report)
    assert evidence in words(report.to_html())


def test_every_finding_template_is_tested():
    assert {path.stem for path in (ROOT / "templates/findings").iterdir()} == set(RAISES)


@pytest.mark.parametrize(
    "make", [lambda: counted(GOOD), lambda: counted(THREE), lambda: sharpened(1)]
)
def test_a_sound_model_raises_nothing_and_the_page_says_so(make):
    assert codes(make()) == []
    assert "Nothing stands out." in words(make().to_html())


def test_a_useful_model_on_a_rare_class_is_not_called_useless():
    assert "not-above-baseline" not in codes(RAISES["accuracy-misleads"][0]())


def test_even_classes_that_are_merely_few_do_not_make_accuracy_mislead():
    for right in range(3, 8):
        cells = {(a, a): right for a in "abc"} | {
            ("a", "b"): 9 - right,
            ("b", "c"): 10 - right,
            ("c", "a"): 8 - right,
        }
        assert "accuracy-misleads" not in codes(counted(cells))


def test_an_accuracy_far_below_the_constant_is_said_to_be_below():
    said = words(counted({(1, 1): 28, (1, 0): 4, (0, 0): 642, (0, 1): 326}).to_html())
    assert "accuracy, 67.0%, is lower than the 96.8% that you get" in said


def test_of_two_classes_one_is_weak_only_if_most_of_it_is_missed():
    assert "weak-class" not in codes(counted({(1, 1): 140, (1, 0): 60, (0, 0): 950, (0, 1): 50}))
    assert "weak-class" in codes(counted({(1, 1): 60, (1, 0): 140, (0, 0): 950, (0, 1): 50}))


def test_a_much_cheaper_cut_is_mentioned_even_if_it_rests_on_few_samples():
    report = reportgen.evaluate(
        SAMPLES / "cancer_logistic.csv", positive="malignant", cost="fp=1,fn=10"
    )
    cuts = {cut.purpose: cut.cost for cut in report.record.scores.cuts}
    assert cuts["cheapest"] < 0.5 * cuts["current"]
    assert f"fall from {cuts['current']:.0f} to {cuts['cheapest']:.0f}." in words(report.to_html())
    assert "could be luck" in words(report.to_html())


def test_a_requirement_shows_its_interval_and_says_if_only_the_estimate_meets_it():
    sure, doubtful = (counted(GOOD, require=f"recall >= {bar}") for bar in (0.8, 0.88))
    assert "90.0% (85.1 to 93.4)." in words(sure.to_html())
    assert "narrowly" not in words(sure.to_html())
    assert doubtful.passed
    assert "It is met so narrowly that it could fail on new data." in words(doubtful.to_html())
    assert "but the real figure could be on the wrong side of the limit." in repr(doubtful)


def test_a_bar_for_every_class_names_the_worst():
    cells = THREE | {("b", "a"): 95, ("c", "stray"): 1}
    failed, met = counted(
        cells, require=["recall >= 0.7 in every class", "f1 >= 0.7 for each class"]
    ).gates
    assert (failed.passed, failed.label, failed.classes_failed) == (False, "b", 1)
    assert failed.observed == pytest.approx(2 / 3)
    assert met.passed
    assert not counted(THREE, labels="a,b,c,d", require="recall >= 0 in every class").passed
    assert "'recall'" in refusal(counted, THREE, require="accuracy >= 0.5 in every class")


def test_a_certain_but_tiny_gap_is_no_finding():
    sites = {"a": 100_000, "b": 110_000}
    cells = {
        (t, t ^ wrong, site): errors if wrong else 10**6 - errors
        for site, errors in sites.items()
        for t in (0, 1)
        for wrong in (0, 1)
    }
    assert "slice-gap" not in codes(counted(cells))


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans())
def test_a_slice_equals_a_report_on_its_rows_alone(seed, classes, weighted):
    random = np.random.default_rng(seed)
    score = random.dirichlet(np.ones(classes), 60)
    columns = {
        "truth": random.integers(classes, size=60),
        "score": score,
        "w": random.integers(1, 4, 60),
    }
    options = {"labels": range(classes), "weight": "w" if weighted else None}
    site = random.integers(3, size=60)
    for one in reportgen.evaluate(columns | {"site": site}, slices="site", **options).record.slices:
        own = {name: values[site == int(one.value)] for name, values in columns.items()}
        alone = reportgen.evaluate(own, **options).record
        assert (one.n, one.matrix, one.per_class) == (alone.n, alone.matrix, alone.per_class)
        for key, estimate in alone.metrics.items():
            if not key.startswith("macro_"):  # which cover only a slice's true classes
                assert one.metrics[key] == estimate


def test_bands_intersections_and_blanks():
    text = "y,pred,age,sex,fold\n1,1,17,F,1\n0,0,18,F,1.0\n1,0,39.5,M,2\n0,1,65,,NA\n1,1,,M,2\n"
    record = record_of(text, slices=["age:18,40,65", "Sex+age:40", "fold"])
    assert [(one.column, one.value, one.n) for one in record.slices] == [
        *[("age", "<18", 1), ("age", "18 to <40", 2), ("age", "≥65", 1), ("age", "", 1)],
        *[
            ("sex+age", "F+<40", 2),
            ("sex+age", "M+<40", 1),
            ("sex+age", "M+", 1),
            ("sex+age", "+≥40", 1),
        ],
        *[("fold", "1", 2), ("fold", "2", 2), ("fold", "", 1)],
    ]
    assert all(one.small for one in record.slices)
    assert "rising numbers" in refusal(record_of, text, slices="age:40,18")


def test_gaps_between_slices():
    gaps = RAISES["slice-gap"][0]().record.gaps
    assert {gap.metric: gap.gap for gap in gaps} == pytest.approx(
        {"selection_rate": 0.09 - 20 / 1240, "fpr": 0, "fnr": 0.4}
    )


@pytest.mark.parametrize(
    ("requirement", "passed"),
    [
        ("recall >= 0.6", True),
        ("recall >= 0.67", False),
        ("accuracy>=50%", True),
        ("accuracy > 0.5", False),
        ("recall.low >= 0.31", False),
        ("recall[not a dog].high ≥ 0.69", True),
        ("fpr <= 0.75", True),
    ],
)
def test_requirements_compare_unrounded_values(requirement, passed):
    report = reportgen.evaluate(DOGS, require=requirement)
    assert report.passed is passed
    assert f"The requirement is {'' if passed else 'not '}met." in words(report.to_html())


def test_undefined_never_passes():
    assert not counted({(1, 0): 2, (0, 0): 2}, require="precision >= 0").passed
    assert not counted(
        {(1, 1, "a"): 2, (0, 0, "b"): 2}, require="recall >= 0 in every slice"
    ).passed


def test_a_bar_for_every_slice_names_the_worst():
    cells = {(1, 1, "n", "x"): 9, (0, 1, "n", "x"): 1, (0, 0, "s", "x"): 6, (0, 1, "s", "x"): 4}
    every, one_column = counted(
        cells, require=["accuracy >= 0.7 in every slice", "accuracy >= 0.7 in every group1"]
    ).gates
    assert (every.passed, every.slice, every.observed) == (False, ("group0", "s"), 0.6)
    assert one_column.passed


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("recal >= 0.9", "Did you mean 'recall'"),
        ("recall >= 90", "90%"),
        ("__import__('os') > 0", "not a requirement"),
        ("diff(recall) > 0", "compare"),
        ("recall > 0 in every slice", "--slice"),
    ],
)
def test_a_typo_is_refused_before_the_data_are_read(requirement, expected):
    assert expected in refusal(reportgen.evaluate, "missing.csv", require=requirement)


def test_a_guessed_positive_class_decides_no_requirement():
    cells = {("ham", "ham"): 9, ("spam", "spam"): 3}
    assert "--positive" in refusal(counted, cells, require="recall >= 0.5")
    assert counted(cells, require=["recall[spam] >= 0.5", "accuracy > 0.5"]).passed
    assert "macro_recall" in refusal(counted, THREE, require="recall >= 0.5")


def test_examples_are_the_most_confident_errors():
    text = [f"secret {at}" for at in range(len(TRUTH))]
    frame = {"truth": TRUTH, "score": SCORE, "text": text}
    report = reportgen.evaluate(frame, show="text")
    false_alarms, misses = (
        np.argsort(-SCORE * (TRUTH == 0))[:4],
        np.argsort(SCORE + (TRUTH == 0))[:4],
    )
    shown = [one.shown["text"] for one in report.record.examples]
    assert sorted([shown[:4], shown[4:]]) == sorted(
        [[text[at] for at in rows] for rows in (false_alarms, misses)]
    )
    assert words(report.to_html()).count("secret") == 8
    unasked = reportgen.evaluate(frame)
    assert "secret" not in unasked.to_html() + unasked.to_json()


def test_pictures_are_small_and_come_only_from_the_inputs_folder(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "the photographer"
    write("", "data/pictures/a.jpg")
    for path in ("data/pictures/a.jpg", "outside.jpg"):
        Image.new("RGB", (900, 600), "red").save(path, exif=exif)
    (tmp_path / "data/link.jpg").symlink_to(tmp_path / "outside.jpg")

    def evaluate(path, **options):
        return reportgen.evaluate(
            write(f"y,pred,file\n1,0,{path}\n0,0,\n", "data/a.csv"), image="file", **options
        )

    report = evaluate("pictures\\a.jpg")
    thumbnail = base64.b64decode(report.record.examples[0].picture.partition(",")[2])
    assert Image.open(io.BytesIO(thumbnail)).size == (112, 75)
    assert b"photographer" not in thumbnail
    assert "a.jpg" not in json.dumps(report.to_json())
    assert report.record.samples[0].picture in report.to_html("handout")
    for path in ("../outside.jpg", tmp_path / "outside.jpg", "link.jpg"):
        assert "--image-root" in refusal(evaluate, path)
    assert evaluate("outside.jpg", image_root=tmp_path).record.examples[0].picture
    assert "not a readable" in refusal(evaluate, "a.csv")


def test_notes_are_markdown_and_raw_html_stays_text():
    notes = write(
        "# Use\n**Only** cats. <b>raw</b> ![x](https://example.org/x.png) [y](javascript:z)",
        "notes.md",
    )
    page = reportgen.evaluate(DOGS, notes=notes, meta=["version=3"], date="2027-01-02").to_html()
    assert "<h3>Use</h3>" in page
    assert "<strong>Only</strong> cats. &lt;b&gt;raw&lt;/b&gt;" in page
    assert 'src="https' not in page
    assert 'href="javascript' not in page
    assert "version: 3" in words(page)
    assert "I have read this review of 2 January 2027" in words(page)
