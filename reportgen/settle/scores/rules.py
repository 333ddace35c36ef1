"""The rule that turns a model's scores into predictions: the top class, or a threshold."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.metrics.cuts import CutFinder, Prices, roundest
from reportgen.metrics.model_scores import ModelScores
from reportgen.options.thresholds import ScoreMeaning, Threshold, TunedCut, written
from reportgen.record.scores import Aim
from reportgen.settle.dataset import Dataset
from reportgen.settle.observations import Observations, per_row
from reportgen.settle.scores.reading import Reading
from reportgen.tally.roles import TRUTH, Role


def with_rule(dataset: Dataset, model: int, threshold: Threshold | None, prices: Prices) -> Reading:
    whole, reading = dataset.whole, dataset.whole.readings[model]
    match threshold:
        case None:
            return _by_default(whole, model)
        case Aim():
            chosen = _chosen(dataset, model, threshold, prices)
            return replace(reading, predictions="chosen", threshold=chosen, aim=threshold)
        case TunedCut(aim, cut, tuning):
            _check_carries_over(threshold, dataset, model)
            return replace(reading, predictions="tuned", threshold=cut, aim=aim, tuned_on=tuning)
    _check_scale(whole.scored.numbers[Role("score", model)], reading, threshold)
    return replace(reading, predictions="given", threshold=threshold)


def meaning_of(dataset: Dataset, model: int) -> ScoreMeaning:
    reading, positive = dataset.whole.readings[model], dataset.whole.task.pair[0]
    return ScoreMeaning(
        dataset.labels.keys[positive], reading.is_scorecard, reading.probabilities, reading.scale
    )


def checksums_of(dataset: Dataset, model: int) -> tuple[float, ...]:
    rows, cells = dataset.whole.scored, dataset.whole.cells
    scores = np.nan_to_num(rows.numbers[Role("score", model)][0]) * rows.amounts.weight
    is_positive = per_row(cells.numbers[TRUTH] == dataset.whole.task.positive, rows)
    return len(rows), float(scores.sum()), float(scores @ is_positive), float(scores @ scores)


def _by_default(whole: Observations, model: int) -> Reading:
    reading = whole.readings[model]
    if whole.task.kind == "multiclass" or reading.rivals:
        return replace(reading, predictions="top")
    if reading.probabilities:
        return replace(reading, predictions="default", threshold=0.5)
    values = whole.scored.numbers[Role("score", model)]
    if reading.margin or ((values < 0).any() and (values > 0).any()):
        return replace(reading, predictions="default", threshold=0.0)
    scores = _of_both_classes(whole, model)
    if scores is None:
        raise ReportgenError(
            "The scores are not probabilities, so there is no default threshold. Give one with "
            "--threshold."
        )
    cut = CutFinder(scores.ranking(0), None).cut_for(Aim("youden"))
    assert cut is not None
    return replace(reading, predictions="youden", threshold=roundest(scores, cut))


def _chosen(dataset: Dataset, model: int, aim: Aim, prices: Prices) -> float:
    scores = _of_both_classes(dataset.whole, model)
    asked = f"{dataset.description.input_name()}: --threshold {quoted(written(aim))}"
    if scores is None:
        raise ReportgenError(
            f"{asked} needs exactly two classes, and samples of each that have a score. "
            "Give the threshold as a number instead."
        )
    cut = CutFinder(scores.ranking(0), prices).cut_for(aim)
    if cut is None:
        raise ReportgenError(
            f"{asked} cannot be met. No threshold that finds any positive sample reaches that "
            f"{aim.metric}, so choose a lower target."
        )
    if np.isinf(cut):
        raise ReportgenError(
            f"{asked} finds no threshold, since at these prices it is cheapest never to raise an "
            "alarm. Check --cost, or give the threshold as a number."
        )
    return roundest(scores, cut)


def _of_both_classes(whole: Observations, model: int) -> ModelScores | None:
    # A ranking needs no predictions, so the truth stands in for them.
    stand_in = whole.cells.with_numbers({Role("pred", model): whole.cells.numbers[TRUTH]})
    scores = replace(whole, cells=stand_in).model_scores(model)
    is_ranked = whole.task.kind == "binary" and scores and scores.ranking(0).has_both_sides
    return scores if is_ranked else None


def _check_carries_over(cut: TunedCut, dataset: Dataset, model: int) -> None:
    if dataset.whole.task.kind != "binary":
        dataset.require_positive("--tune-on")
    own, tuned = meaning_of(dataset, model), cut.meaning
    if own.positive != tuned.positive:
        raise ReportgenError(
            f"The positive class is {quoted(own.positive)} here, but {quoted(tuned.positive)} in "
            "the data of --tune-on. Name it with --positive, and spell it alike in both."
        )
    if own != tuned:
        raise ReportgenError(
            "The scores in the data of --tune-on are on another scale than these, so a threshold "
            "cannot carry over. Save both with the same kind of score."
        )
    if np.allclose(checksums_of(dataset, model), cut.checksums, rtol=1e-9, atol=0):
        raise ReportgenError(
            "--tune-on holds the same data that are being judged. Give it other data, or leave it "
            "out to choose the threshold on these."
        )


def _check_scale(scores: Array, reading: Reading, threshold: float) -> None:
    """Refuse a cut that is plainly on another scale than the scores."""
    if reading.scale == "shares" and threshold > 1:
        raise ReportgenError(
            "The scores are read as shares of their sum, so give --threshold from 0 to 1."
        )
    if reading.scale == "logits" and not 0 < threshold < 1:
        raise ReportgenError(
            "The scores are logits, which are converted to probabilities, so give --threshold "
            "from 0 to 1."
        )
    if reading.is_scorecard:
        low, high = -np.nanmax(scores), -np.nanmin(scores)
        if low <= -threshold <= high and not low <= threshold <= high:
            raise ReportgenError(
                f"The scores run from {low:g} to {high:g}, and --threshold is on their scale.",
                Advice(
                    f"To count scores under {-threshold:g} as positive",
                    {"threshold": -threshold},
                    replaces="threshold",
                ),
            )
