"""The wording of failures, beyond what the stand-in says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.youtube.errors import Blocked, Gone, Inconclusive, Refused, Unreachable
from curator.youtube.failures import explained

WORDS = ["video", "unavailable", "removed", "private", "country", "age", "members", "terminated", "this", ".", "is"]


def sort(words, *warnings):
    return explained(Exception(f"ERROR: [youtube] captcha_429: {words}"), warnings, youtube=True)


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Video unavailable. This video is private", Gone),
        ("This video has been removed for violating YouTube's Terms of Service", Gone),
        ("Video unavailable. This video is no longer available due to a copyright claim by Connection Ltd", Gone),
        ("Video unavailable. This video contains content from SSL, who has blocked it on copyright grounds", Refused),
        ("Premieres in 2 days", Refused),
        ("Video unavailable. This content isn’t available.", Inconclusive),
        ("YouTube is not available in your country", Inconclusive),
        ("Support for this app has been removed. Watch on the latest version of YouTube", Inconclusive),
        ("The page needs to be reloaded.", Inconclusive),
        ("Please sign in", Inconclusive),
        ("HTTP Error 503: Please try again later", Unreachable),
        ("This video is private for now, try again later", Blocked),
    ],
)
def test_only_known_wording_is_the_videos_own(words, kind):
    assert type(sort(words)) is kind


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_stray_words_mark_no_video(words):
    known = ("private video", "this video is private")
    assert isinstance(sort(words), Inconclusive) or any(phrase in words for phrase in known)


def test_an_unknown_warning_is_kept():
    assert "quota of guests" in sort("No video formats found!", "[youtube] The quota of guests is full").message


def test_a_query_takes_no_part():
    error = Exception('ERROR: query "ASMR captcha: not a bot" page 1: Something new')
    assert type(explained(error, [], youtube=True)) is Inconclusive


@given(st.text(), st.lists(st.text(), max_size=2), st.booleans())
def test_any_failure_is_explained_briefly_and_with_a_remedy(words, warnings, youtube):
    error = explained(Exception(words * 50), [each * 50 for each in warnings], youtube=youtube)
    assert len(error.message) < 600
    assert error.hint
