"""Write docs/commands.md from the commands' own help: `make docs`."""

from pathlib import Path

import click

from curator.cli.main import SECTIONS, main

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

To learn what a command's options do, ask it: `curator export --help`. `make docs` writes these tables from that help.

- `curator -C DIR COMMAND` names the project. Otherwise it is the current folder or one above it.
- Name a clip by its id, video id, link or file name, and a person by id, name or channel id.
- One bad item never ends a batch, and a stopped command resumes when you run it again.
- Results go to stdout and the rest to stderr. The exit status is 1 if anything failed,
  2 for a mistyped command and 130 after Ctrl-C.
- For completion, add `eval "$(_CURATOR_COMPLETE=bash_source curator)"` to your shell's start-up file,
  or use `zsh_source` or `fish_source`.
"""


def walk(command, parent):
    context = click.Context(command, parent, command.name)
    yield command, context
    for subcommand in getattr(command, "commands", {}).values():
        yield from walk(subcommand, context)


def commands(names):
    root = click.Context(main, info_name="curator")
    return [found for name in names for found in walk(main.get_command(root, name), root)]


def row(command, context):
    name = context.command_path.removeprefix("curator ")
    arguments = [each.make_metavar(context) for each in command.params if isinstance(each, click.Argument)]
    usage = " ".join([name, *arguments]).replace("|", r"\|")
    options = [each for each in command.params if isinstance(each, click.Option)]
    flags = " ".join(f"`{flag}`" for each in options for flag in each.opts[:1] + each.secondary_opts)
    return f"| `{usage}` | {command.get_short_help_str(limit=200)} | {flags} |"


def reference():
    lines = [INTRODUCTION]
    for title, section in SECTIONS.items():
        rows = [row(command, context) for command, context in commands(section) if runs_by_itself(command)]
        lines += [f"## {title}", "", "| Command | Summary | Options |", "|---|---|---|", *rows, ""]
    return "\n".join(lines)


def runs_by_itself(command):
    return not isinstance(command, click.Group) or command.invoke_without_command


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
