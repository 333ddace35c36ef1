"""Page one tells the whole story, in words that hold for any data."""

import re

import numpy as np
import pytest
from datasets import models, report_for
from support import DOGS, SAMPLES, counted, pdf_pages, run, words

import reportgen
from reportgen.record.estimates import Estimate
from reportgen.render.environment import environment
from reportgen.render.page import Page, Pass
from reportgen.render.views.subject import SubjectView


def test_the_cancer_review_is_short_and_its_first_page_is_enough():
    report = reportgen.evaluate(
        SAMPLES / "cancer_logistic.csv",
        positive="malignant",
        slices="mean_radius:12,15",
        require=["recall >= 0.9", "specificity.low >= 0.9"],
    )
    pages = pdf_pages(report.save("a.pdf"))
    assert len(pages) <= 7
    for said in (
        "Both requirements are met.",
        "finds 78 of the 85 “malignant” samples and misses 7",
        "2 false alarms",
        "84.0 to 96.0",
        "Specificity is at least 90%, even at the low end of its interval",
        "Appendix: what the terms mean",
    ):
        assert said in pages[0]
    sections = re.findall(r'<section id="([\w-]+)"', report.to_html())
    assert sections[-3:] == ["method", "sign-off", "terms"]


def test_a_finding_gives_the_page_of_its_evidence():
    pages = pdf_pages(report_for("multiclass").save("a.pdf"))
    page = int(re.search(r"as probabilities\. See page ?(\d)", pages[0])[1])
    assert "When a well calibrated model" in pages[page - 1]


@pytest.mark.parametrize(
    ("tp", "fn", "fp", "tn", "said"),
    [
        (1, 0, 1, 0, "finds the only “yes” sample. It raises 1 false alarm on the 1 “no” sample."),
        (0, 1, 1, 3, "misses the only “yes” sample."),
        (5, 0, 0, 4, "finds all 5 “yes” samples. It raises no false alarms on the 4 “no” samples."),
        (0, 5, 4, 0, "misses all 5 “yes” samples. It raises 4 false alarms"),
        (0, 5, 0, 4, "never answers “yes”, so it misses all 5 “yes” samples."),
        (0, 0, 2, 4, "No sample really is “yes”. It raises 2 false alarms"),
    ],
)
def test_the_verdict_counts_both_kinds_of_error(tp, fn, fp, tn, said):
    cells = {("yes", "yes"): tp, ("yes", "no"): fn, ("no", "yes"): fp, ("no", "no"): tn}
    assert said in words(counted(cells, positive="yes").to_html("summary"))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("fpr < 5% in every site", "False positive rate is below 5% in every site"),
        ("recall[1].high >= .5", "Recall for “1” is at least 50%, at the high end of its interval"),
        ("mcc > 0.25", "Matthews correlation is above 0.25"),
        (
            "diff(accuracy).low >= -0.02",
            "Accuracy does not fall more than 2 points below that of “old”, even",
        ),
        ("diff(roc_auc) > 0.01", "The change in ROC AUC from “old” is above +0.01"),
    ],
)
def test_a_requirement_is_put_in_words(typed, said):
    assert said in words(models(["old", "new"], threshold=0.5, require=typed).to_html())


def test_a_figure_never_looks_equal_to_a_bar_that_it_misses():
    report = counted({(1, 1): 89_999, (1, 0): 10_001, (0, 0): 5}, require="recall >= 0.9")
    assert "Found: 89.999% (" in repr(report)


def test_an_area_near_one_has_no_string_of_nines(dogs):
    page = Page(Pass(environment(None), SubjectView(dogs.record)), dogs.record)
    area = Estimate(0.99998, 0.985, 0.999999)
    assert (page.value("roc_auc", area), page.interval("roc_auc", area)) == (
        "over 0.999",
        "0.985 to 1",
    )


def test_an_expected_count_of_none_comes_with_its_range():
    report = counted({(1, 1): 20, (0, 0): 20}, prevalence=0.1)
    assert "false alarm on anywhere from 0 to 146 of the other 900" in words(report.to_html())


def test_a_forest_table_draws_each_slice_against_the_whole():
    cells = {(1, 1, "east"): 30, (1, 0, "east"): 10, (0, 0, "east"): 40}
    cells |= {(1, 1, "west"): 9, (1, 0, "west"): 1, (0, 1, "west"): 5, (0, 0, "west"): 5}
    section = counted(cells).to_html().partition('<section id="slices"')[2]
    assert "east 80 40 " in words(section)  # its samples, and its positives
    east, west, whole = map(float, re.findall(r'"dot" style="left:([\d.]+)', section)[:6:2])
    assert (whole - west) / (east - west) == pytest.approx((0.22 - 0.1) / (0.25 - 0.1), abs=0.01)
    assert float(re.search(r'"bar" style="left:([\d.]+)', section)[1]) == whole


def test_the_other_weak_classes_are_named():
    cells = {(label, label): 200 for label in "abcdefgh"} | {("x", "x"): 5, ("y", "y"): 9}
    report = counted(cells | {("x", "a"): 25, ("y", "b"): 21})
    assert "It is also clearly weak at finding “y”." in words(report.to_html())


def test_many_models_are_ranked_and_the_best_is_named():
    random = np.random.default_rng(0)
    truth, accuracies = random.integers(0, 3, 2000), random.permutation(np.linspace(0.5, 0.9, 14))
    answers = {
        f"m{at}": np.where(random.random(2000) < share, truth, (truth + 1) % 3)
        for at, share in enumerate(accuracies)
    }
    ranked = sorted(answers, key=lambda name: -(answers[name] == truth).mean())
    report = reportgen.compare(answers, truth=truth)
    pages = pdf_pages(report.save("a.pdf"))
    assert f"“{ranked[0]}” ranks first" in pages[0]
    assert len(pages) <= 10
    assert re.findall(r"^(m\d+) ", repr(report), re.M) == ranked
    assert all(f"“{name}” on its own" in words(report.to_html()) for name in answers)


def test_the_terminals_matrix_adds_up():
    cells = {("yes", "yes"): 9, ("no", "no"): 7} | {("no", f"stray{at}"): 2 for at in range(7)}
    report = counted(cells, labels=["yes", "no", *(f"stray{at}" for at in range(7))])
    rows = [line.split()[1:] for line in repr(report).split("\n\n")[1].splitlines()[1:]]
    assert all(sum(map(int, row[:-1])) == int(row[-1]) for row in rows)
    assert sum(int(row[-1]) for row in rows) == 30


def test_a_lesson_prints_no_warnings():
    said = run("build", DOGS, "--layout", "handout", "-o", "a.html").stdout
    assert "57.1%" in said
    assert "Problem" not in said


def test_the_commonest_errors_say_when_the_last_row_ties():
    right = {(label, label): 50 for label in "abcd"}
    errors = [(a, b) for a in "abcd" for b in "abcd" if a != b]
    tied = counted(right | dict(zip(errors, [9, 8, 7, 6, 5, 4, 4, 4, 3], strict=False)))
    assert "The last row ties with 2 other kinds of error" in words(tied.to_html())
    distinct = counted(right | dict(zip(errors, range(9, 0, -1), strict=False)))
    assert "The last row ties" not in words(distinct.to_html())


def test_a_models_own_sections_in_a_comparison_name_it():
    files = [SAMPLES / "cancer_tree.csv", SAMPLES / "cancer_logistic.csv"]
    said = words(reportgen.compare(files, id="id", positive="malignant").to_html())
    for model in ("cancer_tree", "cancer_logistic"):
        assert said.count(f"Where the predictions went ({model})") == 1
