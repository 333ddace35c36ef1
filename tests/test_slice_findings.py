"""Slices are judged within each class, and on their ranking and calibration."""

import numpy as np
import pytest
from scipy import special
from support import codes, counted, words

import reportgen


def site(name, positives, negatives, recall, specificity):
    found, cleared = round(positives * recall), round(negatives * specificity)
    counts = {
        (1, 1): found,
        (1, 0): positives - found,
        (0, 0): cleared,
        (0, 1): negatives - cleared,
    }
    return {(*cell, name): n for cell, n in counts.items()}


def gaps(report):
    return [finding.values for finding in report.findings if finding.code == "slice-gap"]


def test_more_positives_is_a_mix_of_classes_and_no_gap():
    report = counted(
        site("screening", 200, 3800, 0.6, 0.95) | site("referral", 700, 1300, 0.6, 0.95)
    )
    assert [(finding.code, finding.severity) for finding in report.findings] == [
        ("case-mix", "note")
    ]
    assert "accuracy is 82.8%, against 93.3% on the other samples" in words(report.to_html())


def test_a_gap_is_found_even_where_the_mix_hides_it_from_accuracy():
    report = counted(site("a", 1000, 1000, 0.8, 0.95) | site("b", 200, 3800, 0.5, 0.95))
    accuracies = report.slices.set_index("value").accuracy
    assert accuracies["b"] > accuracies["a"]
    assert [(gap["value"], gap["metric"], gap["rest"]) for gap in gaps(report)] == [
        ("b", "fnr", pytest.approx(0.2))
    ]


def test_more_misses_and_fewer_false_alarms_names_both_groups():
    report = counted(site("north", 500, 500, 0.6, 0.95) | site("south", 500, 500, 0.9, 0.8))
    said = words(report.to_html())
    assert (
        "misses more where group0 is “north”, and raises more false alarms where "
        "group0 is “south”" in said
    )
    assert "is only 5.0% (25 of 500) in that group, and 20.0% outside it" in said
    assert "worse" not in said.partition("Where the predictions went")[0]


def test_many_classes_are_compared_at_the_slices_own_mix():
    def cells(place, hard, errors):
        sizes = {label: hard if label < 15 else 100 - hard for label in range(30)}
        wrong = {label: round(n * (errors + 0.3 * (label < 15))) for label, n in sizes.items()}
        return {(label, label, place): n - wrong[label] for label, n in sizes.items()} | {
            (label, (label + 1) % 30, place): n for label, n in wrong.items()
        }

    assert "case-mix" in codes(counted(cells("a", 80, 0.1) | cells("b", 20, 0.1)))
    assert not gaps(counted(cells("a", 80, 0.1) | cells("b", 20, 0.1)))
    report = counted(cells("a", 80, 0.1) | cells("b", 20, 0.25))
    assert [gap["value"] for gap in gaps(report)] == ["b"]
    assert "accuracy is 69.0%. With the same mix of classes it would be 84.0%" in words(
        report.to_html()
    )


def test_one_class_that_fails_in_one_slice_is_named():
    cells = {(name, name, place): 200 for name in ("cat", "dog", "fox") for place in "xy"}
    report = counted(cells | {("fox", "fox", "y"): 10, ("fox", "dog", "y"): 10})
    assert "the recall of “fox” is 50.0%, against 100% where group0 is “x”" in words(
        report.to_html()
    )


def risks(n, spread, off_by=1.0, seed=0):
    """Synthetic outcomes of a rare event, and risks that are `off_by` times the true ones."""
    random = np.random.default_rng(seed)
    true = special.expit(-3 + spread * random.normal(size=n))
    return (random.random(n) < true) * 1, np.minimum(true * off_by, 0.999)


def in_sites(*parts):
    truth, score = map(np.concatenate, zip(*parts, strict=True))
    names = np.repeat(list("abc"), [len(part[0]) for part in parts])
    return reportgen.evaluate(truth, score, slices={"site": names})


def test_a_slice_that_ranks_worse_is_found_though_no_score_reaches_the_cut():
    report = in_sites(risks(4000, 1.3), risks(4000, 1.3, seed=1), risks(4000, 0.5, seed=2))
    assert [(gap["value"], gap["metric"]) for gap in gaps(report)] == [("c", "roc_auc")]
    assert "The scores rank worse where site is “c”" in words(report.to_html())


@pytest.mark.parametrize(("off_by", "said"), [(1 / 3, "understates"), (2, "overstates")])
def test_only_the_slice_whose_risks_are_off_is_blamed(off_by, said):
    report = in_sites(risks(4000, 1), risks(4000, 1, seed=1), risks(4000, 1, off_by, seed=2))
    assert [(gap["worse"], gap["metric"]) for gap in gaps(report)] == [(["c"], "observed_expected")]
    assert f"The model {said} the risk of “1” where site is “c”" in words(report.to_html())


