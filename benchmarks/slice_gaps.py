"""How often `slice-gap` is raised on synthetic data with 50 slices: with no gap, and with one."""

import argparse

import numpy as np

import reportgen

SLICES, ROWS = 50, 500


def is_raised(random, rows, gap):
    site = np.arange(SLICES * rows) % SLICES
    truth = random.random(len(site)) < 0.3
    wrong = random.random(len(site)) < 0.15 + gap * (site == 0)
    report = reportgen.evaluate(truth=truth, pred=truth ^ wrong, slices={"site": site})
    named = [finding.values["worse"] for finding in report.findings if finding.code == "slice-gap"]
    return bool(named) and (not gap or "0" in named[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs, random = parser.parse_args().runs, np.random.default_rng(0)
    print("| Rows in a slice | Real gap | Reports that raise it |\n|--:|--:|--:|")
    for rows, gap in ((40, 0), (ROWS, 0), (ROWS, 0.15)):
        share = np.mean([is_raised(random, rows, gap) for _ in range(runs)])
        print(f"| {rows} | {gap * 100:.0f} points | {share:.1%} |", flush=True)
