"""How often each 95% interval holds the true value, on synthetic data.

    python benchmarks/interval_coverage.py [--runs 500] [--settings]

Prints the table in docs/methods.md, and exits 1 if a metric misses its bar: a mean of 93% to 97%,
and no setting under 90% (85% where some cell's expected count is under 5).
"""

import argparse
import itertools
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.population import restate
from reportgen.analysis.scores.calibration import describe_calibration
from reportgen.inference.design import Design
from reportgen.inference.differences import label_differences, score_differences
from reportgen.inference.label_estimates import LabelEstimates
from reportgen.inference.score_estimates import ScoreEstimates
from reportgen.metrics.cells import Cells
from reportgen.metrics.model_scores import ModelScores
from reportgen.metrics.task import LabelSets, Task
from reportgen.tally.amounts import Amounts

DESIGN, POPULATION, LABELS = Design(level=0.95, seed=0), 2_000_000, 4
# How far the true class's evidence stands out, in standard deviations, for each kind of task.
SIGNAL = {
    "weak": {"binary": 0.7, "ten": 1.5, "ordinal": 0.8, "multilabel": 1.5},
    "near-perfect": {"binary": 2.7, "ten": 3.9, "ordinal": 3.8, "multilabel": 4.5},
}


@dataclass(frozen=True)
class Setting:
    task: str
    rare: bool
    model: str
    weighted: bool

    @property
    def shares(self):
        classes = {"binary": 2, "ten": 10, "ordinal": 5, "multilabel": 2}[self.task]
        if not self.rare:
            return np.full(classes, 1 / classes)
        return np.array([1 - 0.05 * (classes - 1)] + [0.05] * (classes - 1))


def label_sets():
    """Every set of the labels, and the code of the set that each bit pattern stands for."""
    patterns = sorted(range(2**LABELS), key=lambda bits: (bits.bit_count() != 1, bits))
    members = [[label for label in range(LABELS) if bits >> label & 1] for bits in patterns]
    sets = LabelSets(np.cumsum([0, *map(len, members)]), np.concatenate(members).astype(int))
    return sets, np.argsort(patterns)


def draw(setting, n, random):
    """The cells and scores of two correlated models, the second a little better."""
    shares, signal = setting.shares, SIGNAL[setting.model][setting.task]
    classes, multilabel = len(shares), setting.task == "multilabel"
    shape = (LABELS, n) if multilabel else (n,)
    truth = random.choice(classes, shape, p=shares)
    weight = random.lognormal(0, 0.7, n) if setting.weighted else np.ones(n)
    amounts = Amounts.weighted(np.ones(n), weight)
    noise_shape = shape if setting.task in ("ordinal", "multilabel") else (classes, n)
    shared = random.normal(size=noise_shape)
    for strength in (signal, signal * 1.1):
        noise = 0.8 * shared + 0.6 * random.normal(size=noise_shape)
        if multilabel:
            sets, code = label_sets()
            bits = 1 << np.arange(LABELS)
            scores = truth * strength + noise
            task = Task(LABELS, sets=sets)
            true, pred = code[bits @ truth], code[bits @ (scores > strength / 2)]
            scored = list(range(LABELS))
        else:
            places = np.arange(classes)[:, None]
            if setting.task == "ordinal":
                evidence = -((truth * strength + noise - places * strength) ** 2) / 2
            else:
                evidence = strength * (noise + strength * (places == truth))
            odds = np.exp(evidence - evidence.max(axis=0)) * shares[:, None]
            true, pred, scores = truth, evidence.argmax(axis=0), odds / odds.sum(axis=0)
            task, scored = Task(classes), list(range(classes))
            if setting.task == "binary":
                task, scores, scored = Task(2, 1, 0), scores[1:], [1]
            elif setting.task == "ordinal":
                task = Task(classes, grades=np.arange(classes, dtype=float))
        cells = Cells(task, true, pred, amounts)
        used = amounts if setting.weighted else None
        yield cells, ModelScores(task, true, true == pred, scores, scored, used, not multilabel)


def figures(setting, n, random):
    """Every figure that a report would print with an interval, by name."""
    (cells, scored), (better_cells, better_scored) = draw(setting, n, random)
    labels = LabelEstimates(DESIGN, cells.merged())
    scores, better = (
        ScoreEstimates(DESIGN, one, 10, paired=True) for one in (scored, better_scored)
    )
    found = labels.overall() | scores.overall()
    if setting.task == "binary":
        population = restate(found, 0.01)
        if population:
            found |= {"precision at 1%": population.precision, "npv at 1%": population.npv}
    else:
        found |= {f"{key} of one class": every[1] for key, every in labels.per_class().items()}
        found |= {f"{key} of one class": one for key, one in scores.per_class[1].items()}
    if scores.bins:
        bins = describe_calibration(DESIGN, scores.bins, 10).bins
        found |= {f"calibration bin|{one.low}": one.observed for one in bins}
    paired = label_differences(DESIGN, cells, better_cells) | score_differences(scores, better)
    found |= {f"difference in {key}": one for key, one in paired.items()}
    smallest = np.bincount(cells.truth * 100 + cells.pred)
    usable = {name: one for name, one in found.items() if one and one.low is not None}
    return usable, smallest[smallest > 0].min() / n


def rarer_outcome(truth):
    """A share such as top-2 accuracy has two cells of its own."""
    return min(truth.value, 1 - truth.value) if truth and truth.method == "wilson" else 1


def simulate(job):
    setting, seed, runs = job
    random = np.random.default_rng(seed)
    truth, smallest_cell = figures(setting, POPULATION, random)
    results = []
    for n in (30, 100, 1000):
        held = defaultdict(list)
        for _ in range(runs):
            for name, one in figures(setting, n, random)[0].items():
                if name in truth:
                    held[name.split("|")[0]].append(one.low <= truth[name].value <= one.high)
        results += [
            (
                name,
                np.mean(hits),
                min(smallest_cell, rarer_outcome(truth.get(name))) * n < 5,
                f"{setting} n={n}",
            )
            for name, hits in held.items()
            if len(hits) >= runs / 4
        ]
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--settings", action="store_true", help="name each metric's worst setting")
    arguments = parser.parse_args()
    both = (False, True)
    settings = itertools.starmap(Setting, itertools.product(SIGNAL["weak"], both, SIGNAL, both))
    by_name = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        jobs = [(setting, seed, arguments.runs) for seed, setting in enumerate(settings)]
        for name, *result in itertools.chain.from_iterable(pool.map(simulate, jobs)):
            by_name[name].append(result)

    print("| Interval | Settings | Mean | Lowest | Lowest, sparse cells |\n|---|--:|--:|--:|--:|")
    missed = []
    for name, results in sorted(by_name.items(), key=lambda item: (item[0][:4] == "diff", item[0])):
        mean = np.mean([share for share, _, _ in results])
        lowest = [min((r[0] for r in results if r[1] == sparse), default=None) for sparse in both]
        shown = " | ".join("" if share is None else f"{share:.1%}" for share in (mean, *lowest))
        print(
            f"| {name} | {len(results)} | {shown} |",
            *min(results)[2:] if arguments.settings else (),
        )
        if not 0.93 <= mean <= 0.97 or (lowest[0] or 1) < 0.90 or (lowest[1] or 1) < 0.85:
            missed.append(name)
    print(f"\nOutside the bars: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
