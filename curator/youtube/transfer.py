"""Download one format, and make sure that all of it came."""

import errno
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from yt_dlp import YoutubeDL
from yt_dlp.downloader import get_suitable_downloader
from yt_dlp.networking import Request
from yt_dlp.networking.exceptions import HTTPError

from curator.youtube.errors import Unreachable
from curator.youtube.failures import NETWORK
from curator.youtube.tracks import MediaFormat

ATTEMPTS = 4
BLOCK_BYTES = 1 << 20


def transfer(ydl: YoutubeDL, chosen: MediaFormat, path: Path) -> None:
    """Write the format to `path`, resuming after a cut. On failure, remove every trace of it."""
    declared_bytes: int | None = None

    def note(status: dict[str, Any]) -> None:
        nonlocal declared_bytes
        if status["status"] == "downloading":
            declared_bytes = status.get("total_bytes")

    downloader = get_suitable_downloader(chosen, ydl.params)(ydl, ydl.params)
    downloader.add_progress_hook(note)
    try:
        for _ in range(ATTEMPTS):
            finished, _ = downloader.download(str(path), chosen)
            if not finished:
                break
            received = path.stat().st_size
            if received == declared_bytes or not _is_cut(ydl, chosen, received):
                return
            path.replace(f"{path}.part")
        raise Unreachable("The transfer was cut.", NETWORK)
    except Exception as error:
        for leftover in path.parent.glob(f"{path.name}*"):
            leftover.unlink()
        if os.strerror(errno.ENOSPC) in str(error):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path.parent)) from error
        raise


def _is_cut(ydl: YoutubeDL, chosen: MediaFormat, received: int) -> bool:
    """Without Content-Length, a closed connection looks like the end of the file, so ask whether there is more."""
    if chosen["protocol"] not in ("http", "https"):
        return False  # it came in fragments, and a missing one is an error
    if received == chosen.get("filesize"):
        return False
    headers = {**chosen.get("http_headers", {}), "Accept-Encoding": "identity", "Range": f"bytes={received}-"}
    try:
        response = ydl.urlopen(Request(chosen["url"], headers=headers))
    except HTTPError as error:
        if error.status == 416:
            return False
        raise
    with closing(response):
        offered = received if response.status == 206 else 0
        while offered <= received and (block := response.read(BLOCK_BYTES)):
            offered += len(block)
    return offered != received or received < (chosen.get("filesize") or 0)
