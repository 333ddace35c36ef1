"""How often `declining` and `adverse-impact` are raised on synthetic data."""

import argparse
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.special import expit

import reportgen


def months(random, count, rows, fading=0.0, growth=1.0, wobble=0.0, customers=0, cut=None):
    """Risks with a ROC AUC of about 0.8. By the last month, `fading` of their signal is lost."""
    month = np.arange(count).repeat((rows * np.geomspace(1, growth, count)).astype(int))
    customer = random.integers(customers, size=len(month)) if customers else np.arange(len(month))
    signal, luck = random.normal(size=len(month))[customer], random.random(len(month))[customer]
    signal = 0.9 * signal + 0.44 * random.normal(size=len(month))
    strength = 1.3 * (1 - fading * month / (count - 1)) + wobble * random.normal(size=count)[month]
    table = {
        "truth": luck < expit(-2 + strength * signal),
        "score": expit(-2 + 1.3 * signal),
        "date": (np.datetime64("2024-01") + month.astype("m8[M]")).astype(str),
        "customer": customer,
    }
    return reportgen.evaluate(table, slices="date:month", threshold=cut), "declining"


def groups(random, sizes, rate, ratio=1.0, rows_each=1):
    """Each group gets the favourable answer at `rate`, but the first at `ratio` times that."""
    group = np.arange(len(sizes)).repeat(np.multiply(sizes, rows_each))
    customer = np.arange(len(group)) // rows_each
    luck = random.random(len(group))[customer]
    table = {
        "truth": random.random(len(group)) < 0.5,
        "pred": luck < rate * np.where(group == 0, ratio, 1),
        "origin": group,
        "customer": customer,
    }
    return reportgen.evaluate(table, protected="origin", favourable=True), "adverse-impact"


CASES = {
    "12 steady months of 500 risks": (months, 12, 500),
    "3 steady months of 100 risks": (months, 3, 100),
    "24 steady months that grow from 20 to 400 risks, with a cut": (
        months,
        24,
        20,
        0,
        20,
        0,
        0,
        0.2,
    ),
    "12 months of 2,000 risks that vary with no trend": (months, 12, 2000, 0, 1, 0.2),
    "12 steady months of 500 risks, from 300 returning customers": (months, 12, 500, 0, 1, 0, 300),
    "12 months of 500 risks, in which ROC AUC falls from 0.80 to 0.70": (months, 12, 500, 0.42),
    "2 equal groups of 60, favoured 30% of the time": (groups, [60, 60], 0.3),
    "8 equal groups of 15 to 2,000, favoured 10% of the time": (
        groups,
        [15, 30, 40, 60, 100, 300, 800, 2000],
        0.1,
    ),
    "20 equal groups of 100, favoured half the time": (groups, [100] * 20, 0.5),
    "3 equal groups of 40 customers with 10 rows each": (groups, [40] * 3, 0.4, 1, 10),
    "4 groups of 500, one with an impact ratio of 0.69": (groups, [500] * 4, 0.6, 0.69),
}


def is_raised(job):
    (make, *arguments), seed = job
    report, code = make(np.random.default_rng(seed), *arguments)
    return code, any(finding.code == code for finding in report.record.findings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs = parser.parse_args().runs
    print("| Finding | Data | Reports that raise it |\n|---|---|--:|")
    with ProcessPoolExecutor() as pool:
        for name, case in CASES.items():
            codes, raised = zip(
                *pool.map(is_raised, [(case, seed) for seed in range(runs)]), strict=True
            )
            print(f"| `{codes[0]}` | {name} | {np.mean(raised):.1%} |", flush=True)
