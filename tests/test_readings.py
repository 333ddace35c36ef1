"""Inputs that invite a wrong guess are read rightly, and the reading is stated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.special import softmax
from sklearn.metrics import roc_auc_score
from support import pdf_pages, record_of, refusal, words, write

import reportgen

# Each holds four samples, of which three are right.
THREE_OF_FOUR = {
    "counts": "Prediction,Reference,Freq\na,a,2\nb,b,1\na,b,1\nb,a,0\n",
    "a count that is a feature": "truth,pred,count\na,a,7\na,a,2\nb,b,1\nb,a,5\n",
    "hard labels named score": "truth,score\n1,1\n1,1\n0,0\n0,1\n",
    "padding": "truth,pred\n0,0\n1,1\n2,2\n2,1\n-100,1\n-100,0\n",
    "wrapped answers": "truth,pred\nyes,**Yes**\nyes,[yes]\nno,'no'.\nno,yes!\n",
    "a prefix": "truth,pred\ncat,pred_cat\ncat,pred_cat\ndog,pred_dog\ndog,pred_cat\n",
    "margins": "truth,score\n1,2.5\n1,0.1\n0,-3\n0,0.05\n",
    "a prediction word": "outcome,rf_predicted\ncat,cat\ncat,cat\ndog,dog\ndog,cat\n",
    "a matrix": ",Predicted a,Predicted b\nActual a,2,0\nActual b,1,1\n",
    "a matrix with margins": ",Pred a,Pred b,Total,Recall\nTrue a,2,0,2,1.0\nTrue b,1,1,2,0.5\n",
    "top scores only": "truth,p_a,p_b,p_c\na,.6,.3,\nb,,.7,.2\nc,.1,,.8\nc,.5,,.4\n",
    "one-hot truth": "true_a,true_b,score_a,score_b\n1,0,.9,.1\n1,0,.8,.2\n0,1,.3,.7\n0,1,.6,.4\n",
    "classes called class0": "truth,prob_class0,prob_class1\n"
    "class0,.9,.1\nclass0,.8,.2\nclass1,.3,.7\nclass1,.6,.4\n",
    "columns called class_0": "truth,prob_class_0,prob_class_1\n"
    "0,.9,.1\n0,.8,.2\n1,.3,.7\n1,.6,.4\n",
    "ids and names": "true_idx,true_label,pred_idx,pred_label\n"
    "0,a,0,a\n0,a,0,a\n1,b,1,b\n1,b,0,a\n",
    "a matrix with an extra answer": ",Pred a,Pred b,Pred unsure\nTrue a,2,0,0\nTrue b,0,1,1\n",
    "a score for an unseen -1": "truth,prob_-1,prob_1,prob_2\n"
    "1,0,.9,.1\n1,.1,.8,.1\n2,.1,.2,.7\n2,0,.6,.4\n",
    "a question mark": "truth,pred,score\n1,1,.9\n1,1,?\n0,0,.1\n0,1,.7\n",
    "a model's label": "kind,label,score\nx,x,.9\nx,x,.6\nz,z,.8\nz,x,.7\n",
    "scores as a map": "truth,scores\n"
    + "".join(
        f"""{truth},"{{'a': {a}, 'b': {1 - a}}}"\n"""
        for truth, a in zip("aabb", (0.75, 0.75, 0.25, 0.75), strict=True)
    ),
}
ROWS = "truth,pred\na,a\na,a\nb,b\nb,a\n"


def with_ids(answers):
    return "id,truth,pred\n" + "".join(f"{n},{'ab'[n % 2]},{answers[n % 2]}\n" for n in range(20))


def assert_three_of_four(record):
    assert (record.n, record.metrics["accuracy"].value) == (4, 0.75)


@pytest.mark.parametrize("kind", THREE_OF_FOUR)
def test_it_needs_no_option(kind):
    assert_three_of_four(record_of(THREE_OF_FOUR[kind]))


def test_logits_rank_as_their_softmax_does():
    random = np.random.default_rng(0)
    truth = np.arange(300) % 3
    logits = 2 * np.eye(3)[truth] + random.normal(size=(300, 3)) + random.normal(0, 5, (300, 1))
    report = reportgen.evaluate(truth, score=logits)
    expected = roc_auc_score(truth, softmax(logits, 1), multi_class="ovr")
    assert report.metrics["roc_auc"].value == pytest.approx(expected)
    assert "read as logits" in words(report.to_html())


def test_votes_are_shares():
    record = record_of(
        "truth,score_a,score_b,score_c\na,80,10,10\nb,20,70,10\nc,5,5,90\nc,50,10,40\n"
    )
    assert record.scores.scale == "shares"
    assert record.metrics["log_loss"].value == pytest.approx(-np.log([0.8, 0.7, 0.9, 0.4]).mean())


def test_a_confidence_is_known_wherever_the_cut_is():
    random = np.random.default_rng(1)
    chance = random.random(200).round(3)
    truth, pred = (random.random(200) < chance).astype(int), (chance >= 0.2).astype(int)
    frame = {"truth": truth, "pred": pred, "score": np.where(pred, chance, 1 - chance).round(3)}
    area = reportgen.evaluate(frame).metrics["roc_auc"].value
    assert area == pytest.approx(roc_auc_score(truth, chance), abs=1e-3)


def test_single_precision_meets_the_threshold_as_printed():
    scores = np.array([0.7, 0.9, 0.1, 0.8], np.float32)
    assert_three_of_four(reportgen.evaluate([1, 1, 0, 0], score=scores, threshold=0.7).record)


def test_free_text_is_pooled_and_not_quoted():
    rambling = "".join(f"yes,Patient {number} gives me no way to tell\n" for number in range(4))
    report = reportgen.evaluate(write("truth,pred\nyes,yes\nyes,yes\nno,no\nno,yes\n" + rambling))
    said = words(report.to_html())
    assert sorted(report.record.labels) == ["no", "yes"]
    assert "Of the valid predictions, 75.0% are right." in said
    assert "no valid prediction for 4 samples" in said
    assert "Patient" not in said + report.to_json()


@pytest.mark.parametrize("names", ["name\ncat\ndog\n", "0 cat\n1 dog\n"])
def test_names_are_never_shifted(names):
    record = record_of("truth,pred\n0,0\n0,0\n1,0\n", label_names=write(names, "names.txt"))
    assert record.matrix == {"cat": {"cat": 2}, "dog": {"cat": 1}}


def test_folder_names_are_columns_and_skipped_files_are_listed():
    write("truth,pred\na,a\na,a\n", "run/site=north/part.csv")
    write("truth,pred\nb,b\nb,a\n", "run/site=south/part.csv")
    write("truth,pred\n", "run/site=south/empty.csv")
    write("About", "run/README.md")
    report = reportgen.evaluate("run", slices="site")
    assert_three_of_four(report.record)
    assert {part.value for part in report.record.slices} == {"north", "south"}
    assert "README.md" in repr(report)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": ROWS, "b.csv": ROWS}, "counted twice"),
        ({"a.csv": ROWS, "_delta_log/0.json": "{}"}, "Delta"),
        (
            {"a.csv": with_ids("aa"), "b.csv": with_ids("ab")},
            "compare",
        ),
        (
            {
                "a.csv": "true_a,true_b,pred_a,pred_b\n1,0,1,0\n",
                "b.csv": "true_a,true_b,true_c,pred_a,pred_b,pred_c\n1,0,1,1,0,0\n",
            },
            "true_c",
        ),
    ],
)
def test_shards_that_do_not_make_one_table_are_refused(files, cause):
    for name, content in files.items():
        write(content, f"run/{name}")
    assert cause in refusal(reportgen.evaluate, "run")


def test_merged_cells_fill_their_rows_and_hidden_sheets_are_passed_over():
    frame = pd.DataFrame({"truth": list("aabb"), "row": range(4), "pred": list("aaba")})
    with pd.ExcelWriter("book.xlsx", engine="openpyxl") as book:
        frame.set_index(["truth", "row"]).to_excel(book, sheet_name="shown")
        frame[:2].to_excel(book, sheet_name="old")
        book.sheets["old"].sheet_state = "hidden"
    assert_three_of_four(reportgen.evaluate("book.xlsx").record)


def test_merged_cells_fill_their_rows_in_an_opendocument_workbook():
    frame = pd.DataFrame({"truth": list("aabb"), "row": range(4), "pred": list("aaba")})
    frame.set_index(["truth", "row"]).to_excel("book.ods", startrow=2, startcol=1)
    assert_three_of_four(reportgen.evaluate("book.ods").record)


def test_each_section_says_which_samples_it_counts():
    rows = "truth,pred,score\n" + "1,1,.9\n1,0,.4\n0,0,.1\n0,1,.6\n" * 10 + "0,,\n" * 3
    page = words(reportgen.evaluate(write(rows), cost="fp=1,fn=2", prevalence=0.1).to_html())
    assert page.count("These figures cover only the 40 samples with a score, out of 43.") == 3
    assert "neither “1” nor “0” for 3 samples of “0”" in page
    assert "No cost is counted for the 3 samples" in page
    assert "Among the 40 samples with a score, a threshold of" in page


def test_a_series_that_pandas_saved_is_one_column_with_or_without_its_index():
    for index in (True, False):
        pd.Series(list("aabb")).to_csv("truth.csv", index=index)
        pd.Series(list("aaba")).to_csv("pred.csv", index=index)
        assert_three_of_four(reportgen.evaluate("pred.csv", truth_file="truth.csv").record)


def test_a_shared_column_with_other_values_is_no_key():
    truth = write("ms,truth\n11,a\n12,a\n13,b\n14,b\n", "truth.csv")
    assert_three_of_four(record_of("ms,pred\n14,a\n31,a\n12,b\n15,a\n", truth_file=truth))


def test_a_class_score_is_no_confidence_beside_a_stray_truth():
    record = record_of("truth,pred,prob\n" + "1,1,.9\n0,0,.1\n1,0,.3\n" * 9 + "9,1,.7\n")
    assert record.scores is None
    assert [note.code for note in record.provenance.notes] == ["unused-score"]


def test_knimes_score_columns_are_found():
    rows = "truth,P (truth=a),P (truth=b)\na,.9,.1\na,.8,.2\nb,.3,.7\nb,.6,.4\n"
    assert_three_of_four(record_of(rows))


def test_a_scenario_and_labels_are_not_both_taken():
    assert "--labels" in refusal(reportgen.worksheets, scenario="spam", labels="Ripe,Unripe")


def test_two_files_are_paired_by_position():
    np.save("truth.npy", [0, 0, 1, 1])
    np.save("scores.npy", [[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0.6, 0.4]])
    assert_three_of_four(reportgen.evaluate("scores.npy", truth_file="truth.npy").record)
    truth = write("a\na\nb\nb\n", "gold.txt")
    report = reportgen.evaluate(write("a\na\nb\na\n", "out.txt"), truth_file=truth)
    assert_three_of_four(report.record)
    assert "by position" in words(report.to_html())
    assert "paired" in refusal(reportgen.evaluate, write("a\na\nb\n", "out.txt"), truth_file=truth)


def test_a_number_in_a_name_picks_a_member_of_a_list():
    lines = "".join(
        f'{{"truth": "{truth}", "judges": [{{"says": "{pred}"}}]}}\n'
        for truth, pred in zip("aabb", "aaba", strict=True)
    )
    assert_three_of_four(record_of(lines, "a.jsonl", pred="judges.0.says"))


def test_the_reading_is_on_the_terminal_the_summaries_and_page_one():
    report = reportgen.evaluate(write(THREE_OF_FOUR["padding"]))
    for said in (
        repr(report),
        pdf_pages(report.save("a.pdf"))[0],
        words(report.to_html("summary")),
        report.save("a.md").read_text(encoding="utf-8"),
    ):
        assert "2 rows were left out as padding." in " ".join(said.split())


def test_the_table_of_cuts_says_why_its_totals_differ():
    said = words(reportgen.evaluate(write(THREE_OF_FOUR["a question mark"])).to_html())
    assert "counts all 4 samples. The other rows and the charts count only the 3 with" in said


def test_a_reader_without_scores_is_a_point_on_the_curve():
    model = write("truth,score\n1,.9\n1,.4\n0,.1\n0,.35\n", "model.csv")
    reader = write("truth,pred\n1,1\n1,0\n0,0\n0,0\n", "reader.csv")
    report = reportgen.compare([model, reader], threshold=0.3)
    assert [each.metrics["recall"].value for each in report.models.values()] == [1, 0.5]
    assert "which has no scores" in words(report.to_html())


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"layout": "handout", "cost": "fp=1,fn=5"}, "--cost"),
        ({"layout": "worksheet", "prevalence": 0.1}, "--prevalence"),
        ({"layout": "handout", "notes": "notes.md"}, "--notes"),
        ({"layout": "worksheet", "output": "out.md"}, "worksheet"),
        ({"layout": "slides", "vocabulary": "credit"}, "credit"),
        ({"layout": "handout", "show": "truth"}, "--show"),
        ({"layout": "summary", "notes": "notes.md"}, "--notes"),
        ({"output": "out.md", "accent": "#0a7d5a"}, "--accent"),
        ({"archive": True}, "--archive"),
        ({"image_root": "."}, "--image-root"),
    ],
)
def test_an_option_without_effect_is_refused(options, named):
    write("Notes", "notes.md")
    options = {"positive": "a", "output": "out.html"} | options
    assert named in refusal(reportgen.evaluate, write(ROWS), **options)
    assert not list(Path().glob("out.*"))


def test_render_refuses_a_requirement_that_the_record_was_not_judged_by():
    config = write('require = ["accuracy >= 0.9"]', "team.toml")
    unjudged = reportgen.evaluate(write(ROWS)).save("a.json")
    assert "accuracy >= 0.9" in refusal(reportgen.from_record, unjudged, config=config)
    judged = reportgen.evaluate(write(ROWS), config=config).save("b.json")
    assert not reportgen.from_record(judged, config=config).passed


def test_spark_vectors_may_be_dense_or_sparse():
    dense = [
        {"type": 1, "size": None, "indices": None, "values": [a, 1 - a]} for a in (0.9, 0.8, 0.6)
    ]
    sparse = {"type": 0, "size": 2, "indices": [1], "values": [1.0]}
    pq.write_table(pa.table({"label": [0, 0, 1, 1], "probability": [*dense, sparse]}), "a.parquet")
    assert_three_of_four(reportgen.evaluate("a.parquet").record)


def test_json_may_be_indexed_by_text():
    frame = pd.DataFrame({"truth": list("aabb"), "pred": list("aaba")}, index=list("wxyz"))
    assert_three_of_four(record_of(frame.to_json(), "a.json"))


def test_labels_name_numbered_score_columns_unless_the_numbers_are_the_classes():
    rows = "truth,prob_0,prob_1\n{0},.9,.1\n{0},.8,.2\n{1},.3,.7\n{1},.6,.4\n"
    assert_three_of_four(record_of(rows.format("no", "maybe"), labels="no,maybe"))
    assert_three_of_four(record_of(rows.format(0, 1), labels="1,0"))


def test_labels_outrank_the_order_in_a_file():
    grades = pd.Categorical(["low", "mid", "high"], ["high", "low", "mid"], ordered=True)
    pd.DataFrame({"truth": grades, "pred": grades}).to_parquet("a.parquet")
    report = reportgen.evaluate("a.parquet", labels="low,mid,high", ordinal=True)
    assert report.record.labels == ["low", "mid", "high"]


def test_files_with_ids_in_another_order_are_not_paired_by_position():
    truth = write("id,truth\nu,a\nv,b\n", "truth.csv")
    assert "--id id" in refusal(reportgen.evaluate, write("id,pred\nv,b\nu,a\n"), truth_file=truth)


def test_an_absent_row_is_a_miss_even_where_the_truth_is_empty():
    truth = write("id,truth\nu,a|b\nv,a\nw,\n", "truth.csv")
    record = record_of("id,pred\nu,a|b\nv,a\n", truth_file=truth, id="id", multilabel="|")
    assert record.metrics["subset_accuracy"].value == pytest.approx(2 / 3)
