"""Commands that take the options which Spec declares, and list them by group."""

from collections import defaultdict
from typing import Any

import click

from reportgen.options import values
from reportgen.options.spec import OPTIONS, Option, flags_of

_WIDEST_OPTION = 24  # a longer one has its help on the next line


class Command(click.Command):
    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.params += [
            _parameter(key, option) for key, option in OPTIONS.items() if name in option.commands
        ]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups = defaultdict(list)
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (line := parameter.get_help_record(ctx)):
                declared = OPTIONS.get(parameter.name or "")
                groups[declared.group if declared else "Help"].append(line)
        for group, lines in groups.items():
            with formatter.section(group):
                formatter.write_dl(lines, _WIDEST_OPTION)


def _parameter(name: str, option: Option) -> click.Option:
    """One that is not given is None or empty, which lets a config file fill it in."""
    flags = [name, *flags_of(name)]
    if option.read is values.flag:
        return click.Option(flags, is_flag=True, default=None, help=option.help)
    choices = option.metavar.split("|") if "|" in option.metavar else []

    def completions(_: click.Context, __: click.Parameter, start: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(start)]

    is_a_path = option.metavar.startswith(("FILE", "DIR"))
    return click.Option(
        flags,
        type=click.Path(readable=False) if is_a_path else str,
        multiple=option.repeats,
        help=f"{option.help} One of: {', '.join(choices)}." if choices else option.help,
        metavar="CHOICE" if choices else option.metavar,
        shell_complete=completions if choices else None,
        callback=lambda _, __, value: None if value == () else value,
    )
