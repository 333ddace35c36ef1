"""Worksheets, exams, keys and quizzes."""

import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pikepdf
import pypdf
import pytest
import student
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import pdf_pages, refusal, row_of_cards, run, words, write

import reportgen
from reportgen.options.spec import TOPICS

STORY = """title = "Apples & <pears>"
story = "A camera checks each apple."
classes = ["Bruised", "Sound"]
base_rate = "1 in 50"
"""


def two_places(value):
    exact = Decimal(value.numerator) / value.denominator
    return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def quiz_of(class_set):
    questions = ElementTree.parse(class_set.save("quiz.xml")[0]).getroot()
    return [each for each in questions if each.get("type") in ("numerical", "multichoice")]


def articles(class_set):
    files = class_set.save("class.html")
    return [file.read_text(encoding="utf-8").split("<article")[1:] for file in files]


def parts_of(article):
    return re.findall(r'<div class="part (\w+)">(.*?)</div>', article, re.S)


@pytest.mark.parametrize("topic", TOPICS)
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), exam=st.booleans(), size=st.sampled_from([None, 0, 1]))
@example(seed=0, exam=False, size=1)
def test_a_student_gets_every_answer_of_the_key_and_can_copy_none(topic, seed, exam, size):
    sizes = {"basics": (9, 700), "roc": (8, 17), "multiclass": (40, 3000)}.get(topic)
    class_set = reportgen.worksheets(
        topic=topic,
        seed=seed,
        exam=exam,
        variants=4,
        size=None if size is None else sizes and sizes[size],
    )
    marks = pd.read_csv(class_set.save("key.csv")[0], dtype=str).set_index("Variant")
    (sheets, (grid, *keys)), quiz = articles(class_set), quiz_of(class_set)
    assert len(quiz) == marks.size
    assert " ".join(marks.reset_index().iloc[-1]) in words(grid).replace(",", "")
    for question in quiz:
        label, variant = question.findtext("name/text").split(", Variant ")
        markup, answers = question.findtext("questiontext/text"), question.findall("answer")
        (right,) = [each for each in answers if each.get("fraction") == "100"]
        own, mark, stated = (
            student.answer(markup),
            marks.loc[variant, label],
            right.findtext("text"),
        )
        if isinstance(own, str):
            assert words(stated).startswith(own)
            assert mark == "ABCDE"[answers.index(right)]
        elif "." in stated:
            assert stated == mark == two_places(own)
            assert abs(own - Fraction(stated)) <= Fraction(right.findtext("tolerance"))
            assert stated not in re.findall(
                student.NUMBER, words(sheets[int(variant) - 1] + markup)
            )
        else:
            assert own == int(stated) == int(mark)
        assert len({each.findtext("text") for each in answers}) == len(answers)
    for key, (_, row) in zip(keys, marks.iterrows(), strict=True):
        worked = [
            re.findall(r"<b>\(?([^<)]*)", text)[-1] for form, text in parts_of(key) if "<b>" in text
        ]
        assert [each.replace(",", "") for each in worked] == list(row[len(row) - len(worked) :])
        assert len(worked) >= len(row) - 4  # the others stand in its matrix


@pytest.mark.parametrize("topic", TOPICS)
def test_a_sheet_has_nothing_of_the_key_and_an_exam_has_points_but_no_formulas(topic):
    (practice, _), (exams, _) = (
        articles(reportgen.worksheets(topic=topic, variants=2, exam=exam)) for exam in (False, True)
    )
    for sheet in (*practice, *exams):
        assert not re.search(r'✓|✗|class="(right|wrong)"|Usual mistakes', sheet)
        assert not any("<b>" in text or "<i>" in text for _, text in parts_of(sheet))
    assert 'class="frac"' in practice[0]
    assert 'class="frac"' not in exams[0]
    points = map(int, re.findall(r"(\d+) points?</span>", exams[0]))
    assert f"Points / {sum(points)}" in words(exams[0])
    assert student.numbers(words(practice[0]))[2:] != student.numbers(words(exams[0]))[3:]


