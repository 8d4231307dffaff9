"""Options that several commands share, and the rule that none loses a value by being repeated."""

from collections import Counter
from pathlib import Path

import click

encoding_option = click.option(
    "--encoding", metavar="NAME", help="The code page of a table that is not Unicode, such as cp1252 or cp932."
)
cookies_option = click.option(
    "--cookies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own browser cookies, as a Netscape cookies.txt. YouTube may ban an account that is used to download.",
)


def refuse_repeats(command: click.Command, name: str | None, args: list[str], parent: click.Context | None) -> None:
    """Fail if this command, or the subcommand that it names, is given a single-value option twice.

    Click would keep the last value. This parse converts nothing, and leaves every other fault to the real one.
    """
    trial = click.Context(command, parent, name, resilient_parsing=True, ignore_unknown_options=True)
    _, rest, given = command.make_parser(trial).parse_args(list(args))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_bool_flag):
            raise click.UsageError(f"{option.opts[0]} takes one value, and was given {count} times.", trial)
    if isinstance(command, click.Group) and rest and (subcommand := command.get_command(trial, rest[0])):
        refuse_repeats(subcommand, rest[0], rest[1:], trial)
