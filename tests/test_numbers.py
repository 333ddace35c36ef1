"""A number is written the same way in an option, a requirement and a cell."""

import pytest
from support import record_of, refusal

import reportgen

ROWS = {"truth": [0, 1], "score": [-1, 2]}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.999", 0.999),
        ("99.9%", 0.999),
        ("5 %", 0.05),
        (".5", 0.5),
        ("+5E-1", 0.5),
        ("−0.5", -0.5),
    ],
)
def test_one_spelling_has_one_value(written, value):
    report = reportgen.evaluate(ROWS, threshold=written, require=f"mcc >= {written}")
    assert report.record.scores.threshold == report.gates[0].bar == value
    in_cell = record_of(f"truth,score\n0,-1\n1,{written}\n", threshold=0)
    assert in_cell.scores.curves[0].cuts[0] == value


@pytest.mark.parametrize("written", ["1,000", "nan", "inf", "1e999", "5%%", "0x10"])
def test_what_is_no_number_is_refused(written):
    assert "must be a score" in refusal(reportgen.evaluate, ROWS, threshold=written)
    assert "is not a requirement" in refusal(reportgen.evaluate, ROWS, require=f"mae < {written}")