def test_the_quiz_names_the_usual_mistakes():
    question = next(
        each
        for each in quiz_of(reportgen.worksheets(variants=1))
        if each.findtext("name/text").startswith("2b")
    )
    recall = student.answer(question.findtext("questiontext/text").replace("Precision", "Recall"))
    wrong = question.find("answer[@fraction='0']")
    assert (wrong.findtext("text"), wrong.findtext("tolerance")) == (two_places(recall), "0.005")
    assert wrong.findtext("feedback/text").startswith("That is the recall.")


def test_the_worksheet_of_a_file_holds_no_answer(dogs):
    sheet = dogs.to_html("worksheet")
    assert not re.search(r"\d\.\d\d|✓|✗", words(sheet))
    assert row_of_cards(sheet, "Outcome") == [""] * 10
    pdf = pypdf.PdfReader(dogs.save("a.pdf", "worksheet"))
    assert not pdf.attachments
    assert not re.search(r"0\.\d\d", f"{dict(pdf.metadata)} {pdf_pages('a.pdf')}")
    assert "4 over 7 ≈ 0.57" in words(dogs.to_html("answers"))


def test_a_key_gives_two_decimals_as_asked():
    key = reportgen.evaluate(cells="tp=999,fp=1,fn=300,tn=500").to_html("answers")
    assert "999 over 1,000 ≈ 1.00" in words(key)


def test_large_sheets_list_their_groups_in_many_orders():
    _, (_, *keys) = articles(reportgen.worksheets(size=500, scenario="spam"))
    assert len({tuple(re.findall(r"<td><b>([TF][PN])</b>", key)) for key in keys}) > 10


@pytest.mark.parametrize("topic", ["basics", "base-rate"])
@pytest.mark.parametrize(
    ("scenario", "rate"), [("fraud", 0.002), ("screening", 0.02), ("spam", 0.4)]
)
def test_base_rates_are_believable(topic, scenario, rate):
    marks = pd.read_csv(reportgen.worksheets(topic=topic, scenario=scenario).save("a.csv")[0])
    counts = marks[["1a", "1b", "1c", "1d"]]
    assert ((counts["1a"] + counts["1b"]) / counts.sum(axis=1)).between(rate / 2, rate * 1.6).all()
    assert len(counts.drop_duplicates()) == 30


def test_a_small_sheet_on_a_rare_class_says_that_it_was_enriched():
    sheets, _ = articles(reportgen.worksheets(scenario="fraud", size=20, variants=1))
    assert "only about 0.2% of all samples are “Fraud”" in words(sheets[0])


@pytest.mark.parametrize("topic", TOPICS)
def test_300_variants_can_be_made(topic):
    exercises = reportgen.worksheets(topic=topic, variants=300).class_set.exercises
    assert len({repr(each.setting) for each in exercises}) == 300


def test_each_sheet_starts_on_a_fresh_leaf_and_the_key_with_its_grid():
    sheets, key = reportgen.worksheets(variants=3, paper="letter").save("class.pdf")
    starts = [number for number, text in enumerate(pdf_pages(sheets), 1) if "Name" in text]
    assert starts == [1, 3, 5]
    assert "variant 2" in pdf_pages(sheets)[3].lower()
    assert (key.name, len(pdf_pages(key))) == ("class-key.pdf", 4)
    assert "Answers at a glance" in pdf_pages(key)[0]


def tags_of(pdf):
    """Each element of the structure, in reading order."""
    waiting = [pdf.Root.StructTreeRoot.K[0]]
    while waiting:
        yield (element := waiting.pop())
        children = [kid for kid in element.K if isinstance(kid, pikepdf.Dictionary)]
        assert all(kid.P.objgen == element.objgen for kid in children)
        waiting += children[::-1]


