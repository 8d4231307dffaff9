"""The `curator` command: find the subcommand, and turn expected failures into messages."""

import errno
import io
import sys
from concurrent.futures import BrokenExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from curator.cli.options import refuse_repeats
from curator.cli.terminal import pasteable, say
from curator.errors import CuratorError
from curator.text import suggestion

# Each command's module in this package, in the order of the work. Only the one that is run gets imported.
SECTIONS = {
    "Set up": {"init": "setup", "demo": "demo", "doctor": "setup"},
    "Collect": {"search": "search", "fetch": "fetch", "add": "intake", "screen": "screen", "inspect": "screen"},
    "Judge": {
        "review": "review",
        "packet": "packet",
        "cuts": "cuts",
        "verdicts": "verdicts",
        "auditors": "auditors",
        "agreement": "verdicts",
        "adjudicate": "review",
    },
    "Look": dict.fromkeys(["status", "list", "query"], "reports"),
    "Publish": {"transcribe": "transcribe"} | dict.fromkeys(["export", "verify", "rebuild", "discard"], "release"),
    "Score": dict.fromkeys(["baseline", "predict", "score"], "baseline"),
    "Look after": {
        "people": "people",
        "refresh": "search",
        "permit": "intake",
        "admit": "upkeep",
        "clean": "intake",
        "backup": "upkeep",
        "withdraw": "withdraw",
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_NESTED = {"import": "verdicts import", "merge": "people merge", "unmerge": "people unmerge"}

_REMEDIES = {
    errno.ENOSPC: "Free some space and run this again.",
    errno.EDQUOT: "Free some space and run this again.",
    errno.EROFS: "Work in a folder that you may write to.",
    errno.EACCES: "Check the permissions of the file and its folder.",
    errno.EPERM: "Check the permissions of the file and its folder.",
}


class Curator(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        members = vars(import_module(f"curator.cli.{MODULES[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            refuse_repeats(self, ctx.info_name, args, None)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] == "help" and not ctx.resilient_parsing:
            ctx.exit(main([*args[1:], "--help"], ctx.info_name, standalone_mode=False))
        if args[0] not in MODULES and not ctx.resilient_parsing:
            meant = f"Did you mean `{_NESTED[args[0]]}`?" if args[0] in _NESTED else suggestion(args[0], MODULES)
            ctx.fail(f"There is no command `{args[0]}`. {meant}".strip())
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in section))
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:10}", each.get_short_help_str(100)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("\nStopped. What was finished is kept; run the command again to go on.")
            ctx.exit(130)
        except click.NoSuchOption as error:
            if error.option_name != "-C":
                raise
            ctx.fail(f"-C goes before the command: `curator -C DIR {ctx.invoked_subcommand}`.")
        except BrokenPipeError:
            raise  # Click ends quietly when `head` has read enough
        except CuratorError as error:
            cause, remedy = error.message, error.hint
        except OSError as error:
            cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
            remedy = _REMEDIES.get(error.errno or 0, "Check the path and run this again.")
        except UnicodeEncodeError as error:  # Python passes such bytes on, and the catalog can't store them
            cause = f"`{error.object[:100]}` holds bytes that are not text in this system's encoding."
            remedy = "Set the terminal to UTF-8 and type it again, or rename the file."
        except (BrokenExecutor, MemoryError):
            cause, remedy = "A worker was killed, or memory ran out.", "Close other programs and run this again."
        say(f"Error: {cause}\n{pasteable(remedy)}".strip())
        raise SystemExit(1)


@click.group("curator", cls=Curator, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "-C",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The project folder, where it is not the current folder or one above it.",
)
@click.version_option(package_name="asmr-curator")
def main(folder: Path | None) -> None:
    """Find, audit, release and score a whispered-speech corpus.

    Start with `curator demo` to see the whole flow, or with `curator init DIR`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows' pipes and old locales can't hold every title
        sys.stdout.reconfigure(errors="backslashreplace")
