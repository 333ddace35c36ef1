"""What settling gives, and all that analysis sees of the input."""

from msgspec import Struct

from reportgen.errors import Advice, ReportgenError, listed, quoted
from reportgen.record.types import Groups, Note, PairedBy, Rows
from reportgen.settle.labels import Labels
from reportgen.settle.observations import Observations
from reportgen.settle.positive import GUESS
from reportgen.tally.columns import Columns
from reportgen.tally.description import Description
from reportgen.tally.roles import IMAGE, ROW, Role


class Subset(Struct, frozen=True):
    """The samples that share a value of a slice column."""

    column: str
    value: str
    observations: Observations


class Folds(Struct, frozen=True):
    """`table` has the amounts of each cell in each of the 40 folds. `lot` is what drew them."""

    by: PairedBy
    lot: Role
    table: Columns


class Dataset(Struct, frozen=True):
    description: Description
    labels: Labels
    whole: Observations
    kept: Columns  # the rows that a page might show, with their cell in `whole`
    rows: Rows
    positive_reason: str | None
    notes: tuple[tuple[int, Note], ...]  # each with the model that it is about
    binned: bool
    groups: Groups | None
    by_fold: dict[Role, Columns]  # as counted, with their cell in `whole`
    folds: Folds | None = None
    subsets: tuple[Subset, ...] = ()
    protected_groups: tuple[Subset, ...] = ()  # with any unlabelled rows, under a stand-in truth
    favourable: int | None = None
    references: dict[str, str | None] = {}  # for each protected column, any group that was named

    def require_positive(self, option: str) -> None:
        """Refuse an option that would mean something else were the other class positive."""
        task, classes = self.whole.task, self.labels.classes
        if task.kind != "binary":
            raise ReportgenError(
                f"{option} needs exactly two classes, but the classes in these data are "
                f"{listed(classes, 4)}."
            )
        if self.positive_reason in (GUESS, "score"):
            pair = [classes[at] for at in task.pair]
            raise ReportgenError(
                f"{option} depends on which class is positive, and no positive class was named.",
                *(
                    Advice(f"If the model looks for {quoted(name)}", {"positive": name})
                    for name in pair
                ),
            )

    def picture_paths(self) -> dict[int, str]:
        """By data row, counted from 1."""
        paths = self.kept.texts[IMAGE].written().to_pylist()
        rows = (self.kept.numbers[ROW] + 1).tolist()
        return {row: path for row, path in zip(rows, paths, strict=True) if path.strip()}
