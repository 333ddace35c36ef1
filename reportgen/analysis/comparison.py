"""Assemble the record of several models on the same rows."""

from collections.abc import Iterator, Mapping, Sequence

from reportgen.analysis.changes import matchup
from reportgen.analysis.differences import overall_differences
from reportgen.analysis.evaluation import evaluate_model
from reportgen.analysis.gates import judge
from reportgen.analysis.measurement import Model
from reportgen.inference.significance import holm
from reportgen.metrics.catalogue import METRICS
from reportgen.options.requirements import Requirement
from reportgen.options.spec import Spec
from reportgen.record.types import FORMAT, Comparison, Difference, Document, Evaluation, Verdict
from reportgen.settle.dataset import Dataset


def compare_models(
    dataset: Dataset,
    models: Sequence[Model],
    spec: Spec,
    requirements: Sequence[Requirement],
    document: Document,
) -> Comparison:
    baseline, *others = models
    differences = list(_differences(baseline, others))
    evaluations = {
        str(model.name): evaluate_model(dataset, model, spec, (), Document(document.date))
        for model in models
    }
    return Comparison(
        format=FORMAT,
        models=evaluations,
        primary=[_primary(evaluations, differences)],
        differences=differences,
        pairs=[matchup(baseline, other) for other in others],
        pairing=dataset.description.pairing,
        gates=[
            judge(requirement, dataset, other, baseline)
            for requirement in requirements
            for other in others
        ],
        document=document,
    )


def _primary(models: Mapping[str, Evaluation], differences: Sequence[Difference]) -> str:
    """Accuracy says little if the cut was picked on these data, or a constant does as well."""
    every = list(models.values())
    baseline, others = every[0], every[1:]
    areas = sum(change.metric == "roc_auc" and change.value is not None for change in differences)
    if areas == len(others) and any(
        model.scores and model.scores.predictions == "youden" for model in every
    ):
        return "roc_auc"
    misleads = any(model.baseline.standing == "accuracy-misleads" for model in every)
    return "balanced_accuracy" if misleads and baseline.task != "multilabel" else baseline.exact_key


def _differences(baseline: Model, others: Sequence[Model]) -> Iterator[Difference]:
    by_model = {
        str(other.name): overall_differences(baseline.whole, other.whole) for other in others
    }
    for key in dict.fromkeys(key for differences in by_model.values() for key in differences):
        own = {
            name: differences[key] for name, differences in by_model.items() if key in differences
        }
        adjusted = holm([paired.p if paired else 1.0 for paired in own.values()])
        for (name, paired), p in zip(own.items(), adjusted, strict=True):
            about = (str(baseline.name), name, key)
            if paired is None:
                yield Difference(
                    *about, None, None, None, None, "unclear", reason="either-undefined"
                )
            else:
                verdict = _verdict(key, paired.value, baseline.whole.design.is_clear(p))
                yield Difference(
                    *about, paired.value, paired.low, paired.high, paired.p, verdict, paired.method
                )


def _verdict(key: str, change: float, is_clear: bool) -> Verdict:
    better = METRICS[key].better
    if not is_clear or better == "neither":
        return "unclear"
    return "better" if (change > 0) == (better == "higher") else "worse"
