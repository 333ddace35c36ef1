"""Each interval method and test against an independent library or a published figure.

Methods that add pseudo-samples are compared on large data, where those no longer matter.
"""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from sklearn import metrics as sk
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from support import binary_scores, counted, words

import reportgen
from reportgen.inference.label_sample import LabelSample
from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.cells import Cells
from reportgen.metrics.task import Task
from reportgen.tally.amounts import Amounts

Z = stats.norm.ppf(0.975)


def ends(estimate):
    return estimate.low, estimate.high


def standard_error(estimate):
    return (estimate.high - estimate.low) / (2 * Z)


def bootstrap_error(statistic, *columns):
    result = stats.bootstrap(
        columns, statistic, paired=True, n_resamples=400, method="percentile", rng=0
    )
    return result.standard_error


def wilson(hits, n, level=0.95, method="wilson"):
    return stats.binomtest(hits, n).proportion_ci(level, method)


def test_the_baseline_allows_for_each_class_that_could_be_the_largest():
    clear = counted({("a", "a"): 80, ("b", "b"): 20}).metrics["majority_baseline"]
    assert ends(clear) == pytest.approx(wilson(80, 100))
    close = counted({("a", "a"): 450, ("b", "b"): 440, ("c", "c"): 110})
    corrected = wilson(450, 1000, 1 - 0.05 / 2, "wilsoncc")
    assert ends(close.metrics["majority_baseline"]) == pytest.approx(
        (corrected.low, wilson(450, 1000).high)
    )


def test_weighted_shares_have_wilsons_interval_at_kishs_size():
    weight = np.tile([1.0, 3.0], 50)
    right = np.arange(100) < 70
    found = reportgen.evaluate(truth=[1] * 100, pred=right * 1, weight=weight).metrics["accuracy"]
    size = weight.sum() ** 2 / (weight**2).sum()
    assert ends(found) == pytest.approx(proportion_confint(0.7 * size, size, method="wilson"))


def test_heavy_weights_on_the_errors_give_the_sandwich_error():
    right = np.arange(20_000) % 20 > 0
    weight = np.where(right, 1.0, 5.0)
    found = reportgen.evaluate(truth=[1] * 20_000, pred=right * 1, weight=weight).metrics
    fit = sm.WLS(right * 1.0, np.ones(20_000), weights=weight).fit(cov_type="HC0")
    assert standard_error(found["accuracy"]) == pytest.approx(fit.bse[0], rel=0.01)


def mover_ratio(top, bottom):
    """The ratios R at which MOVER's interval for top - R * bottom just touches 0."""
    (a, (a_low, a_high)), (b, (b_low, b_high)) = top, bottom
    return (
        optimize.brentq(lambda r: a - r * b - np.hypot(a - a_low, r * (b_high - b)), 0, 1e3),
        optimize.brentq(lambda r: a - r * b + np.hypot(a_high - a, r * (b - b_low)), 0, 1e3),
    )


CELLS = {(1, 1): 78, (1, 0): 22, (0, 1): 30, (0, 0): 170}


@pytest.mark.parametrize(
    ("key", "top", "bottom"),
    [("lr_positive", (78, 100), (30, 200)), ("lr_negative", (22, 100), (170, 200))],
)
def test_likelihood_ratios_have_the_mover_interval(key, top, bottom):
    found = counted(CELLS).metrics[key]
    divisor = wilson(*bottom, method="wilsoncc").low, wilson(*bottom).high
    expected = mover_ratio((top[0] / top[1], wilson(*top)), (bottom[0] / bottom[1], divisor))
    assert (found.method, ends(found)) == ("mover", pytest.approx(expected))
    by_score = confint_proportions_2indep(*top, *bottom, compare="ratio", method="score")
    assert ends(found) == pytest.approx(by_score, rel=0.03)


def test_precision_at_another_prevalence_carries_the_ratios_interval():
    found = counted(CELLS, prevalence=0.01).record.population.precision
    ratios = np.array(mover_ratio((0.78, wilson(78, 100)), (0.15, wilson(30, 200))))
    assert ends(found) == pytest.approx(special.expit(special.logit(0.01) + np.log(ratios)))


def test_delong_on_the_ratings_of_hanley_and_mcneil():
    """Stata's roctab gives an area of 0.8932 with a standard error of 0.0307 for these counts."""
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    area = reportgen.evaluate(
        truth=[0] * 5 + [1] * 5, score=[1, 2, 3, 4, 5] * 2, count=counts, threshold=3
    ).metrics["roc_auc"]
    assert (area.method, round(area.value, 4), round(area.se, 4)) == ("delong", 0.8932, 0.0307)
    half = Z * 0.0307 / (0.8932 * (1 - 0.8932))
    expected = special.expit(special.logit(0.8932) + np.array([-half, half]))
    assert ends(area) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize(("positives", "negatives", "shift"), [(5, 30, 1), (7, 7, 1), (20, 40, 9)])
