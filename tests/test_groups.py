"""Related rows: how their groups are found, and what they do to intervals and tests."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics as sk
from support import codes, pdf_pages, words

import reportgen
from reportgen.arrow import strings
from reportgen.text.hashing import hashes


def patients(count=60, seed=0, column="patient_id", images=6):
    """Synthetic images of patients, who differ in how hard they are, and two models' scores."""
    random = np.random.default_rng(seed)
    patient = np.arange(count).repeat(random.integers(1, 2 * images, count))
    truth = (random.random(count) < 0.45)[patient] * 1
    frame = pd.DataFrame({column: [f"ZQ{at:06}" for at in patient], "truth": truth})
    for name in ("score", "other"):
        noise = random.normal(size=count)[patient] + 0.5 * random.normal(size=len(patient))
        frame[name] = special.expit(2 * truth - 1 + noise)
    return frame.assign(pred=(frame.score >= 0.5) * 1, site=patient % 3)


def jackknife_error(frame, statistic):
    whole, groups = statistic(frame), frame.patient_id.unique()
    changes = np.array([statistic(frame[frame.patient_id != one]) - whole for one in groups])
    return np.sqrt((len(groups) - 1) / len(groups) * changes @ changes)


def width(estimate):
    return estimate.high - estimate.low


def values_only(report):
    return {key: estimate.value for key, estimate in report.metrics.items()}


def test_values_stay_and_every_interval_widens():
    frame = patients()
    related, independent = (reportgen.evaluate(frame, group=group) for group in (None, "none"))
    assert (related.record.groups.column, related.record.groups.count) == ("patient_id", 60)
    assert independent.record.groups is None
    assert values_only(related) == pytest.approx(values_only(independent))
    for key, estimate in related.metrics.items():
        if estimate.low is not None:
            assert width(estimate) > 1.2 * width(independent.metrics[key]), key


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("accuracy", sk.accuracy_score),
        ("recall", sk.recall_score),
        ("f1", sk.f1_score),
        ("mcc", sk.matthews_corrcoef),
    ],
)
def test_the_width_is_that_of_leaving_out_each_patient(key, oracle):
    frame = patients(300)
    error = jackknife_error(frame, lambda rows: oracle(rows.truth, rows.pred))
    half = width(reportgen.evaluate(frame).metrics[key]) / 2
    assert half == pytest.approx(stats.t.ppf(0.975, 100) * error, rel=0.06)


def test_an_area_has_the_error_of_leaving_out_each_patient():
    frame = patients()
    error = jackknife_error(frame, lambda rows: sk.roc_auc_score(rows.truth, rows.score))
    assert reportgen.evaluate(frame).metrics["roc_auc"].se == pytest.approx(error, rel=0.02)


def test_weights_and_groups_together_give_the_clustered_sandwich():
    frame = patients(400).assign(w=lambda rows: 1 + rows.index % 3)
    right = (frame.truth == frame.pred) * 1.0
    fit = sm.WLS(right, np.ones(len(frame)), weights=frame.w).fit(
        cov_type="cluster", cov_kwds={"groups": frame.patient_id.factorize()[0]}
    )
    accuracy = reportgen.evaluate(frame, weight="w").metrics["accuracy"]
    assert width(accuracy) / 2 == pytest.approx(1.96 * fit.bse.iloc[0], rel=0.05)


def test_copies_of_each_row_tell_no_more_than_the_row():
    once = patients(80, column="id", images=1)[["id", "truth", "pred"]]
    single, stacked = (reportgen.evaluate(pd.concat([once] * times)) for times in (1, 5))
    assert single.record.groups is None
    for key in ("accuracy", "recall", "precision"):
        assert stacked.metrics[key].ends() == pytest.approx(single.metrics[key].ends(), abs=0.005)


def test_no_errors_in_a_few_patients_is_not_many_samples_of_evidence():
    frame = pd.DataFrame({"patient": np.arange(12).repeat(50), "truth": 1, "pred": 1})
    low = reportgen.evaluate(frame).metrics["accuracy"].low
    assert low == pytest.approx(stats.binomtest(12, 12).proportion_ci(method="wilson").low)


@pytest.mark.parametrize(
    ("column", "count", "options", "found"),
    [
        ("Subject ID", 10, {}, True),
        ("speaker", 9, {}, False),
        ("patient", 30, {"slices": "patient"}, False),
        ("index", 30, {}, False),
        ("clinic", 30, {}, False),
        ("clinic", 4, {"group": "clinic"}, True),
        ("clinic", 4, {"id": "clinic"}, True),
    ],
)
def test_which_columns_make_groups(column, count, options, found):
    groups = reportgen.evaluate(patients(count, column=column), **options).record.groups
    assert (groups and (groups.column, groups.count)) == ((column, count) if found else None)


def test_a_person_who_repeats_comes_before_an_id_that_does_not():
    frame = patients().reset_index(names="id")
    assert reportgen.evaluate(frame, id="id").record.groups.column == "patient_id"


def test_a_blank_is_related_to_no_other_and_left_out_rows_do_not_count():
    frame = patients(20)
    blanks = frame[:7].assign(patient_id=["", "NA", None, "nan", "", "", "NULL"])
    unjudged = frame[:3].assign(patient_id="someone else", truth=None)
    report = reportgen.evaluate(pd.concat([frame, blanks, unjudged]))
    assert (report.record.groups.count, report.record.groups.blank) == (20, 7)
    assert "from 20 patients and 7 rows with none" in words(report.to_html())


