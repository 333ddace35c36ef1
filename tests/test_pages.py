"""What the pages say, and that they fit, for every task and on awkward data."""

import base64
import logging
import re
from pathlib import Path
from xml.etree import ElementTree

import pypdf
import pypdfium2
import pytest
from datasets import EVERY, LAYOUTS, MARKUP, TASKS, UNTEACHABLE, layouts_for, report_for
from support import DOGS, ROOT, counted, pdf_pages, refusal, words

import reportgen
from reportgen.metrics.catalogue import METRICS
from reportgen.render import numbers
from reportgen.render.environment import environment
from reportgen.render.frame import Pass
from reportgen.render.names import shortened
from reportgen.render.page import Page
from reportgen.render.views.subject import SubjectView

MARGIN = 18 * 72 / 25.4


def definitions(page):
    found = re.findall(r'<div class="definition" id="term-(\w+)" popover>(.*?)</div>', page, re.S)
    return {key: words(body) for key, body in found}


@pytest.mark.parametrize("key", METRICS)
def test_every_metric_has_a_whole_term(key):
    subjects = (SubjectView(report_for(task).record) for task in TASKS)
    pages = (Page(Pass(environment(None), subject), subject.models[0]) for subject in subjects)
    page = next(page for page in pages if page.view.estimate(key, page.view.focus))
    assert all(
        page.part(key, part) for part in ("name", "question", "formula", "worked", "caution")
    )
    assert page.value(key, page.view.estimate(key, page.view.focus)) in page.part(key, "worked")


def test_the_tasks_between_them_use_every_term():
    pages = [report_for(name).to_html() for name in TASKS]
    used = {key for page in pages for key in definitions(page)}
    assert used == {path.stem for path in (ROOT / "templates/terms").iterdir()}


def test_templates_can_be_read_where_they_stand():
    files = [
        file for file in (ROOT / "templates").rglob("*.*") if file.suffix not in (".pyc", ".po")
    ]
    lines = [(file.name, line) for file in files for line in file.read_text("utf-8").splitlines()]
    assert [(name, line) for name, line in lines if len(line) > 100 or "{% do " in line] == []


def test_terms_are_worked_with_the_datas_numbers(dogs):
    terms = definitions(dogs.to_html())
    assert "When the model answered “Dog”, how often was it right?" in terms["precision"]
    assert "TP over TP + FP = 4 over 4 + 3 = 4 over 7 ≈ 57.1%" in terms["precision"]
    assert "4 + 1 over 10 = 50.0%" in terms["accuracy"]
    assert "harmonic mean" in terms["f1"]
    assert "(4 over 6 + 1 over 4) ÷ 2 ≈ 45.8%" in terms["balanced_accuracy"]
    assert "macro_f1" not in terms
    assert "sensitivity" in terms["recall"]
    assert "roc_auc" not in terms


def test_page_one_gives_the_verdict(dogs):
    pages = pdf_pages(dogs.save("a.pdf"))
    assert (
        "right on 5 of 10 samples (50.0%). Always answering “Dog” would do better, with 60.0%"
        in pages[0]
    )
    assert "is looking for “Dog”" in pages[0]
    assert "rightly ruled out" in pages[0]  # which only the figure says
    assert f"1 / {len(pages)}" in pages[0]
    assert "what the terms mean" in str(pypdf.PdfReader("a.pdf").outline)
    assert len(dogs.to_html().encode()) < 150_000


def test_undefined_is_printed_with_its_reason():
    said = words(report_for("never positive").to_html())
    assert "Precision is undefined for “1”, since the model never predicted the class." in said
    three = counted({("a", "a"): 2, ("b", "b"): 2, ("c", "a"): 1})
    assert "The undefined precision of “c” counts as 0" in words(three.to_html())


@pytest.mark.parametrize("name", EVERY)
def test_html_is_whole_and_self_contained(name):
    for layout in layouts_for(name):
        page = report_for(name).to_html(layout)
        ids = re.findall(r' id="([^"]+)"', page)
        assert len(ids) == len(set(ids))
        assert set(re.findall(r'href="([^"]*)"', page)) <= {f"#{one}" for one in ids}
        assert "<script" not in page
        assert not re.search(
            r"\b(None|nan|inf)\b(?! of| really| is | fell| has| was)"
            r"|[\x00-\x08\x1b]|&lt;/?(b|bdi|a|span)\b",
            re.sub(r'src="[^"]*"', "", page),
        )
        for source, alt in re.findall(r'<img src="([^"]*)" alt="([^"]*)"', page):
            assert len(alt) > 15
            ElementTree.fromstring(
                base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))
            )
    assert report_for(name).save("a.md").read_text(encoding="utf-8").startswith("## ")
    assert not re.search("[\x00-\x09\x1b]", repr(report_for(name)))


@pytest.mark.parametrize("name", sorted(UNTEACHABLE))
def test_a_layout_that_cannot_serve_says_so(name):
    for layout in LAYOUTS[2:]:
        assert "--layout review" in refusal(report_for(name).to_html, layout)


