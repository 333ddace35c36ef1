"""Label metrics against scikit-learn, and their intervals against statsmodels."""

import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint
from support import counted

import reportgen
from reportgen.metrics.catalogue import METRICS

rows = st.integers(2, 5).flatmap(
    lambda classes: st.lists(
        st.tuples(st.integers(0, classes - 1), st.integers(0, classes - 1), st.integers(1, 4)),
        min_size=1,
        max_size=40,
    )
)


def evaluate(truth, pred, **options):
    return reportgen.evaluate(truth=truth, pred=pred, labels=sorted({*truth, *pred}), **options)


def oracle(truth, pred, weight):
    weighted = {"sample_weight": weight}
    with warnings.catch_warnings(action="ignore"):
        found = {
            "accuracy": sk.accuracy_score(truth, pred, **weighted),
            "balanced_accuracy": sk.balanced_accuracy_score(truth, pred, **weighted),
            "mcc": sk.matthews_corrcoef(truth, pred, **weighted),
            "kappa": sk.cohen_kappa_score(truth, pred, **weighted),
            "linear_kappa": sk.cohen_kappa_score(truth, pred, weights="linear", **weighted),
            "quadratic_kappa": sk.cohen_kappa_score(truth, pred, weights="quadratic", **weighted),
            "mae": sk.mean_absolute_error(truth, pred, **weighted),
            "mean_error": np.average(np.subtract(pred, truth), weights=weight),
            "majority_baseline": np.bincount(truth, weight).max() / sum(weight),
        }
        for average in ("macro", "weighted"):
            scores = sk.precision_recall_fscore_support(truth, pred, average=average, **weighted)
            keys = [f"{average}_{key}" for key in ("precision", "recall", "f1")]
            found |= dict(zip(keys, scores[:3], strict=True))
    if len(set(truth)) == 1 or len(set(pred)) == 1:
        found["mcc"] = np.nan  # scikit-learn says 0
    return found


def assert_same(estimate, expected):
    if np.isnan(expected):
        assert estimate.value is None
        assert estimate.reason
    else:
        assert estimate.value == pytest.approx(expected, abs=1e-12)
        assert estimate.low <= estimate.value <= estimate.high


def test_the_reference_example(dogs):
    values = {key: estimate.value for key, estimate in dogs.metrics.items()}
    expected = {"accuracy": 0.5, "majority_baseline": 0.6, "precision": 4 / 7, "recall": 4 / 6}
    expected |= {"f1": 8 / 13, "specificity": 1 / 4, "npv": 1 / 3, "fpr": 3 / 4, "fnr": 1 / 3}
    expected |= {"lr_positive": 8 / 9, "lr_negative": 4 / 3, "selection_rate": 0.7}
    assert {key: values[key] for key in expected} == pytest.approx(expected)
    assert dogs.per_class.loc["Not a dog", ["precision", "recall", "f1"]].tolist() == pytest.approx(
        [1 / 3, 1 / 4, 2 / 7]
    )
    assert dogs.confusion_matrix.to_numpy().tolist() == [[4, 2], [3, 1]]


@given(rows, st.sampled_from([None, 0.37]))
def test_values_agree_with_scikit_learn(rows, unit):
    truth, pred, steps = map(list, zip(*rows, strict=True))
    weight = [step * unit for step in steps] if unit else None
    report = evaluate(truth, pred, weight=weight, ordinal=True)
    for key, expected in oracle(truth, pred, weight or [1] * len(truth)).items():
        assert_same(report.metrics[key], expected)
    expected = sk.precision_recall_fscore_support(
        truth, pred, average=None, sample_weight=weight, zero_division=np.nan
    )
    tables = sk.multilabel_confusion_matrix(truth, pred, sample_weight=weight)
    for at, result in enumerate(report.record.per_class.values()):
        for estimate, values in zip(
            (result.precision, result.recall, result.f1), expected, strict=False
        ):
            assert_same(estimate, values[at])
        assert [result.tn, result.fp, result.fn, result.tp] == pytest.approx(
            tables[at].ravel(), abs=1e-9
        )


