import json
import shutil

import pytest
import yaml

from baseline.cache import Cache
from curator import Project
from curator.catalog.clips import update_clip
from curator.project import ProjectFolder
from tests.release.corpora import accept, cells_of, manifest, rows_of, someone_in
from tests.support import edit_settings, judge, noise

MAKERS = """seed = 0
authors = ["Roux, Fanny", "Lab <b>9</b>", { name = "Li, 明", affiliation = "Tartu", orcid = "0000-0002-1825-0097" }]
contact = "Fanny, fanny@example.org"
url = "https://example.org/corpus"
"""


def test_the_makers_reach_every_document(screened, cli):
    edit_settings(screened, "seed = 0\n", MAKERS)
    assert "To publish it" not in cli("export", "1.0").err
    release = screened / "releases/1.0"
    cff = yaml.safe_load((release / "CITATION.cff").read_text("utf-8"))
    orcid = "https://orcid.org/0000-0002-1825-0097"
    assert cff["authors"] == [
        {"family-names": "Roux", "given-names": "Fanny"},
        {"name": "Lab <b>9</b>"},
        {"family-names": "Li", "given-names": "明", "affiliation": "Tartu", "orcid": orcid},
    ]
    assert (cff["version"], cff["type"], cff["contact"][0]["email"]) == ("1.0", "dataset", "fanny@example.org")
    croissant = json.loads((release / "croissant.json").read_text())
    assert croissant["url"] == cff["url"] == "https://example.org/corpus"
    assert [creator["name"] for creator in croissant["creator"]] == ["Roux, Fanny", "Lab <b>9</b>", "Li, 明"]
    assert croissant["citeAs"].startswith("Roux, Fanny; ") and croissant["citeAs"] in cff["message"]
    for name in ("README.md", "DATASHEET.md"):
        text = (release / name).read_text("utf-8")
        assert all(each in text for each in ("Li, 明 (Tartu)", "fanny@example.org", cff["url"], "Cite it as: Roux"))
        assert "<b>" not in text


def test_export_says_what_publishing_still_needs(screened, cli):
    edit_settings(screened, "seed = 0\n", 'seed = 0\ncontact = "us"\n')
    assert "first give `authors`, `url` under [release]" in cli("export", "1.0", "--dry-run").err


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('url = "example.org"', "starts with https://"),
        ('authors = "Roux"', "square brackets"),
        ('authors = [{ name = "A", orcid = "12" }]', "0000-0002"),
    ],
)
def test_a_mistyped_maker_is_named(root, cli, line, fault):
    edit_settings(root, "seed = 0\n", f"seed = 0\n{line}\n")
    assert fault in cli("export", "1.0", status=1).err


def test_the_changes_list_relabelled_clips_even_after_the_earlier_release_has_left(release, root, cli, tmp_path):
    trained = [row for row in manifest(release) if (row["split"], row["language"]) == ("train", "en")]
    spoken, licensed = trained[0]["clip"], someone_in(release, "test")["clip"]
    given = someone_in(release, "dev", "fr")["clip"]
    shutil.move(release, tmp_path / "published")
    for auditor in ("ana", "bea"):
        judge(root, spoken, auditor, language="fr")
    for auditor in ("ana", "bea"):
        cli("adjudicate", spoken, "--as", auditor, "--accept", "--language", "fr", "--reason", "it is French")
    cli("people", "assign", "Newly Named", given)
    with ProjectFolder(root).writing() as db:
        update_clip(db, licensed, license="CC0-1.0")
    cli("export", "1.1")
    rows = cells_of((root / "releases/1.1/DATASHEET.md").read_text("utf-8"))
    _, count, listed = next(row for row in rows if row[0] == "Relabelled")
    assert count == "3"
    assert set(listed.split(", ")) == {
        f"{spoken} (language from en to fr)",
        f"{given} (speaker)",
        f"{licensed} (licence from CC-BY-4.0 to CC0-1.0)",
    }


def test_discarding_frees_the_version_and_its_peoples_splits(release, root, cli):
    tested = someone_in(release, "test")["person"]
    accept(root, "much-more.wav", "en", tested, noise(60, "more"))
    assert "Nothing was deleted" in cli("discard", "1.0").err
    assert "Did you mean `1.0`" in cli("discard", "1.00", "--yes", status=1).err
    assert "frees the splits of 8 people" in cli("discard", "1.0", "--yes").err
    assert not list((root / "releases").iterdir())
    cli("export", "1.0")
    assert rows_of(release, "much-more.wav")[0]["split"] == "train"
    assert "This is the first version" in (release / "DATASHEET.md").read_text("utf-8")


def test_discarding_frees_nobody_whom_a_shared_release_holds(release, root, cli, tmp_path):
    published = shutil.move(release, tmp_path / "published")
    accept(root, "new.wav", "en", "New")
    cli("export", "1.1")
    Project(root).discard("1.1")
    placed = {each["id"]: each["splits"] for each in cli("people", "list", "--json").json_lines() if each["splits"]}
    assert placed == {row["person"]: [row["split"]] for row in manifest(published)}


def test_discarding_leaves_no_features_or_models_that_a_withdrawal_could_not_find(release, root, cli):
    accept(root, "new.wav", "en", "New")
    cli("export", "1.1")
    cache, shared = Cache(root / "cache"), manifest(release)[0]["sha256"]
    new = rows_of(root / "releases/1.1", "new.wav")[0]["sha256"]
    for name, wavs in ("older", [shared]), ("newer", [shared, new]):
        cache.register(name, wavs)
        cache.of_wav(wavs[-1]).mkdir(parents=True)
    with cache.in_use():
        assert "A baseline is running" in cli("discard", "1.1", "--yes", status=1).err
    cli("discard", "1.1", "--yes")
    assert set(cache.folder.glob("*/*")) == {cache.of_wav(shared), cache.of_release("older")}


def test_an_interrupted_discard_loses_nothing(release, cli, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("curator.catalog.releases.forget_release", interrupt)
        cli("discard", "1.0", "--yes", status=130)
    cli("export", "1.1", "--dry-run")
    cli("verify", release)