def test_names_stay_text_everywhere():
    report = report_for("markup")
    assert MARKUP in words(report.to_html())
    assert MARKUP in pdf_pages(report.save("a.pdf", "summary"))[0]
    assert "a\\x1b[31m\\x00" in repr(report)
    summary = counted(
        {("[a](http://x.y) @team", "<img src=x>|"): 1, ("<img src=x>|", "<img src=x>|"): 2}
    ).save("a.md")
    assert not re.search(r"(?<!\\)[<\[]|://x|@team", summary.read_text(encoding="utf-8"))


def test_a_name_that_no_font_has_gets_a_key_and_its_code_point():
    report = report_for("scripts")
    assert re.search(r"Key:.*\[\d\] \U00016a40", words(report.to_html()))
    assert "U+16A40" in pdf_pages(report.save("a.pdf", "summary"))[0]


def test_many_classes_are_all_in_the_html_and_the_worst_in_the_pdf():
    report = report_for("1000 classes")
    page = report.to_html()
    assert all(f"<bdi>{label}</bdi>" in page for label in report.record.labels)
    assert len(page) < 1_500_000
    pages = pdf_pages(report.save("a.pdf"))
    assert len(pages) < 15
    assert "the 30 classes with the lowest F1, out of 1,000." in " ".join(pages)


def test_the_summary_stays_on_one_page_however_much_it_holds():
    meta = {f"fact {at}": "a long value " * 4 for at in range(25)}
    report = reportgen.evaluate(DOGS, meta=meta, require=["recall > 0.9"] * 9, paper="letter")
    assert len(pdf_pages(report.save("a.pdf", "summary"))) == 1
    assert list(pypdf.PdfReader("a.pdf").pages[0].mediabox) == [0, 0, 612, 792]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0.99996, "99.996%"),
        (1, "100%"),
        (0.00004, "0.004%"),
        (0.0625, "6.3%"),
        (1 - 1e-11, ">99.99999%"),
        (-0.0, "0%"),
    ],
)
def test_almost_never_rounds_to_all_or_none(value, written):
    assert numbers.percent(value) == written


@pytest.mark.parametrize(
    ("top", "bottom", "written"),
    [
        (720.48, 1000, ["720.48", "1,000"]),  # 720.5 would give 72.1%
        (720.31, 1000, ["720.3", "1,000"]),
        (1440.8, 2000, ["1,440.8", "2,000"]),
        (36366, 50000, ["36,366", "50,000"]),
        (0, 0, ["0", "0"]),
    ],
)
def test_a_worked_fraction_divides_to_the_figure_beside_it(top, bottom, written):
    assert numbers.fraction(top, bottom) == written


@pytest.mark.parametrize(("weak_classes", "is_split"), [(20, False), (21, True)])
def test_the_chart_of_weakest_classes_says_when_it_splits_a_tie(weak_classes, is_split):
    cells = {(f"c{at}", f"c{at}"): 5 if at < weak_classes else 9 for at in range(80)}
    cells |= {(f"c{at}", f"c{(at + 1) % 80}"): 3 for at in range(80)}
    page = words(counted(cells).to_html())
    assert "These are the 20 classes with the lowest recall." in page
    assert ("The last one ties with at least one class that is not shown." in page) is is_split


def test_shortened_names_stay_distinct():
    names = [
        f"{'a' * 40}{middle}{'b' * 40}"
        for middle in ("x", "y", "x" + "c" * 30 + "1", "x" + "c" * 30 + "2")
    ]
    short = shortened(names, 16)
    assert len(set(short.values())) == 4
    assert max(map(len, short.values())) <= 20


def boxes_of_characters(page):
    text = page.get_textpage()
    visible = (at for at in range(text.count_chars()) if text.get_text_range(at, 1).strip())
    return [text.get_charbox(at, loose=True) for at in visible]


@pytest.mark.parametrize("name", EVERY)
def test_pdf_text_lies_inside_the_margins_and_nothing_is_logged(name, caplog):
    caplog.set_level(logging.WARNING)
    # Without Pango's fallback fonts, a trial run finds the missing glyphs, and logs them.
    expected = "notdef" if name == "scripts" else None
    for layout in layouts_for(name)[: 5 if name in ("binary", "two long names", "billions") else 3]:
        with pypdfium2.PdfDocument(report_for(name).save(Path("a.pdf"), layout)) as pdf:
            assert layout != "summary" or len(pdf) == 1
            for number, page in enumerate(pdf, 1):
                (width, height), place = page.get_size(), f"{layout}, page {number}"
                lefts, bottoms, rights, _ = zip(*boxes_of_characters(page), strict=True)
                is_half_empty = min(y for y in bottoms if y > MARGIN) > height / 2
                assert number == len(pdf) or not is_half_empty, place
                assert min(lefts) >= MARGIN - 2 and max(rights) <= width - MARGIN + 2, place
    assert [
        one.getMessage()
        for one in caplog.records
        if not (expected and expected in one.getMessage())
    ] == []


def test_a_name_without_a_font_is_spelled_out_at_any_log_level(caplog):
    caplog.set_level(logging.ERROR)
    logging.disable(logging.WARNING)
    try:
        report = counted({("\U00018b00x", "b"): 1, ("b", "b"): 1})
        assert "U+18B00" in pdf_pages(report.save("a.pdf", "summary"))[0]
    finally:
        logging.disable(logging.NOTSET)
