"""The table of several models or runs, as a paper or a spreadsheet takes it."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from reportgen.metrics.league import ranks, table_figures
from reportgen.record.comparison import Comparison, Difference
from reportgen.record.estimates import Estimate
from reportgen.record.runs import AcrossFolds, Contrast, Entry, Runs, TestSet
from reportgen.render.views.standings import Standings


class Cell(NamedTuple):
    estimate: Estimate
    spread: float | None = None
    is_best: bool = False


class Row(NamedTuple):
    """`difference` is from the best run, or from a comparison's baseline."""

    name: str
    rank: int | None
    runs: int
    cells: dict[str, Cell]
    difference: Contrast | Difference | None
    standing: str


class Block(NamedTuple):
    """The rows of one test set."""

    name: str | None
    n: int
    rows: list[Row]


class Table(NamedTuple):
    keys: list[str]
    blocks: list[Block]
    is_pooled: bool


def table_of_runs(record: Runs) -> Table:
    blocks = []
    for test_set in record.test_sets:
        rows = [
            Row(
                entry.name,
                entry.rank,
                len(entry.runs),
                {key: _cell(test_set, entry, key, record.primary[0]) for key in record.figures},
                entry.from_best,
                entry.standing,
            )
            for entry in test_set.ranking
        ]
        blocks.append(Block(test_set.name, test_set.n, _with_best_marked(rows, record.figures)))
    return Table(record.figures, blocks, any(row.runs > 1 for own in blocks for row in own.rows))


def table_of_folds(key: str, models: Sequence[AcrossFolds], folds: int, n: int) -> Table:
    """Only models that were tested on every fold are ranked."""
    places = ranks(key, [each.mean if len(each.values) == folds else None for each in models])
    rows = [
        Row(
            model.name,
            place,
            len(model.values),
            {key: Cell(Estimate(model.mean), model.spread, place == 1 and len(models) > 1)},
            None,
            "not tested",
        )
        for model, place in zip(models, places, strict=True)
    ]
    return Table([key], [Block(None, n, rows)], True)


def table_of_comparison(record: Comparison) -> Table:
    models = list(record.models.values())
    keys, rows = table_figures(record.primary, models), []
    for name, rank, _, difference, matchup in Standings(record).rows:
        metrics, standing = record.models[name].metrics, "baseline"
        if matchup:
            standing = "no verdict" if matchup.rests_on == "nothing" else matchup.verdict
        cells = {key: Cell(metrics.get(key) or Estimate(None)) for key in keys}
        rows.append(Row(name, rank, 1, cells, difference, standing))
    return Table(keys, [Block(None, models[0].n, _with_best_marked(rows, keys))], False)


def _cell(test_set: TestSet, entry: Entry, key: str, primary: str) -> Cell:
    if key == primary:
        return Cell(Estimate(entry.value, entry.low, entry.high), entry.spread)
    estimates = [test_set.runs[place].metrics[key] for place in entry.runs]
    if len(estimates) == 1:
        return Cell(estimates[0])
    values = [estimate.value for estimate in estimates if estimate.value is not None]
    if len(values) < len(estimates):
        return Cell(Estimate(None))
    return Cell(Estimate(fmean(values)), stdev(values))


def _with_best_marked(rows: list[Row], keys: list[str]) -> list[Row]:
    for key in keys if len(rows) > 1 else ():
        places = ranks(key, [row.cells[key].estimate.value for row in rows])
        for row, place in zip(rows, places, strict=True):
            row.cells[key] = row.cells[key]._replace(is_best=place == 1)
    return rows
