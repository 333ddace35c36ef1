"""A PDF before its layout, which is the slow part and needs nothing but this."""

import datetime
from typing import NamedTuple


class Draft(NamedTuple):
    """If it takes over `most_pages`, it is scaled down. `record` is its attachment."""

    markup: str
    most_pages: int | None
    date: datetime.date
    record: bytes | None
    archive: bool


def finished(content: bytes | Draft) -> bytes:
    if not isinstance(content, Draft):
        return content
    from reportgen.render import pdf

    return pdf.printed(content)
