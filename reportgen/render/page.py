"""What templates are given about a model. docs/templates.md describes it for their authors."""

import math
from collections.abc import Iterable
from functools import cached_property

from markupsafe import Markup

from reportgen.errors import Advice, ReportgenError
from reportgen.metrics.catalogue import METRICS, stays_within_one
from reportgen.record.comparison import Difference
from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Finding, Gate
from reportgen.render import numbers
from reportgen.render.frame import NAME_IN_PROSE, Frame, Pass
from reportgen.render.names import shortened
from reportgen.render.prose import capital
from reportgen.render.views.lesson import Lesson
from reportgen.render.views.sections import SectionViews
from reportgen.text.languages import language

_TERM_LINK = Markup('<a class="term" href="#term-{}">{}</a>')
_TERM_BUTTON = Markup('<button class="term" popovertarget="term-{}">{}</button>')


class Page(Frame):
    """A pass, seen from one model."""

    def __init__(self, run: Pass, model: Evaluation, prefix: str = "") -> None:
        super().__init__(run, prefix)
        self.model, self.view = model, run.subject.view_of(model)
        self.context |= {
            "r": model,
            "view": self.view,
            "views": SectionViews(self.view, run.pdf, run.vocabulary),
            "vocabulary": run.vocabulary,
            "term": self.term,
            "Term": self.capital_term,
            "value": self.value,
            "interval": self.interval,
        }
        self._add_macros("macros.html")

    def of(self, model: Evaluation, prefix: str) -> Page:
        """The page for another model, whose figures are named after `prefix`."""
        return Page(self.run, model, f"{prefix}-")

    def for_each_model(self, template: str) -> list[Markup]:
        return [self.of(model, "each").render(template) for model in self.run.subject.models]

    @cached_property
    def lesson(self) -> Lesson:
        if self.run.subject.model_names:
            raise ReportgenError(
                "The teaching layouts are about one model, and this report is about several.",
                Advice("To use the review layout instead", {"layout": "review"}),
            )
        return Lesson(self.view, language(self.run.language).words.gettext)

    def define_in_place(self) -> str:
        """On screen, have a term open its definition where the reader is."""
        self.run.popovers = not self.run.pdf
        return ""

    def finding(self, finding: Finding, brief: bool = False) -> Markup:
        return self.render(
            f"findings/{finding.code}.html", finding=finding, v=finding.values, brief=brief
        )

    def short_names(self, most: int) -> dict[str, str]:
        return shortened(self.view.record.labels, most)

    def define(self, *keys: str) -> str:
        """Have the page define these terms."""
        self.run.terms |= dict.fromkeys(keys)
        return ""

    def term(self, key: str, text: str | None = None) -> Markup:
        """A link to a definition, which the page will therefore include."""
        self.define(key)
        link = _TERM_BUTTON if self.run.popovers else _TERM_LINK
        return link.format(key, text or self.part(key, "name"))

    def capital_term(self, key: str) -> Markup:
        """The same at the start of a heading, a cell or a sentence."""
        return self.term(key, capital(self.part(key, "name")))

    def headings(self, keys: Iterable[str]) -> list[Markup]:
        return list(map(self.capital_term, keys))

    def part(self, key: str, part: str, label: str | None = None) -> Markup:
        """One block of a term's template, worked on the class `label`."""
        if (key, part) in self.run.fixed_parts:
            return self.run.fixed_parts[key, part]
        label = self.view.focus if label is None else label
        is_unknown = key in self.run.subject.unknown_metrics
        words = self.render(
            "unknown_term.html" if is_unknown else f"terms/{key}.html",
            key=key,
            part=part,
            label=label,
            c=self.model.per_class[label],
            estimate=self.view.estimate(key, label),
            unit=METRICS[key].unit if key in METRICS else "share",
        )
        if part in ("name", "unit"):
            self.run.fixed_parts[key, part] = words
        return words

    def definitions(self, first: list[str], template: str) -> list[Markup]:
        """`template` for each term that is used, if only by another term's definition."""
        defined: dict[str, Markup] = {}
        while waiting := [key for key in self.run.terms if key not in defined]:
            defined |= {key: self._working(key).render(template, key=key) for key in waiting}
        return [defined[key] for key in dict.fromkeys([*first, *defined]) if key in defined]

    def value(
        self, key: str, figure: Estimate | float | None, change: bool = False, finer: int = 0
    ) -> str:
        """A metric's value in the one form that the page uses for it. A `change` has a sign."""
        number = figure.value if isinstance(figure, Estimate) else figure
        if number is None:
            return str(self.context["undefined"])
        unit = self.part(key, "unit")
        if unit != "share":
            is_coarse = abs(number) >= 10 or unit == "ratio"
            places = finer + (2 if is_coarse else 3)
            is_capped = stays_within_one(key) and not change
            write = numbers.below_one if is_capped else numbers.decimal
            written = write(number, places, (0, 1) if is_capped else (0,))
        elif change:
            written = numbers.decimal(number * 100, finer + 1, (0,))
        else:
            written = numbers.percent(number, finer + 1)
        return numbers.signed(written) if change else written

    def interval(
        self, key: str, figure: Estimate | Difference, change: bool = False, finer: int = 0
    ) -> str:
        """With more digits where the two ends would look alike."""
        if figure.low is None:
            return ""
        for more in range(finer, finer + 4):
            low, high = (self.value(key, end, change, more) for end in (figure.low, figure.high))
            if low != high and not low.startswith(numbers.OVER):
                break
        high = "1" if high.startswith(numbers.OVER) else high
        return f"{low.rstrip('%')} {self.context['range_word']} {high.rstrip('%')}"

    def score_range(self, low: float, high: float) -> str:
        """With enough digits to tell the ends apart, and one score alone if they are equal."""
        for digits in range(4, 11):
            ends = [numbers.score(float(f"{end:.{digits}g}")) for end in (low, high)]
            if ends[0] != ends[1]:
                break
        return f" {self.context['range_word']} ".join(dict.fromkeys(ends))

    def beside_bar(self, gate: Gate, number: float) -> str:
        """With enough digits to show which side of the gate's bar it is on."""
        for finer in range(9):
            written = self.value(gate.metric, number, gate.difference, finer)
            at_bar = self.value(gate.metric, gate.bar, gate.difference, finer)
            if written != at_bar or math.isclose(number, gate.bar, rel_tol=1e-12):
                break
        return written

    def _working(self, key: str) -> Page:
        """The page that a term is worked on."""
        versus = self.run.subject.versus
        model = versus.model_for_term(key) if versus else self.model
        return self if model is self.model else self.of(model, "terms")

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """Names that appear side by side are shortened together, so that they stay distinct."""
        short = self.short_names(NAME_IN_PROSE)
        for slices in self.view.slices_by_column.values():
            short = shortened([part.value for part in slices], NAME_IN_PROSE) | short
        return shortened(self.run.subject.model_names, NAME_IN_PROSE) | short
