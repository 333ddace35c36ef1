"""The label rules, and the positive class."""

import json

import pandas as pd
import pytest
from support import record_of, refusal, words, write

import reportgen


def record(rows, **options):
    return record_of("truth;pred\n" + rows.replace(" / ", "\n") + "\n", **options)


@pytest.mark.parametrize(
    ("rows", "labels", "accuracy"),
    [
        (" cat ;cat / dog;dog\xa0", ["cat", "dog"], 1),
        ("caf\xe9;cafe\u0301 / cafe\u0301;caf\xe9", ["caf\xe9"], 1),
        ("1;1.0 / 0;0,0 / 1;1.000000000000000000e+00", ["0", "1"], 1),
        ("TRUE;true / FALSE;False", ["FALSE", "TRUE"], 1),
        ("true;1 / false;0", ["false", "true"], 1),
        ("011;11 / 11;11", ["011", "11"], 0.5),
        ("3.1;3.1 / 3.10;3.1", ["3.1", "3.10"], 0.5),
        ("01;1 / 02;2 / 10;10", ["01", "02", "10"], 1),
        ("yes;Yes. / no;ＮＯ", ["no", "yes"], 1),
        ("NA;NA / EU;None", ["EU", "NA", "None"], 0.5),
        ("null;nan / nan;nan", ["nan", "null"], 0.5),
        ("1;NA / 0;0 / nan;1", ["0", "1"], 0.5),
        ("10;10 / 2;2 / -1;2 / 1.5;1.5", ["-1", "1.5", "2", "10"], 0.75),
        ("c10;c10 / c2;c2 / B;B", ["B", "c2", "c10"], 1),
        ("0;1", ["0", "1"], 0),
    ],
)
def test_spellings(rows, labels, accuracy):
    found = record(rows)
    assert (found.labels, found.metrics["accuracy"].value) == (labels, accuracy)


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("o;o / O;O", {}, "--case"),
        ("1;0 / 2;1 / 3;2", {}, "off by one"),
        ("1;0 / 2;1 / 3;1 / 2;1", {}, "off by one"),
        ("yes;LABEL_1 / no;LABEL_0", {}, "--label-names"),
        ("cat;cat / dgo;dog", {"labels": "cat,dog"}, "Did you mean 'dog'"),
        ("spam;spam / ham;ham", {"positive": "spma"}, "Did you mean 'spam'"),
        ("a; / b;", {}, "blank"),
        (";a", {}, "no row"),
        ("1;1 / 2;2", {"label_names": ["a", "b"]}, "no name for the id '2'"),
        ("0.31;0.35 / 1.7;1.62", {}, "fractions"),
    ],
)
def test_questions_for_the_user(rows, options, expected):
    assert expected in refusal(record, rows, **options)


def test_options_settle_the_questions():
    assert record("o;O / O;O / x;x", case="sensitive").labels == ["O", "o", "x"]
    assert record("o;O / O;O / O;o", case="ignore").matrix == {"O": {"O": 3}}
    assert record("o;o / O;O", labels="o,O").labels == ["o", "O"]
    assert record("1;0 / 2;1", labels="0,1,2").metrics["accuracy"].value == 0


def test_declared_labels_keep_their_order_and_other_answers_are_misses():
    found = record("low;low / high;unsure", labels="low,mid,high")
    assert found.labels == ["low", "mid", "high"]
    assert found.matrix["high"] == {"": 1}
    assert found.per_class["mid"].f1.reason == "never-occurs"
    assert found.metrics["macro_f1"].value == 0.5


def test_every_row_and_merge_is_accounted_for_on_the_page():
    report = reportgen.evaluate(
        write("y,pred\na,A\nb,b\n,a\n-100,a\n-100,b\nb,\n"), ignore_label=-100
    )
    said = words(report.to_html())
    assert (
        "3 were used. 1 was left out for having a blank truth. 2 were left out for having a label"
        in said
    )
    assert "A counted as “a”." in said
    assert "1 sample had a prediction that was blank" in said


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("names.txt", "zebra\r\nant, red\r\n"),
        ("names.csv", 'id,name\n0,zebra\n1,"ant, red"\n'),
        ("names.tsv", "0\tzebra\n1\tant, red\n"),
        ("names.json", json.dumps({"0": "zebra", "1": "ant, red"})),
        ("config.json", json.dumps({"id2label": {"0": "zebra", "1": "ant, red"}})),
    ],
)
def test_label_names(name, content):
    found = record("0;LABEL_0 / 1;1.0 / zebra;1", label_names=write(content, name), positive=1)
    assert found.matrix == {"zebra": {"zebra": 1, "ant, red": 1}, "ant, red": {"ant, red": 1}}
    assert (found.labels, found.positive) == (["zebra", "ant, red"], "ant, red")


def test_ids_that_share_a_name_stay_apart():
    assert record("0;1 / 1;1", label_names=["crane", "crane"]).labels == ["crane (0)", "crane (1)"]


@pytest.mark.parametrize(
    ("common", "rare", "positive", "reason"),
    [
        ("1", "0", "1", "usual"),
        ("Yes", "No", "Yes", "usual"),
        ("TRUE", "FALSE", "TRUE", "usual"),
        ("Dog", "Not a dog", "Dog", "negated"),
        ("spam", "non-spam", "spam", "negated"),
        ("ham", "spam", "spam", "rarer"),
    ],
)
def test_the_positive_class(common, rare, positive, reason):
    found = record(f"{common};{common} / {common};{rare} / {rare};{rare}")
    assert (found.positive, found.positive_reason) == (positive, reason)


@pytest.mark.parametrize(
    ("truth", "pred", "options"),
    [
        (["a|b", "", "b|b"], ["B | a", "a", ""], {"multilabel": "|"}),
        ([["a", "b"], [], ["b"]], [{"b", "a"}, {"a"}, set()], {}),
        (["['a', 'b']", "[]", "['b']"], ['["b","a"]', '["a"]', "[]"], {}),
        (["('a', 'b')", "()", "('b',)"], ["{'b', 'a'}", "{'a'}", "set()"], {}),
        (
            ["[True, True]", "[False, False]", "[False, True]"],
            ["[1 1]", "[1 0]", "[0 0]"],
            {"labels": "a,b"},
        ),
        (
            pd.DataFrame({"a": [1, 0, 0], "b": [1, 0, 1]}),
            pd.DataFrame({"b": [1, 0, 0], "a": [1, 1, 0]}),
            {},
        ),
        ([[1, 1], [0, 0], [0, 1]], [[1, 1], [1, 0], [0, 0]], {"labels": "a,b"}),
    ],
)
def test_sets_of_labels_in_every_form(truth, pred, options):
    report = reportgen.evaluate(truth=truth, pred=pred, **options)
    assert report.confusion_matrix.to_dict("index") == {
        "a": {"tp": 1, "fp": 1, "fn": 0, "tn": 1},
        "b": {"tp": 1, "fp": 0, "fn": 1, "tn": 1},
    }
    assert report.metrics["subset_accuracy"].value == 1 / 3


def test_a_sample_with_no_labels_is_not_an_empty_row():
    assert record_of("y,pred\na|b,a\n,\n\n", multilabel="|").n == 2
    assert record_of("true_a,true_b,pred_a,pred_b\n1,,1,\n,,,\n").n == 2


def test_sequences_are_not_taken_for_sets():
    assert "save a row for each" in refusal(
        reportgen.evaluate, truth=[["O", "B", "O"]], pred=[["B", "O", "O"]]
    )
