"""Settle which answer is the favourable one, and which groups were named as references."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.errors import Advice, ReportgenError, did_you_mean, listed, quoted
from reportgen.options.spec import Spec
from reportgen.settle.dataset import Dataset, Subset
from reportgen.text.spelling import same_key, tidy

_MOST_OFFERED = 4


def with_protected_groups(dataset: Dataset, everyone: Sequence[Subset], spec: Spec) -> Dataset:
    """`everyone` has the slices with their unlabelled rows too."""
    description = dataset.description
    if description.unmatched:
        raise ReportgenError(
            f"--protected needs every answer that the model gave, but {description.unmatched:,} "
            "have an id that the truth file lacks. Add those ids to it, with a blank truth."
        )
    groups = tuple(part for part in everyone if part.column in description.protected)
    references = {
        column: None if written is None else _group(groups, column, written)
        for column, written in description.protected.items()
    }
    favourable = _favourable(dataset, spec)
    return replace(dataset, favourable=favourable, references=references, protected_groups=groups)


def _favourable(dataset: Dataset, spec: Spec) -> int:
    """It is never guessed: the wrong class would name the wrong group as the victim."""
    if spec.favourable is None:
        raise ReportgenError(
            "--protected needs to know which answer is the favourable one for a person.",
            *(
                Advice(f"If it is {quoted(name)}", {"favourable": name})
                for name in dataset.labels.classes[:_MOST_OFFERED]
            ),
        )
    return dataset.labels.require(spec.favourable, "--favourable")


def _group(groups: Sequence[Subset], column: str, written: str) -> str:
    values = [part.value for part in groups if part.column == column and part.value]
    key = same_key(tidy(written))
    alike = [value for value in values if value.casefold() == key.replace(">=", "≥").casefold()]
    if key in values or len(alike) == 1:
        return key if key in values else alike[0]
    raise ReportgenError(
        f"--protected names the reference group {quoted(written)}, which the column "
        f"{quoted(column)} does not have.{did_you_mean(written, values)} It has {listed(values)}."
    )
