"""How often `runs` tells equal runs apart on synthetic data, and how often it finds a real gap."""

import argparse
import datetime
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

import reportgen

FIRST_DAY = datetime.date(2027, 1, 1)


class Task:
    """A test set whose samples are easy or hard for every model alike, to the degree `alike`."""

    def __init__(self, random, n=1400, shares=(0.4, 0.25, 0.08, 0.27), alike=0.9, group_size=1):
        self.random, self.n, self.alike, self.classes = random, n, alike, len(shares)
        self.group = np.sort(random.integers(n // group_size, size=n)) if group_size > 1 else None
        self.truth, self.difficulty = random.choice(len(shares), n, p=shares), self.noise()

    def noise(self):
        own = self.random.normal(size=self.n)
        if self.group is None:
            return own
        return 0.6 * own + 0.8 * self.random.normal(size=self.n)[self.group]

    def answers(self, skill, scores):
        luck = self.alike**0.5 * self.difficulty + (1 - self.alike) ** 0.5 * self.noise()
        if scores:
            return expit(luck + 2 * skill * (self.truth - 0.5))
        wrong = (self.truth + self.random.integers(1, self.classes, self.n)) % self.classes
        return np.where(luck < skill, self.truth, wrong)


def one_report(job):
    """Whether `runs` shows any clear difference, and whether `compare` does on the rows."""
    setting, seed = job
    random, scores = np.random.default_rng(seed), setting.get("primary") == "roc_auc"
    task = Task(random, **setting.get("task", {}))
    options = {"group": task.group, "primary": setting.get("primary", "macro_f1")}
    seeds, gap, reports, answers = setting.get("seeds"), setting.get("gap", 0), [], {}
    for model, (count, spread) in enumerate(seeds or [(1, 0)] * setting["runs"]):
        for number in range(count):
            skill = setting.get("skill", 0.7) - gap * (model == 1) + spread * random.normal()
            answers[f"{model}/{number}"] = own = task.answers(skill, scores)
            date = FIRST_DAY + datetime.timedelta(days=len(reports) * setting.get("days", 0))
            reports.append(
                reportgen.evaluate(task.truth, own, meta={"model": model}, date=date, **options)
            )
            if setting.get("unpaired"):
                reports[-1].record = replace(reports[-1].record, folds=None)
    (result,) = reportgen.runs(reports, by="model" if seeds else None).record.test_sets
    changes = [entry.from_best for entry in result.ranking] + [at.change for at in result.history]
    is_clear = any(change and change.verdict != "unclear" for change in changes)
    if not gap or seeds:
        return is_clear, np.nan
    rows = reportgen.compare(answers, truth=task.truth, **options).record
    return is_clear, any(pair.verdict != "unclear" for pair in rows.pairs)


RARE = {"n": 2000, "shares": (0.95, 0.05)}
LONG_TAIL = {"n": 600, "shares": (zipf := 1 / np.arange(1, 101)) / zipf.sum()}
SETTINGS = {
    "2 equal runs": {"runs": 2},
    "14 equal runs": {"runs": 14},
    "2 equal runs on 60 samples": {"runs": 2, "task": {"n": 60}},
    "5 equal runs that are 99% right": {"runs": 5, "skill": 2.3},
    "2 equal runs, by ROC AUC with 5% positives": {"runs": 2, "task": RARE, "primary": "roc_auc"},
    "2 equal runs on 20 groups": {"runs": 2, "task": {"group_size": 70, "alike": 0.5}},
    "2 equal runs on a long tail of 100 classes": {"runs": 2, "task": LONG_TAIL},
    "2 equal runs without folds": {"runs": 2, "unpaired": True, "task": {"alike": 0}},
    "2 equal configurations, 2 seeds each": {"seeds": [(2, 0.1)] * 2},
    "6 equal configurations, 5 seeds each": {"seeds": [(5, 0.1)] * 6},
    "4 equal configurations, 3 seeds each, one far less stable": {
        "seeds": [(3, 0.15), *[(3, 0.02)] * 3]
    },
    "3 equal configurations, with 1, 2 and 5 seeds": {"seeds": [(1, 0.1), (2, 0.1), (5, 0.1)]},
    "1 configuration, with a new seed on each of 10 days": {"seeds": [(10, 0.1)], "days": 1},
    "2 runs, 2.5 points apart": {"runs": 2, "gap": 0.08},
    "2 runs on 200 samples, 7 points apart": {"runs": 2, "gap": 0.22, "task": {"n": 200}},
    "2 runs, 2.5 points apart in ROC AUC": {
        "runs": 2,
        "gap": 0.075,
        "task": RARE,
        "primary": "roc_auc",
    },
    "6 runs, one of them 3 points behind": {"runs": 6, "gap": 0.1},
    "2 runs without folds, 2.5 points apart": {"runs": 2, "gap": 0.08, "unpaired": True},
    "2 configurations, 5 seeds each, 3 points apart": {"seeds": [(5, 0.03)] * 2, "gap": 0.1},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=400)
    count = parser.parse_args().reports
    print("| Runs | `runs` | `compare` on the rows |\n|---|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for name, setting in SETTINGS.items():
            jobs = [(setting, seed) for seed in range(count)]
            shares = np.mean(list(pool.map(one_report, jobs, chunksize=10)), axis=0)
            cells = ["" if np.isnan(share) else f"{share:.1%}" for share in shares]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
