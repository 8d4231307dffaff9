"""A stand-in for YouTube on loopback. The real API client and yt-dlp's real extractor talk to it."""

from curator.demo.standin.server import StandIn
from curator.demo.standin.uploads import Refusal, Track, Upload

__all__ = ["Refusal", "StandIn", "Track", "Upload"]
