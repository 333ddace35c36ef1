"""Read the records that were logged to the runs of an MLflow experiment."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from reportgen.errors import ReportgenError, did_you_mean, import_extra, quoted
from reportgen.integrations.mlflow import FOLDER, RECORD, STEP
from reportgen.load.records import Opened
from reportgen.record.opening import record_in
from reportgen.record.runs import Runs

PAGE_SIZE = 500
_PROGRESS_BAR = "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR"  # which it would draw for every record


def logged_runs(name: str) -> tuple[list[Opened], list[str]]:
    """In the order that they started; and the names of the runs that have no record."""
    mlflow = import_extra("mlflow", "mlflow")
    opened, skipped = [], []
    was_set = _PROGRESS_BAR in os.environ
    os.environ.setdefault(_PROGRESS_BAR, "false")
    try:
        client = mlflow.MlflowClient()
        for run in _every_run(client, _experiment_id(client, name)):
            own = list(_records_of(client, run))
            opened += own
            skipped += [] if own else [run.info.run_name or run.info.run_id]
    except (mlflow.exceptions.MlflowException, OSError) as error:
        raise ReportgenError(f"MLflow could not be read: {str(error).splitlines()[0]}") from None
    finally:
        if not was_set:
            del os.environ[_PROGRESS_BAR]
    if not opened:
        raise ReportgenError(
            f"No run of the MLflow experiment {quoted(name)} has a record. Log one in each run, "
            "with log_to_mlflow() or --mlflow."
        )
    return opened, skipped


def _experiment_id(client: Any, name: str) -> str:
    if experiment := client.get_experiment_by_name(name):
        return str(experiment.experiment_id)
    names = {each.experiment_id: each.name for each in client.search_experiments()}
    if name not in names:
        raise ReportgenError(
            f"MLflow has no experiment {quoted(name)}.{did_you_mean(name, names.values())} "
            "If it is in another store, set MLFLOW_TRACKING_URI."
        )
    return name


def _every_run(client: Any, experiment_id: str) -> Iterator[Any]:
    token = None
    while True:
        page = client.search_runs(
            [experiment_id],
            max_results=PAGE_SIZE,
            order_by=["attributes.start_time ASC"],
            page_token=token,
        )
        yield from page
        if not (token := page.token):
            return


def _records_of(client: Any, run: Any) -> Iterator[Opened]:
    run_id, name = run.info.run_id, run.info.run_name or run.info.run_id
    for path, prefix in _record_paths(client, run_id, FOLDER):
        with tempfile.TemporaryDirectory() as scratch:
            content = Path(client.download_artifacts(run_id, path, scratch)).read_bytes()
        source = f"{path} of the MLflow run {run_id}"
        record = record_in(content, source)
        if not isinstance(record, Runs):
            facts = {**run.data.params, **({"prefix": prefix} if prefix else {})}
            yield Opened(record, (name, f"{name} {prefix or run_id[:6]}"), source, facts)


def _record_paths(client: Any, run_id: str, folder: str) -> Iterator[tuple[str, str]]:
    """Each with its prefix. Of a series of steps, only the last."""
    items = {PurePosixPath(item.path).name: item for item in client.list_artifacts(run_id, folder)}
    prefix = folder.removeprefix(FOLDER).strip("/")
    steps = sorted(filter(STEP.fullmatch, items), key=lambda step: int(step.partition("-")[2]))
    if RECORD in items or steps:
        yield "/".join([folder, *steps[-1:], RECORD]), prefix
    for name, item in items.items():
        if item.is_dir and name not in steps:
            yield from _record_paths(client, run_id, item.path)
