"""Guard against a list of class names whose first line is a heading."""

from collections.abc import Iterable, Mapping

from reportgen.errors import Advice, ReportgenError, quoted
from reportgen.options.values import joined_names
from reportgen.text.spelling import same_key, tidy

_MOST_TO_PASTE = 30


def check_names_fit(names: Mapping[str, str], spellings: Iterable[str], where: str) -> None:
    """If the data use every id but the last, the list fits as well without its first line."""
    *all_but_last, _ = names
    used = {
        same_key(tidy(spelling)).removeprefix("LABEL_") for spelling in spellings
    } & names.keys()
    if len(all_but_last) < 2 or used != set(all_but_last):
        return
    first, *rest = every = list(names.values())
    question = (
        f"{where}: the data use {len(rest):,} class ids, but --label-names has one line more. "
        f"Its first line, {quoted(first)}, could be a heading. If it is, delete it; if it is not, "
        "put each name's id before it."
    )
    readings = {"If it is a heading": rest, "If it is a class": every}
    if len(every) > _MOST_TO_PASTE:
        raise ReportgenError(question)
    raise ReportgenError(
        question, *(Advice(case, {"labels": joined_names(own)}) for case, own in readings.items())
    )
