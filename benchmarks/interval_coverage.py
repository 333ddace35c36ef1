"""How often each 95% interval holds the true value, on synthetic data.

    python benchmarks/interval_coverage.py [FAMILY ...] [--runs 400]

Prints the table in docs/methods.md, and then each interval that is under its bar in some setting:
90%, or 85% where the setting is sparse. Exits 1 if there is one. Some fall short by luck among so
many, so each setting with one is first measured again, on five times as many new test sets.
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from simulated import Setting, draw

from reportgen.analysis.population import restate
from reportgen.analysis.scores.calibration import describe_calibration
from reportgen.analysis.scores.tenths import tenths
from reportgen.inference.at_a_cut import net_benefit
from reportgen.inference.design import Design
from reportgen.inference.differences import LabelDifferences
from reportgen.inference.label_estimates import LabelEstimates
from reportgen.inference.label_sample import LabelSample
from reportgen.inference.ratios import ratio_of
from reportgen.inference.score_differences import score_differences
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.inference.share import Share
from reportgen.inference.sweep import Sweep
from reportgen.record.estimates import Estimate

DESIGN, POPULATION, SEED = Design(level=0.95, seed=0), 1_000_000, 1998
TASKS = {"binary": 2, "classes": 10, "ordinal": 5, "multilabel": 2}
MODELS = ("weak", "near-perfect")
# Each setting, with the numbers of rows or groups that it is drawn at.
FAMILIES = {
    "independent": [
        (Setting(task, model, TASKS[task], rare, weighted=weighted), (30, 100, 1000))
        for task, model, rare, weighted in product(TASKS, MODELS, (0, 0.05), (False, True))
    ],
    "groups": [
        (
            Setting(
                task, model, TASKS[task], rare, weighted=weighted, group_size=size, related=related
            ),
            sizes,
        )
        for model in MODELS
        for task, rare, weighted, size, related, sizes in (
            ("binary", 0, False, 12, 0.6, (10, 40, 1000)),
            ("binary", 0.2, True, 4, 0.8, (15, 150)),
            ("classes", 0, False, 8, 0.6, (10, 60)),
            ("ordinal", 0, False, 6, 0.6, (25,)),
            ("multilabel", 0.25, False, 6, 0.6, (25,)),
        )
    ],
    "long-tails": [
        (Setting("classes", model, classes, zipf=zipf), sizes)
        for model in ("good", "near-perfect")
        for classes, zipf, sizes in ((50, 1.2, (250, 1000, 4000)), (200, 1.1, (800, 4000, 12_000)))
    ],
    "two-phase": [
        (Setting("binary", model, rare=rare, checked=checked), (180, 700, 2500))
        for model, (rare, checked) in product(
            ("good", "near-perfect"), ((0.06, 0.05), (0.15, 0.12))
        )
    ],
    "few-changes": [
        (Setting(task, "good", TASKS[task], rare, changed=changed, second=0.2), (80, 400))
        for (task, rare), changed in product(
            (("binary", 0.3), ("classes", 0), ("ordinal", 0), ("multilabel", 0.25)), (0.02, 0.08)
        )
    ],
    "risks": [
        (Setting("binary", model, **design, for_risks=True), sizes)
        for model in ("weak", "good", "near-perfect")
        for design, sizes in (
            ({}, (60, 300, 3000)),
            ({"rare": 0.04}, (300, 3000)),
            ({"rare": 0.2, "weighted": True}, (100, 1000)),
            ({"rare": 0.25, "group_size": 8, "related": 0.6}, (30, 300)),
            ({"rare": 0.1, "checked": 0.1}, (700,)),
        )
    ],
}


class Result(NamedTuple):
    held: float
    passed_at_margin: float  # how often the whole interval was above the true value
    is_sparse: bool
    name: str
    where: str

    @property
    def falls_short(self):
        return self.held < (0.85 if self.is_sparse else 0.90)


def risk_figures(cells, scored, group):
    """Those of a clinical or a credit review. One half of the groups meets a stricter cut."""
    sweep = Sweep(scored, np.array([0.1, 0.4]))
    overall = ScoreEstimates(
        DESIGN, scored, 10, LabelSample(cells).unseen.weight_of_error()
    ).overall()
    named = {key: overall[key] for key in ("gini", "ks")}
    for at, risk in enumerate((0.1, 0.4)):
        named[f"net benefit at {risk:.0%}"] = net_benefit(DESIGN, sweep.sample_at(at), risk)
    for at, band in enumerate(tenths(DESIGN, scored)):
        # The scores are calibrated, so a band's true rate is their mean.
        low, high = (end - band.mean_score for end in band.observed.ends())
        named[f"rate in a tenth|{at}"] = Estimate(0.0, low, high)
    is_second = group % 2 == 1
    is_favoured = scored.values[0] < np.where(is_second, 0.05, 0.3)
    rates = Share.by_key(is_second * 1, 2, is_favoured, cells.amounts, cells.grouping)
    if rates.value[0] > 0 and rates.whole[1] > 0:
        named["impact ratio"] = ratio_of(DESIGN, rates[1], rates[0])
    return {name: figure for name, figure in named.items() if figure.value is not None}


def figures(setting, models, group):
    """Every figure that a report would print, by name."""
    (cells, scored), (other_cells, other_scored) = models
    if setting.for_risks:
        return risk_figures(cells, scored, group) if scored.ranking(0).has_both_sides else {}
    sample = LabelSample(cells)
    labels, heavy = LabelEstimates(DESIGN, sample), sample.unseen.weight_of_error()
    named = labels.overall()
    paired = LabelDifferences(DESIGN, sample, LabelSample(other_cells)).overall()
    if setting.task != "binary":
        named |= {f"{key} of one class": every[1] for key, every in labels.per_class().items()}
    elif population := restate(named, 0.01):
        named |= {"precision at 1%": population.precision, "npv at 1%": population.npv}
    if not setting.zipf or len(scored) * setting.classes <= 200_000 or len(scored) > 50_000:
        scores, other = (
            ScoreEstimates(DESIGN, own, 10, heavy, True) for own in (scored, other_scored)
        )
        named |= scores.overall()
        paired |= score_differences(scores, other)
        if sample.has_a_long_tail:  # a report then gives neither an interval nor a test
            del named["average_precision"], paired["average_precision"]
        if setting.task != "binary":
            named |= {f"{key} of one class": area for key, area in scores.per_class[1].items()}
        if calibration := describe_calibration(scores, False):
            named |= {f"calibration bin|{part.low}": part.observed for part in calibration.bins}
    named |= {f"difference in {key}": change for key, change in paired.items()}
    return {name: figure for name, figure in named.items() if figure and figure.value is not None}


def rarest_outcome(setting, models, group):
    """The share of rows or groups that hold the rarest cell, or else a changed answer."""
    (cells, _), (other, _) = models
    kinds = cells.truth * 1000 + cells.pred
    kinds = np.where((cells.pred != other.pred) & (setting.changed < 1), -1, kinds)
    _, holders = np.unique(
        np.unique(np.column_stack([kinds, group]), axis=0)[:, 0], return_counts=True
    )
    return holders.min() / len(np.unique(group))


def simulate(job):
    setting, sizes, seed, runs = job
    random = np.random.default_rng([SEED, seed])
    units = round(min(POPULATION, 4e7 / setting.classes) / max(1.5 * setting.group_size, 1))
    models, group = draw(setting, units, random)
    truth, rarest = figures(setting, models, group), rarest_outcome(setting, models, group)
    del models
    results = []
    for size in sizes:
        measured = measure(setting, size, runs, random, truth, rarest)
        if any(result.falls_short for result in measured) and runs >= 400:
            measured = measure(setting, size, 5 * runs, random, truth, rarest)
        results += measured
    return results


def measure(setting, size, runs, random, truth, rarest):
    sides, units = defaultdict(list), []
    for _ in range(runs):
        models, group = draw(setting, size, random)
        units.append(len(np.unique(group)))
        for name, figure in figures(setting, models, group).items():
            if name in truth and figure.low is not None:
                true = truth[name].value
                sides[name.split("|")[0]].append(
                    (figure.low > true + 1e-12) - (figure.high < true - 1e-12)
                )
    return [
        Result(
            np.mean(np.equal(side, 0)),
            np.mean(np.equal(side, 1)),
            min(rarest, rarer_side(truth.get(name))) * np.mean(units) < 5,
            name,
            f"{setting} at {size}",
        )
        for name, side in sides.items()
        if len(side) >= runs / 4
    ]


def rarer_side(truth):
    """A share such as top-2 accuracy has two cells of its own."""
    return min(truth.value, 1 - truth.value) if truth and truth.method == "wilson" else 1


def lowest(results):
    return f"{min(results).held:.1%} ({min(results).name})" if results else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--runs", type=int, default=400)
    arguments, short = parser.parse_args(), []
    print("| Family | Settings | Intervals | Mean | Lowest | Lowest where sparse |")
    print("|---|--:|--:|--:|---|---|")
    for family in arguments.families:
        jobs = [(*job, seed, arguments.runs) for seed, job in enumerate(FAMILIES[family])]
        with ProcessPoolExecutor() as pool:
            results = list(chain.from_iterable(pool.map(simulate, jobs)))
        dense, sparse = (
            [each for each in results if each.is_sparse == kind] for kind in (False, True)
        )
        settings, mean = (
            len({each.where for each in results}),
            np.mean([each.held for each in results]),
        )
        print(
            f"| {family} | {settings} | {len(results):,} | {mean:.1%} "
            f"| {lowest(dense)} | {lowest(sparse)} |",
            flush=True,
        )
        short += sorted(each for each in results if each.falls_short)
    for each in short:
        print(f"{each.held:.1%} ({each.passed_at_margin:.0%} too high): {each.name}, {each.where}")
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main())
