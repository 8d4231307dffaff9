"""Sort yt-dlp's failures. YouTube writes most of their wording, so the words are all there is to go by."""

import re

from curator.errors import CuratorError
from curator.youtube.errors import Blocked, Gone, Refused, Unreachable

MAX_QUOTED = 200
WAIT = "Wait some hours before going on; a longer `pause_seconds` in curator.toml makes this rarer."
SIGN_IN = "If your own account may watch it, pass its cookies file with `--cookies`."
NETWORK = "Check the connection and try again."

# The first match wins: a throttled request also says "Video unavailable".
_MEANINGS: list[tuple[str, type[CuratorError], str, str]] = [
    (r"not a bot", Blocked, "The site asks for proof that you are not a bot.", WAIT),
    (r"http error 5\d\d", Unreachable, "The site failed ({words}).", "Try again later."),
    (r"try again later|rate-limited|captcha|http error 429", Blocked, "The site is throttling this computer.", WAIT),
    (r"bytes read|bytes, expected|did not get any data|fragment", Unreachable, "The transfer was cut.", NETWORK),
    (r"transporterror|timed out|connection|resolve|\bssl", Unreachable, "The site can't be reached.", NETWORK),
    (r"private video|video is private", Gone, "The video is private.", ""),
    (r"confirm your age|age-restricted", Refused, "The video is age-restricted.", SIGN_IN),
    (r"members-only|channel's members", Refused, "The video is for the channel's members only.", SIGN_IN),
    (r"in your country|geo.?restrict", Refused, "The video is not available in your country.", ""),
    (r"live event will begin|premieres in", Refused, "The video has not been shown yet.", "Try again after it has."),
    (r"content isn.t available", Refused, "YouTube withholds the video and gives no reason.", "Try again later."),
    (r"removed|video unavailable|been terminated", Gone, "The video was removed or is unavailable.", ""),
    (r"http error 4(04|10)", Refused, "The site has nothing at that address.", "Check the link in a browser."),
    (r"http error 40[13]", Refused, "The site refused the request ({words}).", "Try again later."),
    (r"unsupported url|not a valid url|no suitable extractor", Refused, "yt-dlp finds no recording at that link.", ""),
]


def explained(error: Exception) -> CuratorError:
    """Return our error for one of yt-dlp's."""
    # A link or an id can hold any word, and so must not take part in the match.
    words = re.sub(r"^(ERROR: )?\s*(\[[\w:]+\] ([^\s:]+: )?)?|https?://\S+", "", str(error)).strip()
    quoted = re.split(r"\n|; please report| \(caused by", words)[0].rstrip(". ")[:MAX_QUOTED]
    for pattern, kind, message, hint in _MEANINGS:
        if re.search(pattern, words, re.IGNORECASE):
            return kind(message.format(words=quoted), hint)
    return Refused(f"yt-dlp failed: {quoted}.", "Sites change often; `pip install -U yt-dlp` may mend it.")
