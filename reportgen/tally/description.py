"""What later stages know of the input, besides its counts."""

from collections.abc import Mapping

from msgspec import Struct

from reportgen.record.comparison import Pairing
from reportgen.record.types import Note
from reportgen.tally.roles import TRUTH, Role, Use


class Description(Struct, frozen=True):
    input_names: Mapping[Role, str]  # what messages call the input that each role is read from
    uses: Mapping[Role, Use] = {}  # none, if the input was counts
    models: int = 1
    pairing: Pairing = "columns"
    slices: Mapping[str, tuple[Role, ...]] = {}
    protected: Mapping[str, str | None] = {}  # which of those, each with any reference group
    only_protected: frozenset[str] = frozenset()
    class_order: tuple[str, ...] = ()
    label_names: Mapping[str, str] = {}
    shards: int = 0  # of the table that holds the truth
    notes: tuple[tuple[int | None, Note], ...] = ()  # each with its model, or None for all
    names_are_a_list: bool = False  # so that one line too many would shift them all
    paths: tuple[str, ...] = ()  # of the input, as given, for advice that repeats the command
    rows_have_an_order: bool = True  # which those of a distributed table lack
    unmatched: int = 0  # predictions whose id has no truth

    def input_name(self, role: Role = TRUTH) -> str:
        return self.input_names.get(role) or self.input_names[TRUTH]
