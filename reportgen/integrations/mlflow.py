"""Put a report on an MLflow run."""

import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError, import_extra

FOLDER = "reportgen"
_FILES = ("report.html", "record.json", "report.pdf")


def log_report(save: Callable[[Path], Path], metrics: Mapping[str, float], run: str | None) -> str:
    mlflow = import_extra("mlflow", "mlflow")
    try:
        client = mlflow.MlflowClient()
        run_id = _run_id(mlflow, client, run)
        now = int(time.time() * 1000)
        client.log_batch(
            run_id, [mlflow.entities.Metric(key, value, now, 0) for key, value in metrics.items()]
        )
        with tempfile.TemporaryDirectory() as folder:
            for name in _FILES:
                client.log_artifact(run_id, str(save(Path(folder, name))), FOLDER)
    except (mlflow.exceptions.MlflowException, OSError) as error:
        raise ReportgenError(f"MLflow refused the report: {error}") from None
    return run_id


def _run_id(mlflow: Any, client: Any, run: str | None) -> str:
    """The active run; or the one with this id or name; or else a new one."""
    if run is None and mlflow.active_run():
        return str(mlflow.active_run().info.run_id)
    if run is not None:
        experiments = [experiment.experiment_id for experiment in client.search_experiments()]
        quote = '"' if "'" in run else "'"
        for field in ("run_id", "run_name"):
            matches = client.search_runs(
                experiments, f"attributes.{field} = {quote}{run}{quote}", max_results=2
            )
            if len(matches) > 1:
                raise ReportgenError(f"Several MLflow runs are named {run}. Give the id of one.")
            if matches:
                return str(matches[0].info.run_id)
    # start_run honours MLFLOW_RUN_ID and the current experiment.
    with mlflow.start_run(run_name=run, nested=bool(mlflow.active_run())) as started:
        return str(started.info.run_id)
