import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.settings import TEMPLATE, load_settings
from tests.support import edit_settings, judge, put_clip


def test_the_template_has_the_papers_languages_and_criteria():
    settings = load_settings(TEMPLATE)
    assert set(settings.languages) == {"zh", "en", "fr", "it", "ja", "ko", "es"}
    assert all(language.keywords and language.cities for language in settings.languages.values())
    assert list(settings.criteria) == ["female", "single", "clean", "whisper"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("keywords = ", "keyword = ", "languages.zh: `keyword` is not a setting. Did you mean `keywords`?"),
        ("[release]", "[Release]", "Did you mean `release`?"),
        ("latitude = 39.90", "latitude = 139.90", "languages.zh.cities.0.latitude"),
        ("train = 60", "train = 80", "add up to 120"),
        ("seed = 0", "seed = 0,5", "line"),
        ("format = 1", "format = 2", "Upgrade asmr-curator"),
        ("[languages.fr]", "[languages.french]", "not a language code"),
        ("[languages.fr]", "[languages.EN]", "there twice"),
        ('# endpoint = "http://127.0.0.1:8000"', 'endpoint = "http://localhost.invalid"', "on this computer"),
    ],
)
def test_a_fault_is_named(root, cli, old, new, message):
    edit_settings(root, old, new)
    assert message in cli("status", status=1).err


def test_a_file_saved_by_notepad_reads_the_same(root):
    path = root / "curator.toml"
    clean = load_settings(path)
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert load_settings(path) == clean


def test_adding_a_language_takes_only_an_edit(root, cli):
    edit_settings(root, "[languages.es]", "[languages.DE]\n[languages.es]")
    put_clip(root, "a.wav", "de")
    assert [clip["name"] for clip in cli("list", "--language", "Deutsch", "--json").json_lines()] == ["a.wav"]


def test_edited_criteria_reopen_verdicts_and_the_old_ones_bring_them_back(root, cli):
    clip = put_clip(root, "a.wav")
    judge(root, clip, "a"), judge(root, clip, "b")
    states = []
    for old, new in [("A single speaker", "One voice"), ("version = 1", "version = 2"), ("version = 2", "version = 1")]:
        edit_settings(root, old, new)
        states.append(cli("list", "--json").json()["state"])
    assert states == ["accepted", "pending", "accepted"]


@given(st.integers(0, 4000), st.integers(0, 30), st.binary(max_size=6) | st.sampled_from([b"[", b'"', b"=", b"nan"]))
def test_a_garbled_file_is_read_or_refused_with_a_remedy(tmp_path_factory, start, length, junk):
    path = tmp_path_factory.getbasetemp() / "garbled.toml"
    clean = TEMPLATE.read_bytes()
    path.write_bytes(clean[:start] + junk + clean[start + length :])
    try:
        assert load_settings(path).languages
    except CuratorError as error:
        assert str(path) in error.message and error.hint
