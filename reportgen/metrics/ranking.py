"""Scores of two groups, sorted once, and the areas under their curves."""

from functools import cached_property, partial

import numpy as np
from msgspec import Struct

from reportgen.arrays import Array, in_threads
from reportgen.metrics.margins import Outcomes
from reportgen.tally.amounts import Amounts

_MANY_CUTS = 10_000


class Side:
    """One group's scores in rising order."""

    def __init__(self, scores: Array, amounts: Amounts | None, rows: Array) -> None:
        self.scores = scores.compress(rows)
        self.amounts = self._above = None
        if amounts:
            order = np.argsort(self.scores)
            self.scores, self.amounts = self.scores[order], amounts[rows][order]
            self._above = self.amounts.map(lambda sums: np.append(np.cumsum(sums[::-1])[::-1], 0.0))
        else:
            self.scores.sort()
        self.all = self.amounts_above(np.array(0))
        self.total = float(self.all.weight)

    def above(self, positions: Array) -> Array:
        """The weight from each position upwards."""
        if self._above:
            return np.asarray(self._above.weight[positions])
        return np.subtract(len(self.scores), positions, dtype=float)

    def amounts_above(self, positions: Array) -> Amounts:
        return self._above[positions] if self._above else Amounts.unweighted(self.above(positions))

    def at_least(self, cuts: Array) -> Array:
        return self.above(np.searchsorted(self.scores, cuts))

    def amounts_at_least(self, cuts: Array) -> Amounts:
        return self.amounts_above(np.searchsorted(self.scores, cuts))

    def in_bands(self, inner_edges: Array) -> tuple[Amounts, Array]:
        """Each band's amounts, and the weighted sum of its scores. Bands include their top edge."""
        starts = np.append(0, np.searchsorted(self.scores, inner_edges, "right"))
        sizes = np.diff(starts, append=len(self.scores))

        def summed(values: Array) -> Array:
            sums = np.zeros(len(starts))
            sums[sizes > 0] = np.add.reduceat(values, starts[sizes > 0])
            return sums

        if self.amounts:
            return self.amounts.map(summed), summed(self.scores * self.amounts.weight)
        return Amounts.unweighted(sizes.astype(float)), summed(self.scores)


class Influence(Struct, frozen=True):
    """How far one unit of weight moves an area, by where its score stands among the cuts.

    `between` has a value for negatives below each cut, and a last one for those above all. `tied`
    has one for each cut that some negatives share.
    """

    positive: Array
    tied: Array
    between: Array

    @property
    def parts(self) -> tuple[Array, Array, Array]:
        return self.between, self.positive, self.tied

    def at(self, places: Array) -> Array:
        """The values at some places among the parts, end to end."""
        if len(places) >= len(self.between):
            return np.asarray(np.concatenate(self.parts)[places])
        values, start = np.empty(len(places)), 0
        for part in self.parts:
            inside = (places >= start) & (places < start + len(part))
            values[inside] = part[places[inside] - start]
            start += len(part)
        return values


