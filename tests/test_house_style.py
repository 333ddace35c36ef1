"""Own templates, marks and config files."""

import base64
import json
import re
from pathlib import Path

import pytest
from PIL import Image
from support import DOGS, refusal, run, words, write

import reportgen


def styled(**options):
    return reportgen.evaluate(DOGS, templates="house", date="2027-01-02", **options)


def test_one_block_of_one_term_can_be_replaced():
    write(
        '{% extends "builtin/terms/recall.html" %}'
        "{% block caution %}Ask about {{ label }}.{% endblock %}",
        "house/terms/recall.html",
    )
    write("h1 { color: teal }", "house/styles/house.css")
    page = styled().to_html()
    assert "4 over 6 ≈ 66.7% Take care: Ask about Dog." in words(page)
    assert "h1 { color: teal }" in page


def test_copied_templates_give_the_same_page_and_overwrite_nothing(dogs):
    assert run("templates", "house").returncode == 0
    assert styled().to_html() == dogs.to_html()
    write("mine", "house/term.html")
    assert run("templates", "house").returncode == 1
    assert Path("house/term.html").read_text() == "mine"


@pytest.mark.parametrize(
    "mistake", ["{% if %}", "{{ r.nonsense }}", "{{ 1 / 0 }}", '{% include "gone.html" %}']
)
def test_a_template_error_names_its_file_and_line(mistake):
    write(f"<p>\n\n{mistake}", "house/sections/sign_off.html")
    assert "sign_off.html, line 3" in refusal(styled().to_html)


def test_a_pdf_reads_nothing_but_data_urls(tmp_path):
    Image.new("RGB", (9, 9)).save("local.png")
    write(f'<img src="{(tmp_path / "local.png").as_uri()}" alt="x">', "house/layouts/own.html")
    assert "outside the page" in refusal(styled().save, "a.pdf", "own")
    write('<img src="data:image/svg+xml,broken" alt="x">', "house/layouts/own.html")
    assert "could not be drawn" in refusal(styled().save, "a.pdf", "own")
    assert not Path("a.pdf").exists()


def test_a_logo_and_an_accent_need_no_template_and_stay_in_the_record():
    Image.new("RGB", (900, 300), "green").save("logo.png")
    report = reportgen.evaluate(DOGS, logo="logo.png", accent="0a5")
    page = reportgen.from_record(report.save("a.json")).to_html()
    assert 'class="logo" src="data:image/png' in page
    assert "solid #00aa55" in page


def test_a_config_file_holds_any_option_and_the_command_line_wins():
    write("From the team.", "team/notes.md")
    write(
        'title = "Team"\npositive = "Not a dog"\nnotes = "notes.md"\n'
        'require = ["recall > 0.9"]\nvariants = 3\n[meta]\nversion = 3\n',
        "team/c.toml",
    )
    done = run("build", DOGS, "--config", "team/c.toml", "--title", "Mine", "-o", "a.json")
    record = json.loads(Path("a.json").read_text(encoding="utf-8"))
    assert (done.returncode, record["positive"]) == (3, "Not a dog")
    assert [record["document"][key] for key in ("title", "notes", "meta")] == [
        "Mine",
        "From the team.",
        {"version": "3"},
    ]
    assert "Did you mean 'positive'" in refusal(
        reportgen.evaluate, DOGS, config=write("postive = 1", "c.toml")
    )
    assert "line 1" in refusal(reportgen.evaluate, DOGS, config=write("title = \n", "c.toml"))


def test_a_template_can_mark_a_cut_on_a_curve():
    write(
        '{{ figure(draw("own", "roc", r.scores.curves, ["FPR", "Recall"], [], '
        '[("Ours", r.scores.cuts[0])]), "A curve") }}',
        "house/sections/sign_off.html",
    )
    report = reportgen.evaluate(truth=[0, 0, 1, 1], score=[0.1, 0.6, 0.4, 0.9], templates="house")
    picture = re.search(r'base64,([^"]+)" alt="A curve"', report.to_html())[1]
    assert b"Ours" in base64.b64decode(picture)