@given(rows, st.randoms())
def test_row_order_changes_nothing(rows, random):
    shuffled = random.sample(rows, len(rows))
    first, second = (evaluate(*[*zip(*one, strict=True)][:2]).record for one in (rows, shuffled))
    assert (first.metrics, first.per_class, first.matrix) == (
        second.metrics,
        second.per_class,
        second.matrix,
    )


@given(rows)
def test_counts_and_whole_weights_are_repeated_rows(rows):
    truth, pred, times = map(np.array, zip(*rows, strict=True))
    repeated = evaluate(truth.repeat(times), pred.repeat(times))
    assert evaluate(truth, pred, count=times).metrics == repeated.metrics
    weighted = evaluate(truth, pred, weight=times)
    assert weighted.record.n == len(rows)
    for key, estimate in repeated.metrics.items():
        assert weighted.metrics[key].value == pytest.approx(estimate.value)


@given(st.integers(0, 200), st.integers(0, 200), st.sampled_from([0.8, 0.95, 0.99]))
def test_shares_have_wilson_intervals(right, wrong, level):
    assume(right + wrong and (min(right, wrong) != 1 or right + wrong <= 10))
    found = counted({(1, 1): right, (1, 0): wrong}, level=level).metrics["recall"]
    expected = proportion_confint(right, right + wrong, 1 - level, "wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


def test_a_single_error_gets_the_poisson_bound():
    found = counted({(1, 1): 99, (1, 0): 1}).metrics["recall"]
    assert found.low == pytest.approx(proportion_confint(99, 100, method="wilson")[0])
    assert found.high == pytest.approx(1 + np.log(0.95) / 100)


def test_f1_is_wilson_on_the_jaccard_index(dogs):
    ends = [2 * end / (1 + end) for end in proportion_confint(4, 9, method="wilson")]
    assert [dogs.metrics["f1"].low, dogs.metrics["f1"].high] == pytest.approx(ends)


@pytest.mark.parametrize("classes", [2, 10])
@pytest.mark.parametrize("size", [1, 10**9])
def test_a_perfect_model_still_has_intervals_with_width(classes, size):
    report = counted({(label, label): size for label in range(classes)}, ordinal=True)
    defined = [one for one in report.metrics.values() if one.value is not None]
    assert len(defined) > 15
    assert all(one.low < one.high for one in defined)


def test_resampled_intervals_match_a_bootstrap_of_rows():
    random = np.random.default_rng(0)
    truth = random.choice(4, 2000, p=[0.6, 0.2, 0.1, 0.1])
    pred = np.where(random.random(2000) < 0.7, truth, random.integers(4, size=2000))
    draws = [
        sk.f1_score(truth[rows], pred[rows], average="macro")
        for rows in random.integers(2000, size=(300, 2000))
    ]
    found = evaluate(truth, pred).metrics["macro_f1"]
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.std(draws), rel=0.12)


def test_weights_widen_intervals_and_their_scale_does_not_matter():
    truth, pred = np.arange(400) % 2, np.arange(400) % 3 % 2
    weight = np.random.default_rng(0).lognormal(size=400)
    plain, small, large = (
        evaluate(truth, pred, weight=w).metrics for w in (None, weight, weight * 1000)
    )
    for key in ("accuracy", "macro_f1"):
        assert small[key].high - small[key].low > 1.3 * (plain[key].high - plain[key].low)
        assert (small[key].low, small[key].high) == pytest.approx(
            (large[key].low, large[key].high), rel=0.01
        )


def test_billions_do_not_overflow():
    cells = {(0, 0): 9, (0, 1): 1, (1, 0): 2, (1, 1): 6}
    huge = counted({pair: n * 10**9 for pair, n in cells.items()})
    assert huge.record.n == 18 * 10**9
    assert huge.metrics["mcc"].value == pytest.approx(52 / np.sqrt(10 * 8 * 11 * 7))


