"""Every layout and the whole course, from the bundled samples."""

import csv
import datetime
from collections.abc import Callable, Sequence
from functools import partial
from importlib import resources
from itertools import chain
from pathlib import Path

from reportgen import api
from reportgen.cli.delivery import AnyReport
from reportgen.options.spec import TOPICS
from reportgen.render.files import write_whole
from reportgen.render.renderer import Renderer
from reportgen.report import Report, RunsReport
from reportgen.second_core import Starter, shared_out
from reportgen.sheets import Worksheets

Pages = dict[str, AnyReport]  # by file name, which ends in the layout


def sweep_of_digits(samples: Path) -> RunsReport:
    """As if one configuration had been tried each week."""
    table, first_day = samples / "digits_sweep.csv", datetime.date(2026, 11, 16)
    with table.open(encoding="utf-8") as lines:
        columns = [name for name in next(csv.reader(lines)) if "/" in name]
    configurations = list(dict.fromkeys(column.partition("/")[0] for column in columns))
    reports = {}
    for column in columns:
        configuration, _, seed = column.partition("/")
        reports[column] = api.evaluate(
            table,
            pred=column,
            id="id",
            slices="ink",
            meta={"model": configuration, "seed": seed},
            date=first_day + datetime.timedelta(weeks=configurations.index(configuration)),
        )
    return api.runs(reports, by="model", title="Handwritten digits: a sweep")


def write_demo(folder: Path, start: Starter) -> Path:
    """Returns the index page."""
    samples = Path(str(resources.files("reportgen_sample_data")))
    pages, class_sets = _reviews(samples) | _lessons(samples), _class_sets()
    files: dict[str, list[str]] = {}
    index = folder / "index.html"
    try:
        for kind in ("html", "csv", "xml", "pdf"):
            jobs: list[Callable[[], Sequence[Path]]] = [
                partial(_saved, report, folder / f"{stem}.{kind}")
                for stem, report in pages.items()
                if kind in ("html", "pdf")
            ]
            jobs += [
                partial(own.save, folder / f"{stem}.{kind}") for stem, own in class_sets.items()
            ]
            for path in chain.from_iterable(shared_out(jobs, start)):
                files.setdefault(path.stem, []).append(kind)
    finally:  # without Pango, the HTML pages still get their index
        if files:
            renderer = Renderer(pages["dogs-review"].record, None, False)
            write_whole(index, renderer.page("index.html", files=files).encode())
    return index


def _saved(report: AnyReport, path: Path) -> list[Path]:
    return [report.save(path, layout=path.stem.split("-")[1])]


def _reviews(samples: Path) -> Pages:
    old, new = samples / "cancer_tree.csv", samples / "cancer_logistic.csv"
    dogs = api.evaluate(samples / "dogs.csv", title="Dog detector")
    digits = api.evaluate(samples / "digits_logistic.csv", title="Handwritten digits")
    cancer = api.evaluate(
        new,
        title="Breast cancer classifier",
        positive="malignant",
        slices="mean_radius:12,15",
        require=["recall >= 0.9", "specificity.low >= 0.9"],
        cost="fp=1,fn=10",
        prevalence=0.05,
    )
    clinical = api.evaluate(
        samples / "screening.csv",
        title="Retinal screening (synthetic)",
        vocabulary="clinical",
        threshold="sensitivity=0.85",
        tune_on=samples / "screening_tuning.csv",
        slices="hospital",
        require=["sensitivity.low >= 0.75", "specificity >= 0.75"],
    )
    credit = api.evaluate(
        samples / "loans.csv",
        title="Personal loans (synthetic)",
        vocabulary="credit",
        threshold=0.15,
        slices=["channel", "opened:month"],
        protected="age:25,60",
        favourable="no default",
        require="gini >= 0.4",
    )
    return {
        "dogs-review": dogs,
        "cancer-review": cancer,
        "clinical-review": clinical,
        "credit-review": credit,
        "digits-review": digits,
        "cancer-summary": cancer,
        "comparison-review": api.compare([old, new], id="id", positive="malignant"),
        "runs-review": sweep_of_digits(samples),
    }


def _lessons(samples: Path) -> Pages:
    dogs = api.evaluate(samples / "dogs.csv")
    lessons = {
        "dogs": dogs,
        "screening": screening_lesson(),
        "roc": api.evaluate(samples / "cancer_logistic.csv", positive="malignant"),
        "digits": api.evaluate(samples / "digits_bayes.csv"),
    }
    return {
        **{
            f"{name}-{kind}": own for name, own in lessons.items() for kind in ("handout", "slides")
        },
        **dict.fromkeys(["dogs-worksheet", "dogs-answers"], dogs),
        "spanish-handout": api.evaluate(samples / "dogs.csv", lang="es"),
    }


def screening_lesson() -> Report:
    return api.evaluate(
        cells="tp=9,fp=89,fn=1,tn=901", labels="Cancer,Healthy", vocabulary="clinical"
    )


def _class_sets() -> dict[str, Worksheets]:
    practice = {topic: api.worksheets(topic=topic, variants=2) for topic in TOPICS}
    return practice | {"exam": api.worksheets(variants=2, exam=True, lang="fr")}
