"""Paired comparison of models."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare, fisher_exact, norm
from sklearn.metrics import f1_score
from statsmodels.stats.multitest import multipletests
from support import binary_scores, refusal, words, write

import reportgen
from reportgen.inference.significance import higher_share, holm

TRUTH = np.arange(100) % 2
OLD = np.where(np.arange(100) < 20, 1 - TRUTH, TRUTH)
NEW = np.where((np.arange(100) >= 13) & (np.arange(100) < 24), 1 - TRUTH, TRUTH)


def difference(report, metric):
    return report.differences.set_index("metric").loc[metric]


def save(name, pred, order=slice(None), **more):
    pd.DataFrame({"truth": TRUTH, "pred": pred, **more}).iloc[order].to_csv(name, index=False)
    return name


def test_accuracy_has_mcnemars_test():
    report = reportgen.compare({"old": OLD, "new": NEW}, truth=TRUTH)
    found, pair = difference(report, "accuracy"), report.record.pairs[0]
    assert (pair.fixed, pair.broken, pair.both_right, pair.both_wrong) == (13, 4, 76, 7)
    assert (found.value, found.p) == pytest.approx((0.09, chisquare([13, 4]).pvalue))
    assert difference(report, "f1").value == pytest.approx(
        f1_score(TRUTH, NEW) - f1_score(TRUTH, OLD)
    )
    assert "“new” is better than “old” on accuracy: 89.0% against 80.0%" in words(report.to_html())
    assert report.models["new"].metrics == reportgen.evaluate(truth=TRUTH, pred=NEW).metrics
    assert "“old” is worse than “new”" in repr(
        reportgen.compare({"new": NEW, "old": OLD}, truth=TRUTH)
    )


def test_no_evidence_is_not_worded_as_the_same():
    said = words(reportgen.compare({"a": OLD, "b": OLD[::-1] ^ 1}, truth=TRUTH).to_html())
    assert "no clear difference" in said
    assert "A larger test could still find a difference." in said


def test_areas_have_delongs_paired_test():
    truth, first = binary_scores(150)
    second = (first + np.random.default_rng(1).random(150) / 2).round(1) / 1.5
    report = reportgen.compare({"truth": truth, "a": first, "b": second}, score=["a", "b"])
    wins = [(np.sign(one[truth == 1, None] - one[truth == 0]) + 1) / 2 for one in (first, second)]
    change = wins[1] - wins[0]
    se = np.sqrt(sum(change.mean(axis).var(ddof=1) / change.shape[1 - axis] for axis in (0, 1)))
    found = difference(report, "roc_auc")
    assert (found.value, found.high - found.value) == pytest.approx(
        (change.mean(), norm.ppf(0.975) * se)
    )
    assert found.p == pytest.approx(2 * norm.sf(abs(change.mean()) / se))


def test_files_pair_by_position_only_if_they_can():
    report = reportgen.compare([save("old.csv.gz", OLD), save("new.csv", NEW * 1.0)])
    assert list(report.models) == ["old", "new"]
    assert "paired by position, which assumes" in words(report.to_html("summary"))
    for order in (slice(None, None, -1), slice(99)):
        assert "--id" in refusal(reportgen.compare, ["old.csv.gz", save("new.csv", NEW, order)])


def test_ids_are_checked_and_can_pair_shuffled_rows():
    same_truth = np.roll(np.arange(100), 2)
    files = [save("old.csv", OLD, id=range(100)), save("new.csv", NEW, same_truth, id=range(100))]
    assert "has the id '0' in old.csv but '98'" in refusal(reportgen.compare, files)
    assert reportgen.compare(files, id="id").record.pairs[0].fixed == 13
    save("new.csv", NEW, slice(99), id=range(100))
    assert "'99' is in old.csv but not in new.csv" in refusal(reportgen.compare, files, id="id")


def test_files_with_batches_of_different_sizes_stay_aligned():
    n = 300_000
    truth = np.random.default_rng(0).integers(3, size=n)
    write("truth,pred\n" + "".join(f"{one},{one}\n" for one in truth), "a.csv")
    pd.DataFrame({"truth": truth, "pred": truth % 2}).to_parquet("b.parquet", row_group_size=70_001)
    assert reportgen.compare(["a.csv", "b.parquet"]).record.pairs[0].broken == (truth == 2).sum()


def test_a_threshold_for_each_model():
    truth, score = binary_scores(200)
    report = reportgen.compare({"truth": truth, "s": score}, score=["s", "s"], threshold=[0.5, 0.2])
    recalls = {name: one.metrics["recall"].value for name, one in report.models.items()}
    assert recalls == {f"s at {cut}": (score[truth == 1] >= cut).mean() for cut in (0.5, 0.2)}


def test_classes_and_slices_that_got_worse():
    site = np.array(["north", "south"])[np.arange(100) // 50]
    worse = np.where((site == "south") & (TRUTH == 1), 0, OLD)
    frame = {"truth": TRUTH, "a": OLD, "b": worse, "site": site}
    pair = reportgen.compare(frame, pred=["a", "b"], slices="site").record.pairs[0]
    assert [(one.value, one.before, one.after, one.clear) for one in pair.worse_classes] == [
        ("1", 0.8, 0.3, True)
    ]
    assert [(one.value, one.broken, one.clear) for one in pair.worse_slices] == [
        ("south", 25, True)
    ]


def test_requirements_on_models_and_differences():
    bars = [
        "accuracy >= 0.85",
        "diff(accuracy).low >= 0",
        "diff(accuracy) >= 0.1",
        "diff(recall[0]) >= 0.1",
    ]
    report = reportgen.compare({"old": OLD, "new": NEW}, truth=TRUTH, require=bars)
    assert [gate.passed for gate in report.gates] == [True, True, False, True]


def test_holm_agrees_with_statsmodels():
    p = np.random.default_rng(0).random(12) ** 4
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize(
    "table", [[[9, 11], [40, 360]], [[3, 2], [10, 990]], [[60, 40], [500, 500]]]
)
def test_the_slice_test_is_close_to_fishers(table):
    (a, b), (c, d) = table
    found = higher_share(a / (a + b), a + b, c / (c + d), c + d)
    assert 0.5 < found / fisher_exact(table, "greater").pvalue < 3


def test_models_need_not_all_have_scores():
    scored = {"truth": TRUTH, "score": 0.3 + 0.4 * OLD + np.arange(100) / 1000}
    said = words(reportgen.compare({"a": scored, "b": {"truth": TRUTH, "pred": NEW}}).to_html())
    assert "pairs in the right order" in said


def test_every_shared_id_column_is_checked():
    frames = {
        name: {"truth": [1, 1, 0], "pred": [1, 0, 0], "idx": [0, 1, 2], "patient_id": ids}
        for name, ids in (("a", [7, 8, 9]), ("b", [8, 7, 9]))
    }
    assert "'7' in a but '8' in b" in refusal(reportgen.compare, frames)


def test_a_score_named_for_each_table_leaves_its_predictions_alone():
    frames = {
        "a": {"truth": TRUTH, "pred": OLD, "s": OLD * 0.2 + 0.1},
        "b": {"truth": TRUTH, "pred": NEW, "t": NEW * 0.2 + 0.1},
    }
    assert reportgen.compare(frames, score=["s", "t"]).record.pairs[0].fixed == 13


def test_arrays_of_probabilities_are_compared():
    scores = {
        name: np.column_stack([0.8 - 0.6 * one, 0.2 + 0.6 * one])
        for name, one in (("old", OLD), ("new", NEW))
    }
    for report in (
        reportgen.compare(scores, truth=TRUTH),
        reportgen.compare({"old": OLD, "new": NEW}, truth=TRUTH, score=scores),
    ):
        assert difference(report, "roc_auc").value == pytest.approx(0.09)
