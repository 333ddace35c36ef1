"""Every line of advice in a refusal works when it is pasted, and gives the right report."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import refusal, run, write

import reportgen
from reportgen.cli.main import app

PLAIN = "truth,pred\na,a\na,a\nb,b\nb,a\n"
TWO_MODELS = "truth,a_pred,b_pred\nx,x,x\nx,x,z\nz,z,z\nz,x,x\n"
SCORED = "truth,pred,value\n" + "1,1,.9\n1,1,.8\n0,0,.2\n0,1,.6\n1,0,.1\n0,0,.3\n" * 2
CONFIDENT = "truth,pred,value\n" + "1,1,.9\n1,1,.8\n0,0,.8\n0,1,.6\n1,0,.9\n0,0,.7\n" * 2
TWO_ORDERS = "truth,probs\n" + 'ant,"[.8,.1,.1]"\nBee,"[.1,.8,.1]"\ncat,"[.1,.1,.8]"\n'
SAME_IDS = "id,truth,pred\nu,a,a\nv,a,{}\nw,b,b\nx,b,a\n"
IRREGULAR = np.random.default_rng(0).integers(2, size=100).tolist()


def case(name, arguments, files, *results):
    """`results` has, for each line of advice in order, a part of the record that it must give.

    A bare number is the accuracy, and a list the accuracies of a comparison. None stands for
    advice that the files rule out.
    """
    files = files if isinstance(files, dict) else {"in.csv": files}
    return pytest.param(arguments, files, results, id=name)


CASES = [
    case(
        "two truths",
        "build in.csv",
        "first,second,pred\ncat,cat,cat\ncat,dog,cat\ndog,dog,dog\ndog,dog,cat\n",
        0.75,
        0.5,
    ),
    case("a feature as the truth", "build in.csv", "smoker,pred\n1,1\n1,1\n0,0\n0,1\n", 0.75),
    case(
        "a label that looks like output",
        "build in.csv",
        "label,score\n1,.9\n0,.6\n1,.7\n1,.8\n",
        0.75,
    ),
    case("two models", "build in.csv", TWO_MODELS, [0.75, 0.5], 0.75, 0.5),
    case(
        "columns with no hint",
        "build in.csv",
        "truth,tree,forest,risk\n1,1,1,.9\n1,1,0,.8\n0,0,0,.1\n0,1,1,.2\n",
        0.75,
        0.5,
        1.0,
        [0.75, 0.5],
    ),
    case(
        "two scores",
        "build in.csv",
        "truth,a_prob,b_prob\n1,.9,.9\n1,.8,.2\n0,.1,.1\n0,.7,.7\n",
        0.75,
        0.5,
    ),
    case(
        "fractions named as predictions",
        "build in.csv --pred p",
        "truth,p\n1,.9\n0,.2\n0,.6\n1,.7\n",
        0.75,
    ),
    case(
        "fractions past the first rows",
        "build in.csv --pred p",
        "truth,p\n" + "1,1\n0,0\n" * 300 + "1,.25\n" * 200,
        0.75,
    ),
    case("one and two", "build in.csv", "truth,score\n2,.9\n2,.8\n1,.1\n1,.7\n", 0.25, 0.75),
    case(
        "a score of no class",
        "build in.csv",
        "truth,prob_sick\nyes,.9\nyes,.8\nno,.1\nno,.7\n",
        0.75,
        0.25,
    ),
    case(
        "a score named as a confidence",
        "build in.csv --confidence value",
        SCORED,
        {"roc_auc": 2 / 3},
    ),
    case(
        "a confidence named as a score", "build in.csv --score value", CONFIDENT, {"roc_auc": 2 / 3}
    ),
    case(
        "a score or a confidence",
        "build in.csv",
        "truth,pred,score\n1,1,.9\n0,1,.8\n0,0,.7\n1,0,.6\n",
        {"roc_auc": 0.5},
        {"roc_auc": 0.75},
    ),
    case(
        "a cut on the other class's score",
        "build in.csv --score points --score-of 0 --threshold -600",
        "truth,points\n1,500\n1,550\n0,700\n0,580\n",
        0.75,
    ),
    case("the order of a list", "build in.csv", TWO_ORDERS, 1.0, 1 / 3),
    case(
        "a cost with no positive class",
        "build in.csv --cost fp=1,fn=5",
        PLAIN,
        {"recall": 1.0},
        {"recall": 0.5},
    ),
    case("two codings", "build in.csv", "truth,pred\n1,1\n1,1\n0,-1\n0,1\n", 0.75, 0.25, 0.5),
    case(
        "two codings, named",
        "build in.csv --pred p",
        "truth,p\n1,1\n1,1\n0,-1\n0,1\n",
        0.75,
        0.25,
        0.5,
    ),
    case("off by one", "build in.csv", "truth,pred\n1,0\n2,1\n3,2\n2,2\n", 0.25),
    case(
        "sets written with bars",
        "build in.csv",
        "truth,pred\na,a\nb,b\nc,c\na|b,b|a\nb|c,b\n",
        {"subset_accuracy": 0.8},
    ),
    case(
        "sequences",
        "build in.csv",
        'truth,pred\n"[2,2,3]","[2,3]"\n"[4,5]","[4]"\n',
        {"subset_accuracy": 0.5},
    ),
    case("a truth outside the labels", "build in.csv --labels a,b", PLAIN + "c,a\n", 0.75),
    case("two spellings", "build in.csv", "truth,pred\no,o\nO,o\nx,x\nx,o\n", 0.75, 0.5),
    case(
        "a list of names with a line to spare",
        "build in.csv --label-names names.txt",
        {"in.csv": "truth,pred\n0,0\n0,0\n1,1\n1,0\n", "names.txt": "animal\ncat\ndog\n"},
        {"labels": ["cat", "dog"], "accuracy": 0.75},
        {"labels": ["animal", "cat", "dog"], "accuracy": 0.75},
    ),
    case(
        "a matrix",
        "build in.csv --positive a",
        ",a,b\na,2,0\nb,1,1\n",
        {"recall": 1.0},
        {"recall": 2 / 3},
    ),
    case(
        "a matrix that says otherwise",
        "build in.csv --positive a --matrix predicted-rows",
        ",Predicted a,Predicted b\nActual a,2,0\nActual b,1,1\n",
        {"recall": 1.0},
    ),
    case(
        "counts",
        "build in.csv",
        "truth,pred,site,n\na,a,x,5\na,a,z,1\nb,a,x,1\nb,a,z,1\n",
        0.5,
        0.75,
    ),
    case(
        "counts whose pairs repeat late",
        "build in.csv",
        "truth,pred,n\n" + "".join(f"c{at},c{at},1\n" for at in range(600)) + "c0,c1,100\n" * 2,
        0.75,
        600 / 602,
    ),
    case("no header", "build in.csv", "0,0\n0,0\n1,1\n1,0\n", {"recall": 0.5}, {"recall": 1.0}),
    case("no header and a score", "build in.csv", "0,.1\n0,.2\n1,.9\n1,.3\n", 0.75),
    case(
        "a first line that is a heading",
        "build in.csv --truth-file gold.txt",
        {"in.csv": "cow\na\na\nb\na\n", "gold.txt": "a\na\nb\nb\n"},
        0.75,
        None,
    ),
    case(
        "a first line that is a label",
        "build in.csv --truth-file gold.txt",
        {"in.csv": "cow\na\na\nb\na\n", "gold.txt": "a\na\na\nb\nb\n"},
        None,
        0.6,
    ),
    case(
        "rows in another order",
        "build in.csv --truth-file gold.csv",
        {"in.csv": "photo,pred\nv.png,b\nu.png,a\n", "gold.csv": "photo,truth\nu.png,a\nv.png,b\n"},
        1.0,
    ),
    case(
        "an index in another order",
        "build in.csv --truth-file gold.csv",
        {"in.csv": ",0\n1,b\n0,a\n2,a\n", "gold.csv": ",label\n0,a\n1,b\n2,a\n"},
        1.0,
    ),
    case(
        "counts under any name",
        "build in.csv",
        "truth,pred,size\n0,0,50\n0,1,10\n1,0,15\n1,1,25\n",
        0.5,
        0.75,
    ),
    case(
        "predictions under any name",
        "build in.csv",
        "truth,response,prob.ill,prob.well\nill,ill,.3,.7\nill,ill,.9,.1\nwell,well,.1,.9\nwell,ill,.7,.3\n",
        0.75,
        0.5,
        0.5,
    ),
    case(
        "two models' probabilities",
        "build in.csv",
        "truth,pred_1,pred_2\n1,.9,.9\n1,.8,.4\n0,.1,.1\n0,.7,.7\n",
        [0.75, 0.5],
        0.75,
        0.5,
    ),
    case(
        "points beside a risk",
        "build in.csv",
        "truth,score,predicted_risk\n1,3,.9\n1,20,.8\n0,7,.1\n0,29,.2\n",
        {"roc_auc": 0.25},
        {"roc_auc": 1.0},
    ),
    case(
        "a code for a missing score",
        "build in.csv",
        "truth,score\n1,-999\n"
        + "".join(f"{at % 2},{0.1 + at / 100 + at % 2 / 2}\n" for at in range(18)),
        {"roc_auc": 0.9},
    ),
    case(
        "two models with no ids",
        "build a.csv b.csv",
        {
            name: "truth,pred\n"
            + "".join(
                f"{bit},{bit if at % wrong else 1 - bit}\n" for at, bit in enumerate(IRREGULAR)
            )
            for name, wrong in (("a.csv", 4), ("b.csv", 2))
        },
        [0.75, 0.5],
    ),
    case("UTF-16", "build in.csv", PLAIN.encode("utf-16"), 0.75),
    case("Windows text", "build in.csv", PLAIN.replace("b", "é").encode("cp1252"), 0.75),
    case(
        "ids in another order",
        "build in.csv --truth-file gold.csv",
        {"in.csv": "id,pred\nv,b\nu,a\n", "gold.csv": "id,truth\nu,a\nv,b\n"},
        1.0,
    ),
    case(
        "two models as shards",
        "build a.csv b.csv",
        {"a.csv": SAME_IDS.format("a"), "b.csv": SAME_IDS.format("b")},
        [0.75, 0.5],
    ),
    case(
        "too many slices",
        "build in.csv --slice age",
        "truth,pred,age\n" + "".join(f"a,a,{at / 30}\n" for at in range(1200)),
        {"n": 1200, "accuracy": 1.0},
    ),
    case(
        "a lesson on weights",
        "build in.csv --weight w --layout handout",
        "truth,pred,w\na,a,3\nb,a,1\n",
        0.75,
    ),
    case(
        "a lesson on two models",
        "compare in.csv --pred a_pred --pred b_pred --layout handout",
        TWO_MODELS,
        [0.75, 0.5],
    ),
]


def record_from(arguments):
    """A lesson is refused only when it is laid out, so that needs a page."""
    page = ["-o", "out.html"] if "--layout" in arguments else []
    app([*arguments, "-o", "out.json", *page], standalone_mode=False)
    return json.loads(Path("out.json").read_bytes())


def with_advice(arguments, line):
    """The command as a user would change it after reading the line."""
    condition, options = re.split(": (?=--|reportgen )", line)
    pasted = shlex.split(options)
    if pasted[0] == "reportgen":
        return pasted[1:]
    _, replaces, flag = condition.partition(", in place of ")
    at = arguments.index(flag) if replaces else len(arguments)
    return arguments[:at] + arguments[at + 2 :] + pasted


def assert_holds(record, expected):
    if isinstance(expected, list):
        for model, accuracy in zip(record["models"].values(), expected, strict=True):
            assert_holds(model, accuracy)
        return
    for key, value in (expected if isinstance(expected, dict) else {"accuracy": expected}).items():
        if key in record:
            assert record[key] == value
        else:
            assert record["metrics"][key]["value"] == pytest.approx(value)


def assert_advice_gives(arguments, results):
    lines = refusal(record_from, arguments).splitlines()[1:]
    for line, expected in zip(lines, results, strict=True):
        if expected is not None:
            assert_holds(record_from(with_advice(arguments, line)), expected)


@pytest.mark.parametrize(("arguments", "files", "results"), CASES)
def test_each_suggestion_gives_its_report(arguments, files, results):
    for name, content in files.items():
        write(content, name)
    assert_advice_gives(arguments.split(), results)


def test_each_suggested_sheet_gives_its_report():
    frame = pd.read_csv(write(PLAIN))
    with pd.ExcelWriter("book.xlsx") as book:
        frame.to_excel(book, sheet_name="all rows")
        frame[2:].to_excel(book, sheet_name="last")
    assert_advice_gives(["build", "book.xlsx"], [0.75, 0.5])


def test_the_shell_prints_the_advice():
    result = run("build", write(TWO_MODELS))
    assert result.returncode == 1
    assert "If it is 'a_pred': --pred a_pred" in result.stderr


def test_python_is_advised_in_keywords():
    with pytest.raises(
        reportgen.ReportgenError, match="in place of pred=: score='value'"
    ) as raised:
        reportgen.evaluate(write(SCORED), pred="value")
    assert "--" not in str(raised.value)
