"""Protected groups: their table, the finding and the requirement."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep
from support import binary_scores, codes, pdf_pages, refusal, words, write

import reportgen

EQUAL_ERRORS = {"A": (540, 60, 40, 360), "B": (270, 30, 70, 630)}


def lending(groups, **options):
    """Each group's TP, FN, FP and TN, where 1 is an approval."""
    table = {
        "origin": np.repeat(list(groups), 4),
        "truth": [1, 1, 0, 0] * len(groups),
        "pred": [1, 0, 1, 0] * len(groups),
        "n": np.ravel(list(groups.values())),
    }
    return reportgen.evaluate(
        table, count="n", **{"protected": "origin", "favourable": 1} | options
    )


@given(st.lists(st.tuples(*[st.integers(10, 400)] * 4), min_size=2, max_size=2))
def test_the_figures_agree_with_statsmodels(cells):
    own = lending(dict(zip("AB", cells, strict=True)), protected="origin=A").record.fairness[1]
    (tp, fn, fp, tn), reference = cells[1], cells[0]
    counts = (tp + fp, sum(cells[1]), reference[0] + reference[2], sum(reference))
    assert own.impact_ratio.value == pytest.approx(counts[0] / counts[1] / (counts[2] / counts[3]))
    expected = confint_proportions_2indep(*counts, compare="ratio", method="score")
    assert own.impact_ratio.ends() == pytest.approx(expected, rel=0.03)
    assert own.wrongly_denied.value == pytest.approx(fn / (tp + fn))
    assert own.wrongly_favoured.value == pytest.approx(fp / (fp + tn))


def test_page_one_names_the_group_that_is_at_a_disadvantage():
    report = lending(EQUAL_ERRORS, require="impact_ratio >= 80%")
    assert (codes(report), report.passed) == (["adverse-impact"], False)
    pages = pdf_pages(report.save("a.pdf"))
    assert "The group where origin is “B” is at a disadvantage" in pages[0]
    assert "0.59 (0.53 to 0.65) where origin is “B”" in pages[0]
    assert "These measures can conflict" in " ".join(pages)
    assert "B 1,000 30.0% 34.0%" in words(report.to_html())
    assert reportgen.from_record("a.pdf").record.fairness == report.record.fairness
    assert report.flat_metrics()["fairness/origin/B/impact_ratio"] == pytest.approx(34 / 58)
    assert report.fairness.set_index("value").impact_ratio["A"] == 1


def test_the_other_favourable_class_turns_it_round():
    (finding,) = lending(EQUAL_ERRORS, favourable=0).findings
    assert (finding.code, finding.values["value"]) == ("adverse-impact", "A")


def test_the_favoured_group_is_never_the_one_said_to_do_worse():
    report = lending({"A": (580, 20, 240, 160), "B": (500, 100, 65, 335)})
    assert [finding.values["value"] for finding in report.findings] == ["B", "B"]
    assert "so they work against that group" in report.findings[1].text
    only_in_its_favour = lending({"A": (540, 60, 160, 240), "B": (540, 60, 60, 340)})
    assert "the other groups are the ones at a disadvantage" in only_in_its_favour.findings[0].text


def test_a_tiny_group_or_a_blank_is_neither_the_reference_nor_a_victim():
    groups = {
        "A": (50, 5, 5, 40),
        "B": (48, 5, 5, 42),
        "lucky": (3, 0, 0, 0),
        "unlucky": (1, 0, 0, 3),
        "": (0, 9, 0, 90),
    }
    report = lending(groups)
    assert {group.reference for group in report.record.fairness} == {"A"}
    assert "adverse-impact" not in codes(report)
    assert (
        "For “unlucky” the ratio is under the customary limit of 0.8, but the gap could be luck"
        in words(report.to_html())
    )
    assert lending(groups, require="impact_ratio >= 0.4").passed


def test_a_named_reference_that_fares_worst_is_said_to():
    report = lending(EQUAL_ERRORS, protected="origin=b")
    assert "The group where origin is “B” is at a disadvantage" in report.findings[0].text
    said = words(report.to_html())
    assert "the customary limit" not in said
    assert "The reference group is itself at a disadvantage against “A”" in said


