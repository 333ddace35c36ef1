"""The steps of settling, in order."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.errors import ReportgenError
from reportgen.options.spec import Spec, for_model
from reportgen.options.thresholds import Threshold
from reportgen.settle.classes import settle_classes
from reportgen.settle.dataset import Dataset
from reportgen.settle.folds import settle_folds
from reportgen.settle.protected import with_protected_groups
from reportgen.settle.scores.meaning import unseen_winners, with_reading
from reportgen.settle.scores.predictions import as_hard_labels, with_predictions
from reportgen.settle.slices import subsets
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description


def settle(counts: Counts, description: Description, spec: Spec) -> Dataset:
    dataset = _with_readings(counts, description, spec)
    _check_score_options(dataset, spec)
    dataset = _with_answers(dataset, _thresholds(dataset, spec), spec)
    dataset = replace(dataset, folds=settle_folds(dataset, counts))
    if not description.protected:
        return dataset
    everyone = (
        _with_unlabelled(dataset, counts, description, spec)
        if "blank-truth" in dataset.rows.left_out
        else dataset
    )
    return with_protected_groups(dataset, everyone.subsets, spec)


def _with_readings(
    counts: Counts, description: Description, spec: Spec, keep_unlabelled: bool = False
) -> Dataset:
    dataset = settle_classes(counts, description, spec, (), keep_unlabelled)
    if unseen := unseen_winners(dataset):
        dataset = settle_classes(counts, description, spec, unseen, keep_unlabelled)
    for model in range(description.models):
        dataset = with_reading(dataset, model, spec)
    return dataset


def _with_answers(dataset: Dataset, thresholds: Sequence[Threshold | None], spec: Spec) -> Dataset:
    for model, threshold in enumerate(thresholds):
        if threshold is not None:
            dataset = with_predictions(dataset, model, threshold, spec.cost)
        elif dataset.whole.predictions(model) is None:
            dataset = as_hard_labels(with_predictions(dataset, model, None, None), model)
    return replace(dataset, subsets=tuple(subsets(dataset.whole, dataset.description)))


def _with_unlabelled(
    labelled: Dataset, counts: Counts, description: Description, spec: Spec
) -> Dataset:
    """The same models at the same cuts, on every row: those who are turned down have no outcome."""
    whole = labelled.whole
    if whole.task.positive is not None:
        spec = spec.with_options(positive=labelled.labels.classes[whole.task.positive])
    cuts = {model: reading.threshold for model, reading in whole.readings.items()}
    thresholds = [cuts.get(model) for model in range(description.models)]
    return _with_answers(_with_readings(counts, description, spec, True), thresholds, spec)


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
