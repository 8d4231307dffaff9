"""A stand-in for YouTube on loopback. The real API client and the real yt-dlp talk to it."""

from curator.demo.standin.server import StandIn
from curator.demo.standin.uploads import Track, Upload

__all__ = ["StandIn", "Track", "Upload"]
