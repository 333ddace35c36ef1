"""Time every format, task, layout and command at a usual size and at ten times that."""

import argparse
import sys

import numpy as np
from synthetic import (
    FOLDER,
    file_of,
    grouped,
    labelled,
    probabilities,
    scored,
    sliced_classes,
    tagged,
)
from timing import REPORTGEN, side_by_side

import reportgen


def build(path, *options, output="a.html"):
    return [*REPORTGEN, "build", path.absolute(), *options, "-o", output]


def compare(rows, models, *options):
    path = file_of(scored, rows, models=models, slices=3).absolute()
    columns = [
        word
        for at in range(models)
        for word in ("--pred", f"y_pred_{at}x", "--score", f"score_{at}x")
    ]
    return [*REPORTGEN, "compare", path, *columns, *options, "-o", "a.html"]


def api(call, path):
    code = (
        f"import reportgen, pandas as pd; frame = pd.read_parquet({str(path.absolute())!r}); {call}"
    )
    return [sys.executable, "-c", code]


def render(classes):
    record = (FOLDER / f"record-{classes}.json").absolute()
    side_by_side([build(file_of(labelled, 50 * classes, classes=classes), output=record)], 1)
    return [*REPORTGEN, "render", record, "-o", "a.html"]


def runs(count):
    folder = FOLDER / f"runs-{count}"
    random = np.random.default_rng(count)
    truth, site = random.integers(10, size=(2, 2000))
    for at in range(0 if folder.exists() else count):
        pred = np.where(random.random(2000) < 0.8, truth, random.integers(10, size=2000))
        report = reportgen.evaluate(truth, pred, slices={"site": site % 3}, meta={"model": at // 5})
        report.save(folder / f"run-{at}.json")
    return [*REPORTGEN, "runs", folder.absolute(), "-o", "a.html"]


def formats(ending, rows):
    return f"{ending}, rows", rows, lambda n: build(file_of(labelled, n, ending))


def layout(name, output):
    return (
        f"{name} as {output}, rows",
        100_000,
        lambda n: build(file_of(scored, n), "--layout", name, output=f"a.{output}"),
    )


THREE_SLICES = [word for at in range(3) for word in ("--slice", f"group{at}")]
# What grows, its usual size, and the command for a size.
CASES = [
    *(formats(ending, 10**6) for ending in ("csv", "csv.gz", "parquet", "jsonl")),
    formats("json", 10**5),
    formats("xlsx", 10**4),
    ("classes, 50 rows each", 2000, lambda n: build(file_of(labelled, 50 * n, classes=n))),
    (
        "the same as PDF",
        2000,
        lambda n: build(file_of(labelled, 50 * n, classes=n), output="a.pdf"),
    ),
    ("scores, rows", 10**6, lambda n: build(file_of(scored, n))),
    ("scores in 100,000 groups, rows", 10**6, lambda n: build(file_of(grouped, n, groups=100_000))),
    (
        "weighted scores, rows",
        10**5,
        lambda n: build(file_of(scored, n, slices=3), "--weight", "group0"),
    ),
    (
        "probability columns, 50,000 rows",
        100,
        lambda n: build(file_of(probabilities, 50_000, classes=n)),
    ),
    (
        "ordinal, rows",
        10**5,
        lambda n: build(
            file_of(scored, n, slices=3), "--truth", "group0", "--pred", "group1", "--ordinal"
        ),
    ),
    (
        "multilabel, labels, 100,000 rows",
        50,
        lambda n: build(file_of(tagged, 10**5, labels=n), "--multilabel", "|"),
    ),
    (
        "multilabel, rows, 50 labels",
        10**5,
        lambda n: build(file_of(tagged, n, labels=50), "--multilabel", "|"),
    ),
    (
        "three slice columns, rows",
        10**5,
        lambda n: build(file_of(scored, n, slices=3), *THREE_SLICES),
    ),
    (
        "slices, 100,000 rows",
        100,
        lambda n: build(file_of(scored, 10**5, slices=1, values=n), "--slice", "group0"),
    ),
    (
        "slices of 1,000 classes, 200,000 rows",
        100,
        lambda n: build(file_of(sliced_classes, 200_000, values=n), "--slice", "group0"),
    ),
    ("examples, rows", 10**5, lambda n: build(file_of(scored, n, slices=3), "--show", "group0")),
    ("compare with three slice columns, rows", 10**5, lambda n: compare(n, 2, *THREE_SLICES)),
    ("compare, models, 100,000 rows", 2, lambda n: compare(10**5, n)),
    *(layout(name, "pdf") for name in ("summary", "handout", "worksheet")),
    ("render, classes", 1000, render),
    ("runs, records of ten classes and three slices", 200, runs),
    ("the same runs pooled", 200, lambda n: [*runs(n), "--by", "model"]),
    ("worksheets with key, variants", 30, lambda n: [*REPORTGEN, "worksheets", "--variants", n]),
    (
        "API, frame of text labels, rows",
        10**6,
        lambda n: api("reportgen.evaluate(frame).to_html()", file_of(labelled, n, "parquet")),
    ),
    (
        "API, scores, rows",
        10**6,
        lambda n: api("reportgen.evaluate(frame).to_html()", file_of(scored, n, "parquet")),
    ),
    (
        "API, probability array, classes",
        100,
        lambda n: api(
            "reportgen.evaluate(truth=frame.pop('y_true'), score=frame.to_numpy()).to_html()",
            file_of(probabilities, 50_000, "parquet", classes=n),
        ),
    ),
]
HUGE = [
    ("memory: text labels, rows", 10**7, lambda n: build(file_of(labelled, n))),
    ("memory: scores, rows", 10**7, lambda n: build(file_of(scored, n))),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="*", help="words that a case's name must hold, one or another"
    )
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--huge", action="store_true", help="100 million rows; writes 4 GB")
    arguments = parser.parse_args()
    print("| What grows | Usual size | At that size | At ten times |\n|---|--:|--:|--:|")
    for title, size, command in CASES + HUGE * arguments.huge:
        if not arguments.only or any(word in title for word in arguments.only):
            usual, large = side_by_side([command(size), command(10 * size)], arguments.runs, 300)
            print(f"| {title} | {size:,} | {usual} | {large} |", flush=True)
    print(f"\n--help: {side_by_side([[*REPORTGEN, '--help']], arguments.runs)[0]}")


if __name__ == "__main__":
    main()
