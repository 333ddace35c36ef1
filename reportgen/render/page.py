"""What templates are given. docs/templates.md describes it for their authors."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup, escape

from reportgen.errors import ReportgenError, printable
from reportgen.record import ClassSet, Comparison, Difference, Estimate, Evaluation
from reportgen.render import numbers
from reportgen.render.lesson import Lesson
from reportgen.render.names import shortened
from reportgen.render.view import View

if TYPE_CHECKING:
    from reportgen.render.figures.gallery import Drawn

Subject = Evaluation | Comparison | ClassSet
_NAME_IN_PROSE, _LONG_WORD = 44, 12
_READS_AS_PROSE = re.compile(
    r"[-+.,\d]+|(\S+ ){3,}\S+|[a-z]{1,2}"
    r"|yes|true|false|none|other|all|one|positive|negative|right|wrong",
)


@dataclass
class Pass:
    """One rendering of one layout: what it has used so far, whichever model it was for."""

    environment: jinja2.Environment
    record: Subject
    medium: str
    drawn: "dict[str, Drawn]"
    views: dict[int, View]
    scale: float = 1.0
    decimals: bool = False
    terms: dict[str, None] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)
    figures: list[str] = field(default_factory=list)
    fixed_parts: dict[tuple[str, str], Markup] = field(default_factory=dict)


class Page:
    """A pass, seen from one model. Of several, the main page's is the last."""

    def __init__(self, run: Pass, model: Evaluation | None = None, prefix: str = "") -> None:
        record = run.record
        if isinstance(record, Comparison):
            model = model or list(record.models.values())[-1]
        elif isinstance(record, ClassSet):
            model = model or record.exercises[0].evaluation
        self.run, self.model, self.prefix = run, model or record, prefix
        assert isinstance(self.model, Evaluation)
        self._bare_names: dict[str, Markup] = {}
        self.view = self.view_of(self.model)
        self.context: dict[str, Any] = {
            "page": self,
            "record": record,
            "comparison": record if isinstance(record, Comparison) else None,
            "class_set": record if isinstance(record, ClassSet) else None,
            "r": self.model,
            "view": self.view,
            "doc": record.document,
            "pdf": run.medium == "pdf",
            "term": self.term,
            "value": self.value,
            "interval": self.interval,
            "draw": self.draw,
            "name": self.name,
            "bare_name": self.bare_name,
        }
        macros = run.environment.get_template("macros.html").make_module(self.context, shared=False)
        self.context |= {
            key: macro for key, macro in vars(macros).items() if not key.startswith("_")
        }

    def render(self, template: str, **values: Any) -> Markup:
        return Markup(
            self.run.environment.get_template(template).render(self.context, **values).strip()
        )

    def of(self, model: Evaluation, prefix: str) -> "Page":
        """The page for another model, whose figures are named after `prefix`."""
        return Page(self.run, model, f"{prefix}-")

    def view_of(self, model: Evaluation) -> View:
        if id(model) not in self.run.views:
            self.run.views[id(model)] = View(model)
        return self.run.views[id(model)]

    @cached_property
    def lesson(self) -> Lesson:
        if isinstance(self.run.record, Comparison):
            raise ReportgenError(
                "The teaching layouts are about one model, and this is a comparison. "
                "Use --layout review or --layout summary."
            )
        assert isinstance(self.model, Evaluation)
        return Lesson(self.model, self.view)

    def use_decimals(self) -> None:
        """Write shares as 0.57, not 57.1%."""
        self.run.decimals = True

    def bare_name(self, label: str) -> Markup:
        """A user's name for something, short enough for a table's cell."""
        if label not in self._bare_names:
            short = self._short_names.get(label) or shortened([label], _NAME_IN_PROSE)[label]
            self._bare_names[label] = self.full_name(short)
        return self._bare_names[label]

    def full_name(self, label: str) -> Markup:
        """Only a long word may break anywhere: tables would squeeze short ones too."""
        is_long = len(label) > _LONG_WORD and max(map(len, label.split()), default=0) > _LONG_WORD
        start = '<bdi class="long">' if is_long else "<bdi>"
        return Markup(f"{start}{escape(printable(label))}</bdi>")

    def name(self, label: str) -> Markup:
        """The same for a sentence: in quotes if it would read as a number or as our own words."""
        bare = self.bare_name(label)
        return Markup("“{}”").format(bare) if _READS_AS_PROSE.fullmatch(label) else bare

    def term(self, key: str, text: str | None = None) -> Markup:
        """A link to a definition, which the page will therefore include."""
        self.run.terms[key] = None
        return Markup('<a class="term" href="#term-{}">{}</a>').format(
            key, text or self.part(key, "name")
        )

    def part(self, key: str, part: str, label: str | None = None) -> Markup:
        """One block of a term's template, worked on the class `label`."""
        if (key, part) in self.run.fixed_parts:
            return self.run.fixed_parts[key, part]
        label = self.view.focus if label is None else label
        found = self.render(
            f"terms/{key}.html",
            key=key,
            part=part,
            label=label,
            c=self.view.record.per_class[label],
        )
        if part in ("name", "unit"):
            self.run.fixed_parts[key, part] = found
        return found

    def definitions(self, first: list[str], template: str) -> list[Markup]:
        """`template` for each term that is used, if only by another term's definition."""
        found: dict[str, Markup] = {}
        while waiting := [key for key in self.run.terms if key not in found]:
            found |= {key: self._working(key).render(template, key=key) for key in waiting}
        return [found[key] for key in dict.fromkeys([*first, *found]) if key in found]

    def value(
        self, key: str, figure: Estimate | float | None, change: bool = False, finer: int = 0
    ) -> str:
        """A metric's value in the one form that the page uses for it. A `change` has a sign."""
        number = figure.value if isinstance(figure, Estimate) else figure
        if number is None:
            return str(self.context["undefined"])
        unit = self.part(key, "unit")
        if self.run.decimals or unit != "share":
            is_coarse = self.run.decimals or abs(number) >= 10 or unit == "ratio"
            written = numbers.decimal(number, finer + (2 if is_coarse else 3))
        elif change:
            written = numbers.decimal(number * 100, finer + 1, (0,))
        else:
            written = numbers.percent(number, finer + 1)
        return numbers.signed(written) if change else written

    def interval(self, key: str, figure: Estimate | Difference, change: bool = False) -> str:
        """With more digits where the two ends would look alike."""
        if figure.low is None:
            return ""
        for finer in range(4):
            low, high = (self.value(key, end, change, finer) for end in (figure.low, figure.high))
            if low != high:
                break
        return f"{low.rstrip('%')} {self.context['range_word']} {high.rstrip('%')}"

    def section(self, key: str, title: str) -> None:
        if not self.prefix:
            self.run.sections[key] = title

    def draw(self, name: str, kind: str, *arguments: Any, **keywords: Any) -> "Drawn":
        from reportgen.render.figures.gallery import draw

        name = self.prefix + name
        if name not in self.run.drawn:
            self.run.drawn[name] = draw(kind, *arguments, **keywords)
        self.run.figures.append(name)
        return self.run.drawn[name]

    def short_names(self, most: int) -> dict[str, str]:
        return shortened(self.view.record.labels, most)

    def _working(self, key: str) -> "Page":
        """The page that a term is worked on: of several models, the last that has its numbers."""
        models = self.run.record.models.values() if isinstance(self.run.record, Comparison) else ()
        for model in reversed(list(models)):
            scores = model.scores
            has = {"threshold": scores, "confidence": scores and scores.handover}
            if has.get(key, key in model.metrics):
                return self if model is self.model else self.of(model, "terms")
        return self

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """Names that appear side by side are shortened together, so that they stay distinct."""
        found = self.short_names(_NAME_IN_PROSE)
        for slices in self.view.slices_by_column.values():
            found = shortened([one.value for one in slices], _NAME_IN_PROSE) | found
        return shortened(getattr(self.run.record, "models", []), _NAME_IN_PROSE) | found
