"""Which language a hit is claimed for, and why a hit is set aside."""

import re
from functools import cache

from curator.rules.languages import match_language
from curator.rules.licenses import YOUTUBE_STANDARD
from curator.rules.names import folded
from curator.settings import Settings
from curator.youtube.videos import Video

MAX_SECONDS = 12 * 3600  # three times the paper's longest clip; longer videos are loops or streams
UNAVAILABLE = "unavailable"
_UNDETERMINED = (None, "", "und", "mul", "mis")
_SPACED_LETTER = "[a-z\u00df-\u024f\u0370-\u052f]"  # Latin, Greek and Cyrillic, where words have edges

_matched = cache(match_language)


def declared_language(video: Video, settings: Settings) -> str | None:
    """Return the project's code for the declared audio language, or YouTube's own tag where it has none."""
    if video.language in _UNDETERMINED:
        return None
    return _matched(video.language, tuple(settings.languages)) or video.language


def reason_to_filter(video: Video, found_for: str, settings: Settings, *, needs_license: bool) -> str | None:
    language = declared_language(video, settings) or found_for
    if video.finding and video.finding.license == YOUTUBE_STANDARD:
        return "not Creative Commons"
    if needs_license and not video.finding:
        return "licence not reported"
    if video.live:
        return video.live
    if not video.seconds:
        return "no duration"
    if video.seconds < settings.review.min_seconds:
        return "too short"
    if video.seconds > MAX_SECONDS:
        return "too long"
    if language not in settings.languages:
        return f"other language: {language}"
    title = folded(video.title or "")
    words = (
        word
        for code in (language, found_for)
        if code in settings.languages
        for word in settings.languages[code].exclude
    )
    return next((f"excluded: {word}" for word in words if _pattern(word).search(title)), None)


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    """Let `no talking` match `No-Talking` and `#notalking`, but not `piano talking`."""
    typed = folded(phrase)
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, typed) else ""
    after = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, typed[-1:]) else ""
    return re.compile(before + r"[ ._-]?".join(map(re.escape, typed.split() or [phrase])) + after)
