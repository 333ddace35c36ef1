"""Hear what a library logs during one call, without printing it or changing its set-up for good."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Collector(logging.Handler):
    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.thread, self.records = threading.get_ident(), list[logging.LogRecord]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.records.append(record)


@contextmanager
def captured(logger: str, level: int) -> Iterator[list[logging.LogRecord]]:
    collector = _Collector(level)
    logging.getLogger(logger).addHandler(collector)
    try:
        yield collector.records
    finally:
        logging.getLogger(logger).removeHandler(collector)
