"""The commands. Heavy libraries are imported inside them, so that --help is instant."""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from reportgen.cli.console import progress_bar, say, show
from reportgen.cli.delivery import AnyReport, deliver_class_set, deliver_report
from reportgen.cli.parameters import Command
from reportgen.errors import ReportgenError, UsageError
from reportgen.options.checking import make_spec
from reportgen.options.spec import Spec
from reportgen.options.unused import check_layout_is_translated
from reportgen.second_core import second_core
from reportgen.version import VERSION
lazy from reportgen import courses, pipeline
lazy from reportgen.cli.completion import install_completion
lazy from reportgen.cli.demo import write_demo
lazy from reportgen.experiments import report_on_runs
lazy from reportgen.record.opening import json_schema
lazy from reportgen.render.environment import copy_templates
lazy from reportgen.reopen import open_report

BAD_INPUT, WRONG_USAGE, REQUIREMENT_FAILED, INTERRUPTED = 1, 2, 3, 130
_PATH = click.Path(readable=False, path_type=Path)


def _examples(*lines: str) -> str:
    """Click leaves the lines after a backspace as they are."""
    return "\n".join(["\b", "Examples:", *(f"  reportgen {line}" for line in lines)])


def _install_completion(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        say(f"Wrote {install_completion(app)}. Completion starts with the next shell.")
        context.exit()


@click.group(
    epilog=_examples("build predictions.csv", "compare old.csv new.csv", "runs records/", "demo"),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message="reportgen %(version)s", help="Print the version.")
@click.option(
    "--install-completion",
    is_flag=True,
    expose_value=False,
    callback=_install_completion,
    help="Have your shell complete commands and options.",
)
def app() -> None:
    """Turn labeled predictions into an HTML and PDF report that explains itself."""


@app.command(
    cls=Command,
    epilog=_examples(
        "build predictions.csv",
        "build test.parquet --slice site --require 'recall >= 0.9' -o review.pdf",
        'build --cells tp=4,fp=3,fn=2,tn=1 --labels "Dog,Not a dog" --layout handout',
    ),
)
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=_PATH)
def build(inputs: tuple[Path, ...], **options: Any) -> None:
    """Report on one model.

    INPUT is a table of truth and predictions, its shards, their folder, or - for standard input.
    Without -o, it writes NAME-report.html and NAME-report.pdf.
    """

    def report(spec: Spec) -> AnyReport:
        with progress_bar() as progress:
            return pipeline.build(list(inputs) or None, spec, progress=progress)

    _finish(report, make_spec("build", options), inputs[0] if inputs else "cells")


@app.command(
    cls=Command,
    epilog=_examples(
        "compare old.csv new.csv --id id",
        "compare both.csv --pred old --pred new --require 'diff(accuracy).low >= 0'",
    ),
)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=_PATH)
def compare(inputs: tuple[Path, ...], **options: Any) -> None:
    """Compare models on the same rows.

    INPUT is a file for each model, or one file with all of them. The first model is the baseline.
    """

    def report(spec: Spec) -> AnyReport:
        with progress_bar() as progress:
            return pipeline.compare(list(inputs), spec, progress=progress)

    _finish(report, make_spec("compare", options), "comparison")


@app.command(
    cls=Command,
    epilog=_examples(
        "runs records/ --by config -o runs.pdf -o table.tex",
        "runs before.json after.json --require 'diff(macro_f1).low >= -0.01'",
        "runs --mlflow-experiment sweep --by model",
    ),
)
@click.argument("records", metavar="[RECORD]...", nargs=-1, type=_PATH)
def runs(records: tuple[Path, ...], **options: Any) -> None:
    """Rank saved runs, pool their seeds and find regressions.

    RECORD is a JSON record, a PDF that carries one, or a folder of them.
    """

    def report(spec: Spec) -> AnyReport:
        return report_on_runs(list(records) or None, spec)

    _finish(report, make_spec("runs", options), "runs")


@app.command(cls=Command, epilog=_examples("render record.json --layout summary -o summary.pdf"))
@click.argument("record", type=_PATH)
def render(record: Path, **options: Any) -> None:
    """Make any layout from a saved record, without the data.

    RECORD is a JSON record, or a PDF that carries one.
    """

    def report(spec: Spec) -> AnyReport:
        return open_report(record, spec)

    _finish(report, make_spec("render", options), record.stem)


@app.command(
    cls=Command,
    epilog=_examples(
        "worksheets --variants 30 --seed 1 -o class.pdf",
        "worksheets --topic base-rate --exam --lang es -o exam.pdf -o key.csv",
        "worksheets --story apples.toml -o quiz.xml",
    ),
)
def worksheets(**options: Any) -> None:
    """Make a different practice sheet for each student.

    The key is written beside the sheets, as NAME-key.
    """
    spec = make_spec("worksheets", options)
    spec = spec.with_options(output=spec.output or (Path("worksheets.pdf"),))
    deliver_class_set(lambda: courses.worksheets(spec), spec)


@app.command()
@click.argument("folder", metavar="[DIR]", default="reportgen-demo", type=_PATH)
def demo(folder: Path) -> None:
    """Write every layout from the bundled samples.

    DIR gets an index page too. It is reportgen-demo if not given.
    """
    with second_core(lambda: import_module("reportgen.render.pdf").warm_up()) as start:
        say(f"Wrote {write_demo(folder, start)}")


@app.command()
@click.argument("folder", metavar="DIR", type=_PATH)
def templates(folder: Path) -> None:
    """Copy out the built-in templates, for --templates."""
    say(f"Wrote {copy_templates(folder)} templates to {folder}. Keep only those that you change.")


@app.command()
def schema() -> None:
    """Print the JSON Schema of the record."""
    show(json.dumps(json_schema(), indent=1) + "\n", sys.stdout)


def _finish(make: Callable[[Spec], AnyReport], spec: Spec, name: str | Path) -> None:
    check_layout_is_translated(spec.layout, spec.language)
    if not deliver_report(make, spec, name).passed:
        click.get_current_context().exit(REQUIREMENT_FAILED)


def main() -> None:
    # Nothing here multiplies large matrices, and idle BLAS threads would compete with the readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most of a short run is importing, during which the collector finds nothing to free.
    gc.set_threshold(200_000, 20, 20)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(app(prog_name="reportgen", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        show(f"{error.format_message()}\n", sys.stdout)
        sys.exit(WRONG_USAGE)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "reportgen"
        say(f"Error: {error.format_message()} For help, run: {command} --help")
        sys.exit(WRONG_USAGE)
    except ReportgenError as error:
        say(f"Error: {error.for_shell()}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else BAD_INPUT)
    except MemoryError:
        say("Error: out of memory. docs/performance.md says how much each kind of input needs.")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt, click.Abort:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares a last, slow collection of everything at exit
