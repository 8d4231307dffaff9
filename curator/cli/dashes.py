"""Let an argument start with `-`, as one video id in 64 does, and still refuse a mistyped option."""

import os
import re

import click

# A video id, or a file's name. After two dashes only a capital or a digit tells an id from an option.
_NAME = re.compile(r"-\w[\w-]{9}|--(?=.*[A-Z\d])[\w-]{9}|-[^-].*\.\w+")


class DashTolerant(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        known = {name for option in options for name in option.opts}
        with_value = {name for option in options if not option.is_flag for name in option.opts}
        kept, dashed = [], []
        end = args.index("--") if "--" in args else len(args)
        for before, argument in zip(["", *args], args[:end], strict=False):
            is_name = os.path.lexists(argument) or _NAME.fullmatch(argument)
            if argument.startswith("-") and is_name and argument not in known and before not in with_value:
                dashed.append(argument)
            else:
                kept.append(argument)
        return super().parse_args(ctx, [*kept, "--", *dashed, *args[end + 1 :]] if dashed else args)
