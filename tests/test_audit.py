"""A record that was edited into contradicting itself is refused, and no true one is."""

import json
from functools import reduce
from operator import getitem

import numpy as np
import pytest
from datasets import report_for
from support import DOGS, refusal, write

import reportgen


def edited(report, path, change):
    record = json.loads(report.to_json())
    *parents, last = (int(step) if step.startswith("-") else step for step in path.split("/"))
    holder = reduce(getitem, parents, record)
    holder[last] = change(holder[last]) if callable(change) else change
    return write(json.dumps(record), "a.json")


def raised(figure):
    """A figure that is still true to its own part, whole and interval."""
    return figure | {"value": 1.0, "high": 1.0, "part": figure["whole"]}


@pytest.mark.parametrize(
    ("task", "path", "change"),
    [
        ("scores", "metrics/accuracy/value", 0.99),
        ("scores", "metrics/accuracy", raised),
        ("scores", "metrics/mcc", raised),
        ("scores", "metrics/roc_auc/value", 0.99),
        ("scores", "metrics/recall/low", 0.999),
        ("scores", "per_class/1/fp", 0),
        ("scores", "per_class/0/precision", raised),
        ("scores", "slices/-1/metrics/accuracy", raised),
        ("scores", "slices", lambda slices: slices[1:]),
        ("scores", "n", 100_000),
        ("scores", "rows/used", 5),
        ("scores", "scores/cuts/-1/recall", 0.123),
        ("scores", "baseline/standing", "below"),
        ("60 classes", "metrics/macro_f1", raised),
        ("multilabel", "metrics/micro_f1", raised),
        ("multilabel", "metrics/macro_recall", raised),
        ("comparison", "differences/-1/value", 0.5),
        ("comparison", "pairs/-1/fixed", 1),
        ("comparison", "pairs/-1/verdict", "worse"),
        ("comparison", "models/new/metrics/accuracy", raised),
    ],
)
def test_a_figure_that_contradicts_the_counts(task, path, change):
    assert "was edited or is damaged" in refusal(
        reportgen.from_record, edited(report_for(task), path, change)
    )


@pytest.mark.parametrize(
    "change",
    [
        {"passed": True},
        {"passed": True, "observed": 0.95},
        {"passed": True, "observed": 0.95, "estimate": {"value": 0.95}},
        {"passed": True, "bar": 0.5},
        {"requirement": "recall >= 0.5"},
        {"requirement": "anything"},
    ],
)
def test_a_gate_that_contradicts_its_figure(change):
    report = reportgen.evaluate(DOGS, positive="Dog", require="recall >= 0.9")
    path = edited(report, "gates/-1", lambda gate: gate | change)
    assert "was edited or is damaged" in refusal(reportgen.from_record, path)


@pytest.mark.parametrize("seed", range(24))
def test_a_true_record_is_never_refused(seed):
    random = np.random.default_rng(seed)
    size, classes = random.choice([6, 40, 300]), random.choice([2, 2, 5])
    truth = np.arange(size) % classes

    def model():
        pred = np.where(random.random(size) < 0.7, truth, random.integers(0, classes, size))
        return np.where(random.random(size) < 0.1, None, pred)

    options = {
        "truth": truth,
        "weight": random.lognormal(size=size) if seed % 3 == 0 else None,
        "slices": {"site": random.choice(["a", "b", None], size)},
        "require": [
            "recall[1].low > 0.3",
            "macro_f1 >= 0.5 in every slice",
            "f1 > 0.5 in every class",
        ],
    }
    if seed % 2:
        report = reportgen.compare({"old": model(), "new": model()}, **options)
    else:
        report = reportgen.evaluate(pred=model(), ordinal=classes > 2, **options)
    assert reportgen.from_record(report.save("a.json")).record == report.record
