"""Run a job beside the main one. Only the command line does: a library must not fork its host."""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol
lazy import multiprocessing
lazy from multiprocessing.connection import Connection


class Starter(Protocol):
    def __call__[T](self, job: Callable[[], T]) -> Callable[[], T]:
        """Returns what waits for the job's result. Call that before starting another job."""


def in_turn[T](job: Callable[[], T]) -> Callable[[], T]:
    return job


def shared_out[T](jobs: Sequence[Callable[[], T]], start: Starter) -> list[T]:
    """Each job's result. The first goes to `start`, and so does every other one after it."""
    awaited = start(partial(_results, jobs[::2]))
    own = _results(jobs[1::2])
    by_turn = awaited(), own
    return [by_turn[at % 2][at // 2] for at in range(len(jobs))]


def _results[T](jobs: Sequence[Callable[[], T]]) -> list[T]:
    return [job() for job in jobs]


@contextmanager
def second_core(warm_up: Callable[[], object]) -> Iterator[Starter]:
    """Enter it before any library has started a thread. Jobs and their results are pickled."""
    if not _can_fork():
        yield in_turn
        return
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(
        target=_serve, args=(theirs, ours, warm_up)
    )
    try:
        process.start()
    except OSError:  # no more processes are allowed
        yield in_turn
        return
    theirs.close()

    def result() -> Any:
        try:
            value, error = ours.recv()
        except EOFError, ConnectionError:  # the system killed it
            raise MemoryError from None
        if error:
            raise error
        return value

    def start[T](job: Callable[[], T]) -> Callable[[], T]:
        with suppress(ConnectionError):  # which `result` reports
            ours.send(job)
        return result

    try:
        yield start
    finally:
        process.kill()


def _can_fork() -> bool:
    """A fork copies any lock that another thread holds, and could then wait for it for ever."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _serve(own: Connection, other: Connection, warm_up: Callable[[], object]) -> None:
    other.close()
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, signal.SIG_IGN)  # the main process decides when both end
    with suppress(Exception):  # the job will meet the same fault, and report it
        warm_up()
    with suppress(EOFError, ConnectionError):
        while True:
            job = own.recv()
            try:
                own.send((job(), None))
            except Exception as error:  # noqa: BLE001
                error.add_note(traceback.format_exc())
                own.send((None, error))
