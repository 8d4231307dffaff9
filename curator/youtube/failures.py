"""Sort yt-dlp's failures. YouTube writes most of their wording, so the words are all there is to go by.

A failure is the video's own only in wording that is known to mean so. Often yt-dlp's error says no more than that it
found no formats, and the cause is in a warning before it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from curator.errors import CuratorError
from curator.youtube.errors import Blocked, Gone, Inconclusive, Refused, Unreachable

MAX_QUOTED = 240
WAIT = "Wait some hours before going on; a longer `pause_seconds` in curator.toml makes this rarer."
SIGN_IN = "If your own account may watch it, pass its cookies file with `--cookies`."
NETWORK = "Check the connection and try again."
# Without the extras, pip leaves the challenge solver at a version that the new yt-dlp rejects.
UPGRADE = 'Upgrade yt-dlp with `pip install -U "yt-dlp[default,deno]"`.'
WAIT_OR_UPGRADE = f"Wait some hours, or try another network. If it goes on, the site may have changed. {UPGRADE}"


class Unavailable(Inconclusive):
    """A bare "Video unavailable": what YouTube says of a deleted video, and at times of all to a blocked address."""


class _Meaning(NamedTuple):
    pattern: str
    kind: type[CuratorError]
    message: str
    hint: str = ""

    def found_in(self, text: str) -> bool:
        return bool(re.search(self.pattern, text, re.IGNORECASE))


_BLOCKS = [
    _Meaning(r"not a bot", Blocked, "The site asks for proof that you are not a bot", WAIT),
    _Meaning(r"ip is likely being blocked", Blocked, "The site blocks this computer's address", WAIT),
    _Meaning(
        r"^(?!.*http error 5).*try again later|rate-limited|captcha|http error 429",
        Blocked,
        "The site is throttling this computer",
        WAIT,
    ),
]
_AGE_GATE = _Meaning(r"confirm your age|video is age-restricted", Refused, "The video is age-restricted.", SIGN_IN)
_OWN_CAUSES = [
    _Meaning(r"^(video unavailable\. )?private video(\.|$)|this video is private", Gone, "The video is private."),
    _Meaning(
        r"video (has been|was) (removed|deleted)|video is no longer available|video isn.t available any ?more"
        r"|account associated with this video has been terminated",
        Gone,
        "The video was removed.",
    ),
    _AGE_GATE,
    _Meaning(r"members-only content|channel's members", Refused, "The video is for members only.", SIGN_IN),
    _Meaning(
        r"video (is not )?available in your country|blocked it in your country|due to geo restriction",
        Refused,
        "The video is not available in your country.",
    ),
    _Meaning(r"blocked it on copyright grounds", Refused, "The video is blocked on copyright grounds."),
    _Meaning(r"video requires payment", Refused, "The video must be paid for."),
    _Meaning(r"live event will begin|premieres in", Refused, "The video has not been shown yet.", "Try again later."),
    _Meaning(r"channel does not (exist|have a videos tab)", Refused, "There is no such channel, or it has no videos."),
    _Meaning(r"unsupported url|not a valid url", Refused, "yt-dlp finds no recording at that link."),
    _Meaning(
        r"with a stand-in opens no other site",
        Refused,
        "This project uses a stand-in for YouTube, and so opens no other site.",
        "Remove `endpoint` from curator.toml to use the real sites.",
    ),
]
# YouTube answers for a missing video with a page, so there a 404 is a fault of the site.
_NOT_FOUND = _Meaning(r"http error 4(04|10)", Refused, "The site has nothing at that address.", "Check the link.")
_OTHER_CAUSES = [
    _Meaning(
        r"video is restricted|restricted mode",
        Inconclusive,
        "This network or account has YouTube's Restricted Mode on",
        "Use another network, or ask its administrator.",
    ),
    _Meaning(r"playback on other websites", Inconclusive, "YouTube took yt-dlp for an embedded player", UPGRADE),
    _Meaning(r"http error 5\d\d", Unreachable, "The site failed", "Try again later."),
    _Meaning(r"http error 40[13]", Inconclusive, "The site refused the request", WAIT_OR_UPGRADE),
    _Meaning(r"bytes read|bytes, expected|did not get any data|fragment", Unreachable, "The transfer was cut", NETWORK),
    _Meaning(
        r"transporterror|timed out|connection|resolve '|\bssl|certificate",
        Unreachable,
        "The site can't be reached",
        NETWORK,
    ),
    _Meaning(
        r"failed to parse json|unable to extract (yt )?initial data",
        Unreachable,
        "Something other than the site may have answered",
        f"Sign in to the network, if it asks. Otherwise the site may have changed. {UPGRADE}",
    ),
    _Meaning(r"incomplete (yt initial )?data", Inconclusive, "YouTube held back the page's data", WAIT_OR_UPGRADE),
    _Meaning(r"skipping player responses", Inconclusive, "YouTube answered for another video", WAIT),
    _Meaning(
        r"missing a url|sabr|solving failed|javascript runtime|formats (have been skipped|may be missing)|po token",
        Inconclusive,
        "YouTube withheld the audio from this yt-dlp",
        UPGRADE,
    ),
]
_BARE = re.compile(r"(video unavailable|(video unavailable\. )?this video is (unavailable|not available))\.?", re.I)


def explained(error: Exception, warnings: Sequence[str], *, youtube: bool) -> CuratorError:
    """Return our error for one of yt-dlp's, given the warnings that came before it."""
    words = _words(str(error))
    if blocked := _first(_BLOCKS, [words]):
        return blocked
    for meaning in _OWN_CAUSES if youtube else [*_OWN_CAUSES, _NOT_FOUND]:
        if meaning.found_in(words):
            return meaning.kind(meaning.message, meaning.hint)
    if youtube and _BARE.fullmatch(words) and not _first(_BLOCKS, warnings):
        return Unavailable(f"YouTube gives no reason (yt-dlp: {_quoted(words)}).", WAIT_OR_UPGRADE)
    return _first(_BLOCKS, warnings) or _first(_OTHER_CAUSES, [words]) or inferred(f"yt-dlp failed: {words}", warnings)


