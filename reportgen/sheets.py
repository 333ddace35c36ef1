"""What the API returns for a class set."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from reportgen.errors import UsageError
from reportgen.options.spec import Spec
from reportgen.render.draft import all_finished
from reportgen.render.files import as_path, protect, suffix_of, write_whole
from reportgen.second_core import Starter, in_turn
lazy from reportgen.render.renderer import Renderer
lazy from reportgen.teaching.questions import ClassSet


def check_class_set_format(path: Path) -> str:
    kind = suffix_of(path)
    if kind not in (".html", ".pdf", ".csv", ".xml"):
        raise UsageError(
            f"Cannot tell what to write to {path}. Worksheets are written as .pdf or .html, their "
            "table of answers as .csv, and a Moodle quiz as .xml."
        )
    return kind


class Worksheets:
    """A class set of practice sheets, and their key."""

    def __init__(self, class_set: ClassSet, spec: Spec, inputs: Sequence[Path]) -> None:
        self.class_set, self._spec, self._inputs = class_set, spec, inputs

    def save(self, path: str | os.PathLike[str]) -> tuple[Path, ...]:
        """Write the sheets as .pdf or .html, with their key beside them as NAME-key.

        A .csv file is the table of answers, and an .xml file a Moodle quiz. Returns the paths.
        """
        return self._save(as_path(path), in_turn)

    def _save(self, file: Path, start: Starter) -> tuple[Path, ...]:
        kind, spec = check_class_set_format(file), self._spec
        keys = [file.with_stem(f"{file.stem}-key")] if kind in (".html", ".pdf") else []
        protect(self._inputs, [file, *keys])
        renderer = Renderer(self.class_set, spec.templates, spec.archive, spec.language)
        layouts = dict.fromkeys(keys, "answers") | {file: "worksheet"}
        # Both are made before either is written, so that a key never lies beside other sheets.
        drafts = [renderer.content(kind, layout) for layout in layouts.values()]
        for path, content in zip(layouts, all_finished(drafts, start), strict=True):
            write_whole(path, content)
        return (file, *keys)

    def deliver(self, start: Starter = in_turn) -> Iterator[Path]:
        for path in self._spec.output:
            yield from self._save(path, start)

    def delivered(self) -> Self:
        list(self.deliver())
        return self

    def __repr__(self) -> str:
        return f"<Worksheets: {len(self.class_set.exercises)} variants, seed {self.class_set.seed}>"
