"""The primary figure, and comparisons whose interval, p-value and verdict agree."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from support import binary_scores, codes, counted, refusal, words

import reportgen
from reportgen.metrics.catalogue import METRICS


def compared(cells, models=("old", "new"), **options):
    """From {(truth, each model's answer, *slice values): samples}."""
    names = ["truth", *models, "site"]
    frame = dict(zip(names, zip(*cells, strict=True), strict=False))
    frame["n"] = list(cells.values())
    return reportgen.compare(frame, pred=list(models), count="n", **options)


def difference(report, key):
    return next(change for change in report.record.differences if change.metric == key)


TRUTH, RISK = binary_scores(3000, share=0.04, signal=1)
TRADE = {
    (1, 1, 1): 195,
    (1, 1, 0): 70,
    (1, 0, 0): 35,
    (0, 0, 0): 1300,
    (0, 1, 0): 330,
    (0, 1, 1): 70,
}
EVEN = {(1, 1): 80, (1, 0): 20, (0, 0): 170, (0, 1): 30}


@pytest.mark.parametrize(
    ("make", "primary"),
    [
        (lambda: counted(EVEN), "accuracy"),
        (lambda: counted(EVEN | {(0, 1): 31}), "balanced_accuracy"),
        (lambda: counted(EVEN | {(2, 2): 10}), "macro_f1"),
        (lambda: counted(EVEN | {(2, 2): 10}, ordinal=True), "quadratic_kappa"),
        (lambda: counted({("a|b", "a"): 5, ("b", "b"): 5}, multilabel="|"), "micro_f1"),
        (lambda: reportgen.evaluate(TRUTH, RISK), "roc_auc"),
        (lambda: reportgen.evaluate(TRUTH, RISK, threshold=0.04), "balanced_accuracy"),
        (lambda: reportgen.evaluate(TRUTH, RISK > 0.04, RISK), "balanced_accuracy"),
        (lambda: counted(EVEN, primary="Sensitivity"), "recall"),
    ],
)
def test_the_primary_figure_is_in_the_record_the_verdict_and_the_first_tile(make, primary):
    report = make()
    assert report.record.primary == [primary]
    page = report.to_html("summary")
    assert page.partition('class="tile"')[2].partition("#term-")[2].startswith(f'{primary}"')
    if primary != "accuracy":
        assert f"term-{primary}" in page.partition('class="verdict')[2].partition("</p>")[0]


@pytest.mark.parametrize(
    ("primary", "expected"),
    [
        ("recal", "Did you mean 'recall'"),
        ("roc_auc", "these data have no roc_auc"),
        ("selection_rate", "neither a higher nor a lower"),
        ("ece", "no statistical test"),
        (["recall", "precision", "f1"], "once or twice"),
    ],
)
def test_a_primary_figure_that_cannot_decide_is_refused(primary, expected):
    assert expected in refusal(counted, EVEN, primary=primary)


def test_an_assumed_cut_raises_nothing_against_the_model():
    report = reportgen.evaluate(TRUTH, RISK / 2 + 0.02, slices={"site": np.arange(3000) % 2})
    assert report.metrics["recall"].value == 0
    assert codes(report) == []
    assert "Do not rely" not in words(report.to_html())


def test_a_picked_cut_does_not_make_noise_look_useful():
    random = np.random.default_rng(3)
    truth, points = random.random(400) < 0.15, random.integers(300, 800, 400)
    report = reportgen.evaluate(truth, score=points)
    assert report.metrics["roc_auc"].low < 0.5
    assert "not-above-baseline" in codes(report)
    assert "tell the classes apart" not in words(report.to_html())


def test_risk_scores_are_compared_by_their_ranking():
    noise = np.random.default_rng(1).random(3000) / 10
    report = reportgen.compare({"old": noise, "new": RISK / 2}, truth=TRUTH)
    assert difference(report, "accuracy").verdict == "unclear"
    assert (report.record.primary, report.record.pairs[0].verdict) == (["roc_auc"], "better")
    assert "“new” is better than “old” on ROC AUC" in words(report.to_html())


def test_an_assumed_cut_decides_nothing_against_a_reader():
    models = {"reader": (RISK > 0.04) * 1, "model": RISK}
    report = reportgen.compare(models, truth=TRUTH)
    assert (report.record.pairs[0].verdict, report.record.pairs[0].worse_classes) == ("unclear", [])
    assert "There is no verdict" in words(report.to_html())
    assert (
        reportgen.compare(models, truth=TRUTH, threshold=0.5).record.pairs[0].verdict == "trade-off"
    )


@pytest.mark.parametrize(
    ("options", "verdict", "said"),
    [
        ({}, "trade-off", "Its recall is 65.0% against 88.3%"),
        ({"cost": "fp=1,fn=10"}, "worse", "their total cost changes by +370"),
        ({"cost": "fp=1,fn=1"}, "better", "their total cost changes by −260"),
        ({"cost": "fp=1,fn=4.7"}, "trade-off", "Its specificity is 95.9% against 76.5%"),
        ({"primary": "recall"}, "worse", "“new” is worse than “old” on recall"),
        ({"primary": ["precision", "specificity"]}, "better", "Its precision is"),
        ({"primary": ["recall", "precision"]}, "trade-off", "is a trade-off"),
    ],
)
def test_fewer_false_alarms_for_more_misses_is_a_trade_off_until_settled(options, verdict, said):
    report = compared(TRADE, **options)
    assert report.record.pairs[0].verdict == verdict
    assert said in words(report.to_html())


def test_a_third_model_does_not_change_what_the_verdict_rests_on():
    three = compared({(*cell, 0): n for cell, n in TRADE.items()}, ("old", "new", "never"))
    assert three.record.primary == compared(TRADE).record.primary
    assert three.record.pairs[0].verdict == "trade-off"
    assert "widened to allow for comparing 2 models" in words(three.to_html())


def tango_by_likelihood(fixed, broken, n, level=0.95):
    """With the constrained maximum found numerically, not by Tango's closed form."""

    def statistic(true):
        def loss(lost):
            shares = np.array([lost + true, lost, 1 - 2 * lost - true])
            return -special.xlogy([fixed, broken, n - fixed - broken], shares).sum()

        bounds = (max(0, -true), (1 - true) / 2)
        lost = optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-12}).x
        return (fixed - broken - n * true) / np.sqrt(n * (2 * lost + true * (1 - true)))

    z, value = stats.norm.ppf(0.5 + level / 2), (fixed - broken) / n
    return (
        optimize.brentq(lambda true: statistic(true) - z, -0.999, value - 1e-6),
        optimize.brentq(lambda true: statistic(true) + z, value + 1e-6, 0.999),
    )


