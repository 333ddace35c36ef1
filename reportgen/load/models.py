"""Name the models of a comparison, and tell which data are whose."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.load.sources import as_paths, bare_name
from reportgen.options.spec import Spec
from reportgen.options.thresholds import written
from reportgen.tally.description import Description
from reportgen.tally.roles import Role
from reportgen.text.values import as_text


def named_models(models: Any, spec: Spec) -> tuple[list[str], list[Any]]:
    """The models' names, unless their columns will name them; and each one's data."""
    if isinstance(models, Mapping) and len(models) > 1 and not _is_table_of_columns(models, spec):
        return list(map(as_text, map(str, models))), list(models.values())
    paths = as_paths(models)
    if len(paths) < 2:
        return [], [models]
    names = list(map(bare_name, paths))
    if len(set(names)) < len(names):
        names = [
            f"{path.absolute().parent.name}/{name}" for path, name in zip(paths, names, strict=True)
        ]
    return list(map(as_text, names)), paths


def _is_table_of_columns(models: Mapping[Any, Any], spec: Spec) -> bool:
    return any(
        len(columns) > 1 and set(columns) <= set(models) for columns in (spec.pred, spec.score)
    )


def names_from_columns(description: Description, spec: Spec) -> list[str]:
    roles = [
        Role("pred" if len(spec.pred) > 1 else "score", model)
        for model in range(description.models)
    ]
    names = [description.uses[role].columns[0] for role in roles]
    if len(set(names)) < len(names) == len(spec.threshold):
        return [
            f"{name} at {written(cut)}" for name, cut in zip(names, spec.threshold, strict=True)
        ]
    return names


def distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
