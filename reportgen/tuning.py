"""Carry a threshold from the data that it was chosen on to the data that are judged."""

from collections.abc import Iterator
from contextlib import contextmanager

from reportgen.errors import ReportgenError
from reportgen.load.fingerprints import Fingerprints
from reportgen.options.spec import Spec
from reportgen.options.thresholds import Threshold, TunedCut
from reportgen.record.scores import Aim, Tuning
from reportgen.settle.dataset import Dataset
from reportgen.settle.scores.rules import checksums_of, meaning_of


def wants_tuning(spec: Spec) -> bool:
    return bool(spec.tune_on) and any(isinstance(cut, Aim) for cut in spec.threshold)


def spec_for_tuning(spec: Spec) -> Spec:
    """The other data need only the truth, the scores, and any weights or counts."""
    return spec.with_options(
        slices=(),
        protected=(),
        show=(),
        image=None,
        group="none",
        truth_file=None,
        sheet=None,
        id=spec.id if len(spec.tune_on) > 1 else None,
    )


@contextmanager
def about_the_other_data() -> Iterator[None]:
    try:
        yield
    except ReportgenError as error:
        raise type(error)(f"In the data of --tune-on: {error.message}", *error.advice) from None


def with_tuned_cuts(spec: Spec, tuned_on: Dataset, fingerprints: Fingerprints) -> Spec:
    """With a threshold for each model that has scores, in place of the aims."""
    cuts: list[Threshold] = []
    for model, reading in sorted(tuned_on.whole.readings.items()):
        assert reading.threshold is not None
        if reading.aim is None:
            cuts.append(reading.threshold)
            continue
        sources, scores = fingerprints.sources_of(model), tuned_on.whole.model_scores(model)
        assert scores is not None
        tuning = Tuning(
            files=[source.name for source in sources if source.kind == "file"],
            sha256=[source.sha256 for source in sources if source.sha256],
            n=round(float(scores.total().samples)),
        )
        meaning, sums = meaning_of(tuned_on, model), checksums_of(tuned_on, model)
        cuts.append(TunedCut(reading.aim, reading.threshold, tuning, meaning, sums))
    # The report keeps its options, and has no more use for these data.
    return spec.with_options(threshold=tuple(cuts), tune_on=())
