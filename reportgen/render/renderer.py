"""One record, in any layout and format."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

lazy import pandas as pd

from reportgen.errors import ReportgenError, UsageError, did_you_mean, listed, quoted
from reportgen.options.spec import LESSONS
from reportgen.options.unused import check_layout_is_translated
from reportgen.record.kinds import to_json
from reportgen.record.withholding import without_unshown_text
from reportgen.render.draft import Draft, finished
from reportgen.render.environment import environment, layout_names, template_errors
from reportgen.render.files import check_format
from reportgen.render.frame import Frame, Pass
from reportgen.render.numbers import in_notation
from reportgen.render.page import Page
from reportgen.render.shown import ShownText
from reportgen.render.views.subject import Subject, SubjectView
from reportgen.teaching.questions import ClassSet
from reportgen.text.languages import ENGLISH, language
lazy from reportgen.render.figures.gallery import Drawn
lazy from reportgen.render.spreadsheet import answers_as_csv, as_csv, frame_of


class Renderer:
    def __init__(
        self, record: Subject, templates: Path | None, archive: bool, code: str = ENGLISH
    ) -> None:
        if templates and not templates.is_dir():
            raise ReportgenError(f"--templates {templates} is not a folder.")
        self._record, self._archive, self._code = record, archive, code
        self._folder = templates.absolute() if templates else None
        self._drawn: dict[str, dict[str, Drawn]] = defaultdict(dict)
        self._subject = SubjectView(record)

    def output(self, suffix: str, layout: str, archive: bool | None = None) -> bytes:
        return finished(self.content(suffix, layout, archive))

    def content(self, suffix: str, layout: str, archive: bool | None = None) -> bytes | Draft:
        if isinstance(self._record, ClassSet) and suffix == ".xml":
            return self._render("layouts/quiz.xml").encode()
        if isinstance(self._record, ClassSet) and suffix == ".csv":
            return answers_as_csv(self._record, language(self._code))
        check_format(suffix, has_a_table=self._record.kind in ("comparison", "runs"))
        if suffix == ".csv":
            return as_csv(self.table())
        if suffix == ".tex":
            return self._render("layouts/table.tex").encode()
        if suffix == ".json":
            assert not isinstance(self._record, ClassSet)
            return to_json(self._record)
        if suffix == ".md":
            if layout not in ("review", "summary"):
                raise UsageError(
                    f"A .md file is always a summary, and cannot have the layout {quoted(layout)}. "
                    "To use that layout, write a .html or .pdf file."
                )
            check_layout_is_translated(layout, self._code)
            return self._render("layouts/summary.md").encode()
        if suffix == ".html":
            return self._render(self._template(layout)).encode()
        return self._draft(layout, self._archive if archive is None else archive)

    def table(self) -> pd.DataFrame:
        return frame_of(self._subject.table)

    def page(self, template: str, **values: object) -> str:
        """Any template that is not a layout."""
        return self._render(template, values=values)

    def terminal(self, layout: str) -> str:
        return self._render("layouts/terminal.txt", values={"is_lesson": layout in LESSONS})

    def embedded(self, layout: str) -> str:
        """For a notebook: no frame of its own, and styles that reach nothing else."""
        shown = "summary" if layout == "review" else layout
        return self._render(self._template(shown), values={"embedded": True})

    def figure(self, layout: str, name: str) -> Drawn:
        drawn = self._drawings(layout)
        if name not in drawn:
            raise UsageError(
                f"This report has no figure {quoted(name)}.{did_you_mean(name, drawn)} "
                f"It has {listed(drawn, 30)}."
            )
        return drawn[name]

    def figures(self, layout: str) -> dict[str, bytes]:
        """Each of a layout's figures as SVG and PNG, by file name."""
        return {
            f"{name}.{kind}": drawn.svg if kind == "svg" else drawn.canvas.png()
            for name, drawn in self._drawings(layout).items()
            for kind in ("svg", "png")
        }

    def _drawings(self, layout: str) -> dict[str, Drawn]:
        template = self._template(layout)
        self._render(template)
        return self._drawn[template]

    def _draft(self, layout: str, archive: bool) -> Draft:
        names = dict[str, str]()
        markup = self._render(self._template(layout), pdf=True, names=names)
        record, attachment = self._record, None
        if layout in ("review", "summary") and not isinstance(record, ClassSet):
            attachment = without_unshown_text(record, layout == "review", ShownText(markup, names))
        most_pages = {"summary": 1, "slides": markup.count("<section") + 1}.get(layout)
        # A user's own templates may number the pages, or put a cover around the sheets.
        is_a_stack = isinstance(record, ClassSet) and self._folder is None
        return Draft(markup, most_pages, record.document.date, attachment, archive, is_a_stack)

    def _template(self, layout: str) -> str:
        layouts = layout_names(self._folder)
        if layout not in layouts:
            raise UsageError(
                f"There is no layout {quoted(layout)}.{did_you_mean(layout, layouts)} "
                f"There are {listed(layouts)}."
            )
        check_layout_is_translated(layout, self._code)
        return f"layouts/{layout}.html"

    def _render(
        self,
        template: str,
        pdf: bool = False,
        values: Mapping[str, object] | None = None,
        names: dict[str, str] | None = None,
    ) -> str:
        is_layout = template.startswith("layouts/") and not template.endswith(".txt")
        code = self._code if is_layout else ENGLISH
        run = Pass(environment(self._folder, code), self._subject, pdf, self._drawn[template])
        run.language, run.names = code, run.names if names is None else names
        run.vocabulary = self._record.document.vocabulary
        with template_errors(self._folder), in_notation(language(code).notation):
            models = self._subject.models
            page = Page(run, models[-1]) if models else Frame(run)
            return f"{page.render(template, **values or {})}\n"
