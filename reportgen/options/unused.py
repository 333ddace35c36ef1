"""Refuse an option that would have no effect beside the others."""

from collections.abc import Collection

from reportgen.errors import UsageError, listed
from reportgen.options.spec import LESSONS, Spec, flag_of
from reportgen.record.scores import Aim
from reportgen.text.languages import ENGLISH

_NOT_TAUGHT = ("notes", "show", "cost", "slices", "bins", "level", "group", "primary", "protected")
_NOT_SHOWN = {
    "summary": ("notes", "show", "image"),
    **dict.fromkeys(["handout", "slides"], _NOT_TAUGHT),
    **dict.fromkeys(["worksheet", "answers"], (*_NOT_TAUGHT, "prevalence", "vocabulary")),
}
_NOT_IN_MARKDOWN = (*_NOT_SHOWN["summary"], "paper", "logo", "accent")
_CHANGE_FIGURES = ("cost", "prevalence", "slices", "bins", "level", "group", "protected")


def check_all_used(spec: Spec, given: Collection[str]) -> None:
    """`given` leaves out the options of a config file, which serves many runs."""
    endings = {path.suffix.lower() for path in spec.output}
    if ".json" not in endings and not _is_logged(spec) and not spec.templates:
        _check_pages_use(spec, given, endings)
    has_no_pdf = endings and ".pdf" not in endings and not _is_logged(spec)
    if "archive" in given and spec.archive and has_no_pdf:
        raise UsageError(
            "--archive applies only to a PDF, and none of the outputs is a PDF. Write a .pdf "
            "file, or leave the option out."
        )
    if "image_root" in given and not spec.image:
        raise UsageError("--image-root applies only with --image, the column of picture paths.")
    if "favourable" in given and not spec.protected:
        raise UsageError("--favourable applies only with --protected, the column of groups.")
    aims = [cut.metric for cut in spec.threshold if isinstance(cut, Aim)]
    if "tune_on" in given and not aims:
        raise UsageError(
            "--tune-on needs an aim to choose the threshold for, such as --threshold recall=0.9."
        )
    if "cost" in aims and not spec.cost:
        raise UsageError("To choose the cheapest threshold, give the prices: --cost fp=1,fn=5.")
    if spec.layout in LESSONS and "vocabulary" in given and spec.vocabulary == "credit":
        raise UsageError("A lesson can have the vocabulary ml or clinical, but not credit.")


def check_one_story(given: Collection[str]) -> None:
    rivals = [flag_of(name) for name in ("scenario", "story", "labels") if name in given]
    if len(rivals) > 1:
        raise UsageError(
            f"A {rivals[0]} names its own classes. "
            f"Give either {rivals[0]} or {rivals[1]}, but not both."
        )


def check_layout_is_translated(layout: str, language: str) -> None:
    if language != ENGLISH and layout in ("review", "summary"):
        raise UsageError(
            f"A {layout} is always in English, so it does not take --lang. Leave that out, or "
            f"choose one of the layouts {listed(LESSONS)}."
        )


def _is_logged(spec: Spec) -> bool:
    return bool(spec.mlflow or spec.mlflow_run)


def _check_pages_use(spec: Spec, given: Collection[str], endings: set[str]) -> None:
    figures_are_used = spec.metrics or spec.require
    for name in given:
        if name in _CHANGE_FIGURES and figures_are_used:
            continue
        if name in _NOT_SHOWN.get(spec.layout, ()):
            raise UsageError(
                f"The {spec.layout} layout does not use {flag_of(name)}. "
                "Leave it out, or choose another layout."
            )
        if endings and endings <= {".md", ".csv", ".tex"} and name in _NOT_IN_MARKDOWN:
            raise UsageError(
                f"A {min(endings)} file does not use {flag_of(name)}. "
                "Leave it out, or write .html or .pdf as well."
            )
