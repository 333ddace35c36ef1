"""Rankings, seeds, history, test sets and requirements, from records alone."""

import re

import numpy as np
import pytest
from experiments import CLASSES, SITE, TRUTH, N, answers, nightly, run_of, sweep
from msgspec.structs import replace
from scipy import stats
from sklearn.metrics import f1_score
from support import binary_scores, pdf_pages, refusal, words

import reportgen
from reportgen.tally.folds import fold_of, lots_of_positions


def ranking(report, test_set=0):
    return report.record.test_sets[test_set].ranking


def standings(report, test_set=0):
    return {entry.name: entry.standing for entry in ranking(report, test_set)}


def said(report):
    return words(report.to_html())


def test_the_first_sentence_names_the_best_and_those_too_close_to_call():
    rights = {"weak": 0.7, "good": 0.85, "nearly": 0.845, "poor": 0.6}
    report = reportgen.runs({name: run_of(right) for name, right in rights.items()})
    assert list(standings(report).items()) == [
        *(("good", "best"), ("nearly", "close"), ("weak", "behind"), ("poor", "behind"))
    ]
    best = f1_score(CLASSES[TRUTH], answers(0.85), average="macro")
    assert ranking(report)[0].value == pytest.approx(best)
    assert (
        f"“good” ranks first, with {best:.1%} on macro F1, but “nearly” is too close to call. "
        "The other 2 runs are clearly behind."
    ) in said(report)
    assert "Variation in training is not covered" in said(report)
    assert "pairing was assumed" in said(report)


def test_ids_confirm_the_pairing_and_ties_share_first_place():
    report = reportgen.runs([run_of(0.8, id=np.arange(N), title=name) for name in "ab"])
    assert standings(report) == {"a": "best", "b": "best"}
    assert "“a” and “b” share first place" in said(report)
    assert "pairing was assumed" not in said(report)


def test_a_difference_is_the_jackknife_of_the_rows_with_room_for_unseen_changes():
    report = reportgen.runs([run_of(0.85, 1), run_of(0.8, 2), run_of(0.7, 3)], primary="accuracy")
    gain = (answers(0.8, 2) == CLASSES[TRUTH]) * 1 - (answers(0.85, 1) == CLASSES[TRUTH])
    fold, tail = fold_of(lots_of_positions(0, N)), 0.025 / 3
    error = np.std([gain[fold != at].mean() for at in range(40)]) * 39**0.5
    z = stats.norm.isf(tail)
    reaches = stats.t.isf(tail, 39) * error, z**2 / (N + z**2)
    gap = ranking(report)[1].from_best
    assert (gap.low, gap.high) == pytest.approx(
        (gain.mean() - np.hypot(*reaches), gain.mean() + max(reaches))
    )


def test_pairing_finds_a_gap_that_records_without_folds_cannot():
    runs = [run_of(0.85, 1), run_of(0.82, 1)]
    assert ranking(reportgen.runs(runs))[1].standing == "behind"
    runs[0].record = replace(runs[0].record, folds=None)
    unpaired = reportgen.runs(runs)
    assert (ranking(unpaired)[1].standing, ranking(unpaired)[1].from_best.paired) == (
        "close",
        False,
    )
    assert "The runs are compared unpaired" in said(unpaired)


def test_a_few_changed_answers_are_never_a_clear_gap():
    pred = answers(0.9)
    worse = pred.copy()
    worse[np.flatnonzero(pred == CLASSES[TRUTH])[:3]] = "fox"
    runs = [reportgen.evaluate(CLASSES[TRUTH], own) for own in (pred, worse)]
    assert ranking(reportgen.runs(runs))[1].standing == "close"


def test_equal_runs_are_seldom_told_apart():
    told_apart = [
        "behind"
        in standings(reportgen.runs([run_of(0.8, 3 * at + own) for own in range(3)])).values()
        for at in range(40)
    ]
    assert sum(told_apart) <= 4


