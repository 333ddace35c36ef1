"""What stands at the top of a page: the title's subject, the main figures and the requirements."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.options.requirements import Requirement, requirement_of
from reportgen.record.estimates import Estimate
from reportgen.record.types import Evaluation, Finding, Gate, Vocabulary
from reportgen.render.views.fields import FIELDS, leading_keys
from reportgen.render.views.model import View

# The figures of a Markdown summary, of those that the data have.
KEY_FIGURES = (
    *("accuracy", "subset_accuracy", "majority_baseline", "balanced_accuracy"),
    *("precision", "recall", "f1", "macro_f1", "micro_f1", "quadratic_kappa", "roc_auc", "ece"),
)
_EVIDENCE = {
    "overall": ("not-above-baseline", "accuracy-misleads"),
    "confusions": ("confused-pair", "swapped-classes"),
    "classes": ("weak-class", "never-predicted", "never-true", "few-samples"),
    "ranking": ("reversed-scores",),
    "thresholds": ("better-threshold", "threshold-picked", "target-missed"),
    "calibration": (
        *("miscalibrated", "over-confident", "under-confident"),
        *("overstates-risk", "understates-risk"),
    ),
    "slices": ("slice-gap", "case-mix"),
    "fairness": ("adverse-impact",),
    "time": ("declining", "population-shift"),
    "method": ("missing-predictions", "missing-truth"),
}


class Tile(NamedTuple):
    key: str
    estimate: Estimate
    of_weakest_class: bool = False


class Asked(NamedTuple):
    """A gate's requirement in its parts, unless a PDF withheld its wording."""

    gate: Gate
    parts: Requirement | None


class Requirements(NamedTuple):
    gates: list[Gate]  # those that failed first
    failed: int
    in_doubt: list[Gate]  # met by their figure, but not by its whole interval

    @property
    def asked(self) -> list[Asked]:
        return [Asked(gate, requirement_of(gate)) for gate in self.gates]

    def bar_on(self, key: str) -> float | None:
        """What a headline figure is held to, if anything."""
        for gate, parts in self.asked:
            if parts and gate.metric == key and not (parts.label or parts.every or gate.model):
                return gate.bar
        return None


def tiles(view: View, vocabulary: Vocabulary) -> list[Tile]:
    """The primary figures come first."""
    record, usual = view.record, _usual_tiles(view, vocabulary)
    primary = [Tile(key, record.metrics[key]) for key in leading_keys(record, vocabulary)]
    rest = [tile for tile in usual if tile not in primary]
    if len(primary + rest) > len(usual) and primary[0].key == "balanced_accuracy":
        rest = rest[1:]  # it stands in for accuracy, which the verdict gives
    return (primary + rest)[: len(usual)]


def _usual_tiles(view: View, vocabulary: Vocabulary) -> list[Tile]:
    record = view.record

    def first_of(*keys: str) -> Tile:
        return next(Tile(key, record.metrics[key]) for key in keys if key in record.metrics)

    if record.task == "binary":
        field = FIELDS[vocabulary]
        keys = field.tiles_without_a_cut if record.rests_on_ranking else field.tiles
        return [first_of(key) for key in keys if key in record.metrics][:4]
    lowest = Tile("recall", record.per_class[(view.weakest or view.order)[0]].recall, True)
    top_k = "top_2_accuracy" if view.fits_in_a_grid else "top_5_accuracy"
    last = first_of("micro_f1", "quadratic_kappa", top_k, "roc_auc", "mcc")
    return [first_of(view.exact_key), first_of("macro_f1"), lowest, last]


def requirements(gates: Sequence[Gate]) -> Requirements:
    return Requirements(
        sorted(gates, key=lambda gate: gate.passed),
        sum(not gate.passed for gate in gates),
        [gate for gate in gates if gate.passed and gate.in_doubt],
    )


def section_of(view: View, finding: Finding) -> str | None:
    """The key of the section that holds a finding's evidence."""
    section = next((key for key, codes in _EVIDENCE.items() if finding.code in codes), None)
    if section != "slices":
        return section
    column = finding.values["column"]
    if view.slices_by_column[column][0].only_for_fairness:
        return "fairness"
    return "time" if view.timeline(column) else section


def file_name(record: Evaluation) -> str | None:
    """The name of the file of predictions, if there is just one."""
    sources = record.provenance.sources
    with_truth_file = "id" in record.provenance.roles
    is_single = 0 < len(sources) <= (2 if with_truth_file else 1)
    return sources[-1].name if is_single and sources[-1].kind == "file" else None
