"""`fetch`, `add URL` and `clean`, with the real yt-dlp against the stand-in."""

import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sqlalchemy import select

from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import tombstones
from curator.catalog.clips import update_clip
from curator.catalog.schema.corpus import license_evidence
from curator.demo.standin import Track
from curator.project import ProjectFolder
from curator.rules import names
from curator.screening.stored import read_screening
from tests.intake.recordings import STATED, audio_folder, cut, encode, recording, speechlike, stored_clips
from tests.standin import keep_languages, wav_bytes
from tests.support import edit_settings, judge


def states(root):
    return {name.rstrip("_"): clip.state for name, clip in stored_clips(root).items()}


def downloaded(standin):
    return list(dict.fromkeys(request["v"].rstrip("_") for request in standin.asked("media")))


def evidence_rows(root):
    with ProjectFolder(root).reading() as db:
        return db.execute(select(license_evidence)).all()


def test_new_people_come_first_in_the_thinnest_language(cli, standin, candidate, tmp_path):
    cli("add", recording(tmp_path / "own.wav"), "--language", "en", "--license", "CC0", "--person", "Ana")
    for name, language, channel in [("a1", "en", "a"), ("a2", "en", "a"), ("b1", "fr", "b"), ("b2", "fr", "b")]:
        candidate(name, language, channel)
    candidate("c1", "fr", "c")
    assert "2 candidates left" in cli("fetch", "--limit", 3).err
    assert downloaded(standin) == ["b1", "a1", "c1"]
    cli("fetch", "--language", "French,it")
    assert downloaded(standin)[3:] == ["b2"]


def test_a_clip_is_screened_during_the_pause_before_the_next(cli, root, standin, candidate, monkeypatch):
    edit_settings(root, "pause_seconds = 0", "pause_seconds = 60")
    first, _ = candidate("first"), candidate("second")
    project, sleep, seen = ProjectFolder(root), time.sleep, []

    def is_screened():
        with project.reading() as db:
            return read_screening(db, names.clip_id(names.video_key(first.id)), True) is not None

    def sleep_until_screened(seconds):
        """Only the long pause between videos is kept, and no longer than it is needed."""
        if seconds > 10:
            end = time.monotonic() + seconds
            while not is_screened() and time.monotonic() < end:
                sleep(0.1)
            seen.append((is_screened(), downloaded(standin)))

    monkeypatch.setattr(time, "sleep", sleep_until_screened)
    assert "2 new" in cli("fetch").out
    assert seen == [(True, ["first"])]


def test_a_hit_near_a_city_is_fetched_first(cli, root, standin, upload):
    city = '[[languages.en.cities]]\nname = "Leeds"\nlatitude = 53.8\nlongitude = -1.5\n'
    keep_languages(root, f'[languages.en]\nkeywords = ["ASMR"]\n{city}')
    upload("anywhere")
    upload("leeds", title="Q&A ASMR", location=(53.8, -1.5))
    cli("search")
    cli("fetch", "--limit", 1)
    assert downloaded(standin) == ["leeds"]
    assert stored_clips(root)["leeds______"].title == "Q&A ASMR"


def test_a_failure_gives_its_turn_to_the_same_person_and_does_not_count(cli, standin, candidate):
    candidate("a1", channel="a", fault="private")
    candidate("a2", channel="a", audio=b"not audio")
    candidate("a3", channel="a")
    candidate("b1", channel="b")
    cli("fetch", "--limit", 1, status=1)
    assert downloaded(standin) == ["a2", "a3"]


def test_the_original_uncompressed_track_is_taken_and_recorded(cli, root, candidate):
    own = wav_bytes(3, "own")
    dub, drc = Track(wav_bytes(3, "dub"), "dub", "en"), Track(wav_bytes(3, "drc"), "original", "fr", drc=True)
    video = candidate("dubbed", "fr", tracks=[Track(own, "original", "fr", "low"), dub, drc])
    candidate("unclear", "fr", tracks=[dub, Track(own, "dub", "es")])
    assert "could be a dub" in cli("fetch", status=1).err
    clip = stored_clips(root)[video.id]
    assert audio_folder(root) == {f"{clip.id}.wav": own}
    assert (clip.recipe["format_language"], clip.declared_language) == ("fr", "fr")
    assert "original" in clip.recipe["format_note"] and "drc" not in clip.recipe["format_id"]


