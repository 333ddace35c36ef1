"""Files as people save them give the clean result, or a message that names the cause."""

import bz2
import contextlib
import csv
import gzip
import io
import json
import lzma
import zipfile
from collections import Counter
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DOGS, DOGS_MATRIX, DOGS_ROWS, SAMPLES, record_of, refusal, run, write

import reportgen
from reportgen.load.formats.files import FileTable
from reportgen.tally import limits

CLEAN = DOGS.read_text()
BODY = CLEAN.partition("\n")[2]
FRAME = pd.DataFrame(DOGS_ROWS, columns=["truth", "predicted"])


def lines(template, header):
    return header + "".join(template.format(*row, at=at) for at, row in enumerate(DOGS_ROWS))


SAVED = {
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no final line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "title and empty rows": "Dogs, a test;\r\n;\r\nTrue Label;Predicted Label\r\n"
    + BODY.replace(",", ";")
    + ";\r\n\r\n",
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "R": lines('"{at}","{}","{}"\n', '"","obs","pred"\n'),
    "spaces before quotes": lines('"{}", "{}"\n', '"truth", "pred"\n'),
    "trailing separator on rows": lines("{},{},\n", "truth,pred\n"),
    "trailing separator on the header": "truth,pred,\n" + BODY,
    "blank lines with spaces": CLEAN.replace("\nDog,Dog", "\n  \nDog,Dog"),
    "repeated header": CLEAN.replace("\nDog,Not", "\n\ufefftruth,predicted\nDog,Not"),
    "a row of totals": CLEAN + "Total,10\n",
    "quoted line breaks": lines('"one, two, three\n""four""",{},{}\n', "text,truth,pred\n"),
    "line breaks in the last column": lines('{},{},"one\ntwo"\n', "truth,pred,text\n"),
    "inch marks": lines('5" nail,{},{}\n', "text,truth,pred\n"),
    "stray quotes between tabs": lines('"opens\t{}\t{}\n', "text\ttruth\tpred\n"),
    "equal copies of a column": lines("{0},{1},{0},{at},x\n", "truth,pred,truth,note,note\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_delimited_text(form):
    assert record_of(SAVED[form]).matrix == DOGS_MATRIX


def test_quoted_line_breaks_across_blocks():
    rows = '"' + "long text\n" * 50 + '",cat,dog\nshort,dog,dog\n'
    assert record_of("text,truth,pred\n" + rows * 9000).matrix == {
        "cat": {"dog": 9000},
        "dog": {"dog": 9000},
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [3, 4, 5, 6, 7])
def test_blocks_end_with_lines_wherever_a_read_ends(end, size):
    text = end.join(["a,b", "a long line,c", "d,e", ""]).encode()
    blocks = list(FileTable.blocks(Mock(chunks=lambda _: pieces(text, size))))
    assert b"".join(blocks).splitlines() == text.splitlines()
    assert [line for block in blocks for line in block.splitlines()] == text.splitlines()


def pieces(content, size):
    return [content[start : start + size] for start in range(0, len(content), size)]


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.csv", content)
    return packed.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": zipped,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


@pytest.mark.parametrize("ending", PACKERS)
def test_compressed_text(ending):
    packed = PACKERS[ending](CLEAN.encode())
    assert record_of(packed, f"a.csv.{ending}").matrix == DOGS_MATRIX
    assert "cut short" in refusal(record_of, packed[:-12], f"a.csv.{ending}")


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_as_pandas_writes_it(orient):
    assert record_of(FRAME.to_json(orient=orient, indent=1), "a.json").matrix == DOGS_MATRIX


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_lines_with_nested_keys_and_mixed_types(name):
    text = '{"label": 1, "output": {"answer": "1"}}\n\n{"label": 0, "output": {"answer": 1}}\n'
    text += '{"label": 0, "output": null, "x": NaN}\n'
    assert record_of(text, name, pred="output.answer").matrix == {
        "0": {"1": 1, "": 1},
        "1": {"1": 1},
    }


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_workbooks_find_their_sheet_and_header(name):
    with pd.ExcelWriter(name) as book:
        pd.DataFrame({"about": ["notes"]}).to_excel(book, sheet_name="Cover")
        FRAME.to_excel(book, sheet_name="Test", startrow=3, startcol=1)
    record = reportgen.evaluate(name).record
    assert (record.matrix, record.provenance.sources[0].sheet) == (DOGS_MATRIX, "Test")
    with pd.ExcelWriter(name) as book:
        for sheet in ("Train", "Test"):
            FRAME.to_excel(book, sheet_name=sheet)
    assert "--sheet" in refusal(reportgen.evaluate, name)
    assert "Did you mean 'Test'" in refusal(reportgen.evaluate, name, sheet="Tset")
    assert reportgen.evaluate(name, sheet="test").record.n == 10


def test_a_folder_of_shards_and_several_files():
    write("", "shards/_SUCCESS")
    write("predicted,truth\n" + "".join(f"{p},{t}\n" for t, p in DOGS_ROWS[:4]), "shards/a.csv")
    FRAME[4:].to_parquet("shards/b.parquet")
    assert reportgen.evaluate("shards").record.matrix == DOGS_MATRIX
    assert reportgen.evaluate(["shards/a.csv", "shards/b.parquet"]).record.matrix == DOGS_MATRIX
    assert "twice" in refusal(reportgen.evaluate, ["shards", "shards/a.csv"])


@pytest.mark.parametrize("text", [CLEAN, FRAME.to_json(orient="records", lines=True)])
def test_standard_input(text):
    assert run("build", "-", "-o", "a.json", input=text).returncode == 0
    assert json.loads(Path("a.json").read_text())["matrix"] == DOGS_MATRIX


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_must_be_named(encoding):
    content = "truth,pred\ncafé,café\nthé,café\n".encode(encoding)
    assert "--encoding" in refusal(record_of, content)
    assert record_of(content, encoding=encoding).labels == ["café", "thé"]


BIG = "truth,pred,w\n" + "a,b,1\nb,b,1\n" * 250_000
REFUSED = {
    "empty": ("", "a.csv", {}, ["empty"]),
    "header only": ("truth,pred\n", "a.csv", {}, ["no rows"]),
    "binary": (bytes(range(256)), "a.csv", {}, ["binary"]),
    "workbook named csv": (zipped("x"), "a.csv", {}, [".xlsx"]),
    "text named parquet": (CLEAN, "a.parquet", {}, ["Parquet"]),
    "text named xlsx": (CLEAN, "a.xlsx", {}, ["workbook"]),
    "text named json": (CLEAN, "a.json", {}, ["not valid JSON"]),
    "cut JSON Lines": ('{"y": 1, "pred": 1}\n{"y": 1, "pr', "a.jsonl", {}, ["line 2"]),
    "extra field": (CLEAN + "Dog,Not, a dog\n", "a.csv", {}, ["line 12", "3 fields"]),
    "short row, late": (BIG + "a\n", "a.csv", {}, ["line 500002", "1 field"]),
    "bad byte, late": (BIG.encode() + b"\xe9,a,1\n", "a.csv", {}, ["line 500002", "--encoding"]),
    "bad weight, late": (
        BIG + "\na,a,-2\n",
        "a.csv",
        {"weight": "w"},
        ["line 500003", "-2", "'w'"],
    ),
    "unclosed quote": ('t,truth,pred\nx,a,a\n"y,a,b\nz,b,b\n', "a.csv", {}, ["line 3", "quote"]),
    "quotes that swallow": (
        't,truth,pred\nx,a,a\n"y,a,a\nz,b,b\nw",b,b\n',
        "a.csv",
        {},
        ["line 3", "quote"],
    ),
    "differing copies": ("truth,pred,truth\na,a,a\na,b,b\n", "a.csv", {}, ["line 3", "'truth'"]),
    "unknown columns": ("left,right\na,b\n", "a.csv", {}, ["'left'", "--truth"]),
    "two truths": (
        "gold,actual,pred\na,b,a\nb,a,b\n",
        "a.csv",
        {},
        ["'gold'", "'actual'", "--truth"],
    ),
    "label may be the prediction": ("gold,label,score\n1,0,0.2\n", "a.csv", {}, ["--pred label"]),
    "sets with no separator named": (
        "y,pred\na,a\nb,b|a\na|b,b\n",
        "a.csv",
        {},
        ["--multilabel '|'"],
    ),
    "an object as a label": (
        '{"y": 1, "pred": 1}\n{"y": 1, "pred": {"a": 1}}\n',
        "a.jsonl",
        {},
        ["line 2"],
    ),
    "a lone confidence": ("truth,confidence\n1,0.9\n0,0.8\n", "a.csv", {}, ["--pred"]),
    "ranked choices": ("y,pred_1,pred_2\n1,1,2\n2,2,1\n", "a.csv", {}, ["--pred"]),
    "a label that is only predicted": (
        "true_a,true_b,pred_a,pred_b,pred_c\n1,0,1,0,1\n",
        "a.csv",
        {},
        ["'pred_c'"],
    ),
    "mistyped column": (CLEAN, "a.csv", {"pred": "predcited"}, ["Did you mean 'predicted'"]),
    "text in a score": ("y,score\n1,0.9\n0,0.1\n1,high\n", "a.csv", {}, ["line 4", "'high'"]),
    "fractions as classes": ("y,p\n1,0.9\n0,0.2\n", "a.csv", {"pred": "p"}, ["'p'", "--score"]),
    "fractional count": ("y,pred,n\n1,1,2.5\n", "a.csv", {"count": "n"}, ["--weight"]),
    "a mark in doubt": (
        "y;pred;w\n1;1;1,234\n0;0;7\n",
        "a.csv",
        {"weight": "w"},
        ["'1,234'", "thousands"],
    ),
    "long label": (f"y,pred\n{'b' * 1001},a\n", "a.csv", {}, ["line 2", "1,000 characters"]),
    "long line": ("y,pred\n" + "a" * (limits.LINE_BYTES + 9), "a.csv", {}, ["16 MiB"]),
    "an id as classes": (
        "y,pred\n" + "".join(f"{at},a\n" for at in range(50_001)),
        "a.csv",
        {},
        ["50,000", "'y'"],
    ),
    "an id as slices": (
        "y,pred,s\n" + "".join(f"a,a,{at}\n" for at in range(1001)),
        "a.csv",
        {"slices": "s"},
        ["1,000"],
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_file_and_the_cause(case):
    content, name, options, expected = REFUSED[case]
    message = refusal(record_of, content, name, output="out.html", **options)
    assert [word for word in [name, *expected] if word not in message] == []
    assert not Path("out.html").exists()


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5000)
    assert "512 MiB" in refusal(record_of, zipped(b" " * 6000), "a.xlsx")


@pytest.mark.parametrize(
    ("written", "n"),
    [("1,234", 1234), ("1.234", 1234), ("1 234", 1234), ("1.234.567", 1234567), ("12,0", 12)],
)
def test_counts_with_thousands_marks(written, n):
    assert record_of(f"y;pred;n\n1;1;{written}\n0;0;6\n", count="n").n == n + 6


@pytest.mark.parametrize("weights", [("1.200", "2,5"), ("1,200", "2.5"), ("1.200,0", "2,5")])
def test_one_mark_tells_what_the_other_is(weights):
    assert record_of("y;pred;w\n1;1;{}\n0;0;{}\n".format(*weights), weight="w").matrix == {
        "0": {"0": 2.5},
        "1": {"1": 1200},
    }


LABELS = [
    "cat",
    "007",
    "7",
    "NA",
    "None",
    "naïve",
    "a,b",
    'say "hi"',
    "x;y",
    "猫",
    "1e3",
    "$",
    "a|b",
]
tables = st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(LABELS)), max_size=12).map(
    lambda rows: [(label, label) for label in LABELS] + rows
)
formats = st.sampled_from(
    ["csv", "csv", "csv", "csv.gz", "jsonl", "json", "parquet", "xlsx", "ods"]
)


def save(rows, ending, random):
    name, frame = f"table.{ending}", pd.DataFrame(rows, columns=["Y True", "y_pred"])
    if ending.startswith("csv"):
        frame.to_csv(
            name,
            sep=random.choice(",;\t|"),
            lineterminator=random.choice(["\n", "\r\n", "\r"]),
            quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            encoding=random.choice(["utf-8", "utf-8-sig"]),
            index=random.random() < 0.5,
        )
    elif ending.startswith("json"):
        frame.to_json(name, orient="records", lines=ending == "jsonl")
    else:
        getattr(frame, "to_parquet" if ending == "parquet" else "to_excel")(name)
    return Path(name)


@given(tables, formats, st.randoms())
def test_any_table_in_any_format_gives_its_counts_back(rows, ending, random):
    matrix = reportgen.evaluate(save(rows, ending, random)).record.matrix
    assert {
        (truth, pred): n for truth, row in matrix.items() for pred, n in row.items()
    } == Counter(rows)


@settings(max_examples=300)
@given(tables, formats, st.integers(0, 10**6))
def test_damage_gives_a_result_or_our_own_error(rows, ending, seed):
    random = Random(seed)
    content = bytearray(save(rows, ending, random).read_bytes())
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(content) + 1)
        content[at : at + random.choice([0, 1, 1, 9, 10**6])] = random.choice(
            [b"", b'"', b"\n", b",", random.randbytes(2)]
        )
    with contextlib.suppress(reportgen.ReportgenError):
        record = record_of(bytes(content), f"table.{ending}")
        assert record.rows.read == record.n + sum(record.rows.left_out.values())


def test_each_shard_may_end_in_totals():
    shards = [write(f"y,pred,n\na,a,{n}\nb,a,1\nTotal,,{n + 1}\n", f"{n}.csv") for n in (8, 9)]
    record = reportgen.evaluate(shards, count="n").record
    assert (record.labels, record.n, record.rows.left_out) == (["a", "b"], 19, {"totals": 2})


def test_two_models_files_are_not_pooled_as_shards():
    assert "compare" in refusal(reportgen.evaluate, sorted(SAMPLES.glob("cancer_*.csv")))
