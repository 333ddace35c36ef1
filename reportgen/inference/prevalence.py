"""Predictive values where a class is more or less common than in the test."""

from reportgen.inference.intervals import ratio_of_shares
from reportgen.record.estimates import Estimate


def predictive_value(right: Estimate, wrong: Estimate, share: float, undefined: str) -> Estimate:
    """How often an answer is right, from its rate in its own class and in the other."""
    assert right.value is not None and wrong.value is not None
    if not (right.value or wrong.value):
        return Estimate(None, reason=undefined)
    odds = share / (1 - share)
    rates = (right.value, right.ends()), (wrong.value, wrong.ends())
    if wrong.value:
        low, high = (odds * ratio / (odds * ratio + 1) for ratio in ratio_of_shares(*rates))
    else:
        low, high = odds / (odds + ratio_of_shares(*rates[::-1])[1]), 1.0
    part = share * right.value
    value = part / (whole := part + (1 - share) * wrong.value)
    return Estimate(value, min(low, value), max(high, value), "mover", part=part, whole=whole)
