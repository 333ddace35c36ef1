"""Risk scores, net benefit and chosen thresholds, against independent oracles."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, somersd
from sklearn.metrics import f1_score, roc_curve
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from support import SAMPLES, binary_scores, codes, counted, pdf_pages, refusal, words, write

import reportgen

ROWS = st.lists(
    st.tuples(st.integers(0, 1), st.integers(1, 19), st.integers(1, 4)), min_size=4, max_size=60
)


def columns(rows):
    truth, score, weight = np.array(rows).T
    assume(0 < truth.sum() < len(truth))
    return truth, score / 20, weight


@given(ROWS, st.booleans())
def test_gini_and_ks_agree_with_scipy(rows, weighted):
    truth, score, weight = columns(rows)
    metrics = reportgen.evaluate(
        truth=truth, score=score, weight=weight if weighted else None
    ).metrics
    if weighted:
        truth, score = truth.repeat(weight), score.repeat(weight)
    expected = ks_2samp(score[truth == 1], score[truth == 0], method="asymp").statistic
    assert metrics["ks"].value == pytest.approx(expected, abs=1e-12)
    assert metrics["ks"].low <= metrics["ks"].value <= metrics["ks"].high
    if len(set(score)) > 1:
        assert metrics["gini"].value == pytest.approx(somersd(truth, score).statistic, abs=1e-12)
    assert metrics["gini"].low == pytest.approx(2 * metrics["roc_auc"].low - 1)


def test_the_high_end_of_ks_is_newcombes_for_the_two_rates():
    truth, score = binary_scores(400)
    record = reportgen.evaluate(truth=truth, score=score).record
    cut = next(cut for cut in record.scores.cuts if cut.purpose == "best-youden")
    low, high = confint_proportions_2indep(
        cut.tp, cut.tp + cut.fn, cut.fp, cut.fp + cut.tn, "newcomb"
    )
    assert record.metrics["ks"].high == pytest.approx(high)
    assert record.metrics["ks"].low < low


def test_the_tenths_are_those_of_pandas():
    truth, score = binary_scores(2000, share=0.1)
    report = reportgen.evaluate(truth=truth, score=score)
    frame = pd.DataFrame({"truth": truth, "score": score})
    bands = frame.groupby(pd.qcut(score, 10, labels=False))
    events, tenths = bands.truth.sum()[::-1], report.tenths
    assert tenths.n.tolist() == [200] * 10
    assert tenths.events.tolist() == events.tolist()
    for name, how in (("mean_score", "mean"), ("low", "min"), ("high", "max")):
        assert tenths[name].tolist() == pytest.approx(bands.score.agg(how)[::-1].tolist())
    assert tenths.lift.tolist() == pytest.approx((events / 200 / truth.mean()).tolist())
    assert tenths.captured.tolist() == pytest.approx((events.cumsum() / truth.sum()).tolist())
    top = tenths.iloc[0]
    assert (top.observed_low, top.observed_high) == pytest.approx(
        proportion_confint(top.events, 200, method="wilson")
    )
    row = f"200 {top.events:.0f} {top.mean_score:.1%} {top.observed:.1%}"
    assert row in words(report.to_html())


@given(ROWS)
def test_the_tenths_hold_every_sample_and_never_part_a_tie(rows):
    truth, score, weight = columns(rows)
    tenths = reportgen.evaluate(truth=truth, score=score, weight=weight).record.scores.tenths
    assert sum(band.n for band in tenths) == len(rows)
    for band in tenths:
        inside = (score >= band.low) & (score <= band.high)
        assert (band.n, band.events) == (inside.sum(), (weight * truth)[inside].sum())


@given(ROWS)
def test_net_benefit_follows_its_definition(rows):
    truth, score, weight = columns(rows)
    report = reportgen.evaluate(truth=truth, score=score, weight=weight, cost="fp=1,fn=3")
    curve = report.record.scores.decision_curve

    def expected(flagged, risk):
        return np.average(flagged * np.where(truth, 1, -risk / (1 - risk)), weights=weight)

    assert curve.at_cost.risk == 0.25
    assert curve.model == pytest.approx([expected(score >= risk, risk) for risk in curve.risks])
    assert curve.act_on_all == pytest.approx([expected(1, risk) for risk in curve.risks])
    for row in (*curve.listed, curve.at_cost):
        assert row.model.value == pytest.approx(expected(score >= row.risk, row.risk))
        assert row.model.low <= row.model.value <= row.model.high


def test_the_decision_curve_is_shown_only_when_it_was_asked_for():
    truth, score = binary_scores(300)
    for options, is_shown in (
        ({}, False),
        ({"cost": "fp=1,fn=9"}, True),
        ({"vocabulary": "clinical"}, True),
    ):
        said = words(reportgen.evaluate(truth=truth, score=score, **options).to_html())
        assert ("Is the model worth using?" in said) == ("Net benefit (" in said) == is_shown


def test_copies_of_a_patient_narrow_no_new_interval():
    truth, score = binary_scores(150)

    def widths(copies, **options):
        report = reportgen.evaluate(
            truth=truth.repeat(copies),
            score=score.repeat(copies),
            threshold=0.5,
            favourable=1,
            protected={"sex": (np.arange(150) % 2).repeat(copies)},
            **options,
        )
        record, scores = report.record, report.record.scores
        estimates = [
            record.metrics["ks"],
            record.metrics["gini"],
            scores.tenths[3].observed,
            scores.decision_curve.listed[1].model,
            scores.cuts[1].metrics["specificity"],
            min((group.impact_ratio for group in record.fairness), key=lambda ratio: ratio.value),
        ]
        return np.array([estimate.high - estimate.low for estimate in estimates])

    once = widths(1)
    assert (widths(8) < 0.5 * once).all()
    assert widths(8, group=np.arange(150).repeat(8)) == pytest.approx(once, rel=0.15)


@given(ROWS, st.sampled_from([0.5, 0.8, 0.9, 1.0]))
def test_a_target_is_met_with_the_fewest_errors_of_the_other_kind(rows, target):
    truth, score, _ = columns(rows)
    fpr, recall, _ = roc_curve(truth, score, drop_intermediate=False)

    def metrics(aim):
        return reportgen.evaluate(truth=truth, score=score, threshold=aim).metrics

    chosen = metrics(f"sensitivity={target}")
    assert chosen["recall"].value >= target - 1e-9
    assert chosen["fpr"].value == pytest.approx(fpr[recall >= target - 1e-9].min())
    assert metrics("f1")["f1"].value == pytest.approx(
        max(f1_score(truth, score >= cut) for cut in set(score))
    )
    if best := recall[1 - fpr >= target - 1e-9].max():
        chosen = metrics(f"specificity={target:.0%}")
        assert chosen["specificity"].value >= target - 1e-9
        assert chosen["recall"].value == pytest.approx(best)
    else:
        assert "cannot be met" in refusal(metrics, f"specificity={target}")


def test_the_cheapest_and_the_precise_threshold():
    truth, score = binary_scores(300)
    costs = [
        ((score >= cut) & (truth == 0)).sum() + 5 * ((score < cut) & (truth == 1)).sum()
        for cut in score
    ]
    cheapest = reportgen.evaluate(truth=truth, score=score, threshold="cost", cost="fp=1,fn=5")
    assert cheapest.record.cost.total == min(costs)
    assert codes(cheapest) == ["accuracy-misleads", "threshold-picked"]
    precise = reportgen.evaluate(
        truth=truth, score=score, threshold="precision=0.9", require="ppv >= 0.9"
    )
    finds = [truth[score >= cut].sum() for cut in score if truth[score >= cut].mean() >= 0.9]
    assert precise.record.per_class["1"].tp == max(finds)
    assert "The threshold was picked to suit these data" in repr(precise).splitlines()[-1]


def test_each_listed_cut_has_the_intervals_of_a_report_at_that_cut():
    truth, score = binary_scores(300)
    data = {
        "truth": truth,
        "score": score,
        "group": np.arange(300) // 5,
        "weight": 1 + np.arange(300) % 3,
    }
    for cut in reportgen.evaluate(**data).record.scores.cuts:
        metrics = reportgen.evaluate(**data, threshold=cut.threshold).metrics
        for key in ("recall", "specificity", "precision"):
            assert cut.metrics[key].ends() == pytest.approx(metrics[key].ends())


def scores_file(name, seed, change=lambda score: score):
    truth, score = binary_scores(300, seed)
    pd.DataFrame({"truth": truth, "score": change(score)}).to_csv(name, index=False)
    return name


def test_a_threshold_from_other_data_is_fixed_beforehand():
    test, tuning = scores_file("test.csv", 1), scores_file("earlier.csv", 2)
    threshold = reportgen.evaluate(tuning, threshold="recall=0.9").record.scores.threshold
    report = reportgen.evaluate(test, threshold="recall=0.9", tune_on=tuning)
    assert report.record.matrix == reportgen.evaluate(test, threshold=threshold).record.matrix
    assert "threshold-picked" not in codes(report)
    sentence = "was fixed beforehand on “earlier.csv”, to reach a recall of at least 90% there"
    assert sentence in pdf_pages(report.save("a.pdf"))[0]
    assert sentence in words(reportgen.from_record("a.pdf").to_html())
    from_memory = reportgen.evaluate(test, threshold="recall=0.9", tune_on=pd.read_csv(tuning))
    assert from_memory.record.matrix == report.record.matrix
    assert "is an input" in refusal(
        reportgen.evaluate, test, threshold="f1", tune_on=write("[]", "t.json"), output="t.json"
    )


def test_each_model_of_a_comparison_gets_its_own_tuned_threshold():
    tests = [scores_file("a.csv", 1), scores_file("b.csv", 1, np.sqrt)]
    tunings = [scores_file("c.csv", 2), scores_file("d.csv", 2, np.sqrt)]
    record = reportgen.compare(tests, threshold="specificity=0.8", tune_on=tunings).record
    for model, tuning in zip(record.models.values(), tunings, strict=True):
        alone = reportgen.evaluate(tuning, threshold="specificity=0.8").record.scores.threshold
        assert (model.scores.threshold, model.scores.tuned_on.files) == (alone, [tuning])
    assert "once for each input" in refusal(
        reportgen.compare, tests, threshold="f1", tune_on="c.csv"
    )


def test_tuning_that_would_mislead_is_refused():
    test = scores_file("test.csv", 1)
    shuffled = pd.read_csv(test).sample(frac=1, random_state=0)
    assert "the same data" in refusal(reportgen.evaluate, test, threshold="f1", tune_on=shuffled)
    points = scores_file("points.csv", 2, lambda score: 1000 * score)
    assert "another scale" in refusal(reportgen.evaluate, test, threshold="f1", tune_on=points)
    assert "needs an aim" in refusal(reportgen.evaluate, test, threshold=0.5, tune_on=points)
    assert "give the prices" in refusal(reportgen.evaluate, test, threshold="cost")
    assert "recall=0.9" in refusal(reportgen.evaluate, test, threshold="recall=90")


def scorecard(**options):
    truth, risk = binary_scores(500, share=0.2)
    points = (750 - 300 * risk).round()
    return truth, points, reportgen.evaluate(truth=truth, score=points, score_of=0, **options)


def test_a_scorecard_is_cut_and_shown_in_its_own_points():
    truth, points, report = scorecard(threshold=700, show={"text": np.arange(500)})
    assert 700 in points
    assert report.record.per_class["1"].tp == ((points < 700) & (truth == 1)).sum()
    assert report.record.per_class["1"].fp == ((points < 700) & (truth == 0)).sum()
    assert report.tenths.low.iloc[0] == points.min()
    assert report.tenths.high.iloc[-1] == points.max()
    assert all(example.score == points[example.row - 1] for example in report.record.examples)
    said = words(report.to_html())
    assert "when its score is under a threshold of 700" in said
    assert "has the lower score is" in said
    for cut in report.record.scores.cuts:
        assert cut.tp + cut.fp == (points < cut.threshold).sum()
    assert "--threshold 700" in refusal(scorecard, threshold=-700)


def test_the_risk_figures_of_each_slice_are_on_the_page():
    report = reportgen.evaluate(SAMPLES / "loans.csv", slices="channel")
    broker = pd.read_csv(SAMPLES / "loans.csv").query("channel == 'broker'")
    alone, said = reportgen.evaluate(broker).metrics, words(report.to_html())
    row = said[said.index("broker 1,216") :].partition("online")[0]
    for key, places in (("gini", 3), ("ks", 3), ("observed_expected", 2), ("calibration_slope", 2)):
        assert f"{alone[key].value:.{places}f} {alone[key].low:.{places}f} to" in row


def test_gini_is_compared_as_roc_auc_is():
    files = [SAMPLES / "cancer_tree.csv", SAMPLES / "cancer_logistic.csv"]
    report = reportgen.compare(
        files, positive="malignant", primary="gini", require="diff(gini).low > 0"
    )
    rows = report.differences.set_index("metric")
    for end in ("value", "low", "high"):
        assert rows[end]["gini"] == pytest.approx(2 * rows[end]["roc_auc"])
    assert (rows.p["gini"], report.passed) == (rows.p["roc_auc"], True)
    assert reportgen.from_record(report.save("a.json")).record == report.record


@pytest.mark.parametrize(("found", "of"), [(46, 50), (20, 20), (183, 200)])
def test_the_samples_that_are_asked_for_do_settle_a_requirement(found, of):
    def report(times):
        cells = {
            "tp": round(found * times),
            "fn": round((of - found) * times),
            "fp": 0,
            "tn": round(of * times),
        }
        return reportgen.evaluate(cells=cells, require="recall.low >= 0.9")

    (gate,) = report(1).gates
    assert f"about {gate.more_samples:,} more samples would just settle it" in words(
        report(1).to_html()
    )
    growth = 1 + gate.more_samples / (2 * of)
    assert report(1.15 * growth).passed
    assert not report(0.85 * growth).passed


def test_no_samples_are_asked_for_if_the_figure_itself_fails():
    for cells in ("tp=40,fn=10,fp=0,tn=9", "tp=45,fn=5,fp=0,tn=9"):
        (gate,) = reportgen.evaluate(cells=cells, require="recall.low >= 0.9").gates
        assert (gate.passed, gate.more_samples) == (False, None)


@pytest.mark.parametrize(
    ("vocabulary", "tiles", "foreign"),
    [
        (
            "clinical",
            ["Sensitivity", "Specificity", "Positive predictive value", "ROC AUC"],
            ["recall", "precision"],
        ),
        (
            "credit",
            ["Gini coefficient", "KS statistic", "Default rate", "Actual-to-expected"],
            ["recall", "prevalence"],
        ),
    ],
)
def test_a_vocabulary_holds_throughout(vocabulary, tiles, foreign):
    truth, score = binary_scores(400)
    options = {
        "truth": truth,
        "score": score,
        "threshold": 0.3,
        "slices": {"site": np.arange(400) % 3},
    }
    report = reportgen.evaluate(**options, vocabulary=vocabulary, prevalence=0.1, cost="fp=1,fn=4")
    page = report.to_html()
    headline = words(page[page.index('class="tiles') :])
    assert sorted(tiles, key=headline.index) == tiles
    # A definition gives the usual name too, and average precision has no other.
    said = words(re.sub(r'<span class="quiet">\(.*?\)</span>', "", page, flags=re.S))
    said = (said + repr(report) + report.save("a.md").read_text("utf-8")).lower()
    assert [word for word in foreign if word in said.replace("average precision", "")] == []
    plain = reportgen.evaluate(**options, prevalence=0.1, cost="fp=1,fn=4").save("a.json")
    assert reportgen.from_record(plain, vocabulary=vocabulary).to_html() == page


def test_the_credit_vocabulary_is_refused_where_nothing_is_a_default():
    assert "two classes" in refusal(
        reportgen.evaluate, SAMPLES / "digits_bayes.csv", vocabulary="credit"
    )
    approved = {"truth": [1, 0, 1], "pred": [1, 0, 0], "protected": {"sex": list("fmf")}}
    assert "--positive 0" in refusal(
        reportgen.evaluate, **approved, favourable=1, vocabulary="credit"
    )


def test_an_edited_gini_is_refused():
    saved = json.loads(scorecard()[2].to_json())
    gini = saved["metrics"]["gini"]
    gini |= {"value": gini["high"], "part": gini["high"] * gini["whole"]}
    assert "gini does not follow" in refusal(
        reportgen.from_record, write(json.dumps(saved), "a.json")
    )


def test_a_good_loan_is_never_taken_for_a_default():
    truth, points, _ = scorecard()
    options = {"score": points, "score_of": "good", "threshold": 700, "vocabulary": "credit"}
    report = reportgen.evaluate(truth=np.where(truth, "bad", "good"), **options)
    assert report.metrics["prevalence"].value == truth.mean()
    assert "--positive late" in refusal(
        reportgen.evaluate, truth=np.where(truth, "late", "good"), **options
    )


def test_the_slice_that_really_fails_is_the_one_reported():
    cells = {(1, 1, "tiny"): 9, (1, 0, "tiny"): 1, (1, 1, "large"): 750, (1, 0, "large"): 250}
    (gate,) = counted(
        cells | {(0, 0, "large"): 50}, require="recall.low >= 0.8 in every slice"
    ).gates
    assert (gate.slice[1], gate.slices_failed, gate.more_samples) == ("large", 2, None)


def test_a_cheaper_threshold_that_would_fail_a_requirement_says_so():
    report = reportgen.evaluate(
        SAMPLES / "cancer_logistic.csv",
        positive="malignant",
        cost="fp=1,fn=10",
        require="specificity >= 0.9",
    )
    assert (
        "the specificity would be 80.4%, and its requirement would not be met"
        in report.findings[0].text
    )


def test_a_met_requirement_does_not_hide_the_problems():
    options = {"vocabulary": "credit", "threshold": 0.15, "require": "gini >= 0.4"}
    plain = reportgen.evaluate(SAMPLES / "loans.csv", **options)
    by_month = reportgen.evaluate(SAMPLES / "loans.csv", slices="opened:month", **options)
    assert "Even so" not in words(plain.to_html())
    assert "is met. Even so, this report finds 1 problem." in words(by_month.to_html())
