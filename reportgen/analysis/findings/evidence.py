"""What a rule may look at."""

from collections.abc import Sequence

from msgspec import Struct

from reportgen.analysis.measurement import Measurement, SliceMeasurement
from reportgen.record.types import Baseline, Cost, Rows, ScoreSummary

FEW_SAMPLES = 10
NAMED = 5  # the most classes that a finding lists


class Evidence(Struct, frozen=True):
    whole: Measurement
    slices: Sequence[SliceMeasurement]
    baseline: Baseline
    scores: ScoreSummary | None
    cost: Cost | None
    rows: Rows
