"""A saved record makes the same pages, and keeps opening."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pypdf
import pytest
from datasets import TASKS, layouts_for, report_for
from PIL import Image
from support import DOGS, ROOT, counted, refusal, write

import reportgen
from reportgen.saved import json_schema

FIXTURES = ROOT / "tests/records/format-1"
PUBLISHED_SCHEMA = json.loads((ROOT / "docs/record.schema.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("task", TASKS)
def test_a_saved_record_renders_the_same_bytes(task):
    direct = report_for(task)
    saved = reportgen.from_record(direct.save("a.json"))
    outputs = [(layout, "html") for layout in layouts_for(task)] + [
        ("review", "md"),
        ("review", "json"),
        ("summary", "pdf"),
    ]
    for layout, kind in outputs:
        assert (
            saved.save(f"b.{kind}", layout).read_bytes()
            == direct.save(f"c.{kind}", layout).read_bytes()
        )


@pytest.mark.parametrize("task", TASKS)
def test_format_1_opens_whole(task):
    stored = json.loads((FIXTURES / f"{task}.json").read_text(encoding="utf-8"))
    jsonschema.validate(stored, PUBLISHED_SCHEMA)
    report = reportgen.from_record(FIXTURES / f"{task}.json")
    assert json.loads(report.to_json()) == stored
    assert all("</main>" in report.to_html(layout) for layout in layouts_for(task))


def test_the_published_schema_has_the_fields_of_the_types():
    def fields(schema):  # the rest of its wording varies with msgspec's version
        return {
            name: (list(one["properties"]), one["required"])
            for name, one in schema["$defs"].items()
        }

    assert fields(PUBLISHED_SCHEMA) == fields(json_schema())


def test_a_pdf_carries_its_record_and_renders_again(dogs):
    again = reportgen.from_record(dogs.save("a.pdf"))
    assert again.metrics == dogs.metrics
    assert again.save("b.pdf").read_bytes() == Path("a.pdf").read_bytes()
    assert "no readable record" in refusal(
        reportgen.from_record, dogs.save("handout.pdf", "handout")
    )


def test_an_attachment_holds_no_row_that_its_pages_do_not_show():
    frame = {"y": [1, 0, 1], "pred": [1, 1, 1], "text": ["right one", "wrong one", "right one"]}
    report = reportgen.evaluate(frame, show="text")
    review, summary = (
        pypdf.PdfReader(report.save("a.pdf", layout)).attachments["record.json"][0]
        for layout in ("review", "summary")
    )
    assert b"wrong one" in review
    assert b"right one" not in review
    assert b'"samples": [' not in review
    assert b" one" not in summary


def damaged(change):
    record = json.loads(report_for("scores").to_json())
    change(record)
    return write(json.dumps(record), "a.json")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda record: record.update(format=2), "Upgrade"),
        (lambda record: record.pop("matrix"), "matrix"),
        (lambda record: record.update(n="many"), "$.n"),
        (lambda record: record.update(labels=["a", "b"]), "disagree"),
        (lambda record: record["matrix"]["1"].update({"1": 999}), "disagree"),
        (lambda record: record["metrics"].pop("accuracy"), "damaged"),
        (
            lambda record: record["findings"].append(
                {"code": "../x", "severity": "note", "values": {}}
            ),
            "code",
        ),
        (
            lambda record: record["findings"].append(
                {"code": "new", "severity": "note", "values": {}}
            ),
            "damaged",
        ),
        (lambda record: record["document"].update(logo="file:///etc/hostname"), "logo"),
        (lambda record: record["document"].update(accent="red}</style>"), "accent"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(change, expected):
    assert expected in refusal(reportgen.from_record, damaged(change), output="a.html")
    assert not Path("a.html").exists()


def test_a_records_text_is_as_untrusted_as_a_label():
    def change(record):
        record["provenance"]["version"] = record["document"]["title"] = '"><script>{{ 7 * 7 }}'
        record["document"]["notes"] = record["gates"][0]["requirement"] = "<script>"

    page = reportgen.from_record(damaged(change)).to_html()
    assert "<script" not in page
    assert "{{ 7 * 7 }}" in page


def test_figures_and_flat_metrics():
    reportgen.evaluate(DOGS, figures="figures", metrics="metrics.json")
    assert sorted(path.name for path in Path("figures").iterdir()) == [
        f"{name}.{kind}"
        for name in ("class-precision", "class-recall", "matrix")
        for kind in ("png", "svg")
    ]
    with Image.open("figures/matrix.png") as picture:
        assert len(picture.getcolors(10**6)) > 50
    flat = json.loads(Path("metrics.json").read_text())
    assert (flat["accuracy"], flat["n"], flat["class/Dog/recall"]) == (0.5, 10, 4 / 6)
    assert all(isinstance(value, int | float) for value in flat.values())


def test_class_names_make_safe_and_distinct_keys():
    names = ["a b", "a_b", "a/b", "../猫"]
    keys = [
        key
        for key in counted({(name, name): 1 for name in names}).flat_metrics()
        if key.endswith("/recall")
    ]
    assert len(keys) == 4
    assert all(key.isascii() and key.count("/") == 2 and "." not in key for key in keys)


def test_markdown(dogs):
    text = dogs.save("a.md").read_text(encoding="utf-8")
    assert "\n| Accuracy | 50.0% | 23.7 to 76.3 |\n" in text
    assert "\nThe model is right on 5 of 10 samples" in text
    assert "\n- **Problem:** The data do not show" in text


def test_a_notebook_gets_an_isolated_frame(dogs):
    frame = dogs._repr_html_()
    assert frame.startswith("<iframe")
    assert " sandbox " in frame
    assert "<style" not in frame
    assert "Dog detector" not in repr(dogs)
    assert "57.1%" in repr(dogs)


VERAPDF = os.environ.get("VERAPDF") or shutil.which("verapdf")


@pytest.mark.skipif(not VERAPDF, reason="needs veraPDF")
# WeasyPrint leaves its colour profile open.
@pytest.mark.filterwarnings("ignore:.*sRGB2014")
@pytest.mark.parametrize(("flavour", "archive"), [("ua1", False), ("3a", True)])
def test_verapdf_accepts_the_pdfs(flavour, archive):
    pages = [
        ("scores", "review"),
        ("60 classes", "review"),
        ("scripts", "summary"),
        ("comparison", "review"),
    ]
    pages += [("binary", layout) for layout in layouts_for("binary")[1:]]
    files = [
        report_for(name).save(f"{name}-{layout}.pdf", layout, archive=archive)
        for name, layout in pages
    ]
    verdicts = subprocess.run(
        [VERAPDF, "--flavour", flavour, "--format", "text", "-v", *files],
        capture_output=True,
        text=True,
    ).stdout
    assert verdicts.count("PASS") == len(files), verdicts
