"""What a document is about, whichever kind of record that is."""

from functools import cached_property
from typing import Any

from reportgen.metrics.catalogue import METRICS
from reportgen.record.comparison import Comparison
from reportgen.record.runs import Runs
from reportgen.record.types import DoubtfulCut, Evaluation, Gate, Source
from reportgen.render.views.comparison import ComparisonView
from reportgen.render.views.experiment import Experiment
from reportgen.render.views.headline import requirements
from reportgen.render.views.method import distinct_sources
from reportgen.render.views.model import View, is_of_scores
from reportgen.render.views.table import Table, table_of_comparison, table_of_folds
from reportgen.teaching.questions import ClassSet
from reportgen.version import VERSION

Subject = Evaluation | Comparison | Runs | ClassSet


class SubjectView:
    def __init__(self, record: Subject) -> None:
        self.record = record
        self.versus: ComparisonView | None = None
        self.experiment: Experiment | None = None
        self.model_names: list[str] = []
        self._views: dict[int, View] = {}
        match record:
            case Evaluation():
                self.models = [record]
            case Comparison():
                self.models, self.model_names = list(record.models.values()), list(record.models)
                self.versus = ComparisonView(record)
            case Runs():
                self.models, self.experiment = [record.example], Experiment(record)
                self.model_names = self.experiment.names
            case ClassSet():
                self.models = []

    @cached_property
    def context(self) -> dict[str, Any]:
        """The names that are the same in every template."""
        record = self.record
        return {
            "record": record,
            "subject": self,
            "doc": record.document,
            "version": self.models[-1].provenance.version if self.models else VERSION,
            "comparison": record if isinstance(record, Comparison) else None,
            "versus": self.versus,
            "experiment": self.experiment,
            "class_set": record if isinstance(record, ClassSet) else None,
            "requirements": requirements([] if isinstance(record, ClassSet) else record.gates),
        }

    @property
    def class_names(self) -> list[str]:
        exercises = self.record.exercises if isinstance(self.record, ClassSet) else []
        return list(dict.fromkeys(name for each in exercises for name in each.story.classes))

    @cached_property
    def table(self) -> Table:
        if (runs := self.experiment) and runs.folds:
            samples = sum(field.test_set.n for field in runs.fields)
            return table_of_folds(runs.key, runs.folds, len(runs.fields), samples)
        if runs:
            return runs.table
        assert isinstance(self.record, Comparison)
        return table_of_comparison(self.record)

    def baseline_of(self, gate: Gate) -> str | None:
        """The model or run that a requirement's difference is taken from."""
        if self.experiment:
            return self.experiment.run_before(gate)
        return self.versus.baseline if self.versus else None

    @property
    def sources(self) -> list[Source]:
        return distinct_sources(self.models)

    @cached_property
    def unknown_metrics(self) -> set[str]:
        """Those that another version of reportgen measured, and that this one lacks."""
        keys = set[str]()
        for model in self.models:
            keys.update(model.metrics, model.per_class[model.labels[0]].metrics)
        return keys - METRICS.keys()

    def is_at_an_assumed_cut(self, gate: Gate) -> bool:
        return "assumed" in self._cuts_for(gate)

    def is_at_a_chosen_cut(self, gate: Gate) -> bool:
        return "chosen" in self._cuts_for(gate)

    def _cuts_for(self, gate: Gate) -> list[DoubtfulCut | None]:
        """Of the models whose threshold the requirement depends on."""
        if is_of_scores(gate.metric) or gate.metric == "prevalence":
            return []
        if self.experiment:
            return [run.cut for run in self.experiment.runs_judged_by(gate)]
        models = self.models
        if isinstance(self.record, Comparison) and gate.model in self.record.models:
            models = [self.record.models[gate.model], *(models[:1] if gate.difference else [])]
        return [model.doubtful_cut for model in models]

    def view_of(self, model: Evaluation) -> View:
        if id(model) not in self._views:
            self._views[id(model)] = View(model)
        return self._views[id(model)]
