"""The ratio of two shares that rest on different samples."""

from reportgen.inference import intervals
from reportgen.inference.design import Design
from reportgen.inference.share import Share
from reportgen.record.estimates import Estimate


def ratio_of(design: Design, top: Share, bottom: Share) -> Estimate:
    """`bottom` must not be 0."""
    (part, ends), (whole, (least, most)) = (
        (float(share.value), tuple(map(float, design.interval(share)))) for share in (top, bottom)
    )
    # A rate is divided by only if it was not 0, so a small one tends to be too high.
    cautious = float(intervals.cautious_low(whole, design.size_of(bottom), design.z))
    low, high = intervals.ratio_of_shares(
        (part, (ends[0], ends[1])), (whole, (min(cautious, least), most))
    )
    return Estimate(part / whole, low, high, "mover", part=part, whole=whole)
