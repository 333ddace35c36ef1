"""Hear what a library logs during one call, whatever the caller has set logging to."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LOCK = threading.RLock()


@contextmanager
def captured(name: str, level: int) -> Iterator[list[logging.LogRecord]]:
    """This thread's records from `level` up. None of them is printed.

    A handler would hear nothing once the logger, or logging as a whole, is turned down or off. So
    for the length of the call, the logger itself is told what to let through and where to put it.
    """
    logger, thread, records = (
        logging.getLogger(name),
        threading.get_ident(),
        list[logging.LogRecord](),
    )
    with _LOCK:
        before, is_enabled, handle = dict(vars(logger)), logger.isEnabledFor, logger.handle

        def is_enabled_now(asked: int) -> bool:
            return asked >= level if threading.get_ident() == thread else is_enabled(asked)

        def handle_now(record: logging.LogRecord) -> None:
            (records.append if threading.get_ident() == thread else handle)(record)

        replaced = {"isEnabledFor": is_enabled_now, "handle": handle_now}
        vars(logger).update(replaced)
        try:
            yield records
        finally:
            for key in replaced:
                del vars(logger)[key]
            vars(logger).update({key: before[key] for key in replaced if key in before})


@contextmanager
def unprinted(name: str) -> Iterator[None]:
    """Keep a library's loggers from printing where the caller has set up no logging."""
    handler = logging.NullHandler()
    logging.getLogger(name).addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger(name).removeHandler(handler)
