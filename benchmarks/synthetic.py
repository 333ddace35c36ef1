"""Seeded synthetic predictions, written once to benchmarks/data/ and reused."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

FOLDER = Path(__file__).parent / "data"
ROWS_AT_ONCE = 2_000_000


def scored(random, rows, slices=0, values=5, models=1):
    truth = (random.random(rows) < 0.35).astype(np.int8)
    columns = {"y_true": truth}
    for model in range(models):
        score = 1 / (1 + np.exp(1.6 - (2.2 + model / 5) * truth - 1.4 * random.normal(size=rows)))
        suffix = f"_{model}x" if models > 1 else ""
        columns |= {f"y_pred{suffix}": (score >= 0.5).astype(np.int8), f"score{suffix}": score}
    return columns | {f"group{at}": random.integers(values, size=rows) for at in range(slices)}


def grouped(random, rows, groups):
    patient = np.char.add("P", random.integers(groups, size=rows).astype(str))
    return scored(random, rows) | {"patient_id": patient}


def labelled(random, rows, classes=10):
    """Errors go mostly to a few neighbours, as in real models."""
    names = pa.array([f"class {number}" for number in range(classes)])
    truth = random.integers(classes, size=rows)
    pred = np.where(random.random(rows) < 0.75, truth, truth + random.zipf(1.5, rows) % classes)
    return {"y_true": names.take(truth), "y_pred": names.take(pred % classes)}


def sliced_classes(random, rows, values):
    return labelled(random, rows, classes=1000) | {"group0": random.integers(values, size=rows)}


def probabilities(random, rows, classes):
    truth = random.integers(classes, size=rows)
    odds = np.exp(random.normal(size=(classes, rows)) + 4 * (np.arange(classes)[:, None] == truth))
    scores = (odds / odds.sum(axis=0)).astype(np.float32)
    return {"y_true": truth} | {f"prob_{number}": row for number, row in enumerate(scores)}


def tagged(random, rows, labels):
    truth = random.integers(labels, size=(3, rows))
    pred = np.where(
        random.random(truth.shape) < 0.8, truth, random.integers(labels, size=truth.shape)
    )
    return {
        name: [f"tag{a}|tag{b}|tag{c}" for a, b, c in tags.T.tolist()]
        for name, tags in (("y_true", truth), ("y_pred", pred))
    }


def file_of(make, rows, ending="csv", **options):
    name = "-".join(
        [make.__name__, str(rows), *(f"{key}{value}" for key, value in options.items())]
    )
    path = FOLDER / f"{name}.{ending}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        random, draft = np.random.default_rng(rows), FOLDER / f"draft.{ending}"
        sizes = np.diff([*range(0, rows, ROWS_AT_ONCE), rows])
        save((pa.table(make(random, size, **options)) for size in sizes), draft, ending)
        draft.rename(path)
    return path


def save(tables, path, ending):
    if ending.startswith("csv"):
        with pa.output_stream(path) as stream:
            for at, table in enumerate(tables):
                csv.write_csv(
                    table, stream, csv.WriteOptions(include_header=at == 0, quoting_style="none")
                )
    elif ending == "parquet":
        parquet.write_table(pa.concat_tables(tables), path)
    elif ending.startswith("json"):
        frame = pa.concat_tables(tables).to_pandas()
        frame.to_json(path, orient="records", lines=ending == "jsonl")
    else:
        pa.concat_tables(tables).to_pandas().to_excel(path, index=False)
