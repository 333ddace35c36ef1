"""Counts add up the same way however the rows are cut into batches."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from support import SAMPLES, binary_scores, record_of

import reportgen
from reportgen.arrays import group
from reportgen.arrow import strings
from reportgen.tally.batches import tally
from reportgen.tally.columns import Coded, Columns
from reportgen.tally.roles import TRUTH, Role


def in_batches(columns, size):
    table = pa.table(columns)
    return pa.RecordBatchReader.from_batches(table.schema, table.to_batches(size))


@given(st.integers(1, 70))
def test_batch_size_changes_nothing(size):
    truth, score = binary_scores(70)
    columns = {
        "truth": truth,
        "score": score.round(2),
        "site": np.arange(70) % 3,
        "text": np.arange(70),
    }
    whole, cut = (
        reportgen.evaluate(in_batches(columns, one), slices="site", show="text")
        for one in (70, size)
    )
    assert cut.to_json() == whole.to_json()


def test_counts_add():
    def counts(truth, pred):
        texts = {TRUTH: truth, Role("pred"): pred}
        return tally(
            Columns({role: Coded(np.arange(len(one)), strings(one)) for role, one in texts.items()})
        )

    cells = (counts("ab", "aa") + counts("bc", "ac")).cells
    found = {
        (cells.texts[TRUTH][at], cells.texts[Role("pred")][at]): n
        for at, n in enumerate(cells.amounts.samples)
    }
    assert found == {("a", "a"): 1, ("b", "a"): 2, ("c", "c"): 1}


def test_keys_too_many_for_one_integer_are_still_grouped():
    keys = [
        np.array([2**40, 5, 2**40, 5]),
        np.array([1, 2**20, 1, 3]),
        np.array([2**30, 0, 2**30, 0]),
    ]
    groups, codes = group(keys)
    assert groups.tolist() == [2, 1, 2, 0]
    assert [code[groups].tolist() for code in codes] == [key.tolist() for key in keys]


def test_a_spelling_in_the_last_batch_is_settled_as_in_the_first():
    body = "cat,cat\ndog,cat\n" * 300_000
    first, last = (
        record_of("truth,pred\n" + rows) for rows in ("dog,DOG.\n" + body, body + "dog,DOG.\n")
    )
    assert (
        first.matrix == last.matrix == {"cat": {"cat": 300_000}, "dog": {"cat": 300_000, "dog": 1}}
    )


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_binned_scores_keep_the_area_within_the_stated_bound(monkeypatch, scale):
    truth, score = binary_scores(60_000)
    columns = {"truth": truth, "score": score * scale}
    exact = reportgen.evaluate(columns, threshold=0.3 * scale).record
    for module in ("reportgen.tally.counts", "reportgen.tally.batches"):
        monkeypatch.setattr(f"{module}.EXACT_SCORES", 10_000)
    reports = [
        reportgen.evaluate(in_batches(columns, size), threshold=0.3 * scale)
        for size in (3000, 7001)
    ]
    binned = reports[0].record
    assert reports[0].flat_metrics() == pytest.approx(reports[1].flat_metrics(), rel=1e-12)
    assert binned.matrix == exact.matrix
    error = abs(binned.metrics["roc_auc"].value - roc_auc_score(truth, score))
    assert 0 < error <= binned.scores.auc_error_bound < 1e-5
    assert exact.scores.auc_error_bound is None
    assert "changes ROC AUC by at most" in reports[0].to_html()


NEAR = np.linspace(-3e-5, 3e-5, 4001)
AROUND = np.concatenate([NEAR + centre for centre in (0.3, 0.5, 0.7)])


@pytest.mark.parametrize(
    ("scores", "options"),
    [
        ({"score": AROUND}, {"threshold": 0.3}),
        ({"prob_0": AROUND}, {"threshold": 0.3}),
        ({"prob_0": np.full(12_003, 0.7)}, {"threshold": 0.3}),
        ({"score": 900 * AROUND}, {"threshold": 630, "score_of": 0}),
        ({"score": np.log(AROUND / (1 - AROUND))}, {"threshold": 0.3, "logits": True}),
        ({"logit_0": AROUND + 5, "logit_1": AROUND[::-1] + 5}, {}),
        ({"score_0": 77 - 77 * AROUND, "score_1": 77 * AROUND}, {"threshold": 0.3}),
        ({"pred": np.arange(12_003) % 3 // 2, "confidence": AROUND.clip(0.5)}, {"threshold": 0.3}),
    ],
)
def test_binning_changes_no_prediction(monkeypatch, scores, options):
    columns = {"truth": np.arange(12_003) % 2, **scores}
    exact = reportgen.evaluate(columns, **options).record
    monkeypatch.setattr("reportgen.tally.counts.EXACT_SCORES", 1000)
    binned = reportgen.evaluate(columns, **options).record
    assert binned.scores.auc_error_bound is not None
    assert binned.matrix == exact.matrix


@pytest.mark.parametrize(
    ("code", "unneeded"),
    [
        ("import reportgen.cli.main", "numpy pyarrow matplotlib jinja2"),
        (
            f"import reportgen; repr(reportgen.evaluate({str(SAMPLES / 'dogs.csv')!r}))",
            "matplotlib",
        ),
        (
            f"import reportgen; reportgen.evaluate({str(SAMPLES / 'cancer_tree.csv')!r}).to_html()",
            "pandas scipy weasyprint matplotlib.pyplot",
        ),
    ],
)
def test_heavy_libraries_are_imported_only_when_needed(code, unneeded):
    check = (
        f"{code}; import sys; print([name for name in {unneeded.split()} if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
