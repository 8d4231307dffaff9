from hypothesis import given
from hypothesis import strategies as st

from curator.search.plan import days_needed
from curator.search.queries import join_keywords
from curator.youtube.videos import Video
from tests.search.support import upload

phrases = st.lists(st.sampled_from(["asmr", "soft", "book", "耳语", "-rain"]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(phrases, min_size=1, max_size=6), phrases)
def test_joined_keywords_match_what_the_keywords_do_in_no_more_calls(keywords, title):
    video, joined = upload(0, title), join_keywords(keywords)
    assert any(map(video.matches, joined)) == any(map(video.matches, keywords))
    assert len(joined) <= len(keywords)


def test_only_a_last_word_is_joined():
    keywords = ["ASMR whisper", "ASMR whispering", "ASMR reading a book", "ASMR whisper ramble", 'ASMR "ear to ear"']
    assert join_keywords(keywords) == ["ASMR whisper|whispering", "ASMR reading a book", 'ASMR "ear to ear"']


@given(st.integers(1, 1000), st.integers(0, 100))
def test_the_days_are_just_enough(calls, left_today):
    days = days_needed(calls, left_today, 100)
    whole_days = days - (left_today > 0)
    assert left_today + whole_days * 100 >= calls
    assert whole_days == 0 or left_today + (whole_days - 1) * 100 < calls


@given(st.text("PTYMWDHS0129.-:"), st.text("0129-:TZ+"))
def test_any_duration_or_date_gives_a_value_or_none(duration, published):
    video = Video.from_api({"id": "x", "contentDetails": {"duration": duration}, "snippet": {"publishedAt": published}})
    assert video.seconds is None or isinstance(video.seconds, float)
