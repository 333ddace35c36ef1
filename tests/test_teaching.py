"""Lessons, as handouts and as slides."""

import html
import re
from collections import Counter

import numpy as np
import pypdf
import pytest
from datasets import report_for
from PIL import Image
from sklearn.metrics import f1_score, roc_auc_score
from support import DOGS, DOGS_ROWS, binary_scores, counted, pdf_pages, row_of_cards, words

import reportgen


def section(page, key):
    return re.search(rf'<section id="{key}">.*?</section>', page, re.S)[0]


def sections(page):
    return re.findall(r'<section id="([\w-]+)"', page)


def handout(cells, **options):
    return reportgen.evaluate(cells=cells, labels="Ill,Well", **options).to_html("handout")


@pytest.mark.parametrize(("paper", "lang"), [("a4", "en"), ("letter", "en"), ("letter", "fr")])
def test_the_dogs_handout_has_four_pages_at_most(paper, lang):
    report = reportgen.evaluate(DOGS, paper=paper, lang=lang)
    assert len(pdf_pages(report.save("a.pdf", "handout"))) <= 4


def test_the_arithmetic_of_the_dogs(dogs):
    said = words(dogs.to_html("handout"))
    for part in (
        "We showed a model 10 pictures and asked it, “Is this a dog?” Of these, 6 really are dogs.",
        *("5 over 10 = 0.50", "4 over 7 ≈ 0.57", "4 over 6 ≈ 0.67", "8 over 13 ≈ 0.62"),
        *("1 over 3 ≈ 0.33", "1 over 4 = 0.25", "2 over 7 ≈ 0.29", "gives 0.28"),
    ):
        assert part in said
    assert said.index("Try it first") < said.index("F1: one number") < said.index("0.33")


def test_the_same_drawings_are_greyed_step_by_step(dogs):
    page = dogs.to_html("handout")

    def drawn(key):
        return re.findall(
            r'<td class="(\w+)"><div><img src="([^"]+)" alt="([^"]+)"', section(page, key)
        )

    first = drawn("samples")
    assert [alt.endswith("dog") for _, _, alt in first] == [row[0] == "Dog" for row in DOGS_ROWS]
    assert len({picture for _, picture, _ in first}) == 10
    for key, side in (("precision", 1), ("recall", 0)):
        assert [picture for _, picture, _ in drawn(key)] == [picture for _, picture, _ in first]
        assert [look != "grey" for look, _, _ in drawn(key)] == [
            row[side] == "Dog" for row in DOGS_ROWS
        ]


@pytest.mark.parametrize(("classes", "steps"), [("ab", 5), ("abc", 4)])
def test_a_teachers_own_pictures_stay_through_every_step(classes, steps):
    for at in range(6):
        Image.new("RGB", (9, 9), (40 * at, 0, 0)).save(f"{at}.png")
    truth, pictures = list(classes * 3)[:6], [f"{at}.png" for at in range(6)]
    report = reportgen.evaluate(truth, sorted(truth), image=pictures, image_root=".")
    for layout in ("handout", "slides"):
        page = report.to_html(layout)
        assert {page.count(sample.picture) for sample in report.record.samples} == {steps}


def test_samples_stand_in_file_order_and_others_are_greyed():
    truth, pred = zip(*[[name[0] for name in row] for row in DOGS_ROWS], strict=True)
    page = reportgen.evaluate(truth, pred, positive="D").to_html("handout")
    first = section(page, "samples")
    assert (row_of_cards(first, "Truth"), row_of_cards(first, "Predicted")) == (
        list(truth),
        list(pred),
    )
    outcomes = Counter(row_of_cards(section(page, "recall"), "Outcome"))
    assert outcomes == {"✓ TP": 4, "✗ FN": 2, "–": 4}


@pytest.mark.parametrize("name", ["binary", "perfect", "never positive", "three classes", "scores"])
def test_the_python_lines_print_the_table_beside_them(name, capsys):
    page = report_for(name).to_html("handout")
    code, table = (
        html.unescape(re.search(rf'<pre id="{key}">\n?(.*?)</pre>', page, re.S)[1])
        for key in ("python", "printed")
    )
    exec(code, {})
    assert "truth = " in code
    assert "zip" not in code
    assert capsys.readouterr().out.rstrip() == table


def test_the_printed_table_never_rounds_against_the_lesson():
    said = words(handout("tp=39,fp=1,fn=11,tn=49"))
    assert "39 over 40 ≈ 0.98" in said
    assert "Ill 0.975" in said
    assert not re.search(r"0\.97\b", said)


def test_no_other_handout_has_the_numbers_of_the_dogs():
    said = words(handout("tp=30,fp=10,fn=20,tn=40"))
    assert not re.search(r"0\.33|0\.25|0\.28|0\.29", said)


