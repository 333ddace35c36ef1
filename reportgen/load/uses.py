"""What a column is used for."""

from dataclasses import dataclass
from typing import Literal

SetForm = Literal["separated", "list", "vector", "flags"]
ScoreForm = Literal["score", "confidence", "class-scores", "bare-class-scores", "score-list"]
Form = Literal["text", "bands", "amount"] | SetForm | ScoreForm


@dataclass(frozen=True)
class Use:
    """Some columns in a role. `names` are the classes or labels that their values stand for."""

    role: str
    columns: tuple[str, ...]
    form: Form = "text"
    names: tuple[str, ...] = ()
    named: bool = False
    edges: tuple[float, ...] = ()
