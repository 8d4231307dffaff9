import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio.decode import decode_blocks
from curator.rules.spans import RATE, subtract, union
from curator.screening.language import phrases as phrasing
from curator.screening.language.knowledge import without_catch_alls
from curator.screening.language.listening import listen
from curator.screening.language.phrases import Phrase, find_phrases
from curator.screening.language.switches import find_switches
from tests.screening.sounds import hiss, pcm, saved
from tests.screening.speech import ENGLISH, MORE_ENGLISH, SHARED_AUDIO, needs_recordings, whispered
from tests.support import put_clip

PHRASE = 5 * RATE


def heard(script, filed, sure=0.98, whole=None):
    """Listen to phrases of 5 s with scripted models. Each hears the language of most of a stretch, or else `whole`."""
    codes = script.split()
    asked = []

    def hear(phrase):
        spoken = [codes[start // PHRASE] for start, _ in phrase.parts]
        top = whole if whole and len(spoken) > 1 else max(spoken, key=spoken.count)
        others = {*codes, "en", "pl", "fi"} - {top}
        return {top: sure} | dict.fromkeys(others, (1 - sure) / len(others))

    phrases = [Phrase(((at * PHRASE, (at + 1) * PHRASE),)) for at in range(len(codes))]
    found = listen(phrases, hear, lambda phrase: asked.append(phrase) or hear(phrase), filed)
    cuts = [(each.span[0] // RATE, each.span[1] // RATE) for each in found.switches if each.confirmed]
    return found.language, cuts, len(asked)


def test_a_plain_clip_never_needs_the_slower_model():
    assert heard("fr " * 20, "fr") == ("fr", [], 0)


@pytest.mark.parametrize("filed", ["fr", "ko", None])
def test_turns_in_another_language_are_cut_however_the_clip_is_filed(filed):
    script = "fr " * 8 + "ja ja " + "fr " * 8 + "ja ja ja ja " + "fr " * 4
    assert heard(script, filed)[:2] == ("fr", [(40, 50), (90, 110)])


def test_phrases_that_waver_are_kept_when_the_whole_stretch_sounds_right():
    assert heard("it " * 8 + "es pt ro " + "it " * 8, "it", whole="it")[:2] == ("it", [])


def test_one_unsure_phrase_is_kept():
    assert heard("it " * 8 + "es " + "it " * 8, "it", sure=0.85)[:2] == ("it", [])


def test_a_language_that_comes_back_needs_less_proof():
    before, visit = "it " * 8 + "es " + "it " * 8, "{0} {0} {0} {0} " + "it " * 4
    assert heard(before + visit.format("es"), "it", sure=0.85)[1] == [(40, 45), (85, 105)]
    assert heard(before + visit.format("ja"), "it", sure=0.85)[1] == [(85, 105)]


@pytest.mark.parametrize(("left_by_quick", "is_cut"), [(0.002, True), (0.2, False)])
def test_both_models_weigh_in_on_a_switch(left_by_quick, is_cut):
    def model(left):
        return lambda phrase: {"en": left, "hi": 1 - left} if 8 <= phrase.span[0] // PHRASE < 10 else {"en": 1}

    phrases = [Phrase(((at * PHRASE, (at + 1) * PHRASE),)) for at in range(20)]
    assert [each.confirmed for each in find_switches(phrases, model(left_by_quick), model(0.04), "en")] == [is_cut]


def test_samples_that_fall_in_switches_do_not_name_the_clip():
    assert heard(("en " * 2 + "hi " * 2 + "en " * 2) * 4, "en")[0] == "en"


def test_a_close_language_is_neither_a_switch_nor_a_misfiling():
    assert heard("es " * 8 + "gl " * 4, "es")[:2] == ("es", [])
    assert heard("ur " * 8, "hi")[:2] == ("hi", [])


@pytest.mark.parametrize("filed", ["ky", "cy"])
def test_a_language_that_the_model_lacks_or_knows_badly_loses_nothing(filed):
    assert heard("tr " * 12 + "ru " * 4, filed)[1] == []
    assert heard(f"{filed} " * 12 + "en " * 4, filed)[:2] == (filed, [])
    assert heard("tr " * 12, filed, sure=0.8)[0] is None


def test_a_clip_that_sounds_like_many_languages_is_not_named_or_cut():
    assert heard("tr tr ru ru ja ja ar ar de de", "fr", sure=0.6)[:2] == (None, [])


def test_the_models_catch_alls_count_only_for_a_clip_filed_under_them():
    shares = {"nn": 0.6, "en": 0.3, "la": 0.1}
    assert without_catch_alls(shares, "en") == {"en": 1}
    assert without_catch_alls(shares, "no")["nn"] == pytest.approx(2 / 3)


def test_phrases_part_at_the_longest_pause():
    pauses = [(3 * RATE, 3 * RATE + 4000), (5 * RATE, 6 * RATE), (8 * RATE, 8 * RATE + 4000)]
    first, second = find_phrases([(0, 11 * RATE)], pauses)
    assert (first.span, second.span) == ((0, 5 * RATE + phrasing.MARGIN), (6 * RATE - phrasing.MARGIN, 11 * RATE))


SPANS = st.lists(st.tuples(st.integers(0, 90 * RATE), st.integers(0, 90 * RATE)), max_size=12).map(union)


@given(SPANS, SPANS)
def test_phrases_cover_the_speech_once_and_fit_the_model(speech, pauses):
    phrases = find_phrases(speech, pauses)
    parts = [part for phrase in phrases for part in phrase.parts]
    edges = [edge for part in parts for edge in part]
    assert edges == sorted(edges)
    assert not subtract(parts, speech)
    assert not subtract(subtract(speech, pauses), parts)
    assert all(stretch.samples <= 30 * RATE for stretch in phrasing.long_stretches(phrases))


def test_screen_names_the_language_and_flags_a_misfiled_clip(cli, root, allow_models):
    allow_models("language")
    english = np.concatenate([whispered(ENGLISH), whispered(MORE_ENGLISH)])
    put_clip(root, "english", "en", samples=pcm(english))
    put_clip(root, "misfiled", "fr", samples=pcm(english[RATE:]))
    put_clip(root, "rain", "fr", samples=pcm(hiss(8)))
    found = {
        row["name"]: (row["heard_language"], "misfiled" in [flag["kind"] for flag in row["flags"]])
        for row in cli("screen", "--json").json_lines()
    }
    assert found == {"english": ("en", False), "misfiled": ("en", True), "rain": (None, False)}


@needs_recordings
def test_a_turn_of_real_asmr_in_spanish_is_cut_from_english(curator, tmp_path, allow_models):
    allow_models("language")
    names = ["asmr/plain-en", "whisper/s06-en", "asmr/slow-es", "whisper/s23-en"]
    parts = [np.concatenate(list(decode_blocks(SHARED_AUDIO / f"{name}.opus"))) for name in names]
    parts = [np.pad(part / part.std(), (0, RATE)) for part in parts]
    _, start, end, _ = np.cumsum(list(map(len, parts))) / RATE
    found = curator("inspect", "--json", saved(tmp_path / "mixed.wav", np.concatenate(parts))).json()
    (flag,) = [flag for flag in found["flags"] if flag["kind"] == "other_language"]
    assert found["heard_language"] == "en"
    assert (flag["start"], flag["end"]) == pytest.approx((start, end), abs=4)  # an edge is known to within a phrase
    assert not any(low < (start + end) / 2 < high for low, high in found["keep"])
