"""Reading scores, and what is measured on them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as sk
from support import binary_scores, record_of, refusal

import reportgen

TRUTH, SCORE = binary_scores(200)
PRED = (SCORE >= 0.5).astype(int)
AUC = sk.roc_auc_score(TRUTH, SCORE)
NAMES = np.array(["benign", "malignant"])


def values(report, *keys):
    return [report.metrics[key].value for key in keys]


@given(
    st.lists(
        st.tuples(st.integers(0, 1), st.integers(0, 10), st.integers(0, 3)), min_size=2, max_size=40
    ),
    st.booleans(),
)
def test_two_classes_agree_with_scikit_learn(rows, weighted):
    truth, tenths, weight = map(np.array, zip(*rows, strict=True))
    score, weight = tenths / 10, weight * 0.7 if weighted else None
    assume(len(set(truth[weight > 0] if weighted else truth)) == 2)
    assume(set(tenths) - {0, 10})  # scores of just 0 and 1 are predictions
    report = reportgen.evaluate(truth=truth, score=score, weight=weight)
    oracles = (sk.roc_auc_score, sk.average_precision_score, sk.brier_score_loss, sk.log_loss)
    expected = [oracle(truth, score, sample_weight=weight) for oracle in oracles]
    assert values(report, "roc_auc", "average_precision", "brier", "log_loss") == pytest.approx(
        expected
    )
    for cut in report.record.scores.cuts:
        table = sk.confusion_matrix(truth, score >= cut.threshold, sample_weight=weight)
        assert [cut.tn, cut.fp, cut.fn, cut.tp] == pytest.approx(table.ravel())
    precision, recall, _ = sk.precision_recall_curve(truth, score, sample_weight=weight)
    best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300))
    assert report.record.scores.cuts[1].f1 == pytest.approx(best)
    report.to_json()


@given(st.integers(0, 10**6), st.integers(3, 7), st.booleans())
def test_many_classes_agree_with_scikit_learn(seed, classes, weighted):
    random = np.random.default_rng(seed)
    truth = random.integers(0, classes, 20)  # so few that classes are often absent
    present = np.unique(truth)
    assume(len(present) > 2)
    score = softmax(random.integers(0, 3, (20, classes)) + np.eye(classes)[truth], axis=1)
    options = {"sample_weight": random.random(20) + 0.1 if weighted else None}
    report = reportgen.evaluate(
        truth=truth, score=score, labels=range(classes), weight=options["sample_weight"]
    )
    expected = [
        np.mean([oracle(truth == label, score[:, label], **options) for label in present])
        for oracle in (sk.roc_auc_score, sk.average_precision_score)
    ]
    assert values(report, "roc_auc", "average_precision") == pytest.approx(expected)
    options["labels"] = list(range(classes))
    assert values(report, "brier", "log_loss", "top_2_accuracy") == pytest.approx(
        [
            oracle(truth, score, **options)
            for oracle in (sk.brier_score_loss, sk.log_loss, sk.top_k_accuracy_score)
        ]
    )


def test_whole_weights_give_the_values_of_repeated_rows():
    times = np.arange(200) % 4
    keys = ("roc_auc", "average_precision", "brier", "log_loss", "ece", "f1")
    repeated = reportgen.evaluate(truth=TRUTH.repeat(times), score=SCORE.repeat(times))
    for option in ("weight", "count"):
        found = reportgen.evaluate(truth=TRUTH, score=SCORE, **{option: times})
        assert values(found, *keys) == pytest.approx(values(repeated, *keys))
    assert found.metrics["roc_auc"].se == pytest.approx(repeated.metrics["roc_auc"].se)


def test_the_standard_error_is_delongs():
    score = SCORE.round(1)
    wins = (np.sign(score[TRUTH == 1, None] - score[TRUTH == 0]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert reportgen.evaluate(truth=TRUTH, score=score).metrics["roc_auc"].se == pytest.approx(
        variance**0.5
    )


@pytest.mark.parametrize("bins", [10, 7])
def test_ece_uses_equal_bins_closed_on_the_right(bins):
    score = SCORE.round(1)
    place = np.array([min(at for at in range(bins) if one <= (at + 1) / bins) for one in score])
    expected = sum(abs((score - TRUTH)[place == at].sum()) for at in range(bins)) / len(score)
    assert values(reportgen.evaluate(truth=TRUTH, score=score, bins=bins), "ece") == pytest.approx(
        [expected]
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"score": SCORE},
        {"score": 1 - SCORE},
        {"prediction_score": np.maximum(SCORE, 1 - SCORE)},
        {"probability": np.maximum(SCORE, 1 - SCORE)},
        {"prob_benign": 1 - SCORE},
        {".pred_malignant": SCORE, ".pred_benign": 1 - SCORE},
        {"malignant": SCORE, "other": SCORE / 3, "benign": 1 - SCORE},
        {"probs": np.column_stack([1 - SCORE, SCORE])},
        {"probs": [f"[{1 - one} {one}]" for one in SCORE]},
        {"proba": [f"{one * 100:.9f}%".replace(".", ",") for one in SCORE]},
    ],
    ids=lambda columns: next(iter(columns)),
)
@pytest.mark.parametrize("positive", [None, "malignant", "benign"])
def test_every_form_of_score_gives_the_same_area(columns, positive):
    report = reportgen.evaluate(
        {"truth": NAMES[TRUTH], "pred": NAMES[PRED], **columns}, positive=positive
    )
    assert values(report, "roc_auc", "brier") == pytest.approx(
        [AUC, sk.brier_score_loss(TRUTH, SCORE)]
    )


def test_tiny_scores_of_the_other_class_keep_their_order():
    frame = {
        "truth": [1, 1, 0, 1, 0, 0],
        "pred": [1, 1, 1, 1, 1, 0],
        "p0": [1e-30, 1e-28, 1e-25, 1e-22, 1e-20, 0.9],
    }
    assert values(reportgen.evaluate(frame), "roc_auc") == pytest.approx([8 / 9])


def test_scores_are_never_flipped_to_fit_the_truth():
    report = reportgen.evaluate(truth=1 - TRUTH, score=SCORE)
    assert values(report, "roc_auc") == pytest.approx([1 - AUC])
    assert "reversed-scores" in [finding.code for finding in report.findings]


def test_scores_that_nothing_explains_are_a_question():
    assert "--positive" in refusal(reportgen.evaluate, {"truth": NAMES[TRUTH], "score": SCORE})
    assert "--score prob" in refusal(
        reportgen.evaluate, {"truth": TRUTH, "pred": PRED, "score": SCORE, "prob": SCORE}
    )


@pytest.mark.parametrize(
    ("name", "column", "option"),
    [
        ("prob_1", 1 - SCORE, "score"),
        ("s", np.maximum(SCORE, 1 - SCORE), "score"),
        ("s", SCORE, "confidence"),
    ],
)
def test_a_named_column_that_contradicts_the_predictions_is_refused(name, column, option):
    assert f"'{name}'" in refusal(
        reportgen.evaluate, {"truth": TRUTH, "pred": PRED, name: column}, **{option: name}
    )


def test_a_found_column_that_fits_no_reading_is_left_unused():
    report = reportgen.evaluate({"truth": TRUTH, "pred": PRED, "score": np.arange(200) % 7})
    assert "roc_auc" not in report.metrics
    assert "looked like scores but was not used" in report.to_html()


def test_features_named_like_classes_are_not_scores():
    record = reportgen.evaluate({"0": SCORE, "1": SCORE[::-1], "truth": TRUTH, "pred": PRED}).record
    assert record.scores is None
    assert list(record.provenance.roles) == ["truth", "pred"]


def test_a_confidence_among_many_classes_gives_no_area():
    right = np.arange(200) % 5 > 0
    truth = np.arange(200) % 3
    report = reportgen.evaluate(truth=truth, pred=(truth + ~right) % 3, confidence=SCORE)
    assert "roc_auc" not in report.metrics
    for step in report.record.scores.handover:
        answered = step.confidence <= SCORE
        assert (step.answered, step.accuracy.value) == pytest.approx(
            (answered.mean(), right[answered].mean())
        )


def test_predictions_come_from_scores():
    assert record_of("y,score\n1,0.3\n0,0.29\n", threshold=0.3).matrix == {
        "0": {"0": 1},
        "1": {"1": 1},
    }
    assert record_of("y,pred,score\n1,1,0.6\n0,0,0.4\n", threshold=0.7).matrix["1"] == {"0": 1}
    assert record_of("y,pred\n1,0.6\n0,0.4\n").scores.predictions == "default"
    logits = record_of("y,score\n1,7\n1,3\n0,2\n0,1.5\n")
    assert (logits.scores.predictions, logits.metrics["accuracy"].value) == ("youden", 1)
    assert "brier" not in logits.metrics
    top = record_of("y,prob_c,prob_a,prob_b,prob_d\na,.1,.7,.2,0\nb,.1,.1,.2,.6\nc,.8,.1,.1,0\n")
    assert top.matrix == {"a": {"a": 1}, "b": {"d": 1}, "c": {"c": 1}}


def test_two_logits_are_compared_with_each_other():
    shift = np.random.default_rng(0).normal(size=200) * 9
    logits = np.log(np.column_stack([1 - SCORE, SCORE])) + shift[:, None]
    report = reportgen.evaluate(truth=TRUTH, score=logits)
    assert values(report, "roc_auc", "accuracy") == pytest.approx([AUC, np.mean(PRED == TRUTH)])


def test_a_list_in_scikit_learns_order_is_not_misread():
    names = np.array(["B", "a", "c"])  # sorted by code point, which is not the natural order
    truth = np.arange(30) % 3
    score = softmax(np.eye(3)[truth] * 3, axis=1)
    assert values(
        reportgen.evaluate(truth=names[truth], pred=names[truth], score=score), "roc_auc"
    ) == [1]
    assert "in doubt" in refusal(reportgen.evaluate, truth=names[truth], score=score)


def test_a_blank_score_leaves_only_the_score_metrics():
    record = record_of("y,pred,score\n1,1,0.9\n0,0,0.2\n1,0,\n0,0,NA\n")
    assert (record.n, record.scores.n, record.metrics["roc_auc"].value) == (4, 2, 1)
    assert record_of("y,score\n1,0.9\n0,0.2\n1,\n").matrix["1"] == {"1": 1, "": 1}


def test_the_cheapest_cut_and_the_prevalence():
    record = reportgen.evaluate(truth=TRUTH, score=SCORE, cost="fp=1,fn=5", prevalence=0.01).record
    costs = [
        ((cut <= SCORE) & (TRUTH == 0)).sum() + 5 * ((cut > SCORE) & (TRUTH == 1)).sum()
        for cut in SCORE
    ]
    assert record.scores.cuts[-1].cost == min(costs)
    recall, fpr = PRED[TRUTH == 1].mean(), PRED[TRUTH == 0].mean()
    assert record.population.precision.value == pytest.approx(
        0.01 * recall / (0.01 * recall + 0.99 * fpr)
    )
    assert (record.population.size, record.population.fp) == (1000, round(990 * fpr))


def test_a_report_does_not_grow_with_the_number_of_scores():
    small, large = (
        reportgen.evaluate(truth=t, score=s) for t, s in map(binary_scores, (1000, 300_000))
    )
    assert len(large.to_html()) < 1.15 * len(small.to_html())
    assert len(large.to_json()) < 1.3 * len(small.to_json())


def test_showing_or_slicing_by_a_column_leaves_its_role_alone():
    frame = {"truth": TRUTH, "pred": (SCORE > 0.85) * 1, "score": SCORE}
    plain = reportgen.evaluate(frame).metrics
    assert reportgen.evaluate(frame, slices="pred", show=["pred", "score"]).metrics == plain


def test_a_frame_of_scores_is_matched_by_name():
    score = pd.DataFrame({"malignant": SCORE, "benign": 1 - SCORE})
    assert values(reportgen.evaluate(truth=NAMES[TRUTH], score=score), "roc_auc") == pytest.approx(
        [AUC]
    )


def test_two_true_classes_of_three_still_take_the_top_class():
    record = reportgen.evaluate(
        truth=[0, 1, 1], score=[[0.45, 0.3, 0.25], [0.3, 0.45, 0.25], [0.1, 0.2, 0.7]]
    ).record
    assert (record.task, record.matrix) == ("binary", {"0": {"0": 1}, "1": {"1": 1, "2": 1}})


def test_an_order_of_scores_that_could_be_another_is_refused():
    assert "in doubt" in refusal(
        reportgen.evaluate, truth=["1", "2", "10"], score=np.eye(3)[[0, 2, 1]]
    )
    assert "--labels" in refusal(reportgen.evaluate, truth=[1, 2, 3], score=np.eye(4)[:3])


def test_grades_keep_their_order_beside_scikit_learns_classes():
    truth = pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], ordered=True)
    options = {"score": np.eye(3)[[1, 2, 0]] * 0.7 + 0.1, "ordinal": True}
    report = reportgen.evaluate(truth=truth, labels=["high", "low", "mid"], **options)
    assert (report.record.labels, *values(report, "accuracy")) == (["low", "mid", "high"], 1)
    assert "in doubt" in refusal(
        reportgen.evaluate, truth=list(truth), labels=truth.categories, **options
    )


def test_calibration_does_not_depend_on_how_probabilities_are_written():
    score = SCORE.round(1)
    forms = {
        "prob_1": score,
        "prob_0": (1 - score).round(1),
        "confidence": np.maximum(score, 1 - score).round(1),
    }
    found = [
        values(reportgen.evaluate({"y": TRUTH, "pred": score > 0.5, name: one}), "ece")[0]
        for name, one in forms.items()
    ]
    assert found == pytest.approx([found[0]] * 3)


def test_a_large_array_of_scores_keeps_its_rows_and_names_a_bad_one():
    random = np.random.default_rng(0)
    truth, scores = random.integers(100, size=6000), random.dirichlet(np.ones(100), 6000)
    report = reportgen.evaluate(truth=truth, score=scores)
    expected = -np.log(scores[np.arange(6000), truth]).mean()
    assert report.metrics["log_loss"].value == pytest.approx(expected)
    scores[5499, 7] = np.inf
    assert "row 5500" in refusal(reportgen.evaluate, truth=truth, score=scores)
