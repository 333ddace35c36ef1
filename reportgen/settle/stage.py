"""The steps of settling, in order."""

from msgspec.structs import replace

from reportgen.options.spec import Spec, for_model
from reportgen.settle.classes import settle_classes
from reportgen.settle.dataset import Dataset
from reportgen.settle.scores.meaning import unseen_winners, with_reading
from reportgen.settle.scores.predictions import with_predictions
from reportgen.settle.slices import subsets
from reportgen.tally.counts import Counts
from reportgen.tally.description import Description


def settle(counts: Counts, description: Description, spec: Spec) -> Dataset:
    dataset = settle_classes(counts, description, spec)
    if unseen := unseen_winners(dataset):
        dataset = settle_classes(counts, description, spec, also_predicted=unseen)
    for model in range(description.models):
        dataset = with_reading(dataset, model)
    for model in range(description.models):
        threshold = for_model(spec.threshold, model, description.models, "--threshold")
        if threshold is not None or dataset.whole.predictions(model) is None:
            dataset = with_predictions(dataset, model, threshold)
    return replace(dataset, subsets=tuple(subsets(dataset.whole, description)))
