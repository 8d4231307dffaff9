"""Files that plain conversion gets wrong, through `curator add` and real ffmpeg."""

import struct
import subprocess

import numpy as np
import pytest

from curator.audio import probe
from curator.audio.convert import convert
from curator.errors import CuratorError
from tests.intake.recordings import (
    STATED,
    audio_folder,
    cut,
    encode,
    recording,
    stated,
    stored_clips,
    stored_sound,
    write_wav,
)
from tests.support import noise

RATE = 48_000
SECONDS = 8
TIME = np.arange(SECONDS * RATE) / RATE


def at_48_khz(samples):
    """Resample exactly, keeping what lies under 7.2 kHz."""
    return np.fft.irfft(np.fft.rfft(samples)[: 7_200 * SECONDS], 3 * len(samples)) * 3


VOICE, RAIN = at_48_khz(noise(SECONDS, "voice")), 2 * at_48_khz(noise(SECONDS, "rain"))
SILENCE = 0 * VOICE


def decibels(sound, size=16_000):
    return 10 * np.log10((sound.reshape(-1, size) ** 2).mean(axis=1) + 1e-9)


def spectrum(sound):
    power = (np.abs(np.fft.rfft(sound.reshape(-1, 640) * np.hanning(640))) ** 2).mean(axis=0)
    return 10 * np.log10(power[300 // 25 : 7_000 // 25])


@pytest.fixture
def added(cli, root):
    def added(path, *options):
        cli("add", path, *stated(*options))
        clip = stored_clips(root)[path.name]
        return clip, stored_sound(root, clip)

    return added


@pytest.fixture
def refusal(cli, root):
    def refusal(path, *options):
        run = cli("add", path, *stated(*options), status=1)
        assert not stored_clips(root) and not audio_folder(root)
        return next(line for line in run.err.splitlines() if line.startswith(f"{path}: "))

    return refusal


@pytest.fixture
def base(tmp_path):
    return write_wav(tmp_path / "base.wav", VOICE, VOICE, rate=RATE)


LAYOUTS = {
    "antiphase": (VOICE, -VOICE),
    "phase flips midway": (VOICE, VOICE * np.where((TIME > 3) & (TIME < 6), -1, 1)),
    "one ear": (SILENCE, VOICE),
    "ear to ear": (VOICE * (TIME % 4 < 2), VOICE * (TIME % 4 >= 2)),
    "delayed": (VOICE, np.roll(VOICE, 30)),
    "surround": (SILENCE, SILENCE, VOICE, SILENCE, SILENCE, SILENCE),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_speech_survives_in_every_second_and_every_band(added, tmp_path, layout):
    _, sound = added(write_wav(tmp_path / "a.wav", *LAYOUTS[layout], rate=RATE))
    assert (decibels(sound) - decibels(VOICE[::3])).min() > -6
    assert (spectrum(sound) - spectrum(VOICE[::3])).min() > -6


def test_louder_rain_in_one_ear_does_not_delete_the_speech_in_the_other(added, tmp_path):
    _, sound = added(write_wav(tmp_path / "a.wav", VOICE, RAIN, rate=RATE))
    for ear in VOICE[::3], RAIN[::3]:
        assert 20 * np.log10(sound @ ear / (ear @ ear)) > -9


@pytest.mark.parametrize("level", [1, 0.04])
def test_equal_channels_keep_their_level_however_quiet(added, tmp_path, level):
    clip, sound = added(write_wav(tmp_path / "a.wav", VOICE * level, VOICE * level, rate=RATE))
    assert np.abs(decibels(sound) - decibels(VOICE[::3] * level)).max() < 0.1
    assert (clip.samples, clip.recipe["version"], clip.recipe["gain"]) == (SECONDS * 16_000, 2, 1)


@pytest.mark.parametrize("hertz", [8_500, 12_000])
def test_sound_above_8_khz_is_not_folded_down(added, tmp_path, hertz):
    tone = 20_000 * np.sin(2 * np.pi * hertz * TIME)
    _, sound = added(write_wav(tmp_path / "a.wav", tone + VOICE * (TIME < 1), rate=RATE))
    assert decibels(sound)[2:-1].max() < decibels(tone)[0] - 60


def test_sound_over_full_scale_is_turned_down_just_enough(added, base, tmp_path):
    clip, sound = added(encode("-i", base, "-af", "volume=10", "-c:a", "pcm_f32le", tmp_path / "loud.wav"))
    assert 32_400 < np.abs(sound).max() <= 32_767
    assert np.abs(sound - VOICE[::3] * 10 * clip.recipe["gain"])[50:-50].max() < 1_500  # nothing clipped or wrapped


def test_a_file_in_the_projects_format_is_kept_sample_for_sample(added, tmp_path):
    samples = np.append(noise(3, "own"), [-32_768, 32_767])
    assert np.array_equal(added(write_wav(tmp_path / "own.wav", samples))[1], samples)


@pytest.mark.parametrize("name", ["a.webm", "a.m4a", "a.mp3", "a.flac", "a.wav"])
def test_a_truncated_file_is_refused_with_both_lengths(refusal, base, tmp_path, name):
    line = refusal(cut(encode("-i", base, "-movflags", "+faststart", "-compression_level", 0, tmp_path / name)))
    assert "s could be decoded of the 8.0 s it declares" in line


def test_a_truncated_file_in_the_projects_format_is_refused(refusal, tmp_path):
    assert "5.6 s could be decoded of the 8.0 s" in refusal(cut(recording(tmp_path / "a.wav", 8)))


@pytest.mark.parametrize("live", [0, 1], ids=["declared length", "no declared length"])
def test_a_file_with_a_hole_is_refused(refusal, base, tmp_path, live):
    path = encode("-i", base, "-compression_level", 0, "-live", live, "-cluster_time_limit", 500, tmp_path / "a.webm")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 3] + bytes(len(data) // 4) + data[len(data) // 3 + len(data) // 4 :])
    assert "cut short or damaged" in refusal(path)


def test_a_variable_rate_mp3_with_no_length_header_is_accepted(added, tmp_path):
    # A silent start makes the length that is guessed from the first frames far too long.
    source = write_wav(tmp_path / "source.wav", VOICE * (TIME > 3), rate=RATE)
    clip, _ = added(encode("-i", source, "-q:a", 2, "-write_xing", 0, tmp_path / "a.mp3"))
    assert clip.seconds == pytest.approx(SECONDS, abs=0.1)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.flv"])
def test_a_video_that_outlasts_its_sound_is_accepted(added, base, tmp_path, name):
    clip, _ = added(encode("-f", "lavfi", "-i", "color=s=16x16:r=2:d=14", "-i", base, "-c:a", "aac", tmp_path / name))
    assert clip.seconds == pytest.approx(SECONDS, abs=0.1)


@pytest.fixture
def two_tracks(base, tmp_path):
    tags = ["-metadata:s:a:0", "language=fre", "-metadata:s:a:1", "language=eng"]
    inputs = ["-i", base, "-f", "lavfi", "-i", "sine=880:d=4", "-map", 0, "-map", 1, "-c:a", "flac"]
    return encode(*inputs, *tags, "-disposition:a:0", 0, "-disposition:a:1", "default", tmp_path / "two.mkv")


def test_the_track_in_the_clips_language_beats_the_default(added, two_tracks):
    clip, _ = added(two_tracks)
    assert (clip.seconds, clip.recipe["track"], clip.recipe["track_language"]) == (SECONDS, 0, "fre")


def test_with_no_track_in_the_language_the_tracks_are_listed(refusal, two_tracks):
    assert "is tagged ja (0: fre, 1: eng)" in refusal(two_tracks, "--language", "ja")


def test_correcting_the_language_does_not_relabel_the_wrong_track(cli, root, added, two_tracks):
    added(two_tracks)
    clip, _ = added(two_tracks, "--language", "en", "--correct")
    assert (clip.language, clip.seconds, clip.recipe["track"]) == ("en", 4, 1)


def test_files_with_nothing_to_hear_are_refused_with_the_cause(refusal, tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "page.mp3").write_text("<html>Please sign in</html>")
    assert "0 bytes" in refusal(tmp_path / "empty.wav")
    assert "not audio or video" in refusal(tmp_path / "page.mp3")
    assert "silent" in refusal(write_wav(tmp_path / "silent.wav", SILENCE, rate=RATE))
    assert "no audio track" in refusal(encode("-f", "lavfi", "-i", "color=s=16x16:d=1", tmp_path / "mute.mp4"))


def test_samples_that_are_not_numbers_are_refused(refusal, base, tmp_path):
    path = encode("-i", base, "-c:a", "pcm_f32le", tmp_path / "a.wav")
    path.write_bytes(path.read_bytes()[:-800] + np.full(200, np.nan, "<f4").tobytes())
    assert "not numbers" in refusal(path)


def test_a_playlist_cannot_pull_in_another_file(refusal, base, tmp_path):
    (tmp_path / "list.mp3").write_text(f"ffconcat version 1.0\nfile {base.name}\n")
    assert "playlist" in refusal(tmp_path / "list.mp3")


@pytest.mark.parametrize(
    ("channels", "rate", "claim"), [(1, 100_000_000, "100,000,000 Hz"), (65_535, RATE, "65,535 channels")]
)
def test_an_absurd_header_is_refused(refusal, base, channels, rate, claim):
    data = base.read_bytes()
    base.write_bytes(data[:22] + struct.pack("<HI", channels, rate) + data[28:])
    assert claim in refusal(base)


def test_a_recording_over_the_length_limit_is_refused_before_it_is_decoded(refusal, base, tmp_path):
    data = bytearray(encode("-i", base, tmp_path / "a.flac").read_bytes())
    data[22:26] = struct.pack(">I", int(24.5 * 3600 * RATE))  # the low bytes of STREAMINFO's sample count
    (tmp_path / "a.flac").write_bytes(data)
    assert "24:30:00, and the limit is 24 hours" in refusal(tmp_path / "a.flac")


def test_a_recording_that_hides_its_length_is_stopped_at_the_limit(base, tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "MAX_HOURS", 1 / 3600)
    with pytest.raises(CuratorError, match="the limit is"):
        convert(encode("-i", base, "-c:a", "flac", "-live", 1, tmp_path / "a.mka"), tmp_path / "out.wav")
    assert not list(tmp_path.glob("*out.wav*"))


def test_a_stream_whose_channels_change_midway_keeps_its_length(added, base, tmp_path):
    parts = [encode("-i", base, "-ac", channels, tmp_path / f"{channels}.ac3").read_bytes() for channels in (2, 1)]
    (tmp_path / "a.ac3").write_bytes(b"".join(parts))
    assert added(tmp_path / "a.ac3")[0].seconds == pytest.approx(2 * SECONDS, abs=0.2)


def test_a_wav_written_to_a_pipe_is_accepted(added, base, tmp_path):
    with (tmp_path / "piped.wav").open("wb") as stream:
        stream.write(subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", base, "-f", "wav", "-"]))
    assert added(tmp_path / "piped.wav")[0].seconds == SECONDS


def test_the_sources_tags_reach_neither_the_working_copy_nor_the_catalog(added, root, base, tmp_path):
    clip, _ = added(encode("-i", base, "-metadata", "artist=Private Name", tmp_path / "tagged.flac"))
    assert (root / "audio" / f"{clip.id}.wav").stat().st_size == 44 + 2 * clip.samples
    assert b"Private Name" not in (root / "catalog.db").read_bytes()


def test_awkward_names_are_added_like_any_other(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [
        f"{stem}.wav" for stem in ("耳语 囁き 속삭임 😴", "-habcDEF123", "ASMR: sleep", "100% a%03d", "[no] tap", "~a")
    ]
    for name in names:
        write_wav(tmp_path / name, noise(1, name), rate=8_000)
    cli("add", *names, *STATED)
    assert sorted(stored_clips(root)) == sorted(names)


def test_a_cut_ogg_is_refused_although_it_declares_no_length(cli, tmp_path):
    ogg = encode("-i", recording(tmp_path / "source.wav", 6), "-c:a", "libopus", tmp_path / "take.ogg")
    cli("add", ogg, *STATED)
    assert "cut short" in cli("add", cut(ogg), *STATED, status=1).err
