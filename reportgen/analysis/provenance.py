"""How one model's figures were made."""

from reportgen.inference.design import Design
from reportgen.record.types import Provenance
from reportgen.settle.dataset import Dataset
from reportgen.settle.scores.reading import Reading
from reportgen.tally.roles import Use
from reportgen.version import VERSION


def provenance(dataset: Dataset, model: int, design: Design) -> Provenance:
    roles: dict[str, list[str]] = {}
    for use in dataset.description.uses.values():
        if served := _served_as(use, model, dataset.whole.readings.get(model)):
            role, columns = served
            roles[role] = list(dict.fromkeys([*roles.get(role, []), *columns]))
    return Provenance(
        version=VERSION,
        sources=[],
        roles=roles,
        merges=dataset.labels.merges(),
        notes=[
            note
            for about, note in (*dataset.description.notes, *dataset.notes)
            if about in (model, None)
        ],
        level=design.level,
        seed=design.seed,
    )


def _served_as(use: Use, model: int, reading: Reading | None) -> tuple[str, list[str]] | None:
    """The role in which some columns served this model, if they did."""
    (kind, number), columns = use.role, list(use.columns)
    if kind in ("key", "group") or (kind == "truth" and number > 0):
        return None
    if kind in ("pred", "score") and number != model:
        return None
    if kind == "pred" and reading and reading.predictions != "column":
        # The scores replaced the predictions; but a confidence means nothing without them.
        return (kind, columns) if reading.kind == "confidence" else None
    if kind != "score":
        return kind, columns
    if reading is None:
        return None
    in_use = columns if len(columns) == 1 else [columns[row] for row in reading.rows]
    return "confidence" if reading.kind == "confidence" else "score", in_use
