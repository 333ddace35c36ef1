"""The figures in a record."""

import sys
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

Amount = Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0)]
Code = Annotated[str, Meta(pattern=r"^[a-z0-9_-]+$")]
COUNTS = ("support", "tp", "fp", "fn", "tn")


def amount(value: float) -> Amount:
    """A count as an integer; a sum of weights as it is."""
    return int(value) if float(value).is_integer() else max(float(value), 0.0)


class Estimate(Struct, frozen=True, omit_defaults=True):
    """A value with its interval, or the reason that there is none. value = part / whole."""

    value: float | None
    low: float | None = None
    high: float | None = None
    method: Code | None = None
    reason: Code | None = None
    part: float | None = None
    whole: float | None = None
    se: float | None = None

    def ends(self) -> tuple[float, float]:
        """The interval of an estimate that is known to have one."""
        assert self.low is not None and self.high is not None
        return self.low, self.high


NO_SCORES = Estimate(None, reason="no-scores")  # for a figure that a model lacks


class ClassResult(dict[str, Any]):
    """One class against the rest: its counts, and an estimate under each metric's key.

    Each is an attribute too. Counts are sums of weights when there are weights.
    """

    support: Amount
    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount

    def __getattr__(self, key: str) -> Estimate:
        if key not in self:
            raise AttributeError(key)
        estimate: Estimate = self[key]
        return estimate

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError(f"A record cannot be changed, so {key} cannot be set.")

    @property
    def metrics(self) -> dict[str, Estimate]:
        return {key: estimate for key, estimate in self.items() if key not in COUNTS}

    @property
    def roc_auc(self) -> Estimate | None:
        """None without scores."""
        return self.get("roc_auc")

    @property
    def average_precision(self) -> Estimate | None:
        """None without scores."""
        return self.get("average_precision")


def intern_text(record: Struct, *fields: str) -> None:
    """msgspec omits a default only if it is the very same object, which unpickled text is not."""
    for field in fields:
        force_setattr(record, field, sys.intern(getattr(record, field)))
