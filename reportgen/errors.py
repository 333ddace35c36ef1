"""The errors that users can cause, and the pieces their messages are built from."""

import difflib
import importlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

# Control characters, direction overrides, lone surrogates and the two code points XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class ReportgenError(Exception):
    """A fault in the input, the options or the place to write to. The message says the way out."""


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