def test_bad_videos_are_named_and_retried_only_on_request(cli, root, standin, candidate):
    bad = [candidate(fault, fault=fault) for fault in ("private", "age", "removed")]
    candidate("good")
    run = cli("fetch", status=1)
    assert all(f"{video.id}: The video" in run.err for video in bad)
    assert states(root) == {"private": "failed", "age": "failed", "removed": "failed", "good": "pending"}
    for video in bad:
        video.fault = None
    assert "0 new" in cli("fetch").out
    candidate("later")
    assert "3 new" in cli("fetch", "--retry").out
    assert states(root) == dict.fromkeys(["private", "age", "removed", "good"], "pending") | {"later": "candidate"}


def test_the_users_cookies_open_an_age_gate(cli, root, candidate, tmp_path):
    candidate("adult", fault="age")
    (tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t4102444800\tSID\tsecret\n")
    cli("fetch", "--cookies", tmp_path / "cookies.txt")
    assert states(root) == {"adult": "pending"}


@pytest.mark.parametrize("fault", ["bot", "throttled", "http-429"])
def test_a_block_stops_the_batch_and_marks_nothing(cli, root, standin, candidate, fault):
    candidate("first"), candidate("second", fault=fault), candidate("third")
    assert "Wait" in cli("fetch", status=1).err
    assert states(root) == {"first": "pending", "second": "candidate", "third": "candidate"}
    assert len(standin.asked("watch")) == 2


def test_without_a_network_nothing_is_marked_and_the_batch_ends_early(cli, root, standin, candidate):
    for number in range(5):
        candidate(str(number))
    before = evidence_rows(root)
    standin.close()
    run = cli("fetch", status=1)
    assert "3 failed" in run.out and "the rest were not tried" in run.err
    assert (set(states(root).values()), evidence_rows(root)) == ({"candidate"}, before)


@pytest.mark.parametrize("content_length", [True, False])
def test_a_cut_transfer_is_resumed_or_left_for_later_and_leaves_nothing(cli, root, candidate, content_length):
    once = candidate("once", cuts=1, content_length=content_length, lists_size=False)
    candidate("always", cuts=99, content_length=content_length, lists_size=False, ranges=False)
    cli("fetch", status=1)
    assert states(root) == {"once": "pending", "always": "candidate"}
    assert list(audio_folder(root).values()) == [once.audio]


def test_audio_shorter_than_its_page_declares_is_not_taken_as_whole(cli, root, candidate):
    candidate("short", seconds=30)
    assert "only 0:03 of the 0:30" in cli("fetch", status=1).err
    assert (states(root), audio_folder(root)) == ({"short": "failed"}, {})


def test_a_video_over_the_length_limit_is_not_downloaded(cli, standin, candidate):
    candidate("endless", seconds=25 * 3600)
    assert "the limit is 24 hours" in cli("fetch", status=1).err
    assert not downloaded(standin)


@pytest.mark.parametrize("has_key", [True, False])
def test_a_licence_that_changed_or_is_missing_is_not_fetched(cli, root, standin, candidate, monkeypatch, has_key):
    if not has_key:
        monkeypatch.delenv("YOUTUBE_API_KEY")
    candidate("changed", license="youtube")
    candidate("no-row", license_row="")
    candidate("usual")
    run = cli("fetch", status=1)
    assert downloaded(standin) == [*["no-row"] * has_key, "usual"]
    assert states(root)["changed"] == "failed"
    assert standin.api.key not in run.err + (root / "catalog.db").read_text("latin-1")


def test_the_licence_version_follows_the_upload_date(cli, root, candidate):
    candidate("before", published="2025-07-31T12:00:00Z"), candidate("after", published="2025-08-02T12:00:00Z")
    cli("fetch")
    assert [clip.license for clip in stored_clips(root).values()] == ["CC-BY-3.0", "CC-BY-4.0"]
    assert "uploaded 2025-08-02" in evidence_rows(root)[-1].basis


def test_a_stated_licence_never_overrides_youtubes(cli, root, standin, upload):
    closed, free = upload("closed", license="youtube"), upload("free")
    run = cli("add", closed.url, f"youtu.be/{free.id}", "--language", "fr", "--license", "CC0", status=1)
    assert "YouTube reports the licence YouTube-Standard" in run.err and "in place of the stated CC0-1.0" in run.err
    assert "0 new, 1 already there" in cli("add", free.url, "--language", "fr", "--license", "CC0", "--correct").out
    (clip,) = stored_clips(root).values()
    assert (clip.license, clip.person) == ("CC-BY-4.0", names.person_id(names.channel_key(free.channel_id)))
    assert downloaded(standin) == ["free"]


def test_a_link_added_twice_is_downloaded_once_and_can_be_given_a_person(cli, root, standin, candidate):
    video = candidate("found", "en")
    assert "1 new, 1 already there" in cli("add", video.url, video.url + "&t=5", *STATED).out
    clip = stored_clips(root)[video.id]
    assert (clip.language, clip.person, len(standin.asked("watch"))) == ("fr", names.person_id("name:ana"), 1)


def test_a_channel_that_now_has_two_people_is_pointed_out(cli, candidate, upload):
    channel_person = names.person_id(names.channel_key(candidate("one", channel="shared").channel_id))
    run = cli("add", upload("two", channel="shared").url, *STATED)
    assert "people merge" in run.err and channel_person in run.err


def test_without_ffmpeg_nothing_is_downloaded_or_marked(cli, root, standin, candidate, monkeypatch):
    candidate("one")
    monkeypatch.setenv("PATH", "")
    assert "ffmpeg is not installed" in cli("fetch", status=1).err
    assert (states(root), downloaded(standin)) == ({"one": "candidate"}, [])


def test_a_broken_ffmpeg_stops_the_batch_and_marks_nothing(cli, root, standin, candidate, monkeypatch, tmp_path):
    sound = encode("-i", recording(tmp_path / "a.wav"), tmp_path / "a.flac")
    for number in range(6):
        candidate(str(number), audio=sound)
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho 'libopus.so.0: cannot open shared object file' >&2\nexit 127\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "ffmpeg fails on a test recording. libopus" in cli("fetch", status=1).err
    assert set(states(root).values()) == {"candidate"} and len(downloaded(standin)) < 6


@pytest.fixture
def other_site(tmp_path):
    recording(tmp_path / "site" / "rain.wav")
    (tmp_path / "site" / "page.html").write_text('<title>耳语</title><audio src="rain.wav"></audio>', "utf-8")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_another_sites_recording_takes_the_stated_permission(cli, root, standin, other_site, tmp_path):
    rows = [f"{other_site}/{name},zh,2026-11-05,小雨" for name in ("page.html", "absent.html")]
    (tmp_path / "links.csv").write_text("\n".join(["url,language,permission_granted,creator", *rows]), "utf-8")
    assert "1 new, 1 failed" in cli("add", tmp_path / "links.csv", status=1).out
    assert "1 already there" in cli("add", tmp_path / "links.csv", status=1).out
    (clip,) = stored_clips(root).values()
    assert (clip.license, clip.url, clip.creator) == ("permission", f"{other_site}/page.html", "小雨")
    assert clip.person and "2026-11-05" in evidence_rows(root)[0].basis
    (root / "audio" / f"{clip.id}.wav").unlink()
    assert "1 restored" in cli("fetch").out


def test_a_link_with_a_password_is_refused_unprinted(cli, standin, other_site):
    run = cli("add", other_site.replace("//", "//ana:hunter2@") + "/rain.wav", *STATED, status=1)
    assert "password" in run.err and "hunter2" not in run.err


def test_a_damaged_working_copy_is_fetched_again_with_its_verdicts(cli, root, candidate):
    video = candidate("-dashed")
    cli("fetch", video.id)
    clip, before = stored_clips(root)[video.id], audio_folder(root)
    for auditor in "ab":
        judge(root, clip.id, auditor)
    cut(root / "audio" / f"{clip.id}.wav")
    assert "1 restored" in cli("fetch").out
    assert (audio_folder(root), states(root)) == (before, {"-dashed": "accepted"})


def test_a_lost_copy_is_converted_by_its_first_recipe_and_keeps_its_verdicts(cli, root, candidate):
    """That recipe believed a stale header, and so left out sound that the present one keeps."""
    video = candidate("old")
    cli("fetch")
    clip, before = stored_clips(root)[video.id], audio_folder(root)
    with ProjectFolder(root).writing() as db:
        update_clip(db, clip.id, recipe=clip.recipe | {"version": 1})
    for auditor in "ab":
        judge(root, clip.id, auditor)
    video.audio += wav_bytes(1, "behind the header")[44:]
    (root / "audio" / f"{clip.id}.wav").unlink()
    assert "1 restored" in cli("fetch").out
    assert (audio_folder(root), states(root)) == (before, {"old": "accepted"})


@pytest.mark.parametrize("change", [("fault", "removed"), ("license", "youtube")])
def test_a_lost_copy_of_a_video_that_is_gone_or_relicensed_is_held(cli, root, candidate, monkeypatch, change):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    video = candidate("lost")
    cli("fetch")
    (root / "audio" / f"{stored_clips(root)[video.id].id}.wav").unlink()
    setattr(video, *change)
    cli("fetch", status=1)
    assert states(root) == {"lost": "held"}


def test_clean_frees_only_what_can_come_back_and_a_reopened_clip_does(cli, root, candidate, tmp_path):
    rejected, _ = candidate("rejected"), candidate("pending")
    cli("fetch")
    cli("add", recording(tmp_path / "own.wav"), *STATED)
    stored, before = stored_clips(root), audio_folder(root)
    for name in rejected.id, "own.wav":
        for auditor in "ab":
            judge(root, stored[name].id, auditor, "invalid", failed=("female",))
    assert "Would free 0.1 MB from 1 rejected clip" in cli("clean").out
    assert audio_folder(root) == before
    cli("clean", "--yes")
    assert before.keys() - audio_folder(root).keys() == {f"{stored[rejected.id].id}.wav"}
    assert "restored" not in cli("fetch").out
    edit_settings(root, "\n[criteria.female]", "\n[criteria.adult]")
    assert "1 restored" in cli("fetch").out
    assert audio_folder(root) == before and not stored_clips(root)[rejected.id].cleaned


def test_a_withdrawn_person_is_not_fetched_by_channel_by_video_or_by_sound(cli, root, standin, candidate, tmp_path):
    sound = speechlike(tmp_path / "buried.wav")
    by_channel, by_video = candidate("channel"), candidate("video")
    candidate("reupload", audio=sound, seconds=20), candidate("other")
    with ProjectFolder(root).writing() as db:
        tombstones.add_tombstone(db, names.channel_key(by_channel.channel_id))
        tombstones.add_digests(db, {tombstones.digest(names.video_key(by_video.id)): fingerprint_wav(sound)})
    assert cli("fetch", status=1).err.count("has withdrawn") == 3
    assert "withdrawn" in cli("add", by_channel.url, *STATED, status=1).err
    assert (states(root), downloaded(standin)) == ({"other": "pending"}, ["reupload", "other"])
    assert len(audio_folder(root)) == 1 and b"channel of channel" not in (root / "catalog.db").read_bytes()
