"""A saved record makes the same pages, and keeps opening."""

import json
import os
import shutil
import subprocess
from functools import reduce
from operator import getitem
from pathlib import Path

import jsonschema
import pypdf
import pytest
from datasets import TASKS, layouts_for, report_for
from PIL import Image
from support import DOGS, ROOT, counted, refusal, words, write

import reportgen
from reportgen.record.opening import json_schema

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


def without_additions(record):
    """A record as format 1 would have it."""
    older = {key: value for key, value in record.items() if key not in ("kind", "primary")}
    if "models" in record:
        older["models"] = {name: without_additions(one) for name, one in record["models"].items()}
        for pair in older["pairs"]:
            del pair["verdict"], pair["rests_on"], pair["cost"]
            for change in (*pair["worse_classes"], *pair["worse_slices"]):
                del change["metric"], change["label"]
    return older | {"format": 1}


@pytest.mark.parametrize("task", sorted(path.stem for path in FIXTURES.iterdir()))
def test_format_1_opens_whole(task):
    stored = json.loads((FIXTURES / f"{task}.json").read_text(encoding="utf-8"))
    report = reportgen.from_record(FIXTURES / f"{task}.json")
    migrated = json.loads(report.to_json())
    jsonschema.validate(migrated, PUBLISHED_SCHEMA)
    assert (migrated["format"], migrated["kind"]) == (
        2,
        "comparison" if "models" in stored else "model",
    )
    assert without_additions(migrated) == stored
    assert all("</main>" in report.to_html(layout) for layout in layouts_for(task))


@pytest.mark.parametrize(
    ("change", "primary", "phrase"),
    [
        (lambda model: model["baseline"].update(standing="above"), "accuracy", "on accuracy"),
        (
            lambda model: model["baseline"].update(standing="accuracy-misleads"),
            "balanced_accuracy",
            "on balanced accuracy",
        ),
        (lambda model: model["scores"].update(predictions="youden"), "roc_auc", "on ROC AUC"),
    ],
)
def test_a_format_1_comparison_keeps_the_metric_of_its_verdict(
    monkeypatch, change, primary, phrase
):
    monkeypatch.setattr("reportgen.reopen.audit", lambda *_: None)  # the standing is made up
    stored = json.loads((FIXTURES / "comparison.json").read_text(encoding="utf-8"))
    change(stored["models"]["old"])
    report = reportgen.from_record(write(json.dumps(stored), "a.json"))
    assert report.record.primary == [primary]
    assert f"“new” is better than “old” {phrase}" in repr(report)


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
    assert "no readable reportgen record" in refusal(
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
        (lambda record: record.update(format=3), "Upgrade"),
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
            "Upgrade reportgen",
        ),
        (lambda record: record["document"].update(logo="file:///etc/hostname"), "logo"),
        (lambda record: record["document"].update(accent="red}</style>"), "accent"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(change, expected):
    assert expected in refusal(reportgen.from_record, damaged(change), output="a.html")
    assert not Path("a.html").exists()


def places(node, path=()):
    """The path of each part of a record, with one or two to stand for a long run of like parts."""
    children = list(node.items() if isinstance(node, dict) else enumerate(node))
    for key, child in children[:1] if isinstance(node, list) or len(path) > 2 else children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


@pytest.mark.parametrize("task", ["scores", "comparison"])
def test_a_record_that_lacks_any_part_is_refused_or_renders(task):
    text, outcomes = report_for(task).to_json(), set()
    for *parents, key in list(places(json.loads(text)))[::2]:
        record = json.loads(text)
        del reduce(getitem, parents, record)[key]
        try:
            report = reportgen.from_record(write(json.dumps(record), "a.json"))
        except reportgen.ReportgenError:
            outcomes.add("refused")
        else:
            outcomes.add("rendered" if "</main>" in report.to_html() else "cut short")
    assert outcomes == {"refused", "rendered"}


def test_a_bug_in_rendering_is_not_blamed_on_the_record(dogs, monkeypatch):
    report = reportgen.from_record(dogs.save("a.json"))
    monkeypatch.setattr("reportgen.render.views.headline.tiles", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        report.to_html()


def test_metrics_that_this_version_lacks_are_kept_and_shown():
    figure = {"value": 0.8125, "low": 0.7, "high": 0.9, "part": 13.0, "whole": 16.0}

    def change(record):
        record["metrics"]["new_overall"] = figure
        for result in record["per_class"].values():
            result["new_per_class"] = figure

    report = reportgen.from_record(damaged(change))
    assert json.loads(report.to_json()) == json.loads(Path("a.json").read_text(encoding="utf-8"))
    assert report.flat_metrics()["class/1/new_per_class"] == 0.8125
    said = words(report.to_html())
    assert "New_overall 0.813 0.700 to 0.900" in said
    assert "New_per_class. Another version of reportgen measured this figure." in said


def test_a_class_result_cannot_be_set(dogs):
    result = dogs.record.per_class[dogs.record.positive]
    with pytest.raises(AttributeError, match="cannot be changed"):
        result.tp = 99


def test_a_records_text_is_as_untrusted_as_a_label():
    def change(record):
        record["provenance"]["version"] = record["document"]["title"] = '"><script>{{ 7 * 7 }}'
        record["document"]["notes"] = record["provenance"]["sources"][0]["name"] = "<script>"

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
    assert "\nThe model finds 4 of the 6 “Dog” samples and misses 2." in text
    assert "\n- **Problem:** In this test, the model did worse" in text


VERAPDF = os.environ.get("VERAPDF") or shutil.which("verapdf")


@pytest.mark.skipif(not VERAPDF, reason="needs veraPDF")
# WeasyPrint leaves its colour profile open.
@pytest.mark.filterwarnings("ignore:.*sRGB2014")
@pytest.mark.parametrize(("flavour", "archive"), [("ua1", False), ("3a", True)])
def test_verapdf_accepts_the_pdfs(flavour, archive, monkeypatch):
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
    monkeypatch.setattr("reportgen.render.draft._SHEETS_AT_ONCE", 1)  # so that parts are joined
    files += reportgen.worksheets(variants=2, archive=archive).save("class.pdf")
    verdicts = subprocess.run(
        [VERAPDF, "--flavour", flavour, "--format", "text", "-v", *files],
        capture_output=True,
        text=True,
    ).stdout
    assert verdicts.count("PASS") == len(files), verdicts


@pytest.mark.parametrize("task", ["credit", "multiclass", "multilabel", "five models"])
def test_the_order_of_a_records_keys_changes_nothing_that_it_says(task):
    report = report_for(task)
    saved = json.loads(report.to_json(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    reopened = reportgen.from_record(write(json.dumps(saved), "a.json"))
    assert reopened.record == report.record
    assert repr(reopened) == repr(report)
    assert sorted(words(reopened.to_html()).split()) == sorted(words(report.to_html()).split())
