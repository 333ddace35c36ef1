"""The roles that columns play, which are the keys of every table from reading to settling."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from reportgen.record.types import TimeUnit

ReadKind = Literal[
    "truth", "pred", "score", "slice", "id", "key", "group", "show", "image", "weight", "count"
]
DerivedKind = Literal["cell", "row", "rows", "confidence", "top-class", "lot", "fold"]
Kind = ReadKind | DerivedKind

SetForm = Literal["separated", "list", "vector", "flags"]
ScoreForm = Literal[
    "score", "confidence", "class-scores", "bare-class-scores", "score-list", "labelled-scores"
]
Form = Literal["text", "bands", "periods", "amount", "hashed"] | SetForm | ScoreForm


class Role(NamedTuple):
    """`number` tells several of a kind apart: the models' predictions, or the slice columns."""

    kind: Kind
    number: int = 0


TRUTH, ID, IMAGE = Role("truth"), Role("id"), Role("image")
WEIGHT, COUNT, GROUP = Role("weight"), Role("count"), Role("group")
CELL = Role("cell")  # the cell that a row falls in
ROW = Role("row")  # its place among the data rows, from 0
ROW_LOT, GROUP_LOT = Role("lot", 0), Role("lot", 1)  # drawn by its id or position, and by its group
FOLD = Role("fold")
ROWS = Role("rows")  # how many rows fall in a cell


class Use(Struct, frozen=True):
    """Some columns in a role. `names` are the classes or labels that their values stand for."""

    role: Role
    columns: tuple[str, ...]
    form: Form = "text"
    names: tuple[str, ...] = ()
    named: bool = False  # by the user, rather than found
    edges: tuple[float, ...] = ()
    period: TimeUnit | None = None

    @property
    def has_scores_in_each_cell(self) -> bool:
        return self.form in ("score-list", "labelled-scores")

    @property
    def holds_sets(self) -> bool:
        return self.form in get_args(SetForm)
