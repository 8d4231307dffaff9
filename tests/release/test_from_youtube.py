from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from curator.demo.standin import Upload
from tests.release.corpora import files_holding, manifest
from tests.standin import keep_languages, wav_bytes
from tests.support import judge


@pytest.fixture
def uploads(root, standin, cli):
    """Five videos from five channels, found, fetched and accepted."""
    keep_languages(root)
    videos = [
        Upload(f"-video{number:05}", f"ASMR {number}", f"Channel {word}", audio=wav_bytes(3, number), seconds=3)
        for number, word in enumerate(["Aster", "Briar", "Clover", "Dahlia", "Erica"])
    ]
    for video in videos:
        standin.add(video)
    cli("search")
    cli("fetch")
    for clip in cli("list", "--json").json_lines():
        judge(root, clip["id"], "ana")
        judge(root, clip["id"], "bea")
    return videos


@pytest.mark.parametrize("keyless", [False, True])
def test_old_evidence_is_checked_again_and_offline_its_date_is_stated(
    uploads, root, standin, cli, monkeypatch, keyless
):
    if keyless:
        monkeypatch.delenv("YOUTUBE_API_KEY")
    today = datetime.now(UTC)
    uploads[0].license, uploads[0].fault = "youtube", "removed" if keyless else None
    with time_machine.travel(today + timedelta(days=40)):
        assert ("held: the video is gone" if keyless else "held: the licence changed") in cli("export", "1.0").out
    checked = f"{today + timedelta(days=40):%Y-%m-%d}"
    assert {row["evidence"]["checked"] for row in manifest(root / "releases/1.0")} == {checked}
    assert not files_holding(root / "releases", standin.api.key.encode())

    standin.close()
    with time_machine.travel(today + timedelta(days=80)):
        assert f"evidence from as early as {checked}" in cli("export", "1.1").err
    assert "For 4 videos the evidence was over 30 days old" in (root / "releases/1.1/DATASHEET.md").read_text("utf-8")


def test_rebuild_downloads_and_lists_what_has_vanished(uploads, standin, cli, tmp_path):
    cli("export", "1.0", "--no-audio")
    uploads[0].fault, uploads[1].fault = "removed", "http-503"
    results = cli("rebuild", "1.0", tmp_path / "out", "--json", status=1).json_lines()
    by_video = [row["result"] for row in sorted(results, key=lambda row: row["name"])]
    assert by_video == ["vanished", "failed", "identical", "identical", "identical"]


def test_no_search_brings_a_withdrawn_channel_back(uploads, root, standin, cli):
    standin.add(Upload("tooshort001", "ASMR short", "Channel Aster", seconds=1))
    cli("search", "--again")
    cli("withdraw", "Channel Aster", "--yes")
    standin.add(Upload("newvideo001", "ASMR new", "Channel Aster", audio=wav_bytes(3, "new"), seconds=3))
    cli("search", "--again")
    assert len(cli("list", "--json").json_lines()) == 4
    for trace in (b"Aster", b"-video00000", b"tooshort001"):
        assert not files_holding(root, trace)
