"""Have the user's shell complete commands and options."""

import os
from pathlib import Path

import click
lazy from click.shell_completion import get_completion_class

from reportgen.errors import UsageError, file_errors, quoted
from reportgen.render.files import write_whole

# Under the home folder: where the script goes, and the start-up file that must load it.
_PLACES = {
    "bash": (".bash_completions/reportgen.sh", ".bashrc"),
    "zsh": (".zfunc/_reportgen", ".zshrc"),
    "fish": (".config/fish/completions/reportgen.fish", None),
}
_LOADING = {
    "bash": "source ~/.bash_completions/reportgen.sh",
    "zsh": "fpath+=~/.zfunc; autoload -Uz compinit; compinit",
}


def install_completion(program: click.Command) -> Path:
    """Returns the script."""
    shell = Path(os.environ.get("SHELL", "")).name
    completion = get_completion_class(shell)
    if completion is None or shell not in _PLACES:
        raise UsageError(
            f"Completion works in bash, zsh and fish, but the variable SHELL names {quoted(shell)}."
        )
    name, start_up = _PLACES[shell]
    script = completion(program, {}, "reportgen", "_REPORTGEN_COMPLETE").source()
    write_whole(Path.home() / name, script.encode())
    if start_up:
        _add_line(Path.home() / start_up, _LOADING[shell].encode())
    return Path.home() / name


def _add_line(file: Path, line: bytes) -> None:
    with file_errors("write", file), file.open("a+b") as stream:
        stream.seek(0)
        if line not in stream.read().splitlines():
            stream.write(b"\n" + line + b"\n")
