"""Whether a figure is worse on some samples than on the others. No p here allows for its looks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.arrays import Array, ratio
from reportgen.inference.design import Design
from reportgen.inference.jackknife import Jackknife, changes_of_mean
from reportgen.inference.linearized import Linearized
from reportgen.inference.share import Share
from reportgen.inference.significance import higher_share, two_sided


class Shortfall(NamedTuple):
    """Some samples' figure, that of the rest, and the one-sided p of a gap this wide."""

    own: Array
    rest: Array
    p: Array


def higher(design: Design, own: Share, rest: Share) -> Shortfall:
    """For each of some shares."""
    return higher_for_its_mix(
        design, *(share.map(lambda sums: sums[..., None]) for share in (own, rest))
    )


def higher_for_its_mix(design: Design, own: Share, rest: Share) -> Shortfall:
    """The last axis runs over classes. The rest's rates are applied to the mix of classes in `own`,
    leaving out those that the rest lack (indirect standardization).
    """
    own = own.map(lambda sums: sums * (rest.whole > 0))
    pooled = own.pooled()
    mix = ratio(own.whole, pooled.whole[..., None], 0.0)
    expected = (mix * rest.value).sum(-1)
    size = pooled.independent_size
    rest_size = ratio(1.0, ratio(mix**2, rest.independent_size, 0.0).sum(-1), 0.0)
    effect = np.ones(size.shape)
    if own.by_group and rest.by_group:
        (part, whole, usual), others = (
            (own.by_group.part, own.by_group.whole, own.by_group.usual_samples),
            rest.by_group,
        )
        changes = changes_of_mean((part - rest.value * whole).sum(-1), whole.sum(-1))
        changes = changes - (mix * changes_of_mean(others.part, others.whole)).sum(-1)
        sides = (
            Jackknife(changes, whole.sum(-1), pooled.whole_squares, usual),
            Jackknife(
                changes,
                (others.whole * (mix > 0)).sum(-1),
                (rest.whole_squares * (mix > 0)).sum(-1),
                usual,
            ),
        )
        within = (mix * own.value * (1 - own.value)).sum(-1)
        variance = ratio(within, size, 0.0) + ratio(expected * (1 - expected), rest_size, 0.0)
        effect = _effect_by_smaller_side(design, variance, *sides)
    columns = np.broadcast_arrays(pooled.value, size / effect, expected, rest_size / effect)
    rows = np.column_stack([column.ravel() for column in columns]).tolist()
    p = np.array([higher_share(*row) for row in rows]).reshape(size.shape)
    return Shortfall(pooled.value, expected, p)


def p_of_another_ratio(design: Design, own: Share, rest: Share, odds: float) -> float:
    """Two-sided, that the share of events in `own` is not `odds` times that in the rest."""
    # Scaling up must not pretend that more events were seen.
    heavier = max(odds, 1)
    expected = Share(
        np.minimum(rest.part * odds, rest.whole),
        rest.whole,
        np.minimum(rest.part_squares * odds, rest.whole_squares) * heavier,
        rest.whole_squares * heavier,
        by_group=rest.by_group and replace(rest.by_group, part=rest.by_group.part * odds),
    )
    if own.value < expected.value:
        own, expected = own.opposite(), expected.opposite()
    return min(2 * float(higher(design, own, expected).p), 1.0)


def lower_areas(design: Design, areas: Sequence[Linearized]) -> Shortfall:
    """Each of several ROC areas against the mean of the others, weighted by their evidence."""
    values = np.array([area.estimate.value for area in areas])
    evidence = np.array([1 / area.mistake for area in areas])
    # A small slice's own variance may be low by luck, so it gets two imagined mistakes' worth more.
    variances = np.array([area.variance + (2 * area.mistake) ** 2 for area in areas])
    others = evidence.sum() - evidence
    rest = (evidence @ values - evidence * values) / others
    variance = variances + (evidence**2 @ variances - evidence**2 * variances) / others**2
    jackknives = [area.jackknife for area in areas if area.jackknife]
    if jackknives:
        changes, weights = (
            np.column_stack(columns)
            for columns in zip(*((each.changes, each.weights) for each in jackknives), strict=True)
        )
        squares, usual = (
            np.array([each.squares for each in jackknives]),
            jackknives[0].usual_samples,
        )
        changes = changes - ((changes @ evidence)[:, None] - changes * evidence) / others
        own = Jackknife(changes, weights, squares, usual)
        of_rest = Jackknife(
            changes, weights.sum(1, keepdims=True) - weights, squares.sum() - squares, usual
        )
        variance = variance * _effect_by_smaller_side(design, variance, own, of_rest)
    gaps = ((rest - values) / np.sqrt(variance)).tolist()
    return Shortfall(
        values, rest, np.array([two_sided(gap) / 2 if gap > 0 else 1.0 for gap in gaps])
    )


def _effect_by_smaller_side(
    design: Design, variance: Array, own: Jackknife, rest: Jackknife
) -> Array:
    """The side with fewer groups limits what is known of the gap."""
    effects = (design.effect(variance, side) for side in (own, rest))
    return np.where(own.groups <= rest.groups, *effects)
