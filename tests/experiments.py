"""Synthetic runs on one test set, whose samples are easy or hard for every run alike."""

import datetime

import numpy as np

import reportgen

N = 1200
_RANDOM = np.random.default_rng(11)
TRUTH, DIFFICULTY = _RANDOM.choice(3, N, p=[0.6, 0.3, 0.1]), _RANDOM.random(N)
SITE = np.array(["north", "south"])[np.arange(N) % 2]
CLASSES = np.array(["cat", "dog", "fox"])


def answers(right, seed=0, truth=TRUTH):
    random, n = np.random.default_rng(seed), len(truth)
    luck = np.where(random.random(n) < 0.9, DIFFICULTY[:n], random.random(n))
    return CLASSES[np.where(luck < right, truth, (truth + 1) % 3)]


def run_of(right, seed=0, day=0, truth=TRUTH, **options):
    date = datetime.date(2026, 12, 1) + datetime.timedelta(days=day)
    return reportgen.evaluate(CLASSES[truth], answers(right, seed, truth), date=date, **options)


def sweep(rights, seeds=3, **options):
    """`rights` has each configuration's share of right answers. Each is tried on its own day."""
    runs = [
        run_of(right, 10 * day + seed, day, meta={"model": name, "seed": seed})
        for day, (name, right) in enumerate(rights.items())
        for seed in range(seeds)
    ]
    return reportgen.runs(runs, by="model", date="2027-01-02", **options)


def nightly(later=(), **options):
    """On the third night, the foxes of the south are lost."""
    broken = np.where((TRUTH == 2) & (SITE == "south"), 0.0, 0.85)
    rights = [0.85, 0.85, broken, *(broken if right is None else right for right in later)]
    runs = [
        run_of(
            right, day, day, title=f"night {day}", slices={"site": SITE}, meta={"commit": f"c{day}"}
        )
        for day, right in enumerate(rights)
    ]
    return reportgen.runs(runs, date="2027-01-02", **options)