def test_lower_is_better_for_a_loss_and_a_run_without_it_is_not_ranked():
    truth, sharp = binary_scores(800)
    runs = {
        "vague": reportgen.evaluate(truth, score=0.4 + sharp / 5),
        "sharp": reportgen.evaluate(truth, score=sharp),
        "labels": reportgen.evaluate(truth, sharp > 0.5),
    }
    report = reportgen.runs(runs, primary="brier")
    assert standings(report) == {"sharp": "best", "vague": "behind", "labels": "unranked"}
    assert "“labels” cannot be ranked" in said(report)
    assert "No threshold was given for" in said(reportgen.runs(runs, primary="f1"))


def seeded(**rights):
    return [
        run_of(right, seed, meta={"model": name, "seed": seed})
        for name, own in rights.items()
        for seed, right in enumerate(own)
    ]


def test_seeds_are_pooled_and_their_spread_widens_the_test():
    steady = reportgen.runs(seeded(a=[0.85] * 3, b=[0.8] * 3), by="model")
    erratic = reportgen.runs(seeded(a=[0.95, 0.85, 0.75], b=[0.9, 0.8, 0.7]), by="model")
    assert standings(steady) == {"a": "best", "b": "behind"}
    assert standings(erratic) == {"a": "best", "b": "close"}
    values = [
        f1_score(CLASSES[TRUTH], answers(right, seed), average="macro")
        for seed, right in enumerate([0.95, 0.85, 0.75])
    ]
    best = ranking(erratic)[0]
    assert (best.value, best.spread) == pytest.approx((np.mean(values), np.std(values, ddof=1)))
    assert f"{best.value:.1%} ± {100 * best.spread:.1f}" in said(erratic)
    assert "not covered" not in said(erratic)


def test_a_single_run_borrows_the_spread_of_the_others():
    report = reportgen.runs(seeded(a=[0.95, 0.85, 0.75], b=[0.78]), by="model")
    assert standings(report)["b"] == "close"


def test_pooling_is_offered_and_its_mistakes_are_caught():
    runs = seeded(a=[0.85] * 2, b=[0.8] * 2)
    assert "as in --by model." in said(reportgen.runs(runs))
    assert "in place of --by: --by model" in refusal(reportgen.runs, runs, by="seed")
    assert "Did you mean 'model'?" in refusal(reportgen.runs, runs, by="modle")
    mixed = [run_of(0.8, lr, meta={"model": "a", "lr": lr}) for lr in (1, 2)]
    assert "pooled here differ in “lr”" in said(reportgen.runs(mixed, by="model"))
    assert set(standings(reportgen.runs(mixed, by="model+lr"))) == {"a, lr 1", "a, lr 2"}


def test_a_drop_is_marked_and_explained():
    report = nightly([None])
    (result,) = report.record.test_sets
    assert [step.change.verdict for step in result.history[1:]] == ["unclear", "worse", "unclear"]
    assert (result.drop.classes[0].value, result.drop.slices[0].value) == ("fox", "south")
    foxes, broken = TRUTH == 2, np.where((TRUTH == 2) & (SITE == "south"), 0.0, 0.85)
    before, after = (np.sum(own[foxes] == "fox") for own in (answers(0.85, 1), answers(broken, 2)))
    page = pdf_pages(report.save("a.pdf"))
    assert "On 3 December 2026, “night 2” was" in page[0]
    for sentence in (
        "commit went from “c1” to “c2”",
        "lost are in one class, “fox”",
        f"Of its {foxes.sum()} samples, the model found {before} before the drop and {after} after",
        "clearest where site is “south”",
        "still clearly worse than before the drop",
    ):
        assert sentence in said(report)
    assert len(page) <= 4


def test_a_drop_that_was_made_up_for_stays_out_of_the_verdict():
    report = nightly([0.9])
    assert report.record.test_sets[0].drop.recovery == "recovered"
    assert "worse" not in repr(report).partition("Variation")[0]


