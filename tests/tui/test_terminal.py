"""The installed command in a real pseudo-terminal."""

import os
import subprocess

import pytest

from tests.review.fakes import clip_row, screened_clip
from tests.support import CURATOR

pty = pytest.importorskip("pty")


def converse(arguments, folder, *exchanges):
    """Type each answer once its cue has appeared, and return all that was written."""
    terminal, child = pty.openpty()
    environment = os.environ | {"COLUMNS": "80", "LINES": "24"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], child)
    with subprocess.Popen([*CURATOR, *arguments], cwd=folder, env=environment, **streams) as process:
        os.close(child)
        written = b""
        try:
            for cue, answer in exchanges:
                while cue not in written:
                    written += os.read(terminal, 1 << 16)
                os.write(terminal, answer)
            assert process.wait(120) == 0
        finally:
            process.kill()
            os.close(terminal)
    return written


def test_one_auditor_in_the_project_and_one_by_packet_with_no_project(root, cli, tmp_path):
    clip = screened_clip(root, "a.wav")
    cli("packet", "--for", "ben", tmp_path / "ben.packet")
    judging = [(b"Criteria", b"v"), (b"Nothing more waits", b"q"), (b"Next:", b"")]
    assert b"ALSA" not in converse(["review", "--as", "Ana"], root, *judging)
    assert list((root / "backups").glob("*.db"))
    converse(["review", "--as", "Ben", "ben.packet"], tmp_path, *judging)
    cli("verdicts", "import", tmp_path / "ben.verdicts.json", "--as", "ben")
    assert clip_row(root, clip).state == "accepted"


def test_without_a_terminal_it_names_the_other_way(root, cli):
    assert "No clip waits for ana" in cli("review", "--as", "ana").err
    screened_clip(root, "a.wav")
    assert "verdicts import" in cli("review", "--as", "ana", status=1).err