def test_newcombes_interval_solves_his_score_equation(positives, negatives, shift):
    truth = np.repeat([1, 0], [positives, negatives])
    score = np.random.default_rng(0).normal(truth * shift)
    found = reportgen.evaluate(truth=truth, score=score, threshold=0).metrics["roc_auc"]
    area = stats.mannwhitneyu(score[truth == 1], score[truth == 0]).statistic
    area /= positives * negatives

    def excess(true):
        # Hanley and McNeil's variance, with both sample sizes replaced by their mean.
        mean_size = (positives + negatives) / 2
        q1, q2 = true / (2 - true), 2 * true**2 / (1 + true)
        spread = true * (1 - true) + (mean_size - 1) * (q1 + q2 - 2 * true**2)
        return abs(area - true) - Z * np.sqrt(spread / (positives * negatives))

    low = optimize.brentq(excess, 0, area - 1e-9)
    high = optimize.brentq(excess, area, 1) if area < 1 else 1
    assert (found.method, ends(found)) == ("newcombe", pytest.approx((low, high)))


def test_mean_losses_have_the_standard_error_of_a_mean():
    truth, score = binary_scores(5000)
    found = reportgen.evaluate(truth=truth, score=score).metrics
    losses = {"brier": (score - truth) ** 2, "log_loss": -np.log(np.abs(1 - truth - score))}
    for key, loss in losses.items():
        assert found[key].method == "influence"
        assert standard_error(found[key]) == pytest.approx(stats.sem(loss), rel=0.01)


def test_average_precision_matches_a_bootstrap():
    truth, score = binary_scores(1500)
    found = reportgen.evaluate(truth=truth, score=score).metrics["average_precision"]
    expected = bootstrap_error(sk.average_precision_score, truth, score)
    assert standard_error(found) == pytest.approx(expected, rel=0.12)


def three_classes(n, strengths=(1.0,)):
    """Synthetic truth, and the probabilities of related models."""
    random = np.random.default_rng(0)
    truth, shared = random.choice(3, n, p=[0.5, 0.3, 0.2]), random.normal(size=(n, 3))
    return truth, [
        special.softmax(strength * np.eye(3)[truth] + shared + random.normal(0, 0.5, (n, 3)), 1)
        for strength in strengths
    ]


def test_a_mean_of_areas_matches_a_bootstrap():
    truth, (scores,) = three_classes(1000)

    def area(rows):
        return sk.roc_auc_score(truth[rows], scores[rows], multi_class="ovr")

    found = reportgen.evaluate(truth=truth, score=scores).metrics["roc_auc"]
    assert standard_error(found) == pytest.approx(bootstrap_error(area, np.arange(1000)), rel=0.12)


@pytest.mark.parametrize(
    ("key", "weights"),
    [("kappa", None), ("linear_kappa", "linear"), ("quadratic_kappa", "quadratic")],
)
def test_resampled_kappas_have_fleisss_standard_error(key, weights):
    table = np.array([[500, 120, 30], [90, 300, 80], [20, 70, 190]])
    found = counted(dict(np.ndenumerate(table)), ordinal=True).metrics[key]
    expected = cohens_kappa(table, wt=weights)
    assert found.method == "resampling"
    assert found.value == pytest.approx(expected.kappa)
    assert standard_error(found) == pytest.approx(expected.std_kappa, rel=0.08)


def test_calibration_bins_and_hand_over_points_have_wilsons_interval():
    truth, (scores,) = three_classes(600)
    record = reportgen.evaluate(truth=truth, score=scores).record
    right, confidence = scores.argmax(1) == truth, scores.max(1)
    middle = record.scores.calibration.bins[2]
    inside = (confidence > middle.low) & (confidence <= middle.high)
    assert ends(middle.observed) == pytest.approx(wilson(right[inside].sum(), inside.sum()))
    step = record.scores.handover[8]
    answered = confidence >= step.confidence
    assert ends(step.accuracy) == pytest.approx(wilson(right[answered].sum(), answered.sum()))


def test_the_ece_of_a_calibrated_model_matches_a_simulation():
    truth, score = binary_scores(1000)
    calibration = reportgen.evaluate(truth=truth, score=score).record.scores.calibration
    outcomes = np.random.default_rng(0).random((4000, 1000)) < score
    in_bin = np.eye(10)[(score * 10).astype(int)]
    simulated = np.abs((outcomes - score) @ in_bin).sum(1) / 1000
    assert calibration.ece_by_chance == pytest.approx(simulated.mean(), rel=0.03)
    assert calibration.ece_ceiling == pytest.approx(np.quantile(simulated, 0.975), rel=0.06)


