"""Refuse an option that would have no effect beside the others."""

from collections.abc import Collection

from reportgen.errors import UsageError
from reportgen.options.spec import Spec, flag_of

_TEACHING_LAYOUTS = ("handout", "worksheet", "answers")
_NOT_TAUGHT = ("notes", "cost", "prevalence", "slices")


def check_all_used(spec: Spec, given: Collection[str]) -> None:
    """`given` leaves out the options of a config file, which serves many runs."""
    endings = {path.suffix.lower() for path in spec.output}
    is_recorded = ".json" in endings or spec.mlflow or spec.mlflow_run
    if spec.layout in _TEACHING_LAYOUTS and not (is_recorded or spec.templates):
        for name in (name for name in _NOT_TAUGHT if name in given):
            if name == "notes" or not (spec.metrics or spec.require):
                raise UsageError(
                    f"The {spec.layout} layout does not use {flag_of(name)}. "
                    "Leave it out, or choose the review layout."
                )
    if (
        "archive" in given
        and spec.archive
        and endings
        and ".pdf" not in endings
        and not spec.mlflow
    ):
        raise UsageError("--archive applies only to a PDF, and no output is one.")
    if "image_root" in given and not spec.image:
        raise UsageError("--image-root applies only with --image, the column of picture paths.")
