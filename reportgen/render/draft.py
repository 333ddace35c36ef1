"""A PDF before its layout, which is the slow part and needs nothing but this."""

import datetime
import gc
import math
import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from reportgen.second_core import Starter, shared_out
lazy from reportgen.render import pdf
lazy from reportgen.render.joining import joined

_SHEETS_AT_ONCE = 16  # each takes about 7 MB while it is laid out


class Draft(NamedTuple):
    """If it takes over `most_pages`, it is scaled down. `record` is its attachment.

    If it `is_a_stack`, each of its articles is a sheet that refers to no other.
    """

    markup: str
    most_pages: int | None
    date: datetime.date
    record: bytes | None
    archive: bool
    is_a_stack: bool = False
    part: int = 0  # its place, if it was cut from a stack
    drops_last_page: bool = False


def finished(content: bytes | Draft) -> bytes:
    if not isinstance(content, Draft):
        return content
    return pdf.printed(content)


def all_finished(contents: Sequence[bytes | Draft], start: Starter) -> list[bytes]:
    """A tall stack is laid out in parts, so that memory does not grow with it."""
    parts = [_in_parts(content) for content in contents]
    jobs = [partial(_finished_and_freed, part) for own in parts for part in own]
    done = iter(shared_out(jobs, start))
    return [_whole(list(islice(done, len(own)))) for own in parts]


def _in_parts(content: bytes | Draft) -> Sequence[bytes | Draft]:
    if not (isinstance(content, Draft) and content.is_a_stack):
        return [content]
    body, end, after = content.markup.rpartition("</main>")
    before, *sheets = re.split("(?=<article )", body)
    size = math.ceil(len(sheets) / math.ceil(len(sheets) / _SHEETS_AT_ONCE))
    parts = []
    for number, first in enumerate(range(0, len(sheets), size)):
        own, following = sheets[first : first + size], sheets[first + size : first + size + 1]
        # An empty copy of the next sheet brings on any blank page that must come before it.
        stub = [f"{sheet.partition('>')[0]}></article>" for sheet in following]
        markup = "".join([before, *own, *stub, end, after])
        parts.append(content._replace(markup=markup, part=number, drops_last_page=bool(stub)))
    return parts


def _finished_and_freed(part: bytes | Draft) -> bytes:
    content = finished(part)
    if isinstance(part, Draft) and (part.part or part.drops_last_page):
        gc.collect()  # its boxes refer to each other, and would linger
    return content


def _whole(parts: list[bytes]) -> bytes:
    if len(parts) == 1:
        return parts[0]
    return joined(parts)