@pytest.mark.parametrize(
    ("fixed", "broken", "n"), [(1, 7, 21), (11, 3, 200), (0, 0, 30), (5, 0, 40)]
)
def test_paired_shares_have_tangos_interval_and_mcnemars_test(fixed, broken, n):
    cells = {(1, 0, 1): fixed, (1, 1, 0): broken, (1, 1, 1): n - fixed - broken, (0, 0, 0): 50}
    report = compared(cells, require="diff(recall[1]).low >= -1")
    change = difference(report, "recall")
    assert (change.low, change.high) == pytest.approx(
        tango_by_likelihood(fixed, broken, n), abs=1e-5
    )
    if fixed + broken:
        assert change.p == pytest.approx(mcnemar([[0, fixed], [broken, 0]], False, False).pvalue)
    assert report.gates[0].observed == change.low == pytest.approx(-difference(report, "fnr").high)


def test_the_published_example_of_tangos_interval():
    change = difference(compared({(1, 0, 1): 1, (1, 1, 0): 7, (0, 0, 0): 13}), "accuracy")
    assert (round(change.low, 3), round(change.high, 3)) == (-0.517, -0.026)


def test_several_models_widen_the_interval_the_p_value_and_the_requirement_alike():
    cells = {(1, 0, 1, 1): 11, (1, 1, 0, 0): 3, (1, 1, 1, 1): 86, (0, 0, 0, 0): 100}
    report = compared(cells, ("old", "new", "newer"), require="diff(accuracy).low >= 0")
    change = difference(report, "accuracy")
    assert (change.low, change.high) == pytest.approx(
        tango_by_likelihood(11, 3, 200, 0.975), abs=1e-5
    )
    assert change.p == pytest.approx(2 * mcnemar([[0, 11], [3, 0]], False, False).pvalue)
    assert (change.verdict, report.passed, report.gates[0].observed) == (
        "unclear",
        False,
        change.low,
    )