def test_stray_answers_leave_the_true_negatives_as_the_review_has_them():
    report = counted({("yes", "yes"): 9, ("yes", "no"): 2, ("no", "no"): 7, ("no", "unsure"): 3})
    assert report.record.per_class["yes"].tn == 7
    assert "TN = 7;" in words(report.to_html("handout"))
    assert "9 + 7 over 21" in words(report.to_html("handout"))
    assert "7 TN" in words(report.to_html("answers"))


def test_a_rare_class_is_guessed_first_and_then_counted():
    page = handout("tp=9,fp=89,fn=1,tn=901")
    assert sections(page)[:6] == ["guess", "crowd", "flagged", "tree", "answer", "prevalence"]
    assert "makes up 1% of all samples. It flags 90% of those samples" in words(page)
    assert not re.search(r"0\.09|98", words(section(page, "guess")))
    assert "9 over 98 ≈ 0.09" in words(section(page, "answer"))
    at_a_tenth = 0.1 * 0.9 / (0.1 * 0.9 + 0.9 * 89 / 990)
    assert f"1% (our example) 0.09 10% {at_a_tenth:.2f}" in words(section(page, "prevalence"))


def test_a_prevalence_restates_the_counts_and_the_clinic_has_no_code():
    page = handout("tp=80,fp=10,fn=20,tn=90", prevalence=0.02, vocabulary="clinical")
    said = words(page)
    assert "Picture 1,000 people" in said
    assert "that is 16 out of 114" in said
    assert "came from a study of 200 samples" in said
    assert "TP over TP + FN = 80 over 80 + 20 = 80 over 100 = 0.80" in said
    assert not re.search("recall|precision|sklearn|F1", said, re.I)


def test_rounding_to_whole_cases_neither_changes_the_stated_rates_nor_hides_errors():
    page = handout("tp=94,fp=4,fn=6,tn=9996", prevalence=0.01)
    assert "flags 94% of those samples, and it wrongly flags 0.04% of the others" in words(page)
    assert "94 over 98 ≈ 0.96" in words(section(page, "answer"))
    assert "0.1% 0.70" in words(section(page, "prevalence"))
    page = words(handout("tp=85,fp=10,fn=15,tn=90", prevalence=0.01))
    assert "flags 85% of those samples" in page
    assert "Picture 1,000 samples" in page
    assert "rounded to whole numbers" in page


def test_a_million_rows_become_icons():
    said = words(handout("tp=190000,fn=10000,fp=100,tn=799900"))
    assert "One icon stands for 5,000 cases" in said
    assert "190,000 over 190,100 ≈ 0.999" in said


def test_no_positive_predictions_stay_true():
    assert "undefined. There is nothing to divide by" in words(
        report_for("never positive").to_html("handout")
    )


@pytest.mark.parametrize("n", [12, 300])
def test_scores_are_sorted_cut_and_paired(n):
    truth, score = binary_scores(n)
    score = score.round(1)  # which makes ties
    page = reportgen.evaluate(truth, score=score).to_html("handout")
    row = section(page, "sorted")
    shown, classes = (
        np.array(row_of_cards(row, "Score"), float),
        np.array(row_of_cards(row, "Truth"), int),
    )
    assert list(shown) == sorted(shown, reverse=True)
    assert not Counter(zip(shown, classes, strict=True)) - Counter(zip(score, truth, strict=True))
    assert len(shown) == (12 if n == 12 else 10)
    area = re.search(r"AUC = .* = ([\d.]+) over (\d+)", words(section(page, "pairs")))
    assert float(area[1]) / int(area[2]) == pytest.approx(roc_auc_score(classes, shown))
    assert ("thresholds" in sections(page)) == (n == 300)
    if n == 300:
        assert f"the AUC is {roc_auc_score(truth, score):.2f}" in words(page)
        assert f"B: ≥ 0.5 {np.sum(truth[score >= 0.5])} {np.sum(1 - truth[score >= 0.5])}" in words(
            page
        )


def test_three_classes_go_from_the_matrix_through_each_class_to_the_averages():
    truth, pred = list("aaaaabbbcc" * 5), list("aaabcbbacb" * 5)
    page = reportgen.evaluate(truth, pred).to_html("handout")
    assert sections(page)[1:8] == [
        *("matrix", "accuracy", "class-1", "class-2", "class-3", "classes", "averages")
    ]
    assert "TP = 10; FN = 5; FP = 10" in words(section(page, "class-2"))
    averages = re.findall(r"≈ ([\d.]+)", words(section(page, "averages")))
    assert averages == [
        f"{f1_score(truth, pred, average=kind):.2f}" for kind in ("macro", "weighted")
    ]


@pytest.mark.parametrize("name", ["binary", "clinical", "multiclass"])
def test_slides_are_the_handout_with_one_step_on_each(name):
    report = report_for(name)
    steps = sections(report.to_html("handout"))
    assert sections(report.to_html("slides")) == steps
    pages = pypdf.PdfReader(report.save("a.pdf", "slides")).pages
    assert len(pages) == len(steps) + 1
    assert pages[0].mediabox.width / pages[0].mediabox.height == pytest.approx(16 / 9)
