import shutil

import pytest

from curator.project import ProjectFolder
from curator.screening.stage import screen
from tests.conftest import run_curator
from tests.release.corpora import NAMES, accept
from tests.support import edit_settings, noise


@pytest.fixture(scope="session")
def screened_template(tmp_path_factory):
    """English and French with four people each. The third of each has an excluded span."""
    folder = tmp_path_factory.mktemp("screened") / "project"
    ProjectFolder.create(folder)
    edit_settings(folder, "min_seconds = 120", "min_seconds = 2")
    for language, people in NAMES.items():
        for number, person in enumerate(people):
            name, excluded = f"{language}{number}.wav", ((16_000, 24_000),) * (number == 2)
            accept(folder, name, language, person, noise(4 + number, name), excluded, creator=person, title=name)
    assert not screen(ProjectFolder(folder)).failures
    return folder


@pytest.fixture(scope="session")
def released_template(screened_template, tmp_path_factory):
    folder = shutil.copytree(screened_template, tmp_path_factory.mktemp("released") / "project")
    run_curator("-C", folder, "export", "1.0")
    return folder


@pytest.fixture
def screened(root, screened_template):
    shutil.rmtree(root)
    return shutil.copytree(screened_template, root)


@pytest.fixture
def release(root, released_template):
    """Version 1.0, inside the `root` project."""
    shutil.rmtree(root)
    return shutil.copytree(released_template, root) / "releases" / "1.0"
