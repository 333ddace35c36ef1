"""Put a report on an MLflow run, replacing nothing there and leaving its state alone."""

import os
import re
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.errors import ReportgenError, UsageError, import_extra, quoted

FOLDER = "reportgen"
RECORD = "record.json"
_FILES = ("report.html", RECORD, "report.pdf")
_PREFIX = re.compile(r"\w[\w-]*(?:[./ ]\w[\w-]*)*", re.ASCII)
STEP = re.compile(r"step-\d+")


class Logged(NamedTuple):
    """Where a report went. `wanted` is the prefix that was asked for, if any."""

    run_id: str
    prefix: str
    folder: str
    wanted: str

    @property
    def description(self) -> str:
        where = f"Logged to the MLflow run {self.run_id}, with the files in {self.folder}."
        if self.prefix == self.wanted:
            return where
        return f"{where} The run had such keys or files, so the new keys start with {self.prefix}/."


def log_report(
    save: Callable[[Path], Path],
    metrics: Mapping[str, float],
    run: str | None,
    prefix: str | None = None,
    step: int | None = None,
) -> Logged:
    wanted = _checked(prefix, step)
    mlflow = import_extra("mlflow", "mlflow")
    try:
        client = mlflow.MlflowClient()
        with _run(mlflow, client, run) as run_id, tempfile.TemporaryDirectory() as scratch:
            free = _free_prefix(client, run_id, metrics, wanted, step)
            folder = _joined(FOLDER, free, "" if step is None else f"step-{step}")
            now = int(time.time() * 1000)
            entries = [
                mlflow.entities.Metric(_joined(free, key), value, now, step or 0)
                for key, value in metrics.items()
            ]
            client.log_batch(run_id, entries)
            for name in _FILES:
                client.log_artifact(run_id, str(save(Path(scratch, name))), folder)
    except (mlflow.exceptions.MlflowException, OSError) as error:
        raise ReportgenError(f"MLflow refused the report: {str(error).splitlines()[0]}") from None
    return Logged(run_id, free, folder, wanted)


def _checked(prefix: object, step: Any) -> str:
    if step is not None and not (
        hasattr(step, "__index__") and step >= 0 and not isinstance(step, bool)
    ):
        raise UsageError(f"step= must be a whole number of 0 or more, not {quoted(step)}.")
    bare = str(prefix or "").strip("/")
    if bare and not _PREFIX.fullmatch(bare):
        raise UsageError(
            f"prefix= must be a name such as 'test' or 'fold-2/val', not {quoted(prefix)}."
        )
    return bare


def _joined(*parts: str) -> str:
    return "/".join(filter(None, parts))


def _free_prefix(
    client: Any, run_id: str, keys: Collection[str], wanted: str, step: int | None
) -> str:
    """The wanted one, or else the first numbered one where nothing would be replaced or mixed."""
    logged = client.get_run(run_id).data.metrics

    def is_free(prefix: str) -> bool:
        files = {
            Path(file.path).name for file in client.list_artifacts(run_id, _joined(FOLDER, prefix))
        }
        steps = set(filter(STEP.fullmatch, files))
        if files & set(_FILES):
            return False
        if steps:  # a series of reports, whose keys are its own
            return step is not None and f"step-{step}" not in steps
        return not any(_joined(prefix, key) in logged for key in keys)

    others = (f"{wanted or 'report'}-{number}" for number in count(2))
    return wanted if is_free(wanted) else next(filter(is_free, others))


@contextmanager
def _run(mlflow: Any, client: Any, run: str | None) -> Iterator[str]:
    """The id of an existing run, or of a new one that ends with the block."""
    active = mlflow.active_run()
    if run is None and active:
        yield active.info.run_id
    elif existing := _existing(mlflow, client, run or os.environ.get("MLFLOW_RUN_ID")):
        yield existing
    else:
        # start_run would take over the run that this names, and then delete the variable.
        resumed = os.environ.pop("MLFLOW_RUN_ID", None)
        try:
            experiment = active.info.experiment_id if active else None
            with mlflow.start_run(
                experiment_id=experiment, run_name=run, nested=bool(active)
            ) as new:
                yield new.info.run_id
        finally:
            os.environ.update({} if resumed is None else {"MLFLOW_RUN_ID": resumed})


def _existing(mlflow: Any, client: Any, run: str | None) -> str | None:
    """By its name in the current experiment, or by its id in any."""
    if not run:
        return None
    active, quote = mlflow.active_run(), '"' if "'" in run else "'"
    named = mlflow.search_runs(
        [active.info.experiment_id] if active else None,
        f"attributes.run_name = {quote}{run}{quote}",
        max_results=2,
        output_format="list",
    )
    if len(named) > 1:
        raise ReportgenError(f"Several MLflow runs are named {quoted(run)}. Give the id of one.")
    if named:
        return str(named[0].info.run_id)
    return str(client.get_run(run).info.run_id) if _looks_like_an_id(run) else None


def _looks_like_an_id(run: str) -> bool:
    """An id is 32 hexadecimal digits. One that is mistyped or cut short must not name a new run."""
    return (
        len(run) >= 16
        and sum(character in "0123456789abcdef" for character in run.lower()) >= len(run) - 2
    )