def test_history_goes_by_date_and_each_configuration_follows_its_own():
    rights = [("a", 0.9, 1), ("b", 0.6, 1), ("a", 0.9, 0), ("b", 0.7, 0)]
    runs = [
        run_of(right, seed + 5 * day, day, meta={"model": name, "seed": seed})
        for name, right, day in rights
        for seed in range(3)
    ]
    report = reportgen.runs(runs, by="model")
    steps = report.record.test_sets[0].history
    assert [(step.name, step.against) for step in steps] == [
        ("a", None),
        ("b", 0),
        ("a", 0),
        ("b", 1),
    ]
    assert [step.change.verdict for step in steps[2:]] == ["unclear", "worse"]
    assert "The results of “b” changed clearly over time" in said(report)


def test_with_one_run_a_day_a_drop_does_not_pass_for_spread():
    runs = [run_of(0.85 - 0.1 * (day > 5), day, day, meta={"model": "a"}) for day in range(10)]
    assert reportgen.runs(runs, by="model").record.test_sets[0].drop.step == 6


def test_other_test_sets_stand_side_by_side():
    runs = [
        run_of(0.9, title="model", meta={"site": "internal"}),
        run_of(0.7, title="model", meta={"site": "external"}, truth=TRUTH[:500]),
    ]
    report = reportgen.runs(runs)
    assert [(own.name, own.n, len(own.ranking)) for own in report.record.test_sets] == [
        *(("internal", N, 1), ("external", 500, 1))
    ]
    assert "2 different test sets, so they are not ranked together" in said(report)
    assert list(report.table().test_set) == ["internal", "external"]


def test_rows_in_another_order_are_not_paired_in_silence():
    report = reportgen.runs([run_of(0.8), run_of(0.8, truth=TRUTH[::-1])])
    assert len(report.record.test_sets) == 2
    assert "make every record with the same --id" in said(report)


@pytest.mark.parametrize("says_so", ["fact", "name", "nothing"])
def test_folds_of_a_cross_validation_get_their_mean_and_spread(says_so):
    def fold(at):
        if says_so == "nothing":
            return run_of(0.8, at, truth=TRUTH[300 * at :][:300], title=f"forest {at}")
        marks = {"title": "forest", "meta": {"fold": at}}
        marks = marks if says_so == "fact" else {"title": f"forest, fold {at}"}
        return run_of(0.8, at, truth=np.sort(TRUTH[:300]), **marks)  # as stratified folds may be

    runs = list(map(fold, range(4)))
    report, values = reportgen.runs(runs), [run.metrics["macro_f1"].value for run in runs]
    (model,) = report.record.cross_validation
    assert (model.name, len(report.record.test_sets)) == ("forest", 4)
    assert (model.mean, model.spread) == pytest.approx((np.mean(values), np.std(values, ddof=1)))
    assert f"the mean macro F1 of “forest” is {model.mean:.1%}" in said(report)


@pytest.mark.parametrize(
    ("requirement", "later", "passed"),
    [
        ("diff(macro_f1).low >= -0.03", [], False),
        ("diff(macro_f1).low >= -0.03", [None], True),
        ("diff(recall[cat]) >= -0.05", [], True),
        ("diff(recall).low >= -0.2 in every class", [], False),
        ("diff(accuracy) >= -0.05 in every site", [], False),
        ("recall[fox] >= 0.7", [], False),
        ("recall[fox] >= 0.7", [0.85], True),
    ],
)
def test_requirements_hold_the_latest_run_against_the_one_before(requirement, later, passed):
    report = nightly(later, require=requirement)
    assert (report.passed, report.gates[0].model) == (passed, f"night {2 + len(later)}")
    assert reportgen.from_record(report.save("a.json")).passed is passed


def test_a_difference_with_no_earlier_run_is_not_met():
    runs = [run_of(0.8), run_of(0.9, day=1, truth=TRUTH[:500])]
    report = reportgen.runs(runs, require="diff(accuracy) >= 0")
    assert not report.passed
    assert "no earlier run has the same test set" in said(report)


