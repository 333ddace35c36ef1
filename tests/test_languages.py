"""Teaching material in other languages."""

import re
import runpy
from pathlib import Path

import pandas as pd
import pytest
from babel.messages import pofile
from datasets import DATE
from drawings import Drawing
from support import DOGS, ROOT, SAMPLES, refusal, run, words, write

import reportgen
from reportgen.options.spec import TOPICS
from reportgen.text.languages import LANGUAGES

OTHERS = LANGUAGES[1:]


def marks_in(text):
    return set(re.findall(r"%\(\w+\)s", text))


@pytest.fixture(scope="module")
def english():
    return runpy.run_path(str(ROOT / "scripts/update_translations.py"))["english_words"]()


@pytest.mark.parametrize("lang", OTHERS)
def test_no_language_falls_behind(english, lang):
    with (ROOT / f"templates/locales/{lang}.po").open("rb") as file:
        messages = [message for message in pofile.read_po(file) if message.id]
    assert {message.id for message in messages} == {message.id for message in english if message.id}
    for message in messages:
        source = message.id[-1] if message.pluralizable else message.id
        for text in message.string if message.pluralizable else [message.string]:
            assert text and not message.fuzzy, source
            assert marks_in(text) == marks_in(source), source
            assert len(re.findall("<[bi]>", text)) == len(re.findall("</[bi]>", text)), source


def material(lang):
    options = {"lang": lang, "date": DATE}
    lessons = [
        reportgen.evaluate(DOGS, **options),
        reportgen.evaluate(cells="tp=9,fp=89,fn=1,tn=9901", labels="A,B", **options),
        reportgen.evaluate(SAMPLES / "screening.csv", vocabulary="clinical", **options),
        reportgen.evaluate(SAMPLES / "digits_bayes.csv", **options),
    ]
    pages = [lesson.to_html("slides") for lesson in lessons]
    for topic in TOPICS:
        class_set = reportgen.worksheets(topic=topic, variants=3, exam=topic == "roc", **options)
        pages += [file.read_text(encoding="utf-8") for file in class_set.save("a.html")]
    return pages


@pytest.mark.parametrize("lang", OTHERS)
def test_no_english_and_no_decimal_point_is_left(lang):
    for page in material(lang):
        alternatives = " ".join(re.findall(r'alt="([^"]*)"', page))
        said = f"{words(re.sub(r'<pre.*?</pre>', '', page, flags=re.S))} {alternatives}"
        assert not re.findall(
            r"\b(the|and|is|of|samples|points? \d|over|TP|TN|Accuracy)\b",
            said.replace("points", ""),
        )
        assert not re.findall(r"\b0\.\d", said)
        assert f'<html lang="{lang}">' in page


def test_figures_and_tables_have_the_languages_words_and_numbers():
    options = {"labels": "A,B", "layout": "handout", "figures": "figures"}
    reportgen.evaluate(cells="tp=4000,fp=3000,fn=2000,tn=1000", lang="de", **options)
    assert Drawing("harmonic-mean").text("Präzision 0,57")
    assert Drawing("matrix").text("10.000")
    english, german = (
        reportgen.worksheets(variants=3, lang=lang).save(f"{lang}.csv")[0] for lang in ("en", "de")
    )
    assert (pd.read_csv(german, sep=";", decimal=",").values == pd.read_csv(english).values).all()
    quiz = reportgen.worksheets(variants=1, lang="de").save("a.xml")[0].read_text("utf-8")
    assert "<tolerance>0.005</tolerance>" in quiz
    assert not re.search(r"<text>\d+,\d+</text>", quiz)


def test_a_review_stays_in_english():
    done = run("build", DOGS, "--lang", "es")
    assert (done.returncode, list(Path().iterdir())) == (2, [])
    assert "always in English" in done.stderr
    report = reportgen.evaluate(DOGS, lang="es")
    assert "always in English" in refusal(report.to_html)
    assert "4 entre 7 ≈ 0,57" in words(report.to_html("handout"))
    assert "57.1%" in words(reportgen.from_record(report.save("a.json")).to_html())
    assert "57.1%" in words(
        reportgen.evaluate(DOGS, config=write('lang = "fr"', "a.toml")).to_html()
    )


def test_a_percentage_in_one_language_never_shows_in_another():
    write("{{ 0.4321|percent }}", "house/layouts/handout.html")
    pages = [
        reportgen.evaluate(DOGS, templates="house", lang=lang).to_html("handout").split()
        for lang in ("en", "de", "en")
    ]
    assert pages == [["43.2%"], ["43,2", "%"], ["43.2%"]]