def differences(report):
    return {one.metric: one for one in report.record.differences}


@pytest.mark.parametrize("weighted", [False, True])
def test_a_difference_in_accuracy_has_the_paired_standard_error(weighted):
    truth, scores = three_classes(4000, (1.0, 1.1))
    old, new = (one.argmax(1) for one in scores)
    weight = np.random.default_rng(1).lognormal(size=4000) if weighted else None
    found = differences(reportgen.compare({"a": old, "b": new}, truth=truth, weight=weight))
    change = (new == truth) * 1.0 - (old == truth)
    fit = sm.WLS(change, np.ones(4000), weights=weight if weighted else 1).fit(cov_type="HC0")
    assert standard_error(found["accuracy"]) == pytest.approx(fit.bse[0], rel=0.03)
    assert stats.norm.isf(found["accuracy"].p / 2) == pytest.approx(abs(fit.tvalues[0]), rel=0.03)


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("mcc", sk.matthews_corrcoef),
        ("macro_f1", lambda truth, pred: sk.f1_score(truth, pred, average="macro")),
    ],
)
def test_resampled_differences_match_a_paired_bootstrap(key, oracle):
    truth, scores = three_classes(1500, (1.0, 1.1))
    old, new = (one.argmax(1) for one in scores)
    found = differences(reportgen.compare({"a": old, "b": new}, truth=truth))[key]
    expected = bootstrap_error(lambda y, a, b: oracle(y, b) - oracle(y, a), truth, old, new)
    assert found.method == "resampling-tango"
    assert standard_error(found) == pytest.approx(expected, rel=0.12)
    assert stats.norm.isf(found.p / 2) == pytest.approx(abs(found.value) / expected, rel=0.12)


def test_a_difference_in_mean_loss_has_the_paired_t_tests_interval():
    truth, scores = three_classes(4000, (1.0, 1.03))
    found = differences(reportgen.compare(dict(zip("ab", scores, strict=True)), truth=truth))
    old, new = (-np.log(one[np.arange(4000), truth]) for one in scores)
    expected = stats.ttest_rel(new, old)
    assert found["log_loss"].method == "influence"
    assert ends(found["log_loss"]) == pytest.approx(expected.confidence_interval(), abs=5e-5)
    assert found["log_loss"].p == pytest.approx(expected.pvalue, rel=0.03)


def test_a_slice_gap_has_the_corrected_likelihood_ratio_test():
    cells = {("a", "a", "x"): 70, ("a", "b", "x"): 30, ("a", "a", "y"): 340, ("a", "b", "y"): 60}
    report = counted(cells, labels="a,b,c")
    (gap,) = [finding for finding in report.findings if finding.code == "slice-gap"]
    two_sided = stats.chi2_contingency([[70, 30], [340, 60]], lambda_="log-likelihood").pvalue
    # One-sided, and the smaller of two looks.
    assert gap.values["p"] == pytest.approx(two_sided / 2 * 2)


def test_weights_that_are_equal_within_each_class_leave_each_class_as_it_was():
    truth, pred = (
        np.repeat([1, 1, 0, 0], [78, 22, 30, 170]),
        np.repeat([1, 0, 1, 0], [78, 22, 30, 170]),
    )
    plain = reportgen.evaluate(truth, pred).metrics
    weighted = reportgen.evaluate(truth, pred, weight=np.where(truth, 1, 50)).metrics
    for key in ("recall", "specificity", "balanced_accuracy", "lr_positive"):
        assert ends(weighted[key]) == pytest.approx(ends(plain[key]), abs=1e-3)
    # The weights divide the odds of a right alarm by 50, and multiply those of a right all-clear.
    for key, factor in (("precision", 1 / 50), ("npv", 50)):
        expected = special.expit(special.logit(ends(plain[key])) + np.log(factor))
        assert ends(weighted[key]) == pytest.approx(expected)


def test_an_unseen_miss_weighs_as_an_unflagged_row_does():
    truth, pred = np.repeat([1, 0, 0], [90, 40, 100]), np.repeat([1, 1, 0], [90, 40, 100])
    recall = reportgen.evaluate(truth, pred, weight=np.where(pred, 1, 20)).metrics["recall"]
    assert recall.value == 1
    assert recall.low == pytest.approx(90 / (90 + 20 * Z**2))


def zipf_classes(n):
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 201)
    truth = random.choice(200, n, p=shares / shares.sum())
    return truth, np.where(random.random(n) < 0.7, truth, random.integers(5, size=n))


