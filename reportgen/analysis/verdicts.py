"""Whether a model is better than the baseline: on one figure, and all in all."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.analysis.differences import MeasuredPair
from reportgen.analysis.primary import has_ranking
from reportgen.metrics.catalogue import direction
from reportgen.options.spec import Spec
from reportgen.record.comparison import Grounds, PairVerdict
from reportgen.record.estimates import Estimate
from reportgen.record.types import Verdict


class Judgement(NamedTuple):
    verdict: PairVerdict
    rests_on: Grounds
    cost: Estimate | None = None


def verdict_on(pair: MeasuredPair, key: str) -> Verdict:
    paired = pair.overall.get(key)
    if paired is None or not pair.design.is_clear(paired.p) or not direction(key):
        return "unclear"
    return "better" if paired.value * direction(key) > 0 else "worse"


def judge_pair(pair: MeasuredPair, primary: Sequence[str], spec: Spec) -> Judgement:
    on_primary = Judgement(_together([verdict_on(pair, key) for key in primary]), "primary")
    if spec.primary or pair.before.task.kind != "binary":
        return on_primary
    if pair.before.cut_is_assumed or pair.after.cut_is_assumed:
        is_by_ranking = primary[0] == "roc_auc" and has_ranking(pair.after)
        return on_primary if is_by_ranking else Judgement("unclear", "nothing")
    if spec.cost and (by_cost := _by_cost(pair, spec.cost)):
        return by_cost
    if _together([verdict_on(pair, key) for key in ("recall", "specificity")]) == "trade-off":
        return Judgement("trade-off", "errors")
    return on_primary


def _together(verdicts: Collection[Verdict]) -> PairVerdict:
    if "better" in verdicts:
        return "trade-off" if "worse" in verdicts else "better"
    return "worse" if "worse" in verdicts else "unclear"


def _by_cost(pair: MeasuredPair, prices: dict[str, float]) -> Judgement | None:
    """None unless the cost clearly differs, and every error has a price."""
    for cells in (pair.before.cells, pair.after.cells):
        if ((cells.truth == cells.task.negative) & ~np.isin(cells.pred, cells.task.pair)).any():
            return None
    paired, total = (
        pair.of_labels.cost(prices["fp"], prices["fn"]),
        float(pair.before.margins.total),
    )
    if paired is None or not pair.design.is_clear(paired.p):
        return None
    change = Estimate(paired.value * total, paired.low * total, paired.high * total, paired.method)
    return Judgement("better" if paired.value < 0 else "worse", "cost", change)
