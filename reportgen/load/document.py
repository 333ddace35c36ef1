"""The author's part of a report: its title, date, notes, facts and house marks."""

import datetime

from reportgen.errors import file_errors
from reportgen.options.spec import Spec
from reportgen.record.types import Document
from reportgen.teaching.stories import Story, read_story
lazy from reportgen.load import pictures
lazy from reportgen.text.notes import visible_notes


def make_document(spec: Spec, saved: Document | None = None) -> Document:
    """The options' values, laid over those of a saved record if there is one."""
    saved = saved or Document(datetime.date.today())
    notes, logo = saved.notes, saved.logo
    if spec.notes:
        with file_errors("read", spec.notes):
            notes = visible_notes(spec.notes.read_text(encoding="utf-8-sig")).strip()
    if spec.logo:
        logo = pictures.logo(spec.logo)
    story = read_story(spec.story) if spec.story else Story((), story=saved.story)
    return Document(
        date=spec.date or saved.date,
        title=spec.title or story.title or saved.title,
        story=story.story,
        paper=spec.paper or saved.paper,
        notes=notes,
        meta=saved.meta | dict(spec.meta or {}),
        logo=logo,
        accent=spec.accent or saved.accent,
        vocabulary=spec.vocabulary or saved.vocabulary,
        left_out=[part for part in saved.left_out if not (part == "notes" and spec.notes)],
    )
