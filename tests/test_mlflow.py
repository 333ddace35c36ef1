"""Against real MLflow, on a local SQLite store."""

import os
from importlib.util import find_spec

import pandas as pd
import pytest
from experiments import TRUTH, run_of
from support import DOGS, SAMPLES, counted, pdf_pages, refusal, run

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
    assert "keys start with report-2/" in done.stderr
    assert client.get_run(run_id).data.metrics["report-2/accuracy"] == 0.5
    assert client.get_run(report.log_to_mlflow("another")).info.status == "FINISHED"
    client.create_run("0", run_name="another")
    assert "Several" in refusal(report.log_to_mlflow, "another")


def logged(mlflow, run_id):
    return mlflow.MlflowClient().get_run(run_id).data.metrics


def test_a_second_report_replaces_and_mixes_nothing(mlflow):
    validation, test = counted({("a", "a"): 3, ("b", "a"): 1}), reportgen.evaluate(DOGS)
    with mlflow.start_run() as active:
        validation.log_to_mlflow()
        with pytest.warns(UserWarning, match="report-2/"):
            test.log_to_mlflow()
        test.log_to_mlflow(prefix="test")
    run_id, client = active.info.run_id, mlflow.MlflowClient()
    keys = ("accuracy", "report-2/accuracy", "test/accuracy")
    assert [logged(mlflow, run_id)[key] for key in keys] == [0.75, 0.5, 0.5]
    first = client.download_artifacts(run_id, "reportgen/record.json")
    assert reportgen.from_record(first).metrics == validation.metrics


def test_a_training_curve_is_left_alone_and_steps_make_a_series(mlflow, dogs):
    with mlflow.start_run() as active:
        mlflow.log_metric("accuracy", 0.99, step=9)
        for step in (1, 2):
            dogs.log_to_mlflow(step=step)
    run_id, client = active.info.run_id, mlflow.MlflowClient()
    assert [one.value for one in client.get_metric_history(run_id, "accuracy")] == [0.99]
    assert [one.step for one in client.get_metric_history(run_id, "report-2/accuracy")] == [1, 2]
    assert len(client.list_artifacts(run_id, "reportgen/report-2")) == 2


def test_other_runs_keep_their_state_and_their_content(mlflow, dogs):
    client = mlflow.MlflowClient()
    theirs = client.create_run(client.create_experiment("theirs"), run_name="baseline").info.run_id
    assert dogs.log_to_mlflow("baseline") != theirs
    assert logged(mlflow, theirs) == {}

    os.environ["MLFLOW_RUN_ID"] = theirs
    assert dogs.log_to_mlflow() == os.environ.pop("MLFLOW_RUN_ID")
    assert client.get_run(theirs).info.status == "RUNNING"
    client.set_terminated(theirs, "FAILED")
    dogs.log_to_mlflow(theirs, prefix="again")
    assert client.get_run(theirs).info.status == "FAILED"

    for mistyped in (theirs[:-1], theirs[::-1]):
        assert "MLflow refused" in refusal(dogs.log_to_mlflow, mistyped)
    assert len(mlflow.search_runs(search_all_experiments=True)) == 2
    assert "prefix= must be" in refusal(dogs.log_to_mlflow, prefix="../up")


def test_a_sweep_is_read_page_by_page_and_its_planted_regression_is_found(mlflow, monkeypatch):
    monkeypatch.setattr("reportgen.integrations.mlflow_experiment.PAGE_SIZE", 7)
    client, table = mlflow.MlflowClient(), pd.read_csv(SAMPLES / "digits_sweep.csv")
    experiment = client.create_experiment("digits")
    for second, column in enumerate(table.columns[3:]):
        run_id = client.create_run(experiment, 1000 * (second + 1), run_name=column).info.run_id
        for fact, value in zip(("model", "seed"), column.split("/"), strict=True):
            client.log_param(run_id, fact, value)
        record = reportgen.evaluate(table, pred=column, id="id").save("record.json")
        client.log_artifact(run_id, str(record), "reportgen")
    client.create_run(experiment, run_name="crashed")

    report = reportgen.runs(mlflow_experiment="digits", by="model")
    (result,) = report.record.test_sets
    assert [run.name for run in result.runs] == list(table.columns[3:])
    assert result.history[result.drop.step].name == "large forest, new loader"
    assert result.drop.classes[0].value == "8"
    pages = pdf_pages(report.save("a.pdf"))
    assert len(pages) <= 4
    assert "points worse than “large forest”" in pages[0]
    assert "“crashed”" in pages[0]
    assert "Did you mean 'digits'?" in refusal(reportgen.runs, mlflow_experiment="digit")


def test_prefixes_are_test_sets_and_a_series_gives_its_last_step(mlflow):
    with mlflow.start_run(run_name="net"):
        for right, folder in ((0.6, "val/step-2"), (0.8, "val/step-10")):
            mlflow.log_artifact(str(run_of(right).save("record.json")), f"reportgen/{folder}")
        run_of(0.7, truth=TRUTH[:400]).log_to_mlflow(prefix="test")
    table = reportgen.runs(mlflow_experiment="Default").table().set_index("test_set")
    assert dict(table.name) == {"test": "net", "val": "net"}
    assert table.accuracy["val"] == run_of(0.8).metrics["accuracy"].value
