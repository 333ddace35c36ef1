"""How often `diff(KEY).low >= -margin` passes a synthetic model that is worse by just that."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np

import reportgen

KEYS = ("recall", "accuracy", "f1", "balanced_accuracy", "mcc")
POPULATION = 4_000_000


def differences(random, samples, broken, fixed, group_size):
    """The new model loses `broken` of the positives that the old one finds, and gains `fixed`."""
    group = np.arange(samples) // group_size
    truth, luck, change = random.random((3, samples))[:, group]
    truth = truth < 0.3
    old = truth ^ (luck < 0.12)
    new = old ^ (truth & (change < np.where(old, broken, fixed)))
    report = reportgen.compare(
        {"old": old, "new": new},
        truth=truth,
        labels=[False, True],
        group=group if group_size > 1 else None,
    )
    return {change.metric: change for change in report.record.differences}


def passes(job):
    (samples, broken, fixed, group_size), seed, runs = job
    random = np.random.default_rng(seed)
    true = differences(random, POPULATION, broken, fixed, 1)
    tests = [
        differences(random, samples * group_size, broken, fixed, group_size) for _ in range(runs)
    ]
    return [
        np.mean([test[key].low is not None and test[key].low >= true[key].value for test in tests])
        for key in KEYS
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    settings = [
        *product((100, 300, 1000), (0.03, 0.08), (0, 0.1), (1,)),
        (100, 0.06, 0, 5),
        (300, 0.06, 0.1, 5),
    ]
    with ProcessPoolExecutor() as pool:
        shares = np.array(
            list(pool.map(passes, [(each, seed, runs) for seed, each in enumerate(settings)]))
        )
    print(f"| Over {len(settings)} settings | Mean | Highest |\n|---|--:|--:|")
    for key, column in zip(KEYS, shares.T, strict=True):
        print(f"| `{key}` | {column.mean():.1%} | {column.max():.1%} |")