def test_no_changed_answer_gives_no_narrow_interval_for_any_metric():
    truth, score = binary_scores(60)
    for change in reportgen.compare({"a": score, "b": score}, truth=truth).record.differences:
        assert change.high - change.low > 0.05, change.metric


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    n=st.sampled_from([3, 12, 60, 300]),
    classes=st.integers(2, 4),
    models=st.integers(2, 4),
    level=st.sampled_from([0.8, 0.95]),
    design=st.sets(st.sampled_from(["weight", "group", "ordinal"])),
)
def test_interval_p_value_and_verdict_never_disagree(seed, n, classes, models, level, design):
    random = np.random.default_rng(seed)
    truth, shared = random.integers(classes, size=n), random.normal(size=(n, classes))
    scores = {
        f"model {at}": special.softmax(
            shared + at * 0.3 * np.eye(classes)[truth] + random.normal(0, 0.3, (n, classes)), 1
        )
        for at in range(models)
    }
    options = {"weight": random.lognormal(size=n), "group": np.arange(n) // 4, "ordinal": True}
    chosen = {key: options[key] for key in design}
    report = reportgen.compare(scores, truth=truth, labels=range(classes), level=level, **chosen)
    for change in (change for change in report.record.differences if change.value is not None):
        excludes_zero, better = change.low > 0 or change.high < 0, METRICS[change.metric].better
        assert change.low <= change.value <= change.high
        assert excludes_zero == (change.p < 1 - level)
        expected = "better" if (change.value > 0) == (better == "higher") else "worse"
        assert change.verdict == (expected if excludes_zero and better != "neither" else "unclear")


@pytest.mark.parametrize("positives", [20, 30, 60, 150])
def test_a_model_at_the_margin_seldom_passes(positives):
    """Exactly, for a model that misses 5% of what the baseline finds."""
    chance = 0
    for broken in range(positives):
        cells = {(1, 1, 1): positives - broken, (1, 1, 0): broken, (0, 0, 0): 50}
        if not compared(cells, require="diff(recall).low >= -0.05").passed:
            break
        chance += stats.binom.pmf(broken, positives, 0.05)
    assert chance <= 0.05


def test_recall_that_falls_in_one_slice_is_named_though_accuracy_rises_there():
    cells = {(1, 1, 1, "A"): 160, (0, 1, 0, "A"): 90, (0, 0, 0, "A"): 1700}
    cells |= {(1, 1, 1, "B"): 16, (1, 1, 0, "B"): 20, (1, 0, 0, "B"): 4}
    report = compared(cells | {(0, 1, 0, "B"): 90, (0, 0, 0, "B"): 1800}, slices="site")
    (change,) = report.record.pairs[0].worse_slices
    assert (change.value, change.metric, change.label, change.clear) == ("B", "recall", "1", True)
    assert "clearly falls, from 90.0% to 40.0%" in words(report.to_html("summary"))


def test_false_alarms_that_are_spread_over_many_classes_are_named():
    cells = {(name, name, name): 50 for name in "abcdefghij"}
    report = compared(cells | {(name, name, "a"): 2 for name in "bcdefghij"})
    first = report.record.pairs[0].worse_classes[0]
    assert (first.value, first.metric, first.broken, first.clear) == ("a", "specificity", 18, True)
    assert "clearly more false alarms for “a”" in words(report.to_html())


def test_with_no_cut_a_slice_is_compared_on_its_ranking():
    truth, score = binary_scores(2000)
    site = np.arange(2000) % 2
    worse = np.where(site, np.random.default_rng(0).permutation(score), score)
    report = reportgen.compare({"a": score, "b": worse}, truth=truth, slices={"site": site})
    (change,) = report.record.pairs[0].worse_slices
    assert (change.value, change.metric, change.clear) == ("1", "roc_auc", True)
    assert "Where site is “1”, its ROC AUC clearly falls" in words(report.to_html())


def test_with_blank_scores_both_values_are_those_of_the_shared_rows():
    truth, score = binary_scores(600)
    partial = np.where(np.abs(score - 0.5) < 0.3, score, np.nan)
    report = reportgen.compare({"a": partial, "b": score}, truth=truth)
    shared, scored = difference(report, "roc_auc").shared, ~np.isnan(partial)
    assert (
        shared.before == shared.after == pytest.approx(roc_auc_score(truth[scored], score[scored]))
    )
    assert f"only the {scored.sum()} of the 600 samples that both models scored" in words(
        report.to_html()
    )


def test_a_reader_does_not_change_the_verdict_between_two_scores():
    noise = np.random.default_rng(1).random(3000) / 10
    report = reportgen.compare(
        {"old": noise, "new": RISK, "reader": (RISK > 0.04) * 1}, truth=TRUTH
    )
    assert [(pair.verdict, pair.rests_on) for pair in report.record.pairs] == [
        ("better", "primary"),
        ("unclear", "nothing"),
    ]
    assert reportgen.from_record(report.save("a.json")).to_html() == report.to_html()


def test_a_primary_figure_of_answers_needs_their_cut():
    assert "--threshold 0.5" in refusal(reportgen.evaluate, TRUTH, RISK, primary="recall")
    assert "uses an assumed one" in repr(reportgen.evaluate(TRUTH, RISK, require="recall >= 0.5"))


def test_blank_answers_do_not_make_a_model_cheaper():
    report = compared(
        {("1", "1", "1"): 200, ("0", "0", ""): 200, ("0", "1", ""): 100}, cost="fp=1,fn=1"
    )
    assert report.record.pairs[0].verdict == "worse"
