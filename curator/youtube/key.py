"""The API key, which lives in the environment and nowhere else."""

import os
import re

from curator.youtube.errors import KeyRefused

KEY_VARIABLE = "YOUTUBE_API_KEY"


def api_key() -> str | None:
    key = os.environ.get(KEY_VARIABLE, "").strip().strip("\"'")
    if not re.fullmatch(r"[!-~]*", key):  # http.client would quote the whole header in its refusal
        raise KeyRefused(f"{KEY_VARIABLE} holds a space or another character that no key has.", "Copy the key again.")
    return key or None
