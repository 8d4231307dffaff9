"""Fixtures that put the stand-in in YouTube's place."""

import io

import pytest

from curator.audio import wav
from curator.demo.standin import StandIn
from tests.support import edit_settings, noise


def wav_bytes(seconds=3, seed=0):
    """A recording for an upload, different for each seed."""
    buffer = io.BytesIO()
    wav.write_stream(buffer, [noise(seconds, seed)])
    return buffer.getvalue()


def point_at(root, standin):
    edit_settings(root, '# endpoint = "http://127.0.0.1:8000"', f'endpoint = "{standin.endpoint}"')
    edit_settings(root, "pause_seconds = 10", "pause_seconds = 0")


def keep_languages(root, text='[languages.en]\nkeywords = ["ASMR"]\n'):
    """Replace the seven languages, whose plan takes about a hundred calls."""
    path = root / "curator.toml"
    path.write_text(path.read_text("utf-8").partition("[languages.")[0] + text, "utf-8")


@pytest.fixture
def standin(root, monkeypatch, no_real_api_key):
    """An empty stand-in that the `root` project uses, with its key in the environment."""
    with StandIn() as server:
        point_at(root, server)
        monkeypatch.setenv("YOUTUBE_API_KEY", server.api.key)
        yield server
