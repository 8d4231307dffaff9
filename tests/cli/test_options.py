import click
import pytest

from curator.cli.main import main


def single_value_options(command=main, words=()):
    for option in command.params:
        if isinstance(option, click.Option) and not option.is_flag and not option.multiple:
            yield words, option
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from single_value_options(command.get_command(context, name), (*words, name))


def test_no_option_of_any_command_drops_a_value_when_it_is_repeated(curator):
    options = list(single_value_options())
    assert len(options) > 30
    for words, option in options:
        run = curator(*words, option.opts[0], *"1" * option.nargs, option.opts[-1], *"2" * option.nargs, status=2)
        assert f"{option.opts[0]} takes one value, and was given 2 times" in run.err, words


@pytest.mark.parametrize("arguments", [["--language", "fr", "--language=it"], ["--json", "--json"]])
def test_filters_and_flags_may_be_repeated(cli, arguments):
    assert "takes one value" not in cli("list", *arguments).err
