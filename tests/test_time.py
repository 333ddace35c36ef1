"""Slices in time: reading dates, the trend, and the stability of the scores."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import chi2
from support import SAMPLES, codes, pdf_pages, refusal, words, write

import reportgen

DAYS = pd.Series(pd.date_range("2024-12-20 23:30", periods=140, freq="D"))
BY_MONTH = DAYS.dt.strftime("%Y-%m").value_counts().to_dict()


def table(dates):
    return pd.DataFrame({"truth": np.arange(len(dates)) % 2, "pred": 1, "day": dates})


def sizes(data, unit="month"):
    return {
        part.value: part.n for part in reportgen.evaluate(data, slices=f"day:{unit}").record.slices
    }


@pytest.mark.parametrize(
    "form",
    [
        *(
            "%Y-%m-%d",
            "%Y-%m-%d %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S.%f-05:00",
            "%Y/%m/%d",
            "%Y%m%d",
            "%Y-%m",
        ),
        *("%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y%m"),
        *("%d%b%Y", "%d%b%Y:%H:%M:%S", "%b %Y", " %Y-%m-%d "),
    ],
)
def test_a_date_is_read_as_people_write_it(form):
    table(DAYS.dt.strftime(form)).to_csv("a.csv", index=False)
    assert sizes("a.csv") == BY_MONTH


def test_a_date_is_read_from_every_format():
    table(DAYS).to_excel("a.xlsx", index=False)
    table(DAYS.dt.tz_localize("America/New_York")).to_parquet("zoned.parquet")
    table(DAYS.dt.date).to_parquet("a.parquet")
    table(DAYS.astype("datetime64[ms]").astype("int64")).to_json("a.json", orient="records")
    for data in (
        "a.xlsx",
        "zoned.parquet",
        "a.parquet",
        "a.json",
        table(DAYS),
        table(DAYS.dt.to_period("M")),
    ):
        assert sizes(data) == BY_MONTH
    assert sizes(table([datetime.date(2025, 3, 1), None])) == {"2025-03": 1, "": 1}


@pytest.mark.parametrize(
    ("unit", "form"), [("day", "%Y-%m-%d"), ("week", "%G-W%V"), ("year", "%Y")]
)
def test_each_unit_names_its_periods(unit, form):
    assert list(sizes(table(DAYS), unit).items()) == sorted(
        DAYS.dt.strftime(form).value_counts().items()
    )
    assert sizes(table(DAYS), "quarter") == {"2024-Q4": 12, "2025-Q1": 90, "2025-Q2": 38}


@pytest.mark.parametrize(
    ("dates", "unit", "message"),
    [
        ("03/06/2025 04/07/2025", "month", "could have the day or the month first"),
        ("13/06/2025 06/13/2025", "month", "the day first in some rows"),
        ("2025-06-01 soon", "month", "line 3: 'soon' in the column 'day' is not a date"),
        ("2025-06-01 2025-02-30", "month", "'2025-02-30'"),
        ("2025-06-01 45810", "month", "'45810'"),
        ("2025-06 2025-07", "week", "is not a date that falls in one week"),
        ("June July", "month", "'June'"),
        ("2025-06-01 2025-07-01", "fortnight", "one of day, week, month, quarter and year"),
    ],
)
def test_dates_in_doubt_are_refused(dates, unit, message):
    file = write(
        "truth,pred,day\n" + "".join(f"{at},1,{day}\n" for at, day in enumerate(dates.split()))
    )
    assert message in refusal(sizes, file, unit)


def test_a_doubt_that_changes_no_period_is_no_reason_to_refuse():
    assert sizes(table(["03/06/2025", "04/07/2024"]), "year") == {"2024": 1, "2025": 1}


def test_too_many_periods_are_refused():
    assert "a longer period" in refusal(
        sizes, table(pd.date_range("2020-01-01", periods=1200)), "day"
    )


def months(strengths, shift=0.0, rows=800, **options):
    random = np.random.default_rng(0)
    month = np.arange(len(strengths)).repeat(rows)
    signal = random.normal(size=len(month)) + shift * month
    frame = pd.DataFrame(
        {
            "truth": random.random(len(month)) < expit(np.array(strengths)[month] * signal - 1),
            "score": expit(1.5 * signal - 1),
            "day": (np.datetime64("2025-01") + month.astype("m8[M]")).astype(str),
        }
    )
    return frame, reportgen.evaluate(frame, slices="day:month", **options)


def test_a_decline_is_found_and_its_line_is_that_of_statsmodels():
    _, report = months(np.linspace(1.5, 0.8, 8))
    (trend,) = report.record.timelines[0].trends
    fitted = sm.OLS(report.slices.roc_auc, sm.add_constant(np.arange(8))).fit().fittedvalues
    assert (trend.start, trend.end) == pytest.approx((fitted[0], fitted[7]))
    assert codes(report)[0] == "declining"
    assert "slice-gap" not in codes(report)
    sentence = f"the trend of the model’s ROC AUC runs from {trend.start:.3f} to {trend.end:.3f}"
    assert sentence in pdf_pages(report.save("a.pdf"))[0]
    assert reportgen.from_record("a.pdf").record.timelines == report.record.timelines
    for name in ("over-time-roc_auc", "over-time-observed_expected"):
        assert report.figure(name).svg.startswith(b"<svg")


@pytest.mark.parametrize(
    ("strengths", "sentence"),
    [
        ([1.5] * 8, "shows no clear trend"),
        ([1.8, 1, 1.8, 1, 1.8, 1], "shows no clear trend"),
        (np.linspace(0.8, 1.5, 8), "is clearly getting better"),
        ([1.5, 0.5], "Too few months"),
    ],
)
def test_nothing_else_is_called_a_decline(strengths, sentence):
    _, report = months(strengths)
    assert "declining" not in codes(report)
    assert sentence in words(report.to_html())


def test_a_loss_declines_by_rising():
    _, report = months(np.linspace(1.5, 0.3, 8), primary="brier")
    assert [(trend.metric, trend.declining) for trend in report.record.timelines[0].trends] == [
        ("brier", True),
        ("roc_auc", True),
    ]


def test_the_stability_index_follows_its_definition():
    frame, report = months([1.5] * 3, shift=0.3, rows=1000)
    first, *later = (part.score for _, part in frame.groupby("day"))
    edges = [-np.inf, *np.sort(first)[100::100], np.inf]
    periods = report.record.timelines[0].periods
    assert periods[0].stability is None
    for period, scores in zip(periods[1:], later, strict=True):
        shares = np.histogram(scores, edges)[0] / 1000
        assert period.stability.index == pytest.approx(
            ((shares - 0.1) * np.log(shares / 0.1)).sum()
        )
        assert period.stability.by_chance == pytest.approx(
            chi2.isf(0.05 / 2, 9) * 2 / 1000, rel=0.01
        )
    said = words(report.to_html())
    assert (
        f"in 2025-03, where the population stability index is {periods[2].stability.index:.3f}"
        in said
    )
    assert "is a large shift" in said
    assert "by more than luck would explain" in words(months([1.5] * 3)[1].to_html())


def test_a_gap_in_the_months_keeps_their_distance():
    loans = pd.read_csv(SAMPLES / "loans.csv")
    some = loans[loans.opened.str[5:7].isin(["01", "02", "11"])]
    timeline = reportgen.evaluate(some, slices="opened:month").record.timelines[0]
    assert [period.position for period in timeline.periods] == [0, 1, 10]


def test_a_collapse_from_near_perfect_is_a_decline():
    assert "declining" in codes(months([30, 30, 30, 1.5, 1, 0.5, 0.2])[1])


def test_a_trend_ends_at_the_last_period_that_has_the_figure():
    frame, _ = months([1.8, 1.2, 0.6, 0.6, 0.6])
    frame.loc[frame.day > "2025-03", "truth"] = False
    report = reportgen.evaluate(frame, slices="day:month", require="auc >= 0.7")
    assert "From 2025-01 to 2025-03, the trend" in report.findings[0].text
    assert "which would fail" in repr(report)


def test_the_stability_of_a_score_that_is_nearly_all_one_value():
    score = np.repeat([0.8, 0.2, 0.8, 0.2], [930, 70, 320, 680])
    day = {"day:year": np.repeat(["2024", "2025"], 1000)}
    record = reportgen.evaluate(truth=np.arange(2000) % 2, score=score, slices=day).record
    expected = 0.61 * np.log(0.93 / 0.32) + 0.61 * np.log(0.68 / 0.07)
    assert record.timelines[0].periods[1].stability.index == pytest.approx(expected)