def test_one_stray_error_does_not_rule_out_a_patient_who_fails_wholly():
    frame = pd.DataFrame({"patient": np.arange(20).repeat(100), "truth": 1, "pred": 1})
    frame.loc[0, "pred"] = 0
    assert not reportgen.evaluate(frame, require="accuracy.low >= 0.95").passed


@pytest.mark.parametrize("count", [40, 1500])
def test_shards_batches_and_the_order_of_rows_change_nothing(count):
    frame = patients(count)
    whole = reportgen.evaluate(frame, slices="site")
    shuffled = frame.sample(frac=1, random_state=0)
    Path("run").mkdir()
    shuffled[:30].to_csv("run/a.csv", index=False)
    shuffled[30:].to_parquet("run/b.parquet", index=False)
    table = pa.Table.from_pandas(shuffled, preserve_index=False)
    batches = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(97))
    for data in ("run", batches):
        report = reportgen.evaluate(data, slices="site")
        assert report.record.groups.count == count
        assert report.flat_metrics() == pytest.approx(whole.flat_metrics())
        pd.testing.assert_frame_equal(report.slices, whole.slices)


def test_folds_keep_the_error_of_many_groups():
    frame = patients(20_000, images=3)
    by_patient = (frame.truth == frame.pred).groupby(frame.patient_id).agg(["sum", "size"])
    accuracy = reportgen.evaluate(frame).metrics["accuracy"]
    residuals = by_patient["sum"] - accuracy.value * by_patient["size"]
    error = np.sqrt(residuals @ residuals) / len(frame)
    assert width(accuracy) / 2 == pytest.approx(1.96 * error, rel=0.1)


def test_past_the_rosters_limit_the_count_is_an_estimate(monkeypatch):
    monkeypatch.setattr("reportgen.tally.groups.ROSTER_ENTRIES", 5000)
    report = reportgen.evaluate(patients(20_000, images=2))
    assert not report.record.groups.exact
    assert report.record.groups.count == pytest.approx(20_000, rel=0.06)
    assert "samples from about" in words(report.to_html("summary"))


def test_binned_scores_keep_their_groups(monkeypatch):
    frame = patients(3000)
    exact = reportgen.evaluate(frame)
    monkeypatch.setattr("reportgen.tally.counts.EXACT_SCORES", 1000)
    binned = reportgen.evaluate(frame)
    assert binned.record.scores.auc_error_bound is not None
    assert (binned.record.groups.count, binned.record.matrix) == (3000, exact.record.matrix)
    assert width(binned.metrics["roc_auc"]) == pytest.approx(
        width(exact.metrics["roc_auc"]), rel=0.4
    )


def test_a_difference_leaves_out_each_patient_from_both_models():
    frame = patients(300)
    report = reportgen.compare(frame, score=["score", "other"], threshold=0.5)
    changes = report.differences.set_index("metric")
    oracles = {
        "accuracy": lambda truth, score: sk.accuracy_score(truth, score >= 0.5),
        "f1": lambda truth, score: sk.f1_score(truth, score >= 0.5),
        "roc_auc": sk.roc_auc_score,
    }
    for key, oracle in oracles.items():
        error = jackknife_error(
            frame, lambda rows, of=oracle: of(rows.truth, rows.other) - of(rows.truth, rows.score)
        )
        assert width(changes.loc[key]) / 2 == pytest.approx(1.98 * error, rel=0.08)


def test_equal_slices_of_related_rows_seldom_raise_an_alarm():
    frames = [patients(45, seed, images=15) for seed in range(30)]
    alarms = {
        group: sum(
            "slice-gap" in codes(reportgen.evaluate(frame, slices="site", group=group))
            for frame in frames
        )
        for group in (None, "none")
    }
    assert alarms[None] <= 3
    assert alarms["none"] >= 20


def test_a_requirement_uses_the_groups():
    frame = patients()
    independent = reportgen.evaluate(frame, group="none").metrics["recall"]
    bar = f"recall.low >= {independent.low - 0.01:.3f}"
    assert reportgen.evaluate(frame, group="none", require=bar).passed
    assert not reportgen.evaluate(frame, require=bar).passed


def test_page_one_names_the_groups_and_no_output_holds_one():
    frame = patients()
    report = reportgen.evaluate(frame, slices="site")
    first, *rest = pdf_pages(report.save("a.pdf"))
    assert f"{len(frame)} samples from 60 patients" in first
    assert "samples from one patient resemble each other" in first
    assert "leaving out one patient at a time" in " ".join(rest)
    outputs = [report.to_html(), report.to_json(), repr(report), report.save("a.md").read_text()]
    assert "ZQ000" not in "".join([first, *rest, *outputs])


def test_tokens_are_grouped_by_their_sequence():
    truth = np.arange(400).reshape(20, 20) % 3
    pred = np.where(np.arange(20)[:, None] < 4, (truth + 1) % 3, truth)
    accuracy = reportgen.evaluate(truth, pred).metrics["accuracy"]
    assert accuracy.ends() == pytest.approx(
        stats.binomtest(16, 20).proportion_ci(method="wilson"), abs=0.01
    )


def test_a_hash_depends_on_the_text_alone():
    texts = ["", "a", "ab", "ba", "patient 1", "patient 2", "é" * 300, "é" * 299 + "è"]
    together = hashes(strings(texts))
    assert len(set(together.tolist())) == len(texts)
    assert [hashes(strings([text]))[0] for text in texts] == together.tolist()
    assert hashes(strings(texts)[2:4]).tolist() == together[2:4].tolist()