def inferred(symptom: str, warnings: Sequence[str]) -> CuratorError:
    """Return the error for a symptom that does not name its cause. A warning may, and in any case one is quoted."""
    if blocked := _first(_BLOCKS, warnings):
        return blocked
    if any(map(_AGE_GATE.found_in, warnings)):
        return Refused(_AGE_GATE.message, _AGE_GATE.hint)
    kept = f" (yt-dlp warned: {_quoted(_words(warnings[0]))})" if warnings else ""
    return _first(_OTHER_CAUSES, warnings) or Inconclusive(f"{_quoted(symptom)}{kept}.", WAIT_OR_UPGRADE)


def formats_were_withheld(warnings: Sequence[str]) -> bool:
    """Say whether yt-dlp dropped formats, or lost the answer of one of its clients."""
    return _first([*_BLOCKS, *_OTHER_CAUSES], warnings) is not None


def _first(meanings: list[_Meaning], messages: Sequence[str]) -> CuratorError | None:
    for meaning in meanings:
        for words in map(_words, messages):
            if meaning.found_in(words):
                return meaning.kind(f"{meaning.message} (yt-dlp: {_quoted(words)}).", meaning.hint)
    return None


def _words(message: str) -> str:
    """A link, an id or a query can hold any word, and so must not take part in a match."""
    subject = r"""^(ERROR: )?\s*(\[[\w:]+\] )?(query ".*"( page \d+)?: |[\w/@-]+: (?=\S))?"""
    return re.sub(rf"{subject}|https?://\S+", "", message).strip()


def _quoted(words: str) -> str:
    """Leave out yt-dlp's advice, which is for its own command line."""
    advice = r"\n|; please report| \(caused by|\s+(?:See\s|Use --|Ensure you|It is recommended)"
    return re.split(advice, words)[0].rstrip(". ")[:MAX_QUOTED]
