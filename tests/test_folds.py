"""What a record keeps so that it can be paired with another."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import binary_scores, counted

import reportgen
from reportgen.tally.folds import fold_of, lots_of_positions

RANDOM = np.random.default_rng(5)
TRUTH = RANDOM.integers(3, size=1500)
PRED = np.where(RANDOM.random(1500) < 0.7, TRUTH, RANDOM.integers(3, size=1500))
TABLE = pd.DataFrame({"truth": TRUTH, "pred": PRED, "key": [f"s{at}" for at in range(1500)]})


def folds(data=TABLE, **options):
    return reportgen.evaluate(data, **options).record.folds


def test_each_value_is_the_figure_without_that_fold():
    weights, fold = RANDOM.lognormal(size=1500), fold_of(lots_of_positions(0, 1500))
    without = folds(weight=weights).without
    for key, oracle in {
        "accuracy": metrics.accuracy_score,
        "mcc": metrics.matthews_corrcoef,
        "macro_f1": lambda *sides, **more: metrics.f1_score(*sides, average="macro", **more),
    }.items():
        rest = [fold != at for at in range(40)]
        expected = [oracle(TRUTH[rows], PRED[rows], sample_weight=weights[rows]) for rows in rest]
        assert without[key] == pytest.approx(expected, abs=1e-9)


def test_an_area_moves_as_it_would_without_each_fold():
    (truth, score), fold = binary_scores(2000), fold_of(lots_of_positions(0, 2000))
    exact = [metrics.roc_auc_score(truth[fold != at], score[fold != at]) for at in range(40)]
    stated = folds(None, truth=truth, score=score).without["roc_auc"]
    assert np.abs(np.subtract(stated, exact)).max() < 0.15 * np.std(exact)


def test_a_sample_of_many_rows_gives_the_spread_of_them_all():
    truth, score = binary_scores(400_000, share=0.1)
    record = reportgen.evaluate(truth=truth, score=score).record
    error = np.std(record.folds.without["roc_auc"]) * 39**0.5
    assert error == pytest.approx(record.metrics["roc_auc"].se, rel=0.3)


def test_saved_records_rely_on_the_rules_staying_as_they_are():
    table = pd.DataFrame({"truth": np.arange(100) % 3, "pred": 0, "key": np.arange(100)})
    assert folds(table).fingerprint == "e522b337e70d9e3a894370eab53e9a1d"
    assert folds(table, id="key").fingerprint == "3cacce4de7e3c907dfc1a5689b62eee2"


def test_the_fingerprint_follows_the_samples_and_not_the_answers():
    by_id, shuffled = folds(id="key"), TABLE.sample(frac=1, random_state=0)
    assert folds(shuffled, id="key") == by_id
    assert folds(TABLE.assign(pred=1), id="key").fingerprint == by_id.fingerprint
    assert folds(slices={"site": TRUTH % 2}, id="key") == by_id
    others = [
        folds(TABLE.assign(key=TABLE.key + "x"), id="key"),
        folds(TABLE.assign(truth=TRUTH[::-1]), id="key"),
        folds(TABLE[1:], id="key"),
        folds(group=np.arange(1500) // 3),
        folds(),
        folds(shuffled),
    ]
    assert len({by_id.fingerprint, *(other.fingerprint for other in others)}) == 7
    assert [by_id.by, others[3].by, others[4].by] == ["id", "group", "position"]


def test_shards_and_scores_do_not_move_the_folds():
    TABLE[:700].to_csv("part-0.csv", index=False)
    TABLE[700:].to_parquet("part-1.parquet")
    assert folds(["part-0.csv", "part-1.parquet"]) == folds()
    scored = folds(None, truth=TRUTH, score=np.eye(3)[PRED] * 0.7 + 0.1)
    assert scored.fingerprint == folds().fingerprint
    assert scored.without["macro_f1"] == folds().without["macro_f1"]


def test_a_fold_has_ten_samples_and_counted_rows_have_none():
    assert 2 <= len(folds(TABLE[:100]).without["accuracy"]) <= 10
    assert folds(TABLE[:19]).without == {}
    of_counts = counted({(0, 0): 500, (0, 1): 50, (1, 1): 400}).record.folds
    assert (of_counts.by, of_counts.without) == ("nothing", {})


def test_flat_metrics_have_the_slices():
    flat = reportgen.evaluate(TABLE, slices={"site": np.arange(1500) % 2}).flat_metrics()
    assert flat["slice/site/1/accuracy"] == np.mean((TRUTH == PRED)[1::2])
    assert flat["slice/site/1/n"] == 750
