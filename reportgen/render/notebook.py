"""Parts of a report that explain themselves when they are printed or shown in a notebook."""

from collections.abc import Callable, Mapping
from typing import Any

from reportgen.record.estimates import Estimate
from reportgen.record.types import Finding


class MetricTable(dict[str, Estimate]):
    """A plain dict to a program, and a table to a person."""

    def __init__(self, metrics: Mapping[str, Estimate], render: Callable[[str], str]) -> None:
        super().__init__(metrics)
        self._render = render

    def __repr__(self) -> str:
        return self._render("notebook/metrics.txt")

    def _repr_html_(self) -> str:
        return self._render("notebook/metrics.html")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class WordedFinding(Finding, frozen=True):
    text: str

    def __repr__(self) -> str:
        return f"{self.severity.capitalize()} ({self.code}): {self.text}"
