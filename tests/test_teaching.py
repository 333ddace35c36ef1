"""Handouts, worksheets and their keys."""

import html
import re
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

import pypdf
import pytest
from datasets import report_for
from support import DOGS, DOGS_ROWS, counted, pdf_pages, refusal, words

import reportgen


def row_of_cards(page, title):
    rows = re.findall(rf'<th scope="row"[^>]*>{title}</th>(.*?)</tr>', page, re.S)
    return [words(cell) for row in rows for cell in re.findall(r"<td.*?</td>", row, re.S)]


def section(page, key):
    return re.search(rf'<section id="{key}">.*?</section>', page, re.S)[0]


def two_places(top, bottom):
    return str((Decimal(top) / bottom).quantize(Decimal("0.01"), ROUND_HALF_UP))


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_dogs_handout(paper):
    report = reportgen.evaluate(DOGS, paper=paper)
    assert len(pdf_pages(report.save("a.pdf", "handout"))) <= 4
    said = words(report.to_html("handout"))
    for arithmetic in (
        *("4 + 1 over 10 = 0.50", "4 over 7 ≈ 0.57", "4 over 6 ≈ 0.67", "8 over 13 ≈ 0.62"),
        *("1 over 3 ≈ 0.33", "1 over 4 = 0.25", "2 over 7 ≈ 0.29", "gives 0.28"),
        "2 × 4 over 7 × 2 over 3 over 4 over 7 + 2 over 3",
    ):
        assert arithmetic in said
    assert said.index("Try it first") < said.index("F1: one number") < said.index("0.33")


def test_samples_stand_in_file_order_and_others_are_greyed(dogs):
    page = dogs.to_html("handout")
    first = section(page, "samples")
    assert (
        list(
            map(
                list,
                zip(row_of_cards(first, "Truth"), row_of_cards(first, "Predicted"), strict=True),
            )
        )
        == DOGS_ROWS
    )
    assert Counter(row_of_cards(section(page, "precision"), "Outcome")) == {
        "✓ TP": 4,
        "✗ FP": 3,
        "–": 3,
    }
    assert Counter(row_of_cards(section(page, "recall"), "Outcome")) == {
        "✓ TP": 4,
        "✗ FN": 2,
        "–": 4,
    }


@pytest.mark.parametrize("name", ["binary", "perfect", "never positive", "three classes", "scores"])
def test_the_python_lines_print_the_table_beside_them(name, capsys):
    page = report_for(name).to_html("handout")
    code, table = (
        html.unescape(re.search(rf'<pre id="{key}">\n?(.*?)</pre>', page, re.S)[1])
        for key in ("python", "printed")
    )
    exec(code, {})
    assert capsys.readouterr().out.rstrip() == table


def test_a_million_rows_become_icons():
    cells = {(1, 1): 90_000, (1, 0): 10_000, (0, 1): 100, (0, 0): 899_900}
    said = words(counted(cells).to_html("handout"))
    assert "One icon stands for about 5,000 samples" in said
    assert "90,000 over 90,100 ≈ 0.999" in said


def test_no_positive_predictions_and_three_classes_stay_true():
    assert "is undefined, since the model never predicted the class" in words(
        report_for("never positive").to_html("handout")
    )
    said = words(report_for("three classes").to_html("handout"))
    assert "All the other classes count as negative" in said
    assert "TP + TN" not in said


def test_scores_add_three_thresholds():
    report = report_for("scores")
    said = words(report.to_html("handout"))
    assert "A: score ≥ 0.2 B: score ≥ 0.5 C: score ≥ 0.8" in said
    assert report.record.scores.lesson_cuts[1].tp == report.record.per_class["1"].tp


def test_a_worksheet_holds_no_answer(dogs):
    sheet = dogs.to_html("worksheet")
    body = sheet.partition("<body>")[2]
    assert not re.search(
        r'\d\.\d\d|✓|✗|class="(right|wrong|key)"|<img', re.sub(r'style="[^"]*"', "", body)
    )
    assert row_of_cards(sheet, "Outcome") == [""] * 10
    pdf = pypdf.PdfReader(dogs.save("a.pdf", "worksheet"))
    assert not pdf.attachments
    assert not re.search(
        r"0\.\d\d", f"{dict(pdf.metadata)} {pdf_pages('a.pdf')}".replace("0.1.0", "")
    )


@pytest.mark.parametrize("options", [{}, {"size": 9, "variants": 12, "labels": "Ripe,Unripe"}])
def test_each_key_follows_from_its_sheet(options):
    files = reportgen.worksheets(seed=1, **options).save("class.html")
    sheets, keys = (file.read_text(encoding="utf-8").split("<article")[1:] for file in files)
    assert len(sheets) == options.get("variants", 30)
    problems = set()
    for variant, (sheet, key) in enumerate(zip(sheets, keys, strict=True), 1):
        assert f"variant {variant}<" in sheet
        assert f"variant {variant}<" in key
        positive = re.search(r"Take “(\w+)” as", words(sheet))[1]
        pairs = zip(row_of_cards(sheet, "Truth"), row_of_cards(sheet, "Predicted"), strict=True)
        outcomes = ["FT"[truth == pred] + "NP"[pred == positive] for truth, pred in pairs]
        assert [mark[-2:] for mark in row_of_cards(key, "Outcome")] == outcomes
        tp, fp, fn, tn = map(outcomes.count, ("TP", "FP", "FN", "TN"))
        fractions = [
            (tp + tn, len(outcomes)),
            (tp, tp + fp),
            (tp, tp + fn),
            (2 * tp, 2 * tp + fp + fn),
            (tn, tn + fn),
            (tn, tn + fp),
        ]
        answers = re.findall(r'<div class="work">.*?<span class="result">. <b>(.*?)</b>', key, re.S)
        assert answers == [two_places(*fraction) for fraction in fractions]
        assert f"gives a precision of {answers[2]} and a recall of {answers[1]}" in words(key)
        assert answers[1] != answers[2]
        problems.add((tp, fp, fn, tn))
    assert len(problems) == len(sheets)


def test_each_sheet_starts_on_a_fresh_leaf():
    sheets, key = reportgen.worksheets(variants=3, size=200).save("class.pdf")
    starts = [number for number, text in enumerate(pdf_pages(sheets), 1) if "Name" in text]
    assert starts == [1, 3, 5]
    assert "variant 2" in pdf_pages(sheets)[3].lower()
    assert (key.name, len(pdf_pages(key))) == ("class-key.pdf", 3)


def test_the_seed_decides_the_problems():
    first, same, other = (
        reportgen.worksheets(variants=2, seed=seed).class_set.exercises for seed in (1, 1, 2)
    )
    assert first == same != other
    assert "--size" in refusal(reportgen.worksheets, variants=300, size=8)
