"""Write docs/commands.md from the commands' own help: `make docs`."""

from pathlib import Path

import click

from curator.cli.main import SECTIONS, main

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

`make docs` writes this page from each command's `--help`.

- `curator -C DIR COMMAND` names the project. Otherwise it is the current folder or one above it.
- Results go to stdout. Progress, errors and the next step go to stderr.
- The exit status is 0 for success, 1 when anything failed, 2 for a mistyped command and 130 after Ctrl-C.
- One bad item never ends a batch, and a stopped or killed command goes on where it was when run again.
- A clip is named by its id, its video id or URL, or the file name that it was added under.
- A person is named by their id, their name or their channel id.

For completion, put one of these in your shell's start-up file:

```sh
eval "$(_CURATOR_COMPLETE=bash_source curator)"
eval "$(_CURATOR_COMPLETE=zsh_source curator)"
_CURATOR_COMPLETE=fish_source curator | source
```
"""


def walk(command, parent):
    context = click.Context(command, parent, command.name, terminal_width=110)
    yield command, context
    for subcommand in getattr(command, "commands", {}).values():
        yield from walk(subcommand, context)


def commands(names):
    root = click.Context(main, info_name="curator")
    return [found for name in names for found in walk(main.get_command(root, name), root)]


def reference():
    parts = [INTRODUCTION]
    for title, section in SECTIONS.items():
        parts.append(f"## {title}\n")
        for command, context in commands(section):
            command.add_help_option, had_help = False, command.add_help_option
            parts.append(f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n")
            command.add_help_option = had_help
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
