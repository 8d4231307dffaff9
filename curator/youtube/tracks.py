"""Choose the speaker's own voice among a video's formats. yt-dlp's `bestaudio` takes a dub that has more bits."""

import re
from typing import Any

from curator.rules.languages import same_language
from curator.youtube.errors import Inconclusive, Refused

MediaFormat = dict[str, Any]  # one of the `formats` that yt-dlp lists

# yt-dlp's values of `language_preference`.
ORIGINAL, DEFAULT, DESCRIPTIVE = 10, 5, -10
MODEST_HEIGHT = 480
OWN_COPY = "Nothing was taken. If you have the original recording, `curator add` takes the file."

# A video with one track has notes such as "medium, DRC"; with several, each note starts with the track's name.
_UNNAMED = re.compile(r"$|(ultralow|tiny|low|medium|high|default|premium|dash|\d+p)", re.IGNORECASE)


def choose_track(
    formats: list[MediaFormat], language: str | None, *, youtube: bool, wanted: str | None = None
) -> MediaFormat:
    """Return the best format of the original, uncompressed track, or `wanted` if it is one. Formats go worst first."""
    audible = [each for each in formats if each.get("acodec") != "none"]
    if youtube:
        audible = _labelled(audible, wanted)
    if not audible:
        raise Refused("The video has no sound.")
    own = _originals(audible, language) if youtube else _in_language(audible, language)
    sound = [each for each in own if not re.search(r"\b(drc|damaged)\b", _label(each), re.IGNORECASE)]
    if not sound:
        raise Refused("The original track is offered only with its dynamics compressed (DRC), or damaged.", OWN_COPY)
    same = [each for each in sound if each["format_id"] == wanted]
    audio_only = [each for each in sound if each.get("vcodec") == "none"]
    modest = [each for each in sound if (each.get("height") or 0) <= MODEST_HEIGHT]
    return (same or audio_only or modest or sound[:1])[-1]


def is_one_of_several(track: MediaFormat) -> bool:
    """Say whether YouTube names the track, as it does only for a video with several."""
    return bool(track.get("language")) and not _UNNAMED.match(track.get("format_note") or "")


def _labelled(audible: list[MediaFormat], wanted: str | None) -> list[MediaFormat]:
    """Sound that comes with a picture, as in format 18, has no label even where it is a dub."""
    if not audible:
        raise Inconclusive("YouTube offered no audio")
    if same := [each for each in audible if each["format_id"] == wanted and each.get("vcodec") != "none"]:
        return same  # it was taken, and heard, before
    labelled = [each for each in audible if each.get("vcodec") == "none" or each.get("language_preference") == ORIGINAL]
    if not labelled:
        raise Inconclusive("YouTube offered only a video whose sound could be a dub")
    return labelled


def _originals(formats: list[MediaFormat], language: str | None) -> list[MediaFormat]:
    if marked := [each for each in formats if each.get("language_preference") == ORIGINAL]:
        return marked
    named = filter(is_one_of_several, formats)
    if len(_tags(formats)) <= 1 and all(_passes_for_original(each, language) for each in named):
        return formats
    raise Refused(f"No audio track is marked as the original, so any could be a dub ({_listed(formats)}).", OWN_COPY)


def _passes_for_original(named: MediaFormat, language: str | None) -> bool:
    """A lone track with a name is one of several, so it must be the default one and in the expected language."""
    plain = named.get("language_preference") == DEFAULT and "dubbed" not in _label(named).lower()
    return plain and same_language(named.get("language"), language)


def _in_language(formats: list[MediaFormat], language: str | None) -> list[MediaFormat]:
    formats = [each for each in formats if each.get("language_preference") != DESCRIPTIVE] or formats
    if len(_tags(formats)) <= 1:
        return formats
    if matching := [each for each in formats if same_language(each.get("language"), language)]:
        return matching
    raise Refused(f"None of its audio tracks ({_listed(formats)}) is in the clip's language.", "Check the language.")


def _tags(formats: list[MediaFormat]) -> set[str]:
    return {each["language"] for each in formats if each.get("language")}


def _listed(formats: list[MediaFormat]) -> str:
    return ", ".join(sorted(_tags(formats)))


def _label(track: MediaFormat) -> str:
    return f"{track['format_id']} {track.get('format_note') or ''}"
