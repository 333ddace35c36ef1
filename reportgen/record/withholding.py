"""A record for a PDF to carry: one that holds no user's text that the pages do not show."""

from collections.abc import Callable, Collection
from itertools import count
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from reportgen.record.comparison import Comparison
from reportgen.record.kinds import Record, models_in
from reportgen.record.types import Evaluation, Part
lazy from reportgen.text.notes import visible_notes

# Texts under these keys are the product's own. Any other is a user's, so a new field is safe.
_OWN_WORDS = frozenset(
    [
        *("kind", "task", "method", "reason", "standing", "code", "severity", "metric", "purpose"),
        *("primary", "reading", "predictions", "scale", "verdict", "rests_on", "pairing", "why"),
        *("positive_reason", "ordinal", "version", "date", "paper", "accent", "left_out", "sha256"),
        *("vocabulary", "unit", "figures", "paired_by", "cut", "recovery"),
    ]
)
_KEYED_BY_USERS = ("models", "meta", "facts")
_KEPT_WHOLE = ("matrix", "per_class", "metrics", "examples", "logo", "folds")
_PART_OF: dict[str, Part] = {
    **dict.fromkeys(["slices", "gaps", "findings", "worse_slices", "slice"], "slices"),
    **dict.fromkeys(["fairness", "timelines"], "slices"),
    **dict.fromkeys(["model", "baseline", "example_name"], "models"),
    "requirement": "requirements",
    "test_sets": "runs",
}
WITHHELD = "(not shown "  # how the stand-in for a text begins

AsShown = Callable[[str], str | None]  # a text as the pages have it, which may be shortened


def without_unshown_text(record: Record, is_review: bool, as_shown: AsShown) -> bytes:
    """As JSON. Class names stay. Only a review shows examples and notes, and none shows samples."""
    models = models_in(record)
    editor = _Editor(as_shown, {"", *models[0].labels}, set(record.document.left_out))

    def trimmed(model: Evaluation) -> Evaluation:
        editor.note("samples", bool(model.samples))
        editor.note("examples", bool(model.examples) and not is_review)
        return replace(model, samples=[], examples=model.examples if is_review else [])

    if isinstance(record, Comparison):
        record = replace(record, models=dict(zip(record.models, map(trimmed, models), strict=True)))
    elif isinstance(record, Evaluation):
        record = trimmed(record)
    notes = record.document.notes
    editor.note("notes", bool(notes) and not is_review)
    saved = editor.edited(
        msgspec.to_builtins(replace(record, document=replace(record.document, notes=None))), "input"
    )
    if notes and is_review:
        saved["document"]["notes"] = visible_notes(notes)
    if editor.left_out:
        saved["document"]["left_out"] = [part for part in get_args(Part) if part in editor.left_out]
    return msgspec.json.format(msgspec.json.encode(saved), indent=1) + b"\n"


class _Editor:
    """One text always gets the same stand-in, so that findings still find their slices."""

    def __init__(self, as_shown: AsShown, classes: Collection[str], left_out: set[Part]) -> None:
        self._as_shown, self._classes, self.left_out = as_shown, classes, left_out
        self._stand_ins: dict[str, str] = {}
        self._taken: set[str] = set()

    def note(self, part: Part, is_left_out: bool) -> None:
        self.left_out |= {part} if is_left_out else set()

    def edited(self, node: Any, part: Part) -> Any:
        if isinstance(node, str):
            return self._text(node, part)
        if isinstance(node, list | tuple):
            return [self.edited(item, part) for item in node]
        if not isinstance(node, dict):
            return node
        return {
            key: self._field(key, value, _PART_OF.get(key, part)) for key, value in node.items()
        }

    def _field(self, key: str, value: Any, part: Part) -> Any:
        is_own = key in _OWN_WORDS and not isinstance(value, dict)
        if is_own or key in _KEPT_WHOLE:
            return value
        if key in _KEYED_BY_USERS:
            own: Part = "models" if key == "models" else part
            return {self._text(name, own): self.edited(item, part) for name, item in value.items()}
        return self.edited(value, part)

    def _text(self, text: str, part: Part) -> str:
        if text in self._classes:
            return text
        if text not in self._stand_ins:
            shown = self._as_shown(text)
            if shown is None or (shown != text and shown in self._taken):
                numbered = (f"{WITHHELD}{number})" for number in count(len(self._taken) + 1))
                shown = next(
                    name
                    for name in numbered
                    if name not in self._taken and not self._as_shown(name)
                )
            self._stand_ins[text] = shown
            self._taken.add(shown)
        self.note(part, self._stand_ins[text] != text)
        return self._stand_ins[text]
