"""What `runs` reads and writes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pypdf
import pytest
from experiments import CLASSES, TRUTH, answers, nightly, run_of, sweep
from support import DOGS, ROOT, pdf_pages, refusal, run, words, write

import reportgen

NAMES = ["=1+1", r"50% & a_b #{x} $y^~ \input{z}", "[a]--<b>|é", "@x", '*"q"']


def names(report):
    return [each.name for own in report.record.test_sets for each in own.runs]


def test_a_folder_gives_each_run_once_and_names_what_it_leaves_out():
    for name in ("run-9.json", "run-9.html", "run-10.json", "old/record.json", "lone.pdf"):
        run_of(0.8, len(name)).save(f"all/{name}")
    run_of(0.8, len("old/record.json")).save("all/old/report.pdf")
    reportgen.evaluate(DOGS, metrics="all/metrics.json").save("all/lesson.pdf", "handout")
    write("x", "all/.DS_Store")
    for _ in range(2):  # its own output is no run
        report = reportgen.runs("all", output="all/runs.json")
    assert names(report) == ["lone", "old", "run-9", "run-10"]
    assert "2 files that hold no record of a run: “lesson.pdf” and “metrics.json”" in words(
        report.to_html()
    )
    assert "is an input" in refusal(reportgen.runs, "all", output="all/run-9.json")


def test_a_damaged_or_foreign_file_is_named():
    good = run_of(0.8).save("all/good.json")
    write(good.read_bytes()[:-200], "all/cut.json")
    assert "cut.json is not a reportgen record, or is damaged" in refusal(reportgen.runs, "all")
    saved = json.loads(good.read_text())
    saved["metrics"]["macro_f1"]["value"] += 0.01
    write(json.dumps(saved), "all/cut.json")
    assert "cut.json was edited" in refusal(reportgen.runs, "all")
    assert "dogs.csv is not a reportgen record" in refusal(reportgen.runs, [good, DOGS])
    assert "given twice" in refusal(reportgen.runs, [good, good])
    assert "several runs" in refusal(reportgen.runs, [nightly().save("runs.json")])
    assert "Did you mean 'all'?" in refusal(reportgen.runs, "alll")
    assert "of the type int" in refusal(reportgen.runs, [3])
    assert "There are no runs" in refusal(reportgen.runs, [])


def test_runs_are_named_by_title_and_else_by_file():
    titles = {"a": "tuned", "b": "plain", "c": "plain", "d": None}
    files = [run_of(0.8, title=title).save(f"{name}.json") for name, title in titles.items()]
    assert names(reportgen.runs(files)) == ["tuned", "plain (b)", "plain (c)", "d"]
    same = reportgen.runs(files[1:3])
    assert (names(same), same.record.document.title) == (["b", "c"], "plain")


def test_released_records_and_comparisons_take_part():
    released = sorted((ROOT / "tests/records").rglob("*.json"))
    for file in released:
        report = reportgen.runs([file, shutil.copy(file, "copy.json")])
        assert "share first place" in words(report.to_html())
    models = {"old": answers(0.7), "new": answers(0.8)}
    report = reportgen.runs([reportgen.compare(models, truth=CLASSES[TRUTH]), run_of(0.9)])
    assert list(report.table().name) == ["run 2", "new", "old"]


def test_the_command_gates_with_status_3_and_writes_every_format():
    for name, right in (("before", 0.85), ("after", 0.75)):
        run_of(right).save(f"{name}.json")
    outputs = [word for kind in ("md", "csv", "tex", "json") for word in ("-o", f"out.{kind}")]
    gate = ("--require", "diff(macro_f1).low >= -0.01")
    done = run("runs", "before.json", "after.json", *gate, *outputs)
    assert done.returncode == 3, done.stderr
    assert "“before” ranks first" in done.stdout
    assert "<" not in done.stdout + Path("out.md").read_text("utf-8")
    assert "| 2 | after |" in Path("out.md").read_text("utf-8")
    assert list(pd.read_csv("out.csv").standing) == ["best", "behind"]
    assert run("runs", "after.json", "before.json", *gate).returncode == 0
    assert "“before” ranks first" in pdf_pages("runs-report.pdf")[0]
    assert run("render", "out.json", "-o", "again.tex").returncode == 3
    assert Path("again.tex").read_text() == Path("out.tex").read_text()


def test_a_folder_does_not_guess_the_latest_run_for_a_requirement():
    for second, name in enumerate(["old", "new"]):
        os.utime(run_of(0.8, second).save(f"all/{name}.json"), (1e9, 1e9 + second))
    assert "Cannot tell which run is the latest" in refusal(
        reportgen.runs, "all", require="diff(accuracy) > 0"
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda own: own["ranking"][1].update(standing="close"),
        lambda own: own["ranking"][0].update(value=0.99),
        lambda own: own["ranking"][0].update(runs=[77]),
        lambda own: own["history"][1]["change"].update(verdict="better"),
        lambda own: own["history"][1].update(against=5),
        lambda own: own.update(drop=None),
    ],
)
def test_an_edited_report_on_runs_is_refused(edit):
    saved = json.loads(sweep({"a": 0.85, "b": 0.7}).to_json())
    edit(saved["test_sets"][0])
    assert "damaged" in refusal(reportgen.from_record, write(json.dumps(saved), "a.json"))


def test_the_pdf_carries_no_fact_that_it_does_not_show():
    runs = [run_of(0.8, at, meta={"token": "hunter2"}).save(f"{at}-x.json") for at in range(2)]
    report = reportgen.runs(runs)
    assert b"hunter2" not in pypdf.PdfReader(report.save("a.pdf")).attachments["record.json"][0]
    assert reportgen.from_record("a.pdf").table().equals(report.table())


def awkward(kind):
    if kind == "runs":
        return reportgen.runs({name: run_of(0.9 - at / 10) for at, name in enumerate(NAMES)})
    models = {name: answers(0.9 - at / 10) for at, name in enumerate(NAMES)}
    return reportgen.compare(models, truth=CLASSES[TRUTH], title="100% $ure")


@pytest.mark.parametrize("kind", ["runs", "compare"])
def test_names_stay_text_in_a_spreadsheet(kind):
    report = awkward(kind)
    table, saved = report.table(), pd.read_csv(report.save("a.csv"))
    assert list(table.name) == NAMES
    assert list(saved.name) == ["'=1+1", *NAMES[1:3], "'@x", NAMES[4]]
    assert list(saved.accuracy) == pytest.approx(
        [(answers(0.9 - at / 10) == CLASSES[TRUTH]).mean() for at in range(5)]
    )
    assert (saved.difference[1:] < 0).all()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize("kind", ["runs", "compare", "pooled"])
def test_the_latex_table_compiles_with_its_names_as_text(kind):
    report = sweep({"a": 0.85, "b": 0.849}) if kind == "pooled" else awkward(kind)
    source, best = report.save("table.tex").read_text("utf-8"), report.table().macro_f1[0]
    assert rf"\textbf{{{100 * best:.1f}}}" in source
    assert source.count(r"\textbf") == 3
    write(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}",
        "a.tex",
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-600:]
    (page,) = pdf_pages("a.pdf")
    assert all(
        part in page for part in (["±", "†"] if kind == "pooled" else ["50% &", "input", "[a]--"])
    )


def test_one_model_has_no_table(dogs):
    assert "only compare and runs" in refusal(dogs.save, "a.tex")
    assert "only compare and runs" in refusal(reportgen.evaluate, DOGS, output="a.csv")
    assert "about one model" in refusal(nightly().to_html, "handout")
