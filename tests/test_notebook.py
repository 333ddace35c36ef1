"""What a report and its parts show in a notebook."""

import pickle

from support import refusal, words


def test_a_report_shows_its_summary_whole(dogs):
    shown = dogs._repr_html_()
    assert "<iframe" not in shown
    assert words(shown) == words(dogs.to_html("summary"))


def test_metrics_are_a_table_and_still_a_dict(dogs):
    assert "recall Recall 66.7% 30.0 to 90.3" in words(dogs.metrics._repr_html_())
    assert "recall 66.7% 30.0 to 90.3" in " ".join(repr(dogs.metrics).split())
    assert pickle.loads(pickle.dumps(dogs.metrics)) == dogs.metrics == dogs.record.metrics


def test_findings_have_their_sentences(dogs):
    finding = dogs.findings[1]
    assert finding.code == "few-samples"
    assert finding.text in words(dogs.to_html())
    assert "too few samples" in repr(dogs.findings)


def test_one_call_gives_one_figure(dogs):
    assert dogs.figure().url in dogs.figure()._repr_html_()
    assert dogs.figure("class-recall").url in dogs.to_html()
    assert dogs.figure("matrix").save("a.png").read_bytes().startswith(b"\x89PNG")
    assert "It has " in refusal(dogs.figure, "roc")
