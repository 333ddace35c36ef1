"""What the command line says besides its results: progress, notes and errors, on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TextIO

lazy from rich.console import Console
lazy from rich.progress import Progress

from reportgen.errors import printable

_QUIET_SECONDS = 1.0


def say(message: str) -> None:
    show("\n".join(map(printable, message.split("\n"))) + "\n", sys.stderr)


def show(text: str, stream: TextIO | None) -> None:
    """Print, unless nobody is listening: a closed pipe is no reason to fail."""
    if stream is None:
        return
    try:
        stream.write(
            text.encode(stream.encoding or "utf-8", "backslashreplace").decode(
                stream.encoding or "utf-8"
            )
        )
        stream.flush()
    except OSError:
        # Otherwise Python would try again as it exits, and complain.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar() -> Iterator[Callable[[float, int], None] | None]:
    """A callback that draws a bar once a read has gone on for a while, on a terminal only."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    started, updates = time.monotonic(), list[Callable[[float, int], None]]()
    with ExitStack() as cleanup:

        def report(share: float, rows: int) -> None:
            if not updates and time.monotonic() - started > _QUIET_SECONDS:
                updates.append(_start_bar(cleanup))
            for update in updates:
                update(share, rows)

        yield report


def _start_bar(cleanup: ExitStack) -> Callable[[float, int], None]:
    bar = cleanup.enter_context(Progress(console=Console(stderr=True), transient=True))
    task = bar.add_task("Reading", total=1)
    return lambda share, rows: bar.update(task, completed=share, description=f"Read {rows:,} rows")
