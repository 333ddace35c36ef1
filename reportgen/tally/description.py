"""What later stages know of the input, besides its counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reportgen.record.types import Pairing
from reportgen.tally.roles import TRUTH, Role, Use


@dataclass(frozen=True)
class Description:
    input_names: Mapping[Role, str]  # what messages call the input that each role is read from
    uses: Mapping[Role, Use] = field(default_factory=dict)  # none, if the input was counts
    models: int = 1
    pairing: Pairing = "columns"
    slices: Mapping[str, tuple[Role, ...]] = field(default_factory=dict)
    class_order: tuple[str, ...] = ()
    label_names: Mapping[str, str] = field(default_factory=dict)
    shards: int = 0  # of the table that holds the truth
    unmatched: int = 0  # predictions whose id has no truth

    def input_name(self, role: Role = TRUTH) -> str:
        return self.input_names.get(role) or self.input_names[TRUTH]
