"""Against real MLflow, on a local SQLite store."""

import os
from importlib.util import find_spec

import pytest
from support import DOGS, counted, refusal, run

import reportgen

pytestmark = [
    pytest.mark.skipif(not find_spec("mlflow"), reason="needs the mlflow extra"),
    pytest.mark.filterwarnings("ignore"),  # MLflow's and SQLAlchemy's own
]


@pytest.fixture
def mlflow(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true")
    import mlflow

    mlflow.set_tracking_uri(f"sqlite:///{tmp_path / 'mlflow.db'}")
    return mlflow


def test_reports_go_to_the_active_a_named_or_a_new_run(mlflow):
    report = counted({("a/b: <c>", "a/b: <c>"): 3, ("猫", "a/b: <c>"): 1})
    with mlflow.start_run(run_name="training") as active:
        assert report.log_to_mlflow() == active.info.run_id
        assert mlflow.active_run() is active
    client, run_id = mlflow.MlflowClient(), active.info.run_id
    assert client.get_run(run_id).data.metrics == report.flat_metrics()
    assert sorted(one.path for one in client.list_artifacts(run_id, "reportgen")) == [
        *("reportgen/record.json", "reportgen/report.html", "reportgen/report.pdf")
    ]
    assert (
        reportgen.from_record(client.download_artifacts(run_id, "reportgen/report.pdf")).metrics
        == report.metrics
    )

    done = run("build", DOGS, "-o", "a.json", "--mlflow-run", "training", env=os.environ)
    assert done.returncode == 0, done.stderr
    assert client.get_run(run_id).data.metrics["accuracy"] == 0.5
    assert client.get_run(report.log_to_mlflow("another")).info.status == "FINISHED"
    client.create_run("0", run_name="another")
    assert "Several" in refusal(report.log_to_mlflow, "another")