def test_a_mean_over_very_many_rare_classes_has_no_interval_and_the_page_says_why():
    report = reportgen.evaluate(*zipf_classes(800), require="macro_f1.low >= 0")
    assert (report.metrics["macro_f1"].low, report.metrics["macro_f1"].reason) == (
        None,
        "long-tail",
    )
    assert report.metrics["accuracy"].low is not None
    assert not report.passed
    assert "no interval, since too many classes have too few samples" in words(
        report.to_html("summary")
    )
    assert reportgen.from_record(report.save("a.json")).metrics == report.metrics


def test_a_mean_over_small_classes_spans_its_leave_one_out_correction():
    truth, pred = zipf_classes(6000)
    cells, counts = np.unique(np.column_stack([truth, pred]), axis=0, return_counts=True)

    def macro_f1(weights):
        left = weights > 0
        return sk.f1_score(*cells[left].T, sample_weight=weights[left], average="macro")

    whole = macro_f1(counts)
    bias = sum(
        n * (macro_f1(counts - (np.arange(len(counts)) == at)) - whole)
        for at, n in enumerate(counts)
    )
    sample = LabelSample(Cells(Task(200), *cells.T, Amounts.unweighted(counts * 1.0)))
    assert sample.bias(METRICS["macro_f1"].formula.average) == pytest.approx(bias, rel=0.01)
    estimate = reportgen.evaluate(truth, pred).metrics["macro_f1"]
    assert (estimate.low + estimate.high) / 2 == pytest.approx(whole - bias / 2, abs=0.002)


@pytest.mark.parametrize(("n", "weighted"), [(800, False), (800, True), (200_000, False)])
def test_calibration_in_the_large_and_its_slope_agree_with_a_logistic_regression(n, weighted):
    truth, score = binary_scores(n)
    log_odds = 1.4 * special.logit(score) - 0.5
    weight = np.random.default_rng(1).integers(1, 4, n) if weighted else np.ones(n)
    stated = special.expit(log_odds)
    found = reportgen.evaluate(truth, stated, weight=weight if weighted else None).metrics
    assert found["observed_expected"].value == pytest.approx(weight @ truth / (weight @ stated))
    fits = {
        "calibration_intercept": {"exog": np.ones(n), "offset": log_odds},
        "calibration_slope": {"exog": sm.add_constant(log_odds)},
    }
    for key, terms in fits.items():
        model = sm.GLM(truth, family=sm.families.Binomial(), var_weights=weight, **terms)
        robust = model.fit(cov_type="HC0")
        assert found[key].value == pytest.approx(robust.params[-1], abs=1e-5)
        error = max(robust.bse[-1], model.fit().bse[-1])
        assert standard_error(found[key]) == pytest.approx(error, rel=0.06 if weighted else 1e-3)


def test_the_slope_of_scores_that_separate_the_classes_is_undefined():
    report = reportgen.evaluate([0, 0, 1, 1], [0.0, 0.3, 0.6, 1.0])
    assert report.metrics["calibration_slope"].reason == "no-overlap"
    assert "undefined, since the scores of the two classes do not overlap" in words(
        report.to_html()
    )


def test_one_lucky_positive_shows_nothing_of_an_area_or_of_a_difference_in_it():
    truth, old = np.arange(30) == 0, np.linspace(0.9, 0.1, 30)
    new = np.where(truth, 0.7, old)
    report = reportgen.compare({"old": {"score": old}, "new": {"score": new}}, truth=truth)
    assert report.models["old"].metrics["average_precision"].low <= 1 / 30
    assert report.differences.set_index("metric").verdict["roc_auc"] == "unclear"


def test_average_precision_over_a_long_tail_has_no_interval_and_no_test():
    random = np.random.default_rng(0)
    truth = np.concatenate([np.arange(60), random.integers(0, 5, 200)])
    old, new = (random.dirichlet(np.ones(60), 260) for _ in range(2))
    report = reportgen.compare({"old": {"score": old}, "new": {"score": new}}, truth=truth)
    area = report.models["new"].metrics["average_precision"]
    assert (area.value > 0, area.low, area.reason) == (True, None, "long-tail")
    assert report.differences.set_index("metric").reason["average_precision"] == "long-tail"


def test_classes_that_a_sample_lacks_leave_its_intervals_as_they_are():
    cells = {("a", "a"): 30, ("b", "b"): 25, ("c", "c"): 9, ("a", "c"): 6, ("c", ""): 4}
    own = counted(cells).metrics
    among_others = counted(cells, labels=["x", "a", "y", "b", "c", "z"]).metrics
    for key in ("mcc", "kappa", "macro_f1"):
        assert own[key].low < own[key].value < own[key].high
        assert among_others[key].ends() == pytest.approx(own[key].ends())