def summary_of(path):
    reader = pypdf.PdfReader(path)
    bookmarks = [(mark.title, reader.get_destination_page_number(mark)) for mark in reader.outline]
    with pikepdf.open(path) as pdf:
        page_of = {page.obj.objgen: at for at, page in enumerate(pdf.pages)}
        by_page = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
        for page in pdf.pages:
            assert {tag.Pg.objgen for tag in by_page[page.StructParents]} == {page.obj.objgen}
        _, *tags = tags_of(pdf)
        ids = [str(tag.ID) for tag in tags if "/ID" in tag]
        assert len(set(ids)) == len(ids) > 0
        return pdf_pages(path), bookmarks, [(str(tag.S), page_of[tag.Pg.objgen]) for tag in tags]


def test_a_class_set_that_is_laid_out_in_parts_is_the_same_document(monkeypatch):
    class_set = reportgen.worksheets(topic="multiclass", variants=3, exam=True)
    whole = list(map(summary_of, class_set.save("whole.pdf")))
    monkeypatch.setattr("reportgen.render.draft._SHEETS_AT_ONCE", 1)
    in_parts = class_set.save("parts.pdf")
    assert in_parts[0].read_bytes() != Path("whole.pdf").read_bytes()
    assert list(map(summary_of, in_parts)) == whole


def test_the_seed_decides_the_problems():
    first, same, other = (
        reportgen.worksheets(variants=2, seed=seed).class_set.exercises for seed in (1, 1, 2)
    )
    assert first == same != other
    assert "--size" in refusal(reportgen.worksheets, variants=300, size=8)


def test_a_story_gives_the_title_the_classes_and_the_base_rate():
    story = write("\ufeff" + STORY.replace("\n", "\r\n"), "apples.toml")
    done = run(
        "worksheets", "--story", story, "--topic", "base-rate", "-o", "a.html", "-o", "a.xml"
    )
    assert done.stderr == "Wrote a.html, a-key.html, a.xml\n"
    said = words(Path("a.html").read_text(encoding="utf-8"))
    assert "Apples & <pears>" in said
    assert "A camera checks each apple. Take “Bruised” as the positive class" in said
    assert "Apples & <pears>/1a" in ElementTree.parse("a.xml").findtext("question/category/text")
    lesson = words(reportgen.evaluate(cells="tp=8,fp=3,fn=2,tn=27", story=story).to_html("handout"))
    assert "A camera checks each apple. A model looks for “Bruised”, which makes up 2%" in lesson


def test_names_stay_text_in_the_quiz():
    names = ["<b>]]>&", "{1:NM:=2}", "$$x$$"]
    question = quiz_of(reportgen.worksheets(labels=names, variants=1))[7]
    assert [words(each.findtext("text")) for each in question.findall("answer")] == [
        f"“{name}”" for name in names
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", "Did you mean 'title'?"),
        ('"1 in 50"', "5", "base_rate must be a share"),
        ('"1 in 50"', "5%", "straight quotation marks"),
        ('"Bruised", ', "", "two or more different classes"),
        ('"Sound"', '"Sound", "Rotten"', "needs two classes"),
    ],
)
def test_a_faulty_story_gets_one_clear_error(old, new, message):
    story = write(STORY.replace(old, new), "story.toml")
    assert message in refusal(reportgen.worksheets, story=story, topic="roc")


def test_no_choice_of_substance_is_always_the_same_and_no_mistake_earns_the_mark():
    def right_options(topic, key):
        parts = (
            part for each in sets[topic] for _, _, part in each.numbered_parts() if part.key == key
        )
        return {part.options[part.answer] for part in parts}

    sets = {topic: reportgen.worksheets(topic=topic).class_set.exercises for topic in TOPICS}
    assert (
        len(right_options("base-rate", "improvement")) == len(right_options("roc", "cheaper")) == 2
    )
    marks = pd.read_csv(reportgen.worksheets(topic="multiclass").save("a.csv")[0])
    assert (marks["2a"] != marks["2c"]).all()
