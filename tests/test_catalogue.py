"""A metric is declared once, and reaches every output by its key."""

import pytest
from sklearn.metrics import jaccard_score
from statsmodels.stats.proportion import proportion_confint
from support import words, write

import reportgen
from reportgen.metrics.catalogue import METRICS
from reportgen.metrics.metric import Metric, OfCounts

TRUTH, PRED = list("aaaabbbccc"), list("aabcbbaccc")
TERM = """{% extends "term_of_metric.html" %}
{% block name %}Jaccard index{% endblock %}
{% block formula %}{{ frac("TP", "TP + FP + FN") }}{% endblock %}"""


@pytest.fixture(params=["wilson", "resampling"])
def interval(request, monkeypatch):
    formula = OfCounts(lambda c: (c.tp, c.support + c.fp), request.param)
    metric = Metric("jaccard", formula, scope="every-class", tasks=("binary",), unit="number")
    monkeypatch.setitem(METRICS, "jaccard", metric)
    write(TERM, "house/terms/jaccard.html")
    return request.param


def test_a_per_class_metric_takes_one_declaration_and_one_term(interval):
    report = reportgen.evaluate(
        truth=TRUTH, pred=PRED, require="jaccard[c] >= 0.7", templates="house"
    )
    expected = jaccard_score(TRUTH, PRED, average=None)
    assert report.per_class["jaccard"].tolist() == pytest.approx(expected)
    assert report.flat_metrics()["class/c/jaccard"] == report.gates[0].observed == 0.75
    reopened = reportgen.from_record(report.save("a.json"), templates="house")
    result = reopened.record.per_class["c"]
    assert (result.jaccard.value, result.jaccard.method, result.roc_auc) == (0.75, interval, None)
    assert result.jaccard.ends() == pytest.approx(
        proportion_confint(3, 4, method="wilson"), abs=0.1
    )
    said = words(reopened.to_html())
    assert "Specificity Jaccard index Support" in said
    assert "TP over TP + FP + FN = 2 over 5 = 0.400" in said


def test_a_declared_metric_is_compared_too(interval):
    truth, old, new = [1, 1, 1, 0, 0], [1, 0, 0, 1, 0], [1, 1, 0, 0, 0]
    differences = reportgen.compare({"old": old, "new": new}, truth=truth).differences
    assert differences.set_index("metric").value["jaccard"] == pytest.approx(
        jaccard_score(truth, new) - jaccard_score(truth, old)
    )
