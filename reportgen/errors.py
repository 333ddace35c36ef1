"""The errors that users can cause, and the pieces their messages are built from."""

import difflib
import importlib
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

# Control characters, direction overrides, lone surrogates and the two code points XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_FLAG_OR_QUOTED = re.compile(r"(?<!\w)'.*?'(?!\w)|(?<![^\s(])--(?P<flag>[a-z]+(-[a-z]+)*)( (?='))?")


class Advice(NamedTuple):
    """Options that settle a refusal in one case, such as "If the truth is 'stroke'".

    With `compare`, they are for that command, on those inputs. `replaces` is the keyword of an
    option that was given and must go.
    """

    case: str
    options: Mapping[str, object]
    compare: Sequence[str] | None = None
    replaces: str | None = None

    @property
    def condition(self) -> str:
        return f"{self.case}, in place of {_flag(self.replaces)}" if self.replaces else self.case

    def as_flags(self) -> str:
        words = [] if self.compare is None else ["reportgen", "compare", *self.compare]
        for keyword, value in self.options.items():
            if isinstance(value, bool):
                words.append(_flag(keyword if value else f"no_{keyword}"))
            else:
                for item in value if isinstance(value, list) else [value]:
                    words += [_flag(keyword), str(item)]
        return printable(shlex.join(words))

    def as_keywords(self) -> str:
        keywords = [f"{keyword}={value!r}" for keyword, value in self.options.items()]
        if self.compare is None:
            return ", ".join(keywords)
        inputs = list(self.compare)
        data = repr(inputs[0] if len(inputs) == 1 else inputs) if inputs else "data"
        return f"reportgen.compare({', '.join([data, *keywords])})"


class ReportgenError(Exception):
    """A fault in the input, the options or the place to write to. The message says the way out.

    Messages are written with flags. Python's users read them with keywords in their place.
    """

    def __init__(self, message: str, *advice: Advice) -> None:
        super().__init__(message, *advice)
        self.message, self.advice = message, advice

    def __str__(self) -> str:
        lines = [
            f"  {_in_keywords(advice.condition)}: {advice.as_keywords()}" for advice in self.advice
        ]
        return "\n".join([_in_keywords(self.message), *lines])

    def for_shell(self) -> str:
        lines = [f"  {advice.condition}: {advice.as_flags()}" for advice in self.advice]
        return "\n".join([self.message, *lines])


def _flag(keyword: str) -> str:
    return "--slice" if keyword == "slices" else "--" + keyword.replace("_", "-")


def _in_keywords(message: str) -> str:
    return _FLAG_OR_QUOTED.sub(_as_keyword, message)


def _as_keyword(match: re.Match[str]) -> str:
    if match["flag"] is None:
        return match[0]
    return "slices=" if match["flag"] == "slice" else match["flag"].replace("-", "_") + "="


class UsageError(ReportgenError):
    """An option that is wrong whatever the data hold."""


def printable(text: str) -> str:
    """Spell out the characters that could steer a terminal or break a document."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(value: object) -> str:
    text = str(value)
    return f"'{printable(text[:57] + '...' if len(text) > 60 else text)}'"


def listed(values: Iterable[object], most: int = 8) -> str:
    items = list(values)
    shown = ", ".join(map(quoted, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest choice; or nothing."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean {quoted(by_lower_case[nearest[0]])}?" if nearest else ""


@contextmanager
def file_errors(action: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal to read or write a file into a message."""
    try:
        yield
    except OSError as error:
        raise ReportgenError(f"Cannot {action} {path}: {error.strerror or error}.") from None
    except UnicodeDecodeError:
        raise ReportgenError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ReportgenError(
            f"This needs {module}, which is not installed. "
            f'In the reportgen folder, run: pip install ".[{extra}]"'
        ) from None
