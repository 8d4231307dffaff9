import re

import click

from curator import settings
from curator.catalog.reports import saved_queries
from curator.cli.main import MODULES
from tests.command_reference import PAGE, commands, reference

DOCS = PAGE.parent
PAGES = [DOCS.parent / "README.md", *DOCS.glob("*.md")]


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run `make docs`."


def test_every_command_and_option_has_help():
    for command, context in commands(MODULES):
        assert command.help, context.command_path
        assert all(each.help for each in command.params if isinstance(each, click.Option)), context.command_path


def test_every_setting_is_documented():
    page = (DOCS / "settings.md").read_text("utf-8")
    fields = {name for section in settings.Section.__subclasses__() for name in section.model_fields}
    assert {name for name in fields if not re.search(rf"`\[?{name}\b", page)} == set()


def test_links_lead_to_files_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


def test_links_lead_to_headings():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text("utf-8")):
            headings = re.findall(r"(?m)^#+ (.+)", (page.parent / (target or page.name)).read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name} links to {target}#{anchor}"


def test_the_docs_name_only_real_commands_options_and_reports():
    options = {name: set() for name in MODULES}
    for command, context in commands(MODULES):
        options[context.command_path.split()[1]] |= {name for each in command.params for name in each.opts}
    for page in PAGES:
        for name, rest in re.findall(r"(?m)(?:^|`)curator (?:-C \S+ )?([a-z]+)([^`\n#&|]*)", page.read_text("utf-8")):
            assert set(re.findall(r" (--[a-z-]+)", rest)) <= options[name] | {"--help"}, f"{page.name}: {name}{rest}"
            if name == "query" and (report := re.match(r" ([a-z][a-z-]+)", rest)):
                assert report[1] in saved_queries(), f"{page.name}: {report[1]}"
