"""What a rule may look at."""

from collections.abc import Sequence

from msgspec import Struct

from reportgen.analysis.measurement import Measurement, SliceMeasurement
from reportgen.record.scores import ScoreSummary
from reportgen.record.types import Baseline, Cost, GroupOutcome, Rows, Timeline, Vocabulary

FEW_SAMPLES = 10
NAMED = 5  # the most classes that a finding lists


class Evidence(Struct, frozen=True):
    whole: Measurement
    slices: Sequence[SliceMeasurement]
    baseline: Baseline
    scores: ScoreSummary | None
    cost: Cost | None
    rows: Rows
    favourable: int | None
    fairness: Sequence[GroupOutcome]
    timelines: Sequence[Timeline]
    vocabulary: Vocabulary
