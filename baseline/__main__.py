"""`python -m baseline RELEASE`: the runner that every release carries."""

from pathlib import Path
from typing import Any

import click

from baseline.command import HELP, parameters, run_and_print
from baseline.errors import BaselineError
from baseline.workers import local_pool, say


@click.command(help=HELP)
@parameters
def main(release: Path, **options: Any) -> None:
    try:
        with local_pool() as executor:
            finished = run_and_print(release, executor, **options)
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}. Run `pip install -r baseline/requirements.txt`.") from None
    except (BaselineError, OSError) as error:
        raise click.ClickException(str(error)) from None
    say(f"Next: open {finished.folder / 'report.html'}")


if __name__ == "__main__":
    main(prog_name="python -m baseline")
