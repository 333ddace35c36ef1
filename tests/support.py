"""What several test files share. Tests run in an empty folder, so plain file names are safe."""

import html
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdf
import pytest

import reportgen

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_data"
DOGS = SAMPLES / "dogs.csv"
DOGS_MATRIX = {"Dog": {"Dog": 4, "Not a dog": 2}, "Not a dog": {"Dog": 3, "Not a dog": 1}}
DOGS_ROWS = [line.split(",") for line in DOGS.read_text().splitlines()[1:]]
COMMAND = [sys.executable, "-m", "reportgen"]


def write(content, name="input.csv"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def record_of(content, name="input.csv", **options):
    return reportgen.evaluate(write(content, name), **options).record


def refusal(call, *arguments, **options):
    """The message of the error that the call must raise."""
    with pytest.raises(reportgen.ReportgenError) as raised:
        call(*arguments, **options)
    assert "\n" not in raised.value.message
    return raised.value.for_shell()


def counted(cells, **options):
    """A report from {(truth, pred, *slice values): samples}."""
    columns = list(zip(*cells, strict=True))
    slices = {f"group{at}": values for at, values in enumerate(columns[2:])}
    return reportgen.evaluate(
        truth=columns[0],
        pred=columns[1],
        count=list(cells.values()),
        slices=slices or None,
        **options,
    )


def binary_scores(n, seed=0, signal=1.5, share=0.4):
    """Synthetic truth, and calibrated probabilities for it."""
    random = np.random.default_rng(seed)
    truth = (random.random(n) < share).astype(int)
    log_odds = signal * (random.normal(size=n) + signal * (truth - 0.5))
    return truth, 1 / (1 + np.exp(-log_odds) * (1 - share) / share)


def codes(report):
    return [finding.code for finding in report.findings]


def run(*arguments, **keywords):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **keywords)


def words(markup):
    """What a page says, on one line."""
    body = re.sub(r"<(style|title)>.*?</\1>", "", markup, flags=re.S)
    body = re.sub(r"</(td|th|div|p|li|h\d)>", " ", body)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def row_of_cards(page, title):
    rows = re.findall(rf'<th scope="row"[^>]*>{title}</th>(.*?)</tr>', page, re.S)
    cells = (cell for row in rows for cell in re.findall(r"<td.*?</td>", row, re.S))
    return [words(cell) for cell in cells if cell != "<td></td>"]
