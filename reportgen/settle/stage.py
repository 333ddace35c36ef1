"""The steps of settling, in order."""

from msgspec.structs import replace

from reportgen.errors import ReportgenError
from reportgen.options.spec import Spec, for_model
from reportgen.options.thresholds import Threshold
from reportgen.settle.classes import settle_classes
from reportgen.settle.dataset import Dataset
from reportgen.settle.protected import with_protected_groups
from reportgen.settle.scores.meaning import unseen_winners, with_reading
from reportgen.settle.scores.predictions import as_hard_labels, with_predictions
from reportgen.settle.slices import subsets
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description


def settle(counts: Counts, description: Description, spec: Spec) -> Dataset:
    dataset = settle_classes(counts, description, spec)
    if unseen := unseen_winners(dataset):
        dataset = settle_classes(counts, description, spec, also_predicted=unseen)
    for model in range(description.models):
        dataset = with_reading(dataset, model, spec)
    _check_score_options(dataset, spec)
    for model, threshold in enumerate(_thresholds(dataset, spec)):
        if threshold is not None:
            dataset = with_predictions(dataset, model, threshold, spec.cost)
        elif dataset.whole.predictions(model) is None:
            dataset = as_hard_labels(with_predictions(dataset, model, None, None), model)
    dataset = replace(dataset, subsets=tuple(subsets(dataset.whole, description)))
    return with_protected_groups(dataset, spec)


def _thresholds(dataset: Dataset, spec: Spec) -> list[Threshold | None]:
    """Each model's. Beside models with scores, one that has none keeps its own answers."""
    models, scored = dataset.description.models, sorted(dataset.whole.readings)
    if scored and len(spec.threshold) in (1, len(scored)):
        own = {model: spec.threshold[at % len(spec.threshold)] for at, model in enumerate(scored)}
        return [own.get(model) for model in range(models)]
    return [for_model(spec.threshold, model, models, "--threshold") for model in range(models)]


def _check_score_options(dataset: Dataset, spec: Spec) -> None:
    for option, value in (("--logits", spec.logits), ("--score-of", spec.score_of)):
        if value is not None and not dataset.whole.readings:
            raise ReportgenError(
                f"{option} is about scores, and there are none. Name them with --score."
            )
