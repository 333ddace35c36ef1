"""The options that a refusal suggests work when they are pasted."""

import json
import shlex
from pathlib import Path

import pytest
from support import refusal, run, write

import reportgen

# An input, and the accuracy that each line of advice must lead to, by a word in that line.
ASKS = {
    "two truths": (
        "first,second,pred\ncat,cat,cat\ncat,dog,cat\ndog,dog,dog\ndog,dog,cat\n",
        {"first": 0.75, "second": 0.5},
    ),
    "a feature": ("smoker,pred\n1,1\n1,1\n0,0\n0,1\n", {"smoker": 0.75}),
    "two models": (
        "truth,a_pred,b_pred\nx,x,x\nx,x,z\nz,z,z\nz,x,x\n",
        {"is 'a_pred'": 0.75, "is 'b_pred'": 0.5},
    ),
    "one and two": ("truth,score\n2,.9\n2,.8\n1,.1\n1,.7\n", {"'2'": 0.75, "'1'": 0.25}),
    "a matrix": (",a,b\na,2,0\nb,1,1\n", {"true class": 0.75, "predicted class": 0.75}),
    "counts": (
        "truth,pred,site,n\na,a,x,5\na,a,z,1\nb,a,x,1\nb,a,z,1\n",
        {"'n' samples": 0.75, "one sample": 0.5},
    ),
    "two codings": ("truth,pred\n1,1\n1,1\n0,-1\n0,1\n", {"": 0.75}),
    "no header": ("0,0\n0,0\n1,1\n1,0\n", {"--no-header": 0.75}),
}


def advice_for(file):
    return [line.strip() for line in refusal(reportgen.evaluate, file).splitlines()[1:]]


def pasted(line):
    return shlex.split(line.rpartition(": ")[2])


@pytest.mark.parametrize("kind", ASKS)
def test_each_suggestion_gives_its_report(kind):
    content, accuracies = ASKS[kind]
    file = write(content)
    for word, accuracy in accuracies.items():
        line = next(line for line in advice_for(file) if word in line)
        result = run("build", file, *pasted(line), "-o", "a.json")
        assert result.returncode == 0, result.stderr
        assert json.loads(Path("a.json").read_bytes())["metrics"]["accuracy"]["value"] == accuracy


def test_the_suggested_comparison_runs():
    line = next(line for line in advice_for(write(ASKS["two models"][0])) if "compare" in line)
    assert run(*pasted(line)[1:], "-o", "a.json").returncode == 0
    assert len(json.loads(Path("a.json").read_bytes())["models"]) == 2


def test_python_is_advised_in_keywords():
    with pytest.raises(reportgen.ReportgenError, match="truth='first'") as raised:
        reportgen.evaluate(write(ASKS["two truths"][0]))
    assert "--" not in str(raised.value)
