"""The decision curve: what is gained by acting on the model's probabilities."""

import numpy as np

from reportgen.arrays import Array, rounded_off
from reportgen.inference.at_a_cut import net_benefit
from reportgen.inference.design import Design
from reportgen.inference.sweep import Sweep
from reportgen.metrics.cuts import Prices
from reportgen.metrics.model_scores import ModelScores
from reportgen.record.estimates import amount
from reportgen.record.scores import Benefit, DecisionCurve

_SCALES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_TIMES_THE_PREVALENCE = 3  # the curve reaches at least so far
_DRAWN, _LISTED = np.arange(1, 46) / 50, np.array([0.1, 0.2, 0.4, 0.6, 0.8])  # of the scale


def decision_curve(design: Design, scores: ModelScores, prices: Prices) -> DecisionCurve:
    ranking = scores.ranking(0)
    total = ranking.positives.total + ranking.negatives.total
    prevalence = ranking.positives.total / total
    # Acting pays from the risk at which the two errors cost the same on average.
    break_even = prices["fp"] / (prices["fp"] + prices["fn"]) if prices else 0.0
    of_cost = [break_even] if 0 < break_even < 1 else []
    needed = max([_TIMES_THE_PREVALENCE * prevalence, *(risk / _LISTED[-1] for risk in of_cost)])
    scale = next((scale for scale in _SCALES if scale >= needed), 1.0)

    def on_all(risks: Array) -> Array:
        return np.asarray(prevalence - (1 - prevalence) * risks / (1 - risks))

    risks, listed = rounded_off(scale * _DRAWN), rounded_off(scale * _LISTED).tolist()
    outcomes = ranking.outcomes(_cuts(scores, risks))
    model = (outcomes.tp - outcomes.fp * risks / (1 - risks)) / total

    estimated = np.unique([*listed, *of_cost])
    sweep, positive, benefits = Sweep(scores, _cuts(scores, estimated)), scores.task.pair[0], {}
    for at, risk in enumerate(estimated.tolist()):
        sample = sweep.sample_at(at)
        tp, fp = (amount(counts[positive]) for counts in (sample.margins.tp, sample.margins.fp))
        estimate = net_benefit(design, sample, risk)
        benefits[risk] = Benefit(risk, tp, fp, estimate, float(on_all(np.array(risk))))
    return DecisionCurve(
        risks=risks.tolist(),
        model=model.tolist(),
        act_on_all=on_all(risks).tolist(),
        listed=[benefits[risk] for risk in listed],
        at_cost=benefits[break_even] if of_cost else None,
    )


def _cuts(scores: ModelScores, risks: Array) -> Array:
    return rounded_off(risks - scores.offset) if scores.offset else risks
