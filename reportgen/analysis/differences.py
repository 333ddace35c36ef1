"""Two models' differences on the same samples: the whole test set, and each slice."""

from functools import cached_property

from reportgen.analysis.measurement import Measurement, Model
from reportgen.inference.differences import Differences, LabelDifferences
from reportgen.inference.score_differences import score_differences
from reportgen.inference.score_estimates import ScoreEstimates


class MeasuredPair:
    """`challengers` is how many models stand against the baseline, which every test allows for."""

    def __init__(self, before: Measurement, after: Measurement, challengers: int) -> None:
        self.before, self.after = before, after
        self.design = before.design.allowing_for(challengers)

    @cached_property
    def of_labels(self) -> LabelDifferences:
        return LabelDifferences(self.design, self.before.sample, self.after.sample)

    @cached_property
    def of_scores(self) -> Differences:
        """On the rows that both models scored."""
        before, after, shared = self.before, self.after, self.before.observations
        old, new = (
            shared.model_scores(before.model, after.model),
            shared.model_scores(after.model, before.model),
        )
        if not (old and new):
            return {}
        weight_of_error = before.sample.unseen.weight_of_error()
        return score_differences(
            *(
                ScoreEstimates(self.design, scores, before.bin_count, weight_of_error, paired=True)
                for scores in (old, new)
            )
        )

    @cached_property
    def overall(self) -> Differences:
        every = self.of_labels.overall() | self.of_scores
        return {key: None if self.before.is_too_thin_for(key) else every[key] for key in every}


class Challenge:
    """One model against the baseline. `slices` line up with those of the model."""

    def __init__(self, baseline: Model, model: Model, challengers: int) -> None:
        self.model = model
        self.whole = MeasuredPair(baseline.whole, model.whole, challengers)
        self.slices = [
            MeasuredPair(before.measurement, after.measurement, challengers)
            for before, after in zip(baseline.slices, model.slices, strict=True)
        ]