def test_a_slice_with_higher_risks_that_the_model_knows_of_is_not_blamed():
    truth, score = risks(20_000, 1.2)
    frail = np.random.default_rng(1).random(20_000) < special.expit(special.logit(score) / 2 + 1)
    assert not gaps(reportgen.evaluate(truth, score, slices={"frail": frail}))


def test_a_slices_averages_cover_its_true_classes():
    cells = {("a", "a", "x"): 99, ("a", "c", "x"): 1, ("b", "b", "x"): 100, ("c", "c", "y"): 50}
    assert counted(cells).record.slices[0].metrics["macro_recall"].value == pytest.approx(0.995)


def test_slices_that_share_no_class_are_not_said_to_be_explained():
    said = words(counted(site("a", 100, 0, 0.4, 0) | site("b", 0, 400, 0, 0.95)).to_html())
    assert "cannot tell whether the slice or its classes are the cause" in said
    assert "explains" not in said


def test_blank_answers_in_a_slice_are_not_called_false_alarms():
    cells = site("a", 100, 60, 1, 1) | site("b", 100, 100, 1, 1) | {(0, "", "a"): 40}
    assert "rules out fewer “0” samples where group0 is “a”" in words(counted(cells).to_html())


def test_only_the_figure_that_is_worse_is_marked_and_each_slice_has_its_own():
    report = counted(
        site("usual", 2000, 2000, 0.9, 0.9)
        | site("blind", 300, 300, 0.5, 0.9)
        | site("jumpy", 300, 300, 0.9, 0.7)
    )
    [gap] = gaps(report)
    worse_on = {(each["value"], each["metric"]) for each in gap["worse_on"]}
    assert {pair for pair in worse_on if pair[1] != "accuracy"} == {
        ("blind", "fnr"),
        ("jumpy", "fpr"),
    }
    assert "“jumpy”. There, the false positive rate is 30.0% (90 of 300), against 10.0%" in words(
        report.to_html()
    )
    rows = report.to_html().partition('id="slices"')[2].partition("</table>")[0].split("<tr")
    marks = {
        name: ["is-bad" in cell for cell in row.split('class="drawn"')[1:]]
        for name in ("usual", "blind", "jumpy")
        for row in rows
        if name in row.partition("</th>")[0] and 'scope="row"' in row
    }
    assert marks == {"usual": [False, False], "blind": [True, False], "jumpy": [False, True]}


def test_slices_that_tie_for_lowest_are_both_named():
    report = counted(
        site("a", 50, 50, 0.8, 0.8) | site("b", 50, 50, 0.8, 0.8) | site("c", 50, 50, 0.9, 0.9)
    )
    assert "is lowest for “a” and “b”, at 80.0%, and highest for “c”, at 90.0%" in words(
        report.to_html()
    )


def test_two_slices_with_a_fault_each_are_no_trade_off_and_a_field_marks_its_own_figures():
    usual = site("p", 400, 400, 0.95, 0.95) | site("q", 400, 400, 0.95, 0.95)
    cells = usual | site("blind", 200, 200, 0.5, 0.95) | site("jumpy", 200, 200, 0.95, 0.6)
    report = counted(cells, vocabulary="clinical")
    [gap] = gaps(report)
    assert "other_error" not in gap
    page = report.to_html()
    assert "The slice “blind” has a clearly worse sensitivity" in words(page)
    assert "The slice “jumpy” has a clearly worse specificity" in words(page)
    assert page.partition('id="slices"')[2].partition("</table>")[0].count("is-bad") == 2


def test_a_slice_that_is_worse_only_for_its_mix_is_not_said_to_have_a_lower_accuracy():
    def cells(place, easy, hard, errors):
        sizes = {label: easy if label < 30 else hard for label in range(60)}
        wrong = {label: round(n * (errors + 0.4 * (label >= 30))) for label, n in sizes.items()}
        return {(label, label, place): n - wrong[label] for label, n in sizes.items()} | {
            (label, (label + 1) % 60, place): n for label, n in wrong.items()
        }

    report = counted(cells("a", 100, 10, 0.16) | cells("b", 50, 50, 0.04))
    page = report.to_html()
    own, other = (part.metrics["accuracy"].value for part in report.record.slices)
    assert own > other
    assert "“a” does clearly worse than the other samples, once its mix of classes" in words(page)
    assert "is-bad" not in page.partition('id="slices"')[2].partition("</table>")[0]
