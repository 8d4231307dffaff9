import pytest

from tests.review.fakes import screened_clip
from tests.support import judge


@pytest.fixture
def packet(root, cli, tmp_path):
    """Three short clips, which ana has found valid."""
    for name, language in (("a.wav", "en"), ("b.wav", "fr"), ("c.wav", "fr")):
        judge(root, screened_clip(root, name, language=language), "ana", note="only ana knows")
    cli("packet", "--for", "Ben", tmp_path / "ben.zip")
    return tmp_path / "ben.zip"


@pytest.fixture
def bring_back(cli, tmp_path):
    def bring_back(path=tmp_path / "ben.verdicts.json", name="ben", **options):
        return cli("verdicts", "import", path, "--as", name, **options).err

    return bring_back
