"""The samples on each side of some cuts, with all that the design needs to know about them."""

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.share import ByGroup, Share
from reportgen.metrics.cells import Cells
from reportgen.metrics.model_scores import ModelScores
from reportgen.tally.amounts import Amounts


class Sweep:
    """`cuts` rise, and lie among the scores as they are ranked.

    The hits are the positives or, `by_confidence` or with more than two classes, the right answers.
    """

    def __init__(self, scores: ModelScores, cuts: Array, by_confidence: bool = False) -> None:
        self._scores, self._grouping = scores, scores.grouping
        # Each sum has a row for each group, one for hits and one for the rest, and a column for
        # all samples followed by one for those that reach each cut.
        self._reaching = (
            self._by_group(cuts, by_confidence)
            if self._grouping
            else self._of_all(cuts, by_confidence)
        )

    def hits_reaching(self) -> Share:
        """At each cut, the share of hits among the samples that reach it."""
        return self._share_of_hits(self._reaching.map(lambda sums: sums[..., 1:]))

    def hits_in_bands(self) -> Share:
        """The same between one cut and the next, with a band below the first."""
        return self._share_of_hits(self._in_bands)

    def sizes_of_bands(self) -> Share:
        """Each band's share of all the samples."""
        bands = self._in_bands.map(lambda sums: sums.sum(axis=1))
        every = bands.map(lambda sums: np.broadcast_to(sums.sum(-1, keepdims=True), sums.shape))
        return self._share(bands, every)

    def sample_at(self, cut: int) -> LabelSample:
        """The answers of a two-class model that predicts at one of the cuts."""
        task, groups = self._scores.task, len(self._reaching.weight)

        def in_cells(sums: Array) -> Array:
            reach = sums[..., cut + 1]
            return np.stack([reach, np.maximum(sums[..., 0] - reach, 0)], -1).ravel()

        truth, pred = np.tile(np.repeat(task.pair, 2), groups), np.tile(task.pair, 2 * groups)
        grouping = self._grouping and replace(self._grouping, codes=np.arange(groups).repeat(4))
        return LabelSample(Cells(task, truth, pred, self._reaching.map(in_cells), grouping))

    @property
    def _in_bands(self) -> Amounts:
        return self._reaching.map(lambda sums: np.abs(np.diff(sums, append=0)))

    def _share_of_hits(self, amounts: Amounts) -> Share:
        return self._share(
            amounts.map(lambda sums: sums[:, 0]), amounts.map(lambda sums: sums.sum(axis=1))
        )

    def _share(self, part: Amounts, whole: Amounts) -> Share:
        grouping = self._grouping
        by_group = ByGroup(part.weight, whole.weight, grouping.usual_samples) if grouping else None
        part, whole = (each.map(lambda sums: sums.sum(axis=0)) for each in (part, whole))
        return Share.of(part, whole, by_group)

    def _of_all(self, cuts: Array, by_confidence: bool) -> Amounts:
        ranking = self._scores.by_confidence if by_confidence else self._scores.two_groups
        assert ranking is not None
        sides, from_the_bottom = (ranking.positives, ranking.negatives), np.append(-np.inf, cuts)
        reaching = Amounts.concat([side.amounts_at_least(from_the_bottom) for side in sides])
        return reaching.map(lambda sums: sums.reshape(1, 2, -1))

    def _by_group(self, cuts: Array, by_confidence: bool) -> Amounts:
        scores, grouping, width = self._scores, self._grouping, len(cuts) + 1
        assert grouping is not None
        values, is_hit = scores.confidence_rows() if by_confidence else scores.two_group_rows()
        keys = np.searchsorted(cuts, values, "right") + width * ~is_hit

        def reaching(of_rows: Array) -> Array:
            in_bands = grouping.sums_by(keys, 2 * width, of_rows).reshape(-1, 2, width)
            return in_bands[..., ::-1].cumsum(axis=-1)[..., ::-1]

        return (scores.amounts or Amounts.unweighted(scores.weight)).map(reaching)
