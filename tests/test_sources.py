"""Frames, arrays, joined files and counted data."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import DOGS, DOGS_MATRIX, DOGS_ROWS, record_of, refusal, write

import reportgen

TRUTH, PRED = map(list, zip(*DOGS_ROWS, strict=True))
COLUMNS = {"truth": TRUTH, "pred": PRED}


class Tensor:
    """The parts of a PyTorch tensor that matter: one that needs gradients refuses to convert."""

    def __init__(self, values, attached=True):
        self.values, self.attached = np.array(values), attached

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self

    def __iter__(self):
        raise AssertionError("tensors must not be read row by row")

    def __array__(self, dtype=None, copy=None):
        assert not self.attached
        return self.values


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_frames(kind):
    assert reportgen.evaluate(kind(COLUMNS)).record.matrix == DOGS_MATRIX
    assert reportgen.evaluate(kind({"truth": TRUTH}), pred=PRED).record.matrix == DOGS_MATRIX


def test_duckdb():
    duckdb = pytest.importorskip("duckdb")
    query = f"SELECT truth, predicted, count(*) AS n FROM '{DOGS}' GROUP BY ALL"
    assert reportgen.evaluate(duckdb.sql(query), count="n").record.matrix == DOGS_MATRIX


@pytest.mark.parametrize(
    "kind", [list, tuple, iter, np.array, pd.Series, pd.Categorical, pl.Series, pa.array, Tensor]
)
def test_arrays(kind):
    assert reportgen.evaluate(truth=kind(TRUTH), pred=kind(PRED)).record.matrix == DOGS_MATRIX


def test_one_hot_truth_and_column_vectors():
    report = reportgen.evaluate(truth=np.eye(3)[[0, 1, 2, 2]], pred=np.array([[0], [1], [2], [0]]))
    assert report.record.matrix == {"0": {"0": 1}, "1": {"1": 1}, "2": {"0": 1, "2": 1}}


def test_missing_values_of_every_kind_are_blanks():
    report = reportgen.evaluate(
        truth=pd.Series(["a", "b", None, "a"]), pred=["a", float("nan"), "a", pd.NA]
    )
    assert report.record.matrix == {"a": {"a": 1, "": 1}, "b": {"": 1}}


def test_a_categorical_keeps_its_order():
    grades = pd.Categorical(["high", "low", "mid"], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"truth": grades, "pred": ["low", "low", "mid"]})
    frame.to_parquet("a.parquet")
    for data in (frame, "a.parquet"):
        assert reportgen.evaluate(data).record.labels == ["low", "mid", "high"]


def test_columns_that_do_not_line_up_are_refused():
    shuffled = pd.Series(PRED).sample(frac=1, random_state=0)
    assert "indexes" in refusal(reportgen.evaluate, truth=pd.Series(TRUTH), pred=shuffled)
    assert "equally long" in refusal(reportgen.evaluate, truth=TRUTH, pred=PRED[1:])
    assert "Did you mean 'threshold'" in refusal(reportgen.evaluate, COLUMNS, treshold=0.5)


def joined(predictions):
    truth = write("id,label,site\n001,cat,x\n002,dog,x\n003,dog,y\n", "truth.csv")
    return record_of("id,label\n" + predictions, truth_file=truth, id="id", slices="site")


def test_two_files_are_joined_by_id():
    record = joined("9,cat\n2,cat\n1.0,cat\n")
    assert record.matrix == {"cat": {"cat": 1}, "dog": {"cat": 1, "": 1}}
    assert (record.rows.read, record.rows.left_out) == (4, {"no-truth": 1})
    assert [one.n for one in record.slices] == [2, 1]
    assert [source.name for source in record.provenance.sources] == ["truth.csv", "input.csv"]


def test_bad_ids_are_refused():
    assert "'002' is on data rows 1 and 3" in refusal(joined, "002,cat\n001,cat\n002,dog\n")
    assert "no id in common" in refusal(joined, "a,cat\n")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (",Dog,Not a dog\nDog,4,2\nNot a dog,3,1\n", "truth-rows"),
        (",Dog,Not a dog\nDog,4,3\nNot a dog,2,1\n", "predicted-rows"),
        ("truth,Not a dog,Dog,All\nDog,2,4,6\nNot a dog,1,3,4\nAll,3,7,10\n", "truth-rows"),
        ("Results;;\n;;\n;Dog;Not a dog;Total\nDog;4;2;6\nNot a dog;3;1;4\n", "truth-rows"),
        ("Dog\tNot a dog\nDog\t4\t2\nNot a dog\t3\t1\n", "truth-rows"),
    ],
)
def test_typed_matrices(text, rows):
    assert record_of(text, matrix=rows).matrix == DOGS_MATRIX


def test_matrices_from_python_and_bare_numbers():
    options = {"matrix": "truth-rows", "labels": ["Dog", "Not a dog"]}
    for data in (
        np.array([[4, 2], [3, 1]]),
        pd.crosstab(pd.Series(TRUTH), pd.Series(PRED), margins=True),
        write("4,2\n3,1\n"),
    ):
        assert reportgen.evaluate(data, **options).record.matrix == DOGS_MATRIX


def test_bad_matrices_are_refused():
    assert "add up" in refusal(record_of, ",a,b\na,4,2\nb,3,1\nTotal,7,4\n", matrix="truth-rows")
    assert "'0.4' in the row 'a'" in refusal(
        record_of, ",a,b\na,0.4,2\nb,3,1\n", matrix="truth-rows"
    )


def test_cells():
    cells = "tp=4,fp=3,fn=2,tn=1"
    record = reportgen.evaluate(cells=cells, labels="Dog,Not a dog").record
    assert (record.matrix, record.positive) == (DOGS_MATRIX, "Dog")
    assert reportgen.evaluate(cells=cells, labels="0,1").record.positive == "0"
    assert (
        reportgen.evaluate(cells=cells, labels="0,1", positive=1).metrics["recall"].value == 4 / 6
    )
    assert "tp=4" in refusal(reportgen.evaluate, cells="tp=4,fp=3")


def test_a_matrix_with_no_row_names():
    expected = {"0": {"0": 50, "1": 2}, "1": {"0": 1, "1": 40}}
    np.savetxt("bare.csv", [[50, 2], [1, 40]], delimiter=",")
    for data in ("bare.csv", write("0,1\n50,2\n1,40\n")):
        assert reportgen.evaluate(data, matrix="truth-rows").record.matrix == expected
    assert "--slice" in refusal(reportgen.evaluate, "bare.csv", matrix="truth-rows", slices="x")
    assert "one row and one column" in refusal(
        reportgen.evaluate, [[1, 2], [3]], matrix="truth-rows"
    )


def test_what_only_looks_like_a_column_is_refused():
    assert "not a dict" in refusal(reportgen.evaluate, truth={"i": "a"}, pred={"i": "b"})
    assert "by name" in refusal(reportgen.evaluate, COLUMNS, slices=[np.arange(10)])
    shuffled = pd.DataFrame({"p": PRED}).sample(frac=1, random_state=0)
    assert "indexes" in refusal(reportgen.evaluate, truth=pd.Series(TRUTH), pred=shuffled)


def test_dummies_and_masked_arrays():
    assert reportgen.evaluate(truth=pd.get_dummies(TRUTH), pred=PRED).record.matrix == DOGS_MATRIX
    assert (
        reportgen.evaluate(truth=np.ma.array([0, 1, 1], mask=[0, 0, 1]), pred=[0, 1, 0]).record.n
        == 2
    )


def test_slices_of_pandas_types_are_named_as_pandas_prints_them():
    days = pd.Series(pd.to_datetime(["2026-01-31"] * 5 + ["2026-02-01"] * 5))
    slices = {
        "band": pd.cut(np.arange(10), [-1, 2, 10]),
        "month": days.dt.to_period("M"),
        "day": days,
    }
    assert reportgen.evaluate(COLUMNS, slices=slices).slices["value"].tolist() == [
        *("(-1, 2]", "(2, 10]", "2026-01", "2026-02", "2026-01-31", "2026-02-01")
    ]