class Ranking:
    """Positives against negatives.

    The cuts are the positives' distinct scores: a curve can only turn at one of those, so exact
    figures need no others. There may be millions, so arrays are updated in place.
    """

    def __init__(self, scores: Array, is_positive: Array, amounts: Amounts | None) -> None:
        side_of, groups = partial(Side, scores, amounts), (is_positive, ~is_positive)
        fewer = min(int(np.count_nonzero(rows)) for rows in groups)
        self.positives, self.negatives = in_threads(side_of, groups, fewer)

    def outcomes(self, cuts: Array) -> Outcomes:
        return self._outcomes(self.positives.at_least(cuts), self.negatives.at_least(cuts))

    def corners(self) -> tuple[Array, Outcomes]:
        """The cuts that cannot be lowered to the next for free, and the outcomes there."""
        fp = self._at_cuts.fp
        kept = np.flatnonzero(np.concatenate([[True], fp[:-1] > fp[1:]]))
        return self.cuts[kept], self._outcomes(self._at_cuts.tp[kept], fp[kept])

    @property
    def cuts(self) -> Array:
        return self._at_cuts.cuts

    @property
    def has_both_sides(self) -> bool:
        return bool(self.positives.total and self.negatives.total)

    @property
    def squares(self) -> Influence:
        """The squared weights of the samples at each place that an Influence has a value for."""
        return self._at_cuts.squares

    def auc(self) -> tuple[float, Influence]:
        """The area, and DeLong's placements as its influence."""
        at, pairs = self._at_cuts, self.positives.total * self.negatives.total
        beaten = self.negatives.total - at.fp
        beaten[at.shared] += at.tied / 2
        area = float(at.hits @ beaten) / pairs
        beaten -= area * self.negatives.total
        beaten /= pairs
        between = at.tp - area * self.positives.total
        tied = (between[at.shared] - at.hits[at.shared] / 2) / pairs
        between /= pairs
        return min(area, 1.0), Influence(beaten, tied, between)

    def average_precision(self) -> tuple[float, Influence]:
        at, positives = self._at_cuts, self.positives.total
        called = self._called()
        precision = at.tp[:-1] / called
        area = float(at.hits @ precision) / positives
        # A sample changes the precision at every cut that it passes.
        pull = np.divide(at.hits, called, out=called)
        between = np.zeros(len(at.tp))
        np.cumsum(pull * precision, out=between[1:])
        between /= -positives
        precision += np.cumsum(pull, out=pull)
        precision -= area
        precision /= positives
        precision += between[1:]
        return min(area, 1.0), Influence(precision, between[at.shared + 1], between)

    def cut_with_widest_gap(self) -> float:
        """Where the shares of the two sides that reach a cut differ most, in either direction."""
        at, scale = self._at_cuts, self.positives.total / self.negatives.total
        gaps = at.fp * -scale
        gaps += at.tp[:-1]
        ahead = int(gaps.argmax())
        widest = gaps[ahead]
        # The negatives lead most just above a cut, where its own samples have dropped out.
        gaps -= at.hits
        gaps[at.shared] += at.tied * scale
        behind = int(gaps.argmin())
        return float(
            at.cuts[ahead] if widest >= -gaps[behind] else np.nextafter(at.cuts[behind], np.inf)
        )

    def precision_bias(self) -> float:
        """How much average precision gains as each positive counts towards its own precision."""
        called = self._called()
        gain = np.divide(self._at_cuts.fp, np.square(called, out=called), out=called)
        return float(self.squares.positive @ gain) / self.positives.total

    def place(self, scores: Array, is_positive: Array) -> Array:
        """Where each row's influence stands among the parts of an Influence, end to end."""
        place, cuts = np.empty(len(scores), np.intp), len(self.cuts)
        # Among many cuts, searching in order stays in the processor's cache.
        order = np.argsort(scores) if cuts > _MANY_CUTS else slice(None)
        place[order] = np.searchsorted(self.cuts, scores[order])
        rows = np.flatnonzero(self.cuts.take(place, mode="clip") == scores)
        if_tied = cuts + np.searchsorted(self._at_cuts.shared, place[rows])
        place[rows] = cuts + 1 + np.where(is_positive[rows], place[rows], if_tied)
        return place

    def tied_share(self) -> float:
        """The share of pairs of a positive and a negative that have equal scores."""
        at = self._at_cuts
        return float(at.hits[at.shared] @ at.tied) / (self.positives.total * self.negatives.total)

    def _outcomes(self, tp: Array, fp: Array) -> Outcomes:
        return Outcomes(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    def _called(self) -> Array:
        called = self._at_cuts.tp[:-1] + self._at_cuts.fp
        return np.asarray(np.maximum(called, 1e-150, out=called))

    @cached_property
    def _at_cuts(self) -> _AtCuts:
        return _AtCuts(self.positives, self.negatives)


class _AtCuts:
    """The weight at each cut (hits, and tied where `shared` with negatives) and above it (tp, fp).

    `tp` ends with a 0. `squares` has the squared weights, laid out as an Influence is.
    """

    def __init__(self, positives: Side, negatives: Side) -> None:
        scores = positives.scores
        starts = np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1], [True]]))
        self.cuts = scores if len(starts) > len(scores) else scores[starts[:-1]]
        from_start = positives.amounts_above(starts)
        self.tp = from_start.weight
        self.hits = self.tp[:-1] - self.tp[1:]

        first = np.searchsorted(negatives.scores, self.cuts)
        self.shared = np.flatnonzero(negatives.scores.take(first, mode="clip") == self.cuts)
        past = np.searchsorted(negatives.scores, self.cuts[self.shared], "right")
        from_cut, past_cut = negatives.amounts_above(first), negatives.amounts_above(past)
        self.fp = from_cut.weight
        self.tied = self.fp[self.shared] - past_cut.weight

        tied = from_cut.squares[self.shared] - past_cut.squares
        between = np.append(negatives.all.squares, from_cut.squares)
        between[:-1] -= from_cut.squares
        between[self.shared + 1] -= tied
        hits = -np.diff(from_start.squares) if positives.amounts else self.hits
        self.squares = Influence(hits, tied, between)
