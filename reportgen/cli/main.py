"""The commands. Heavy libraries are imported inside them, so that --help is instant."""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from reportgen.cli.console import progress_bar, say, show
from reportgen.cli.delivery import AnyReport, deliver_class_set, deliver_report
from reportgen.cli.parameters import with_options
from reportgen.errors import ReportgenError, UsageError
from reportgen.options.checking import make_spec
from reportgen.options.spec import Spec
from reportgen.options.unused import check_layout_is_translated
from reportgen.second_core import second_core
from reportgen.version import VERSION

BAD_INPUT, WRONG_USAGE, REQUIREMENT_FAILED, INTERRUPTED = 1, 2, 3, 130


def _examples(*lines: str) -> str:
    return "\n\n".join(["Examples:", *(f"reportgen {line}" for line in lines)])


app = typer.Typer(
    help="Turn labeled predictions into an HTML and PDF report that explains itself.",
    epilog=_examples("build predictions.csv", "compare old.csv new.csv", "runs records/", "demo"),
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        show(f"reportgen {VERSION}\n", sys.stdout)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def _inputs(help: str) -> Any:
    return typer.Argument(help=help, metavar="INPUT", show_default=False, readable=False)


@app.command(
    epilog=_examples(
        "build predictions.csv",
        "build test.parquet --slice site --require 'recall >= 0.9' -o review.pdf",
        'build --cells tp=4,fp=3,fn=2,tn=1 --labels "Dog,Not a dog" --layout handout',
    )
)
@with_options
def build(
    inputs: Annotated[
        list[Path] | None,
        _inputs("A table of truth and predictions, its shards, their folder, or -."),
    ] = None,
    **options: Any,
) -> None:
    """Report on one model. Without -o, writes NAME-report.html and NAME-report.pdf."""

    def report(spec: Spec) -> AnyReport:
        from reportgen import pipeline

        with progress_bar() as progress:
            return pipeline.build(inputs or None, spec, progress=progress)

    _finish(report, make_spec("build", options), inputs[0] if inputs else "cells")


@app.command(
    epilog=_examples(
        "compare old.csv new.csv --id id",
        "compare both.csv --pred old --pred new --require 'diff(accuracy).low >= 0'",
    )
)
@with_options
def compare(
    inputs: Annotated[list[Path], _inputs("A file for each model, or one file with all of them.")],
    **options: Any,
) -> None:
    """Compare models on the same rows. The first is the baseline."""

    def report(spec: Spec) -> AnyReport:
        from reportgen import pipeline

        with progress_bar() as progress:
            return pipeline.compare(inputs, spec, progress=progress)

    _finish(report, make_spec("compare", options), "comparison")


@app.command(
    epilog=_examples(
        "runs records/ --by config -o runs.pdf -o table.tex",
        "runs before.json after.json --require 'diff(macro_f1).low >= -0.01'",
        "runs --mlflow-experiment sweep --by model",
    )
)
@with_options
def runs(
    records: Annotated[
        list[Path] | None,
        typer.Argument(
            help="JSON records, PDFs that carry one, or folders.",
            metavar="RECORD",
            show_default=False,
            readable=False,
        ),
    ] = None,
    **options: Any,
) -> None:
    """Rank runs, pool their seeds and find regressions, from their saved records."""

    def report(spec: Spec) -> AnyReport:
        from reportgen.experiments import report_on_runs

        return report_on_runs(records or None, spec)

    _finish(report, make_spec("runs", options), "runs")


@app.command(epilog=_examples("render record.json --layout summary -o summary.pdf"))
@with_options
def render(
    record: Annotated[
        Path, typer.Argument(help="A JSON record, or a PDF that carries one.", readable=False)
    ],
    **options: Any,
) -> None:
    """Make any layout again from a saved record, without the data."""

    def report(spec: Spec) -> AnyReport:
        from reportgen.reopen import open_report

        return open_report(record, spec)

    _finish(report, make_spec("render", options), record.stem)


@app.command(
    epilog=_examples(
        "worksheets --variants 30 --seed 1 -o class.pdf",
        "worksheets --topic base-rate --exam --lang es -o exam.pdf -o key.csv",
        "worksheets --story apples.toml -o quiz.xml",
    )
)
@with_options
def worksheets(**options: Any) -> None:
    """Make a different practice sheet for each student, and the key as NAME-key beside them."""
    spec = make_spec("worksheets", options)
    spec = spec.with_options(output=spec.output or (Path("worksheets.pdf"),))
    from reportgen import courses

    deliver_class_set(lambda: courses.worksheets(spec), spec)


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("reportgen-demo")) -> None:
    """Write every layout from the bundled samples, with an index page."""
    from reportgen.cli.demo import write_demo

    with second_core(lambda: import_module("reportgen.render.pdf").warm_up()) as start:
        say(f"Wrote {write_demo(folder, start)}")


@app.command()
def templates(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy out the built-in templates, as a start for --templates."""
    from reportgen.render.environment import copy_templates

    say(f"Wrote {copy_templates(folder)} templates to {folder}. Keep only those that you change.")


@app.command()
def schema() -> None:
    """Print the JSON Schema of the record."""
    from reportgen.record.opening import json_schema

    show(json.dumps(json_schema(), indent=1) + "\n", sys.stdout)


def _finish(make: Callable[[Spec], AnyReport], spec: Spec, name: str | Path) -> None:
    check_layout_is_translated(spec.layout, spec.language)
    if not deliver_report(make, spec, name).passed:
        raise typer.Exit(REQUIREMENT_FAILED)


def main() -> None:
    # Nothing here multiplies large matrices, and idle BLAS threads would compete with the readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most of a short run is importing, during which the collector finds nothing to free.
    gc.set_threshold(200_000, 20, 20)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="reportgen")
    except ReportgenError as error:
        say(f"Error: {error.for_shell()}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else BAD_INPUT)
    except MemoryError:
        say("Error: out of memory. docs/performance.md says how much each kind of input needs.")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares a last, slow collection of everything at exit
