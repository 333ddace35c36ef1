"""What the API returns: a record, with ways to look at it and to save it."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import asdict
lazy import pandas as pd

from reportgen.options.spec import Spec
from reportgen.record.comparison import Comparison
from reportgen.record.estimates import Estimate
from reportgen.record.flat import flat_metrics
from reportgen.record.kinds import to_json
from reportgen.record.runs import Runs
from reportgen.record.types import Evaluation, Gate
from reportgen.render.draft import Draft, finished
from reportgen.render.files import as_path, format_of, protect, write_whole
from reportgen.render.notebook import MetricTable, WordedFinding
lazy from reportgen.integrations.mlflow import Logged, log_report
lazy from reportgen.record import frames
lazy from reportgen.render.figures.gallery import Drawn
lazy from reportgen.render.renderer import Renderer

StrPath = str | os.PathLike[str]


class _Result[R: (Evaluation, Comparison, Runs)]:
    """What reports on one model, on a comparison and on runs share."""

    def __init__(self, record: R, spec: Spec, inputs: Sequence[Path]) -> None:
        self.record: R = record
        self._spec, self._inputs = spec, inputs

    @property
    def gates(self) -> list[Gate]:
        """The verdict on each requirement."""
        return self.record.gates

    @property
    def passed(self) -> bool:
        """Whether every requirement is met."""
        return all(gate.passed for gate in self.gates)

    def save(
        self, path: StrPath, layout: str | None = None, *, archive: bool | None = None
    ) -> Path:
        """Write .html, .pdf, .json, .md, or a table as .csv or .tex. `archive` makes a PDF/A-3."""
        file = as_path(path)
        protect(self._inputs, [file])
        content = self._renderer.output(format_of(file), layout or self._spec.layout, archive)
        write_whole(file, content)
        return file

    def to_html(self, layout: str | None = None) -> str:
        return self._renderer.output(".html", layout or self._spec.layout).decode()

    def to_json(self) -> str:
        return to_json(self.record).decode()

    def figure(self, name: str = "matrix") -> Drawn:
        """One figure, such as "matrix" or "roc", which a notebook shows and `.save()` writes."""
        return self._renderer.figure(self._spec.layout, name)

    def flat_metrics(self) -> dict[str, float]:
        """Plain numbers under plain keys, as trackers take them."""
        return flat_metrics(self.record)

    def log_to_mlflow(
        self, run: str | None = None, *, prefix: str | None = None, step: int | None = None
    ) -> str:
        """Log the HTML, PDF, record and metrics to the active run, or to one by id or name.

        `prefix` goes before each key, and `step` makes the report one of a series. If the run has
        such keys or files already, a free prefix is used, and a warning names it.

        Returns the run's id.
        """
        logged = self.logged_to_mlflow(run, prefix, step)
        if logged.prefix != logged.wanted:
            warnings.warn(logged.description, stacklevel=2)
        return logged.run_id

    def logged_to_mlflow(
        self, run: str | None = None, prefix: str | None = None, step: int | None = None
    ) -> Logged:
        """The same, returning where the report went."""
        return log_report(
            self.save, self.flat_metrics(), run or self._spec.mlflow_run, prefix, step
        )

    def contents(self) -> dict[Path, bytes | Draft]:
        """Of each file that the options ask for."""
        spec, renderer = self._spec, self._renderer
        contents = {path: renderer.content(format_of(path), spec.layout) for path in spec.output}
        if spec.metrics:
            contents[spec.metrics] = (
                msgspec.json.format(msgspec.json.encode(self.flat_metrics())) + b"\n"
            )
        if spec.figures:
            contents |= {
                spec.figures / name: drawn for name, drawn in renderer.figures(spec.layout).items()
            }
        return contents

    def deliver(self, contents: Mapping[Path, bytes | Draft]) -> Iterator[Path]:
        """Write them, yielding each file once it is whole."""
        protect(self._inputs, contents)
        # PDFs go last: if Pango is missing, everything else is still written.
        for path in sorted(contents, key=lambda path: isinstance(contents[path], Draft)):
            write_whole(path, finished(contents[path]))
            yield path

    def delivered(self) -> Self:
        spec = self._spec
        if spec.output or spec.metrics or spec.figures:
            list(self.deliver(self.contents()))
        if spec.mlflow or spec.mlflow_run:
            self.log_to_mlflow()
        return self

    def __repr__(self) -> str:
        return self._renderer.terminal(self._spec.layout).rstrip()

    def _repr_html_(self) -> str:
        return self._renderer.embedded(self._spec.layout)

    def __getstate__(self) -> dict[str, object]:
        # Drawn figures cannot be pickled, and are quickly drawn again.
        return {key: value for key, value in vars(self).items() if key != "_renderer"}

    @cached_property
    def _renderer(self) -> Renderer:
        spec = self._spec
        return Renderer(self.record, spec.templates, spec.archive, spec.language)


class Report(_Result[Evaluation]):
    """One model's evaluation. `record` holds everything, as described in docs/record.md."""

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        """Each has .value, .low and .high; or no value, and a .reason."""
        return MetricTable(self.record.metrics, self._words)

    @property
    def findings(self) -> list[WordedFinding]:
        """Each has .code, .severity, .values, and .text, which is what the page says."""
        return [
            WordedFinding(
                **asdict(finding), text=self._words("notebook/finding.txt", finding=finding)
            )
            for finding in self.record.findings
        ]

    def _words(self, template: str, **values: object) -> str:
        return self._renderer.page(template, **values).strip()

    @property
    def confusion_matrix(self) -> pd.DataFrame:
        """Truth on rows. A last column named '' holds samples with no valid prediction, if any."""
        return frames.confusion_matrix(self.record)

    @property
    def per_class(self) -> pd.DataFrame:
        """A row for each class, with counts, metrics and the ends of their intervals."""
        return frames.per_class(self.record)

    @property
    def slices(self) -> pd.DataFrame:
        """A row for each slice."""
        return frames.slices(self.record)

    @property
    def fairness(self) -> pd.DataFrame:
        """A row for each protected group."""
        return frames.fairness(self.record)

    @property
    def tenths(self) -> pd.DataFrame:
        """A row for each tenth of the scores, the riskiest first."""
        return frames.tenths(self.record)


class ComparisonReport(_Result[Comparison]):
    """Several models on the same rows. The first is the baseline."""

    @property
    def models(self) -> dict[str, Report]:
        return {
            name: Report(model, Spec(templates=self._spec.templates), self._inputs)
            for name, model in self.record.models.items()
        }

    @property
    def differences(self) -> pd.DataFrame:
        """A row for each model and metric: model minus baseline, with its interval and p-value."""
        return frames.differences(self.record)

    def table(self) -> pd.DataFrame:
        """A row for each model, the best first, as in the .csv file."""
        return self._renderer.table()


class RunsReport(_Result[Runs]):
    """Many runs, ranked and in order of date."""

    def table(self) -> pd.DataFrame:
        """A row for each run or pool on each test set, the best first, as in the .csv file."""
        return self._renderer.table()
