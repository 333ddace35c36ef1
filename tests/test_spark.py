"""Against real Spark, on two local cores."""

import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from support import binary_scores, refusal

import reportgen

sql = pytest.importorskip("pyspark.sql", reason="needs the spark extra")
pytestmark = [
    pytest.mark.skipif(not shutil.which("java"), reason="needs Java"),
    pytest.mark.filterwarnings("ignore"),  # PySpark's own, about pandas and its sockets
]


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
        for setting in ("spark.driver.host", "spark.driver.bindAddress"):
            builder = builder.config(setting, "127.0.0.1")
        with builder.getOrCreate() as session:
            yield session


def test_the_figures_equal_the_local_ones(spark):
    from pyspark.ml.functions import array_to_vector

    truth, score = binary_scores(5000)
    local = pd.DataFrame(
        {"label": truth * 1.0, "prediction": (score > 0.5) * 1.0, "w": np.arange(5000) % 4 + 0.5}
    )
    local = local.assign(
        site=np.arange(5000) % 3, probability=np.column_stack([1 - score, score]).tolist()
    )
    spread = (
        spark.createDataFrame(local)
        .repartition(5)
        .withColumn("probability", array_to_vector("probability"))
    )
    here, there = (reportgen.evaluate(data, weight="w", slices="site") for data in (local, spread))
    assert "roc_auc" in there.metrics
    assert there.flat_metrics() == pytest.approx(here.flat_metrics())
    pd.testing.assert_frame_equal(there.slices, here.slices)


@pytest.mark.parametrize("patients", [30, 900])
def test_groups_that_span_partitions_give_the_local_intervals(spark, patients):
    truth, score = binary_scores(patients)
    local = pd.DataFrame({"patient": range(patients), "truth": truth, "score": score})
    local = pd.concat([local, local.assign(score=score**1.2), local[:20]])
    here, there = map(reportgen.evaluate, (local, spark.createDataFrame(local).repartition(5)))
    assert there.record.groups == here.record.groups
    assert there.record.groups.count == patients
    assert there.flat_metrics() == pytest.approx(here.flat_metrics())


def test_a_fault_in_a_partition_is_one_message(spark):
    frame = spark.createDataFrame([("a", "a", 1.0), ("b", "a", -1.0)], ["truth", "pred", "w"])
    assert "'-1.0' in the column 'w'" in refusal(reportgen.evaluate, frame, weight="w")


def test_dots_structs_null_vectors_and_repeated_names(spark):
    from pyspark.ml.linalg import Vectors

    rows = [(0, (0,), Vectors.dense(0.9, 0.1), 1, 2), (1, (0,), None, 1, 2)]
    rows += [(1, (1,), Vectors.dense(0.2, 0.8), 1, 2)]
    frame = spark.createDataFrame(rows).toDF("y.true", "out", "probability", "x", "x")
    record = reportgen.evaluate(frame, truth="y.true", pred="out._1").record
    assert (record.matrix, record.scores.n) == ({"0": {"0": 1}, "1": {"0": 1, "1": 1}}, 2)
    assert "'x'" in refusal(reportgen.evaluate, frame, truth="y.true", pred="x")
