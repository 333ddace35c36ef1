"""How often `slice-gap` is raised on synthetic data, with and without a real gap."""

import argparse
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.special import expit

import reportgen


def labels(random, slices, rows, gap=0.0, positives=0.3, group_size=1):
    """The model misses 35% of the positives and 8% of the negatives. The first slice may differ."""
    site = np.arange(slices).repeat(rows)
    group = np.arange(len(site)) // group_size
    truth = random.random(len(site))[group] < np.where(site == 0, positives, 0.3)
    luck = random.random(len(site))
    luck = np.where(random.random(len(site)) < 0.8, luck[group * group_size], luck)
    wrong = luck < np.where(truth, 0.35, 0.08) + gap * (site == 0)
    return {"truth": truth, "pred": truth ^ wrong, "site": site, "patient": group}


def risks(random, slices, rows, spread=1.3, off_by=1.0):
    """Calibrated risks with a ROC AUC of about 0.8; a `spread` of 0.6 makes that 0.66."""
    site = np.arange(slices).repeat(rows)
    risk = expit(-2.5 + np.where(site == 0, spread, 1.3) * random.normal(size=len(site)))
    stated = risk * np.where(site == 0, off_by, 1)
    return {"truth": random.random(len(site)) < risk, "score": stated, "site": site}


CASES = {
    "50 equal slices of 40 rows": (labels, 50, 40),
    "50 equal slices of 500 rows": (labels, 50, 500),
    "5 equal slices of 20 patients with 10 rows each": (labels, 5, 200, 0, 0.3, 10),
    "3 equal slices of 2,000 rows, one with 70% positives": (labels, 3, 2000, 0, 0.7),
    "30 equal slices of 200 risks": (risks, 30, 200),
    "3 equal slices of 2,000 risks": (risks, 3, 2000),
    "50 slices of 500 rows, one with 15 points more errors": (labels, 50, 500, 0.15),
    "3 slices of 2,000 risks, one with an AUC of 0.66, not 0.80": (risks, 3, 2000, 0.6),
    "3 slices of 2,000 risks, three times too low in one": (risks, 3, 2000, 1.3, 1 / 3),
}


def is_raised(job):
    (make, *arguments), seed = job
    report = reportgen.evaluate(make(np.random.default_rng(seed), *arguments), slices="site")
    return any(finding.code == "slice-gap" for finding in report.findings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    print("| Data | Reports that raise it |\n|---|--:|")
    with ProcessPoolExecutor() as pool:
        for name, case in CASES.items():
            share = np.mean(list(pool.map(is_raised, [(case, seed) for seed in range(runs)])))
            print(f"| {name} | {share:.1%} |", flush=True)
