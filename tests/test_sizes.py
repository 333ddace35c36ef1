"""A small file that stands for a huge one is read piece by piece, or refused with the cause."""

import base64
import gzip
import io
import json
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from PIL import Image
from support import DOGS, DOGS_MATRIX, DOGS_ROWS, record_of, refusal, write

import reportgen
from reportgen.load.formats.files import FileTable
from reportgen.load.pictures import logo
from reportgen.tally import limits

RECORDS = [{"truth": truth, "pred": pred} for truth, pred in (row[-2:] for row in DOGS_ROWS)]


@pytest.fixture
def small_chunks(monkeypatch):
    chunks = FileTable.chunks
    monkeypatch.setattr(FileTable, "chunks", lambda table, size=0: chunks(table, 37))


AWKWARD = st.recursive(
    st.text('"\\,[]{}é \n', max_size=6),
    lambda inner: st.lists(st.fixed_dictionaries({"a": inner}), max_size=3),
)


@given(st.lists(AWKWARD, min_size=10, max_size=10), st.sampled_from([None, 1]))
def test_a_json_list_may_be_cut_anywhere(small_chunks, extras, indent):
    records = [record | {"extra": [extra]} for record, extra in zip(RECORDS, extras, strict=True)]
    text = json.dumps(records, indent=indent, ensure_ascii=False)
    assert record_of(text, "a.json", truth="truth", pred="pred").matrix == DOGS_MATRIX


@pytest.mark.parametrize("indent", [None, 1])
def test_a_fault_in_a_later_piece_is_placed_as_python_places_it(small_chunks, indent):
    text = json.dumps(RECORDS, indent=indent)[:-9] + "?"
    with pytest.raises(json.JSONDecodeError) as raised:
        json.loads(text)
    place = f"line {raised.value.lineno}, column {raised.value.colno} "
    assert place in refusal(record_of, text, "a.json")


def test_a_json_list_is_not_held_whole(monkeypatch):
    chunks = FileTable.chunks
    monkeypatch.setattr(FileTable, "chunks", lambda table, size=0: chunks(table, 2**16))
    record_of(json.dumps(RECORDS), "a.json")  # so that imports are not measured
    path = write(gzip.compress(json.dumps(RECORDS * 20_000).encode()), "a.json.gz")
    tracemalloc.start()
    try:
        assert reportgen.evaluate(path).record.n == 200_000
        assert tracemalloc.get_traced_memory()[1] < 20e6  # whole, it takes 65 MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("limit", ["JSON_VALUES", "WHOLE_TEXT_BYTES"])
def test_other_json_is_limited(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 15)
    assert "as a list of objects" in refusal(record_of, pd.DataFrame(RECORDS).to_json(), "a.json")


def workbook():
    book = openpyxl.Workbook()
    for row in (["truth", "pred"], *map(dict.values, RECORDS)):
        book.active.append(list(row))
    return book


def test_a_stray_far_cell_is_named_and_matters_only_on_a_sheet_that_is_read():
    book = workbook()
    book.create_sheet("Scratch")["XFD1048576"] = "x"
    book.save("a.xlsx")
    message = refusal(reportgen.evaluate, "a.xlsx")
    assert "'Scratch' has values as far as row 1,048,576 and column XFD" in message
    assert reportgen.evaluate("a.xlsx", sheet="Sheet").record.matrix == DOGS_MATRIX


def test_a_far_cell_with_only_a_style_is_no_cell():
    book = workbook()
    book.active["XFD40000"].number_format = "0.00"
    book.save("a.xlsx")
    assert reportgen.evaluate("a.xlsx").record.matrix == DOGS_MATRIX


def test_a_repeated_opendocument_cell_is_counted_before_it_is_loaded():
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Big")
    row, cell = (
        TableRow(numberrowsrepeated=90_000),
        TableCell(numbercolumnsrepeated=1000, valuetype="string"),
    )
    for parent, child in (
        (cell, P(text="x")),
        (row, cell),
        (sheet, row),
        (book.spreadsheet, sheet),
    ):
        parent.addElement(child)
    book.save("a.ods")
    assert "row 90,000 and column ALL" in refusal(reportgen.evaluate, "a.ods")


@pytest.mark.parametrize("blank", ["\n", "\r\n", " \t\n"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_long_runs_of_blank_lines_keep_the_rows_and_the_line_numbers(name, blank):
    rows = (
        DOGS.read_text() if name == "a.csv" else "".join(f"{json.dumps(one)}\n" for one in RECORDS)
    )
    lines = rows.splitlines(keepends=True)
    text = "".join([*lines[:5], blank * 3_000_000, *lines[5:], blank * 5000])
    assert record_of(text, name).matrix == DOGS_MATRIX
    assert f"line {3_005_001 + len(lines):,}".replace(",", "") in refusal(
        record_of, f"{text}?\n", name
    ).replace(",", "")


def test_blank_lines_at_the_top_are_not_called_an_empty_file():
    assert "lines are empty" in refusal(record_of, "\n" * 10_000 + DOGS.read_text())


def decoded(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


def test_a_huge_picture_is_refused_before_it_is_decoded():
    Image.new("1", (13_000, 13_000)).save("a.png")
    assert "limit of 100,000,000 pixels" in refusal(reportgen.evaluate, DOGS, logo="a.png")


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (np.arange(0, 4000, 40, dtype=np.uint16), "a.png"),
        (np.linspace(0, 1, 100, dtype="f"), "a.tiff"),
    ],
)
def test_a_deep_picture_keeps_its_shades_and_its_shape(tmp_path, values, name):
    Image.fromarray(np.tile(values, (320, 1))).save(name)
    picture = decoded(logo(tmp_path / name)).convert("L")
    assert picture.size == (50, 160)
    assert np.asarray(picture)[0] == pytest.approx(np.linspace(0, 255, 50), abs=5)
