from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.rules.languages import match_language
from curator.rules.licenses import license_id, license_url, may_ship, youtube_cc_license
from curator.rules.names import folded, video_id_in
from curator.rules.permissions import read_permission

LANGUAGES = ("zh", "en", "fr", "it", "ja", "ko", "es")


@pytest.mark.parametrize(
    ("code", "spellings"),
    {
        "fr": ["FR", " fr ", "fra", "fre", "fr_CA", "French", "français", "Francais", "French (France)"],
        "zh": ["zh-Hans", "cmn", "Mandarin", "中文", "Chinese", "chinois"],
        "ja": ["jp", "jpn", "日本語"],
        "ko": ["한국어", "KOR"],
        "es": ["Español", "es-419"],
        None: ["de", "yue", "German", "", "fr or en", "und"],
    }.items(),
)
def test_languages_in_usual_notations(code, spellings):
    assert [match_language(text, LANGUAGES) for text in spellings] == [code] * len(spellings)


@pytest.mark.parametrize(
    ("expected", "spellings"),
    {
        "CC-BY-4.0": [
            "CC BY 4.0",
            "cc-by-4.0",
            "CC_BY_4",
            "CC BY 4,0",
            "Creative Commons Attribution 4.0 International (CC BY 4.0)",
            "https://creativecommons.org/licenses/by/4.0/deed.fr",
        ],
        "CC-BY": ["CC BY", "Creative Commons Attribution license (reuse allowed)"],
        "CC-BY-NC-SA-3.0": ["CC BY-NC-SA 3.0", "Creative Commons Attribution-NonCommercial-ShareAlike 3.0 Unported"],
        "CC0-1.0": ["CC0", "cc zero", "CC0 1.0 Universal", "creativecommons.org/publicdomain/zero/1.0/"],
        "unconfirmed permission": ["Permission", "written permission", "permission: by email"],
        None: ["", " ", "unknown"],
    }.items(),
)
def test_licences_in_usual_notations(expected, spellings):
    assert [license_id(text) for text in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize(
    "text",
    ["no permission", "permission pending", "not CC BY", "CC BY 4.0 NC", "CC BY 4.0 (non-commercial)", "CC BY?", "CC"],
)
def test_a_doubtful_licence_does_not_ship(text):
    assert not may_ship(license_id(text))


def test_a_project_can_allow_more_licences():
    assert not may_ship("CC-BY-SA-4.0")
    assert may_ship("CC-BY-SA-4.0", ["CC-BY-SA"])
    assert not may_ship("CC-BY-SA-3.0", ["CC-BY-SA-4.0"])
    assert not may_ship("CC-BY-NC-SA-4.0", ["CC-BY-SA"])


def test_licence_links_and_youtube_versions():
    assert license_url("CC-BY-3.0-DE") == "https://creativecommons.org/licenses/by/3.0/de/"
    assert license_url("CC-BY") is None
    assert youtube_cc_license(date(2025, 7, 31))[0] == "CC-BY-3.0"
    assert youtube_cc_license(date(2025, 8, 1))[0] == "CC-BY-4.0"


@given(st.lists(st.sampled_from(["CC", "BY", "4.0", "3.0", "(", ")", "-"]), max_size=6), st.data())
def test_a_restriction_anywhere_keeps_a_licence_from_shipping(words, data):
    words.insert(data.draw(st.integers(0, len(words))), data.draw(st.sampled_from(["NC", "ND", "SA"])))
    assert not may_ship(license_id(" ".join(["CC BY", *words])))


@given(st.text())
def test_any_text_gets_an_answer(text):
    assert match_language(text, LANGUAGES) in (*LANGUAGES, None)
    assert license_id(license_id(text) or "") == license_id(text)
    assert len(video_id_in(text) or "x" * 11) == 11


@pytest.mark.parametrize(
    "url",
    [
        "https://www.youtube.com/watch?t=3&v=-o9xKq3LmZ0",
        "youtu.be/-o9xKq3LmZ0?si=abc",
        "https://m.youtube.com/shorts/-o9xKq3LmZ0",
    ],
)
def test_video_links(url):
    assert video_id_in(url) == "-o9xKq3LmZ0"
    assert video_id_in(url.replace("youtu", "notyoutu")) is None


def test_names_are_compared_without_case_space_or_composition():
    assert folded("Ana") == folded("\u200bana ") != folded("Anna")
    assert folded("Zoe\u0308") == folded("ZOË")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://creativecommons.org/licenses/by/4.0/?ref=chooser-v1", "CC-BY-4.0"),
        ("Attribution 4.0 International (CC BY 4.0)", "CC-BY-4.0"),
        ("Attribution-NonCommercial 4.0 International", "CC-BY-NC-4.0"),
        ("CC BY 4.0 Deed", "CC-BY-4.0"),
        ("CC BY 4.0.", "CC-BY-4.0"),
        ("CC BY 3.0 IGO", "CC-BY-3.0-IGO"),
        *((prose, prose) for prose in ["Attribution", "CC BY 4.0 no", "Attribution 4.0 (CC BY-NC 4.0)"]),
    ],
)
def test_a_licence_copied_from_its_deed_is_known(text, expected):
    assert license_id(text) == expected


def test_chinese_of_hong_kong_is_not_read_as_mandarin():
    assert [match_language("zh_HK", known) for known in (["zh"], ["zh", "yue"], ["zh-hk"])] == [None, "yue", "zh-hk"]


def test_a_spreadsheets_number_for_a_date_is_named():
    with pytest.raises(CuratorError, match="spreadsheet's number"):
        read_permission("46331")
