"""When two typed names are the same, and the ids that follow from them."""

import hashlib
import re
import unicodedata
from urllib.parse import parse_qs, urlsplit

from curator.errors import CuratorError

MAX_NAME_LENGTH = 100

_VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
_YOUTUBE_HOST = re.compile(r"(\w+\.)?(youtube(-nocookie)?\.com|youtu\.be)")
_VIDEO_PATH = re.compile(r"/(?:shorts|embed|live|v)/([^/]+)")


def folded(name: str) -> str:
    """Return the form in which names are compared, so that `Ana` and `ana ` are one."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def is_blank(text: str) -> bool:
    """Say whether the text only stands in for a value, as `n/a` does."""
    return folded(text) in {"", "-", "?", "n/a", "#n/a", "none", "null", "unknown", "unstated"}


def auditor_name(typed: str) -> str:
    """Return the name under which an auditor's work is kept."""
    name = folded(typed)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        hint = f"Give a name of 1 to {MAX_NAME_LENGTH} ordinary characters, and the same one each time."
        raise CuratorError("That is not a name for an auditor.", hint)
    return name


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


def clip_id(source_key: str) -> str:
    """The leading letter keeps a spreadsheet from reading the id as a number."""
    return "c" + digest(source_key)[:12]


def person_id(person_key: str) -> str:
    return "p" + digest(person_key)[:10]


def video_key(video_id: str) -> str:
    return f"youtube:{video_id}"


def channel_key(channel_id: str) -> str:
    return f"channel:{channel_id}"


def name_key(name: str) -> str:
    return f"name:{folded(name)}"


def file_name_key(name: str) -> str:
    return f"file name:{folded(name)}"


def video_url(video_id: str) -> str:
    return f"https://www.youtube.com/watch?v={video_id}"


def video_id_in(url: str) -> str | None:
    """Return the id in any form of YouTube video link, or None for other text."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"//{url.strip()}")
    except ValueError:
        return None
    if not _YOUTUBE_HOST.fullmatch(parts.hostname or ""):
        return None
    if parts.hostname == "youtu.be":
        found = parts.path.strip("/")
    elif match := _VIDEO_PATH.match(parts.path):
        found = match[1]
    else:
        found = parse_qs(parts.query).get("v", [""])[0]
    return found if _VIDEO_ID.fullmatch(found) else None
