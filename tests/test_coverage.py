"""Each interval method holds the true value about as often as it claims, on synthetic data.

The runs are few, so the bars are loose. benchmarks/interval_coverage.py measures it closely.
"""

import statistics
from functools import cache

import numpy as np
import pytest
from scipy.special import expit

import reportgen

RUNS, POPULATION = 120, 400_000
# With true coverage of 95%, chance gives less than this in under one test in 2,000.
LOWEST_COVERAGE = 0.875


def comparison(n, random, share, weighted):
    """Two related models, of which the second is a little better."""
    truth = np.arange(n) < round(n * share) if share < 0.2 else random.random(n) < share
    shared = random.normal(size=n)
    frame = {"truth": truth * 1, "weight": random.lognormal(0, 0.6, n)}
    for name, signal in (("old", 1.2), ("new", 1.4)):
        noise = 0.8 * shared + 0.6 * random.normal(size=n)
        frame[name] = expit(signal * (noise + signal * (truth - 0.5)))
    return reportgen.compare(
        frame, score=["old", "new"], prevalence=0.05, weight="weight" if weighted else None
    ).record


def intervals(record):
    model = record.models["old"]
    changes = {f"change in {one.metric}": one for one in record.differences}
    return model.metrics | changes | {"precision at 5%": model.population.precision}


SETTINGS = {"plain": (200, 0.45, False), "weighted": (200, 0.45, True), "rare": (60, 0.1, False)}


@cache
def simulated(setting):
    n, *kind = SETTINGS[setting]
    random = np.random.default_rng(2027)
    true = intervals(comparison(POPULATION, random, *kind))
    return true, [intervals(comparison(n, random, *kind)) for _ in range(RUNS)]


@pytest.mark.parametrize(
    ("setting", "figure", "method"),
    [
        ("plain", "recall", "wilson"),
        ("plain", "f1", "wilson-jaccard"),
        ("plain", "majority_baseline", "wilson-largest"),
        ("plain", "lr_positive", "mover"),
        ("plain", "precision at 5%", "mover"),
        ("plain", "mcc", "resampling"),
        ("plain", "macro_f1", "resampling"),
        ("plain", "roc_auc", "delong"),
        ("rare", "roc_auc", "newcombe"),
        ("plain", "average_precision", "influence"),
        ("plain", "brier", "influence"),
        ("plain", "log_loss", "influence"),
        ("plain", "observed_expected", "influence"),
        ("plain", "calibration_slope", "logistic"),
        ("plain", "change in accuracy", "tango"),
        ("plain", "change in f1", "resampling-tango"),
        ("plain", "change in roc_auc", "delong"),
        ("plain", "change in brier", "influence"),
        ("weighted", "accuracy", "wilson"),
        ("weighted", "mcc", "resampling"),
        ("weighted", "roc_auc", "delong"),
        ("weighted", "brier", "influence"),
        ("weighted", "change in accuracy", "tango"),
        ("weighted", "change in recall", "tango"),
        ("weighted", "change in average_precision", "influence"),
    ],
)
def test_an_interval_is_neither_too_narrow_nor_too_wide(setting, figure, method):
    true, runs = simulated(setting)
    estimates = [run[figure] for run in runs]
    assert statistics.mode(estimate.method for estimate in estimates) == method
    held = [estimate.low <= true[figure].value <= estimate.high for estimate in estimates]
    assert np.mean(held) >= LOWEST_COVERAGE
    width = np.median([estimate.high - estimate.low for estimate in estimates])
    assert width < 1.5 * 2 * 1.96 * np.std([estimate.value for estimate in estimates])


def test_tests_of_equal_models_and_slices_seldom_raise_an_alarm():
    random = np.random.default_rng(2027)
    alarms = []
    for _ in range(RUNS):
        truth = random.integers(2, size=200)
        frame = {name: expit(2 * truth - 1 + random.normal(size=200)) for name in "ab"}
        frame |= {"truth": truth, "site": np.arange(200) % 2}
        record = reportgen.compare(frame, score=["a", "b"], slices="site", threshold=0.5).record
        verdicts = {one.metric: one.verdict != "unclear" for one in record.differences}
        alarms.append(
            [
                *(verdicts[key] for key in ("accuracy", "f1", "roc_auc", "brier")),
                any(change.clear for change in record.pairs[0].worse_classes),
                any(finding.code == "slice-gap" for finding in record.models["a"].findings),
            ]
        )
    assert np.mean(alarms, axis=0).max() <= 1 - LOWEST_COVERAGE
