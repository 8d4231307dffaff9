"""Read the user's own browser cookies for yt-dlp."""

import io
from pathlib import Path

from yt_dlp.cookies import YoutubeDLCookieJar
from yt_dlp.utils import YoutubeDLError

from curator.errors import CuratorError

MAX_COOKIE_BYTES = 20_000_000


def copy_of_cookies(cookies: Path) -> io.StringIO:
    """yt-dlp writes its cookies back when it closes, so it gets a copy of the user's file."""
    hint = "Export your browser's cookies in the Netscape format (cookies.txt), not as JSON."
    if cookies.stat().st_size > MAX_COOKIE_BYTES:
        raise CuratorError(f"{cookies} is over 20 MB, too large for a cookies file.", hint)
    # yt-dlp would print a malformed line, secret and all.
    lines = [line for line in cookies.read_text("utf-8-sig", "replace").splitlines() if line.count("\t") == 6]
    text = "\n".join(["# Netscape HTTP Cookie File", *lines, ""])
    jar = YoutubeDLCookieJar(io.StringIO(text))
    try:
        jar.load()
    except (OSError, YoutubeDLError):
        jar.clear()
    if not len(jar):
        raise CuratorError(f"{cookies} holds no cookies that yt-dlp can read.", hint)
    return io.StringIO(text)