def test_a_missing_prediction_is_an_answer_that_is_never_right():
    truth, pred = list("aaabbbcc"), ["a", "", "b", "b", "b", "", "c", "c"]
    report = reportgen.evaluate(truth=truth, pred=pred)
    assert report.record.labels == ["a", "b", "c"]
    assert report.metrics["mcc"].value == pytest.approx(sk.matthews_corrcoef(truth, pred))
    assert report.metrics["kappa"].value == pytest.approx(sk.cohen_kappa_score(truth, pred))
    assert report.record.per_class["c"].tn == 4
    assert report.confusion_matrix[""].tolist() == [1, 1, 0]


def test_blanks_and_strays_are_not_true_negatives():
    report = counted({("yes", "yes"): 5, ("no", "no"): 1, ("no", ""): 5, ("no", "unsure"): 4})
    assert report.record.task == "binary"
    assert [report.metrics[key].value for key in ("specificity", "fpr", "precision")] == [
        0.1,
        0.9,
        1,
    ]


def test_ordinal_text_needs_an_order_and_follows_it():
    cells = {("low", "high"): 1, ("mid", "mid"): 2, ("high", ""): 1}
    with pytest.raises(reportgen.ReportgenError, match="labels="):
        counted(cells, ordinal=True)
    found = counted(cells, ordinal=True, labels="low,mid,high").metrics
    assert [found[key].value for key in ("mae", "within_one", "mean_error")] == [1, 0.5, 0]


@given(st.integers(0, 10**6), st.integers(2, 6), st.booleans())
def test_multilabel_agrees_with_scikit_learn(seed, labels, weighted):
    random = np.random.default_rng(seed)
    truth, pred = random.random((2, 25, labels)) < 0.35
    score, weight = (
        random.integers(0, 9, truth.shape) / 8,
        random.random(25) + 0.1 if weighted else None,
    )
    assume(truth.any(axis=0).all())
    columns = {"true": truth, "pred": pred, "score": score}
    frame = {
        f"{kind}_l{at}": values[:, at] for kind, values in columns.items() for at in range(labels)
    }
    found = reportgen.evaluate(frame, weight=weight).metrics
    options = {"sample_weight": weight}
    assert_same(found["subset_accuracy"], sk.accuracy_score(truth, pred, **options))
    assert_same(found["hamming_loss"], sk.hamming_loss(truth, pred, **options))
    assert_same(found["roc_auc"], sk.roc_auc_score(truth, score, **options))
    for average in ("micro", "macro", "weighted"):
        expected = sk.precision_recall_fscore_support(
            truth, pred, average=average, zero_division=0, **options
        )
        for key, value in zip(("precision", "recall", "f1"), expected, strict=False):
            assert_same(found[f"{average}_{key}"], value)
    assert found.keys() <= METRICS.keys()


def test_stray_answers_do_not_open_a_macro_interval_wide():
    cells = {(one, one): 1200 for one in "abc"} | {("a", str(at)): 1 for at in range(30)}
    assert counted(cells).metrics["macro_f1"].high < 0.25


def test_wildly_uneven_weights_still_give_intervals():
    report = evaluate([0, 0, 1, 2], [0, 1, 1, 2], weight=[1e6, 1e-3, 1e-3, 1e-3])
    assert all(
        0 <= one.specificity.low <= one.specificity.high for one in report.record.per_class.values()
    )


def test_weights_too_small_to_multiply_are_refused():
    with pytest.raises(reportgen.ReportgenError, match="Multiply them all"):
        evaluate([0, 0, 1, 1], [0, 1, 1, 1], weight=[1e-200] * 4)
    report = evaluate([0, 0, 1, 1], [0, 1, 1, 1], weight=[1e-60] * 4)
    assert report.flat_metrics()["mcc"] == pytest.approx(3**-0.5)
