"""Turn the options that Spec declares into parameters that Typer understands."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from reportgen.options import values
from reportgen.options.spec import OPTIONS, Option, flags_of

Command = Callable[..., None]


def with_options(command: Command) -> Command:
    """Give a command, in place of its **options, every option that applies to it."""
    own = [
        parameter
        for parameter in inspect.signature(command).parameters.values()
        if parameter.kind != parameter.VAR_KEYWORD
    ]
    added = [
        _parameter(name, option)
        for name, option in OPTIONS.items()
        if command.__name__ in option.commands
    ]
    command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return command


def _parameter(name: str, option: Option) -> inspect.Parameter:
    is_flag, flags = option.read is values.flag, flags_of(name)
    choices = option.metavar.split("|")
    declared = typer.Option(
        *flags,
        help=option.help + (f" One of: {', '.join(choices)}." if len(choices) > 1 else ""),
        metavar="CHOICE" if len(choices) > 1 else option.metavar or " ",
        rich_help_panel=option.group,
        show_default=False,
        autocompletion=(lambda: choices) if len(choices) > 1 else None,
    )
    kind: Any = bool if is_flag else list[str] if option.repeats else str
    # None means "not given", which lets a config file fill it in.
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
