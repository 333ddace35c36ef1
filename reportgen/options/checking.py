"""Turn the options as they were given, and those of a config file, into a Spec."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError, UsageError, did_you_mean, file_errors, quoted
from reportgen.options.spec import LESSONS, OPTIONS, Spec, flag_of
from reportgen.options.unused import check_all_used, check_one_story

_STORY_OPTIONS = {"scenario", "story", "labels"}
_OTHER_NAMES = {"y_true": "truth", "y_pred": "pred", "y_score": "score", "sample_weight": "weight"}


def make_spec(command: str, options: Mapping[str, object]) -> Spec:
    """Check a command's options, and lay them over those of their config file."""
    given = _read_options({key: value for key, value in options.items() if value is not None})
    for name in given:
        if command not in OPTIONS[name].commands:
            raise UsageError(f"{flag_of(name)} does not apply to {command}.")
    shared = _read_config(given["config"]) if "config" in given else {}
    # One config file serves every command, so each takes only what applies to it.
    # Requirements are never dropped in silence: render checks them against the record.
    kept = {"require"} if command == "render" else set()
    shared = {
        name: value
        for name, value in shared.items()
        if command in OPTIONS[name].commands or name in kept
    }
    if command == "build" and "require" in shared:
        shared["require"] = tuple(
            bar for bar in shared["require"] if not bar.lstrip().startswith("diff")
        )
    if command == "worksheets":
        check_one_story(given)
        if given.keys() & _STORY_OPTIONS:
            shared = {name: value for name, value in shared.items() if name not in _STORY_OPTIONS}
    elif (shared | given).get("layout") not in LESSONS:
        shared = {name: value for name, value in shared.items() if name not in ("lang", "story")}
    spec = Spec(**(shared | given))
    check_all_used(spec, given)
    return spec


def _read_options(options: Mapping[str, object]) -> dict[str, Any]:
    checked = {}
    for key, value in options.items():
        name = "slices" if key == "slice" else key.replace("-", "_")
        if name not in OPTIONS:
            hint = did_you_mean(_OTHER_NAMES.get(name, name), OPTIONS)
            raise UsageError(f"There is no option {quoted(key)}.{hint}")
        try:
            checked[name] = OPTIONS[name].read(value)
        except (ValueError, TypeError) as error:
            wanted = error if isinstance(error, ValueError) else "of another type"
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            raise UsageError(f"{flag_of(name)} must be {wanted}, not {quoted(shown)}.") from None
    return checked


def _read_config(file: Path) -> dict[str, Any]:
    with file_errors("read", file):
        written = file.read_text(encoding="utf-8-sig")
    try:
        options = _read_options(tomllib.loads(written))
    except (tomllib.TOMLDecodeError, UsageError) as error:
        raise ReportgenError(f"{file}: {error.args[0]}") from None

    def beside_config(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(beside_config, value))
        return file.parent / value if isinstance(value, Path) else value

    return {name: beside_config(value) for name, value in options.items()}
