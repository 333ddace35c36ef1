"""Make and write a command's files on two cores.

Most of a short run is importing. So one process loads what draws the pages while the other reads
the data, and that one then loads what prints a PDF while the pages are drawn.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from reportgen.cli.console import say, show
from reportgen.options.spec import Spec
from reportgen.render.draft import Draft
from reportgen.render.files import descriptor_of
from reportgen.report import ComparisonReport, Report, RunsReport
from reportgen.second_core import second_core
from reportgen.sheets import Worksheets
lazy from reportgen.load.sources import bare_name
lazy from reportgen.render import pdf

AnyReport = Report | ComparisonReport | RunsReport


def deliver_report(make: Callable[[Spec], AnyReport], spec: Spec, name: str | Path) -> AnyReport:
    """Without -o, the files are called after `name`, which may be the path of an input."""
    with second_core(partial(_load_drawing, spec)) as start:
        spec = spec.with_options(output=spec.output or _usual_outputs(name, spec.layout))
        report = make(spec)
        drawn = start(partial(_drawn, report))
        _load_printing(spec)
        contents, summary = drawn()
    _write(report.deliver(contents), spec)
    if spec.mlflow or spec.mlflow_run:
        say(report.logged_to_mlflow().description)
    # What is written to standard output must stand there alone.
    is_taken = 1 in map(descriptor_of, [*spec.output, *filter(None, [spec.metrics])])
    show(f"{summary}\n", sys.stderr if is_taken else sys.stdout)
    return report


def deliver_class_set(make: Callable[[], Worksheets], spec: Spec) -> None:
    with second_core(partial(_load_printing, spec)) as start:
        _write(make().deliver(start), spec)


def _usual_outputs(name: str | Path, layout: str) -> tuple[Path, ...]:
    if isinstance(name, Path):
        name = bare_name(name)
    stem = f"{name}-{'report' if layout == 'review' else Path(layout).name}"
    return Path(f"{stem}.html"), Path(f"{stem}.pdf")


def _load_drawing(spec: Spec) -> None:
    import_module("reportgen.render.renderer")
    if {path.suffix.lower() for path in spec.output} != {".json"}:
        import_module("reportgen.render.figures.gallery")


def _load_printing(spec: Spec) -> None:
    if any(path.suffix.lower() == ".pdf" for path in spec.output):
        pdf.warm_up()


def _drawn(report: AnyReport) -> tuple[dict[Path, bytes | Draft], str]:
    return report.contents(), repr(report)


def _write(paths: Iterator[Path], spec: Spec) -> None:
    written: list[Path] = []
    try:
        written.extend(paths)
    finally:
        names = dict.fromkeys(
            path.parent if path.parent == spec.figures and path.suffix in (".png", ".svg") else path
            for path in written
        )
        if names:
            say(f"Wrote {', '.join(map(str, names))}")
