import pytest

from curator.catalog import voices
from curator.project import ProjectFolder
from curator.screening.similar import sounds_like
from tests.support import put_clip, put_voice


@pytest.fixture
def ids(cli, root):
    """Ana and Anouk sound alike."""
    for person, voice in {"Ana": "a", "Anouk": "a", "Ben": "b", "Cy": "c"}.items():
        put_voice(root, put_clip(root, f"{person}.wav", person=person), voice)
    return {person["name"]: person["id"] for person in cli("people", "list", "--json").json_lines()}


def pairs(cli):
    return [set(pair["people"]) for pair in cli("people", "similar", "--json").json_lines()]


def test_a_pair_is_listed_until_it_is_told_apart(cli, root, ids):
    assert pairs(cli) == [{ids["Ana"], ids["Anouk"]}]
    assert "Anouk" in cli("people", "similar").out
    with ProjectFolder(root).reading() as db:
        assert list(sounds_like(db, ids["Ana"])) == [ids["Anouk"]]
    cli("people", "differ", "anouk", "Ana")
    cli("people", "differ", "Ana", "Anouk")
    assert pairs(cli) == []
    cli("people", "differ", "Ana", "Anouk", "--undo")
    assert pairs(cli) == [{ids["Ana"], ids["Anouk"]}]
    assert "nothing to undo" in cli("people", "differ", "Ana", "Anouk", "--undo", status=1).err


def test_a_merge_settles_a_pair(cli, ids):
    cli("people", "merge", "Ana", "Anouk")
    assert pairs(cli) == []
    assert "are one person" in cli("people", "differ", "Ana", "Anouk", status=1).err
    cli("people", "unmerge", "Anouk")
    assert len(pairs(cli)) == 1


def test_a_difference_outlasts_a_merge_with_someone_else(cli, ids):
    cli("people", "differ", "Ana", "Anouk")
    cli("people", "merge", "Ben", "Anouk")
    assert pairs(cli) == []


def test_a_withdrawal_takes_the_print_and_the_record_of_a_difference(cli, root, ids):
    cli("people", "differ", "Ana", "Anouk")
    with ProjectFolder(root).reading() as db:
        (vector,) = [clip.vector for clip in voices.printed_clips(db) if clip.person == ids["Ben"]]
    cli("people", "differ", "Ben", "Cy")
    assert vector in (root / "catalog.db").read_bytes()
    cli("withdraw", "Ben", "--yes")
    assert not [path for path in root.rglob("*") if path.is_file() and vector in path.read_bytes()]
    with ProjectFolder(root).reading() as db:
        assert list(voices.told_apart(db).values()) == [{ids["Ana"], ids["Anouk"]}]


def test_an_empty_list_says_when_voices_were_not_checked(cli, root):
    put_clip(root, "a.wav")
    run = cli("people", "similar")
    assert (run.out, "has not run on 1 clip" in run.err) == ("", True)
