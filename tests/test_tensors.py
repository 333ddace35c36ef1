"""What Python users hold after an evaluation loop."""

import inspect
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from support import refusal

import reportgen
from reportgen.options import keywords
from reportgen.options.spec import OPTIONS

TRUTH = np.arange(60) % 4
PRED = np.where(np.arange(60) % 5, TRUTH, (TRUTH + 1) % 4)
LOGITS = 3.0 * np.eye(4)[PRED] - 1
Output = namedtuple("Output", "predictions label_ids metrics")


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((TRUTH, PRED), {}),
        ((TRUTH, LOGITS + 0.5), {}),
        ((TRUTH, PRED, LOGITS), {}),
        ((list(map(str, TRUTH)), list(map(str, PRED))), {}),
        ((np.array_split(TRUTH, 7), np.array_split(PRED, 7)), {}),
        ((np.array_split(TRUTH, 7),), {"score": np.array_split(LOGITS, 7)}),
        ((TRUTH,), {"score": np.array_split(LOGITS, 7)}),
        ((TRUTH.reshape(6, 10), PRED.reshape(6, 10)), {}),
        ((TRUTH.reshape(6, 10),), {"score": LOGITS.reshape(6, 10, 4)}),
        ((TRUTH.reshape(2, 5, 6),), {"score": np.moveaxis(LOGITS.reshape(2, 5, 6, 4), -1, 1)}),
        (
            (
                [TRUTH[:12].reshape(2, 6), TRUTH[12:].reshape(6, 8)],
                [PRED[:12].reshape(2, 6), PRED[12:].reshape(6, 8)],
            ),
            {},
        ),
        ((np.ma.masked_equal([*TRUTH, 9], 9), [*PRED, 0]), {}),
        ((Output(LOGITS, TRUTH, {}),), {}),
        ((TRUTH, [{"label": f"{pred}", "score": 0.4} for pred in PRED]), {}),
    ],
)
def test_every_arrangement_gives_the_same_matrix(arguments, options):
    expected = pd.crosstab(TRUTH, PRED).to_numpy()
    assert (reportgen.evaluate(*arguments, **options).confusion_matrix.to_numpy() == expected).all()


def test_padded_tokens_keep_their_sequences_weight_and_slice():
    truth, pred = np.array([[1, 2, -100], [2, 2, 1]]), np.array([[1, 2, 0], [2, 1, 1]])
    report = reportgen.evaluate(truth, pred, weight=[3, 1], slices={"site": ["a", "b"]})
    assert (report.record.n, report.record.groups.count) == (5, 2)
    assert report.metrics["accuracy"].value == pytest.approx(8 / 9)


def test_arrays_that_could_be_read_two_ways_are_refused():
    flags = TRUTH % 2
    assert "batch" in refusal(reportgen.evaluate, np.split(flags, 6), np.split(flags, 6))
    assert "raters" in refusal(reportgen.evaluate, flags.reshape(20, 3), flags[:20])


def test_an_array_replaces_no_other():
    kilograms = {"weight:60,80": [50, 90, 70, 70]}
    report = reportgen.evaluate([1, 1, 0, 0], [1, 0, 0, 0], weight=[3, 1, 1, 1], slices=kilograms)
    assert report.metrics["accuracy"].value == pytest.approx(5 / 6)
    frame = pd.DataFrame({"truth": [1, 1, 0, 0], "pred": [1, 0, 0, 0]})
    assert (
        reportgen.evaluate(frame, slices={"pred": list("abab")}).metrics["accuracy"].value == 0.75
    )


@pytest.mark.parametrize(
    ("function", "command", "declared"),
    [
        (reportgen.evaluate, "build", keywords.EvaluateKeywords),
        (reportgen.compare, "compare", keywords.CompareKeywords),
        (reportgen.from_record, "render", keywords.RenderKeywords),
        (reportgen.runs, "runs", keywords.RunsKeywords),
        (reportgen.worksheets, "worksheets", keywords.WorksheetKeywords),
    ],
)
def test_help_and_editors_know_every_keyword(function, command, declared):
    names = {name for name, option in OPTIONS.items() if command in option.commands}
    assert names <= inspect.signature(function).parameters.keys()
    assert names - {"pred", "score"} == declared.__annotations__.keys() - {"pred", "score"}


def test_a_path_of_the_wrong_type_is_the_users_fault(dogs):
    assert "path" in refusal(dogs.save, 3)
    assert "path" in refusal(reportgen.from_record, None)


def test_a_single_value_is_not_a_column():
    assert "not a single one" in refusal(reportgen.evaluate, np.array(1), np.array(1))


def test_a_frames_own_column_keeps_its_name():
    frame = pd.DataFrame({"truth": TRUTH, "pred": PRED})
    assert reportgen.evaluate(frame, truth=frame.truth).record.provenance.roles["truth"] == [
        "truth"
    ]


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        (np.array_split(PRED, 7), np.array_split(TRUTH, 7), {"truth": np.array_split(TRUTH, 7)}),
        (np.array_split(LOGITS, 7), TRUTH, {"truth": np.array_split(TRUTH, 7)}),
        (LOGITS.reshape(6, 10, 4), TRUTH.reshape(6, 10), {"truth": TRUTH.reshape(6, 10)}),
        (Output(LOGITS, TRUTH, {}), Output(5 * np.eye(4)[TRUTH], TRUTH, {}), {}),
        ([{"label": f"{pred}", "score": 0.4} for pred in PRED], TRUTH, {"truth": TRUTH}),
    ],
)
def test_a_comparison_takes_the_same_arrangements(old, new, options):
    (pair,) = reportgen.compare({"old": old, "new": new}, **options).record.pairs
    assert (pair.fixed, pair.broken, pair.both_right) == (12, 0, 48)
