from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from curator.demo.standin import Upload
from curator.rules.names import clip_id, video_key
from tests.release.corpora import accept, files_holding, manifest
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


@pytest.mark.parametrize("searched", [False, True])
def test_withdrawing_a_named_person_bars_the_channel_that_only_she_was_heard_on(root, standin, cli, searched):
    keep_languages(root)
    first, _ = (
        standin.add(Upload(f"hervideo00{n}", f"ASMR {n}", "Channel Aster", audio=wav_bytes(3, n), seconds=3))
        for n in range(2)
    )
    cli("add", first.url, "--language", "en", "--person", "Ana")
    if searched:
        cli("search")
    cli("withdraw", "Ana", "--yes")
    cli("search", "--again")
    assert not cli("list", "--json").json_lines()
    assert not files_holding(root, b"Aster")


def test_a_named_person_stays_on_the_side_of_her_channel_and_of_its_namesake(uploads, root, standin, cli):
    video = standin.add(Upload("byhand00001", "ASMR", "Channel Aster", audio=wav_bytes(3, "hand"), seconds=3))
    cli("add", video.url, "--language", "en", "--person", "Ana")
    for auditor in ("ana", "bea"):
        judge(root, clip_id(video_key(video.id)), auditor)
    accept(root, "sent.wav", "en", "channel briar")
    cli("export", "1.0")
    group = {row["name"]: row["group"] for row in manifest(root / "releases/1.0")}
    assert (group[video.id], group["sent.wav"]) == (group[uploads[0].id], group[uploads[1].id])
    assert len(set(group.values())) == 5


def test_a_dry_run_without_a_key_reads_no_page(uploads, standin, cli, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    before = len(standin.asked("watch"))
    with time_machine.travel(datetime.now(UTC) + timedelta(days=40)):
        assert "The export itself will read their pages" in cli("export", "1.0", "--dry-run").err
    assert len(standin.asked("watch")) == before


def test_rebuild_does_not_download_a_video_whose_page_shows_no_licence(uploads, cli, tmp_path):
    cli("export", "1.0", "--no-audio")
    uploads[0].license, uploads[0].license_row = "youtube", False
    results = cli("rebuild", "1.0", tmp_path / "out", "--json", status=1).json_lines()
    assert [row["name"] for row in results if row["result"] == "vanished"] == [uploads[0].id]
