"""A PDF holds no user's text that its pages do not show."""

import json
import re

import numpy as np
import pypdf
import pytest
from support import DOGS, pdf_pages, words, write

import reportgen
from reportgen.text.notes import visible_notes

NOTES = """Shown words, and a [link][used].
<!-- SECRET comment
over two lines -->

[used]: https://example.org/shown "SECRET title"
[unused]: https://example.org/SECRET
"""


def attachment(path):
    return pypdf.PdfReader(path).attachments["record.json"][0].decode()


def with_private_text(compare):
    random = np.random.default_rng(0)
    truth = random.choice(["cat", "dog"], 600)
    frame = {
        "truth": truth,
        "pred": np.where(random.random(600) < 0.8, truth, "dog").astype(object),
        "other": np.where(random.random(600) < 0.7, truth, "cat"),
        "clinic": [f"SECRETclinic{row % 60:02}x" for row in range(600)],
        "text": [f"SECRETtext{row:03}x" for row in range(600)],
    }
    frame["pred"][:40] = [
        f"I cannot answer about SECRETanswer{row:02}x at all" for row in range(40)
    ]
    options = {"slices": "clinic", "labels": ["cat", "dog"], "notes": write(NOTES, "notes.md")}
    if compare:
        return reportgen.compare(frame, pred=["pred", "other"], **options)
    return reportgen.evaluate(frame, show="text", **options)


@pytest.mark.parametrize("compare", [False, True])
@pytest.mark.parametrize("layout", ["review", "summary"])
def test_every_private_word_in_an_attachment_is_on_a_page(layout, compare):
    report = with_private_text(compare)
    path = report.save("a.pdf", layout)
    pages = "".join("".join(pdf_pages(path)).split())
    private = set(re.findall(r"SECRET\w*", attachment(path)))
    assert {word for word in private if word not in pages} == set()
    assert len(set(re.findall(r"SECRET\w*", report.to_json()))) >= 60
    assert "isattachedtothisPDF" in pages

    again = reportgen.from_record(path)
    assert again.flat_metrics().get("accuracy") == report.flat_metrics().get("accuracy")
    if layout == "summary":
        assert "the full names of some slices" in " ".join(repr(again).split())
        assert "left out what its pages did not show" in words(again.to_html())


def test_a_whole_record_says_nothing_of_missing_parts(dogs):
    again = reportgen.from_record(dogs.save("a.pdf"))
    assert "came from a PDF" not in words(again.to_html())


def test_what_markdown_hides_is_in_no_output():
    report = reportgen.evaluate(DOGS, notes=write(NOTES, "notes.md"))
    assert "Shown words" in pdf_pages(report.save("a.pdf"))[0]
    for text in (report.to_html(), report.to_json(), attachment("a.pdf"), *pdf_pages("a.pdf")):
        assert "SECRET" not in text
    assert "https://example.org/shown" in json.loads(report.to_json())["document"]["notes"]


@pytest.mark.parametrize("notes", ["Use `<!-- this -->`.", "```\n<!-- this -->\n[a]: b\n```"])
def test_a_comment_written_as_code_is_text(notes):
    assert visible_notes(notes) == notes