def test_pooled_requirements_and_flat_metrics():
    report = sweep({"a": 0.85, "b": 0.7}, require="diff(macro_f1).low >= 0")
    a, b = ranking(report)
    assert report.gates[0].estimate.value == pytest.approx(b.value - a.value)
    flat = report.flat_metrics()
    assert (flat["best/macro_f1"], flat["latest/macro_f1"]) == (a.value, b.value)


def test_figures_that_are_not_alike_are_refused():
    assert "one --level" in refusal(reportgen.runs, [run_of(0.8), run_of(0.8, level=0.9)])
    runs = [reportgen.evaluate([0, 1] * 20, [0, 1, 1, 1] * 10, positive=label) for label in (0, 1)]
    assert "one --positive" in refusal(reportgen.runs, runs, primary="recall")
    assert "recall" not in reportgen.runs(runs).table()
    assert "give macro_f1" in refusal(reportgen.runs, [run_of(0.8)], primary="f1")
    assert "no such slices" in refusal(nightly, require="accuracy > 0.5 in every town")


def test_every_configuration_that_ran_last_night_is_judged_on_its_own_spread():
    runs = [
        run_of(0.5 if (name, day) == ("big", 3) else right, day, day, meta={"model": name})
        for day in range(4)
        for name, right in (("big", 0.9), ("small", 0.8))
    ]
    report = reportgen.runs(runs, by="model", require="diff(accuracy).low >= -0.1")
    assert {gate.model: gate.passed for gate in report.gates} == {"big": False, "small": True}
    assert "“big” does not meet the requirement" in said(report)


def test_a_requirement_covers_each_test_set_of_the_latest_model():
    runs = [run_of(0.6, title="m", truth=TRUTH[:500]), run_of(0.95, day=1, title="m")]
    report = reportgen.runs(runs, require="accuracy >= 0.9")
    assert [gate.passed for gate in report.gates] == [False, True]
    assert "The latest run, “m”, does not meet the requirement." in said(report)


def test_sites_of_one_size_are_no_cross_validation():
    runs = [
        run_of(0.8, truth=TRUTH[300 * at :][:300], title="m", meta={"site": site})
        for at, site in enumerate(["Oslo", "Lagos", "Lima"])
    ]
    assert reportgen.runs(runs).record.cross_validation == []


def test_a_model_that_lacks_a_fold_is_not_ranked_by_its_mean():
    runs = [
        run_of(right, truth=TRUTH[300 * at :][:300], title=name, meta={"fold": at})
        for name, right, folds in (("whole", 0.7, 3), ("partial", 0.9, 2))
        for at in range(folds)
    ]
    report = reportgen.runs(runs)
    assert "Some test sets are missing for “partial”" in said(report)
    assert report.table()[["name", "runs"]].values.tolist() == [["whole", 3], ["partial", 2]]


def test_a_slow_decline_is_in_the_verdict():
    report = reportgen.runs([run_of(0.9 - day / 200, 0, day) for day in range(20)])
    assert "The latest, “run 20”, is among those that are clearly behind." in said(report)


def test_a_copy_is_no_second_seed_and_titles_can_pool():
    runs = [run_of(0.8, seed, title="a", meta={"seed": seed}) for seed in (1, 2, 2)]
    assert "counted twice" in refusal(reportgen.runs, runs)
    assert list(reportgen.runs(runs[:2], by="title").table().runs) == [2]
    opened = reportgen.from_record(reportgen.runs(runs[:2], by="title").save("a.pdf"))
    assert "not shown" not in said(opened)


def test_a_run_that_is_only_listed_later_has_not_dropped():
    page = said(reportgen.runs({"large": run_of(0.85), "small": run_of(0.6)}))
    assert "Where “small” does worse than “large”" in page
    assert not re.search(r"\b(drop|falls?|Before)\b", page.split("Data and method")[0])