def test_groups_have_their_calibration_and_an_assumed_cut_judges_none():
    truth, score = binary_scores(2000)
    sex = np.where(score > 0.3, "m", np.array(["f", "m"])[np.arange(2000) % 2])
    options = {"truth": truth, "score": score, "protected": {"sex": sex}, "favourable": 1}
    assert "adverse-impact" in codes(reportgen.evaluate(**options, threshold=0.5))
    report = reportgen.evaluate(**options)
    assert "adverse-impact" not in codes(report)
    said = words(report.to_html())
    assert "no group is said to be at a disadvantage" in said
    table = said[said.index("Truly favourable") :].partition("The small figures")[0]
    assert f" {truth[sex == 'f'].sum() / score[sex == 'f'].sum():.2f} " in table


def test_one_class_of_many_can_be_the_favourable_one():
    report = reportgen.evaluate(
        truth=["hire", "wait", "reject"] * 2,
        pred=["hire", "hire", "reject", "wait", "hire", "reject"],
        protected={"sex=m": list("mmmfff")},
        favourable="hire",
    )
    assert report.fairness.set_index("value").impact_ratio["f"] == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"favourable": None}, "If it is '0': --favourable 0"),
        ({"favourable": "yes"}, "--favourable 'yes'"),
        ({"protected": "origin=C"}, "It has 'A', 'B'"),
        ({"protected": "race"}, "--protected"),
        ({"protected": None}, "only with --protected"),
        (
            {"protected": None, "favourable": None, "require": "impact_ratio > 0.8"},
            "Add --protected",
        ),
        ({"require": "impact_ratio >= 80"}, "Write 80%"),
        ({"require": "impact_ratio >= 0.8 in every site"}, "given with --protected"),
    ],
)
def test_a_request_that_cannot_be_met_names_its_cause(options, message):
    assert message in refusal(lending, EQUAL_ERRORS, **options)


@pytest.mark.parametrize("groups", [{"A": (5, 1, 1, 5)}, {"A": (0, 5, 0, 5), "B": (0, 4, 0, 6)}])
def test_a_ratio_that_is_undefined_never_passes(groups):
    report = lending(groups, require="impact_ratio >= 0.8")
    assert not report.passed
    assert "undefined, since" in words(reportgen.from_record(report.save("a.json")).to_html())


def test_an_edited_ratio_is_refused():
    saved = json.loads(lending(EQUAL_ERRORS).to_json())
    saved["fairness"][1]["impact_ratio"] |= {"value": 0.9, "high": 1.0, "part": 0.9 * 0.58}
    assert "impact ratio of 'B'" in refusal(
        reportgen.from_record, write(json.dumps(saved), "a.json")
    )


@pytest.mark.parametrize("threshold", [0.5, "specificity=0.9"])
def test_those_who_are_turned_down_count_although_they_have_no_outcome(threshold):
    truth, score = binary_scores(2000)
    sex = np.where(score > 0.6, "m", np.array(["f", "m"])[np.arange(2000) % 2])
    sex[score > 0.95] = "x"
    report = reportgen.evaluate(
        truth=np.where(score > 0.7, np.nan, truth),
        score=score,
        threshold=threshold,
        protected={"sex": sex},
        favourable=0,
        require="impact_ratio >= 0.8",
    )
    approved = score < report.record.scores.threshold
    groups = report.fairness.set_index("value")
    assert groups.impact_ratio["m"] == pytest.approx(
        approved[sex == "m"].mean() / approved[sex == "f"].mean()
    )
    assert groups.unlabelled["x"] == groups.n["x"] == (sex == "x").sum()
    assert not report.passed
    assert "include the rows that have no true label" in words(
        reportgen.from_record(report.save("a.json")).to_html()
    )


def test_a_comparison_says_which_model_has_an_adverse_impact():
    sex, truth = np.arange(400) % 2, np.arange(400) // 2 % 2
    table = {"truth": truth, "sex": sex, "old": truth, "new": truth | sex}
    report = reportgen.compare(table, pred=["old", "new"], protected="sex", favourable=1)
    assert "With “new”, a protected group is at a disadvantage" in " ".join(repr(report).split())
