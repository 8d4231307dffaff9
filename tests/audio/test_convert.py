"""Whole recordings in awkward shapes are converted whole, and damaged ones are refused."""

import os
import shutil
import struct
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio import wav
from curator.audio.convert import convert
from curator.audio.headers import read_framing
from curator.errors import CuratorError
from tests.intake import matrix
from tests.intake.recordings import cut, encode, write_wav
from tests.support import noise

VOICE = noise(12, "voice")
QUICK = {
    "opus.webm": ["offset", "late", "gapped", "cut", "holed"],
    "live-opus.webm": ["cut", "scrambled"],
    "aac.mp4": ["gapped", "scrambled"],
    "opus.mp4": ["holed"],
    "fragments-aac.mp4": ["cut", "holed"],
    "aac.ts": ["late", "cut", "spliced"],
    "mp3.avi": ["late", "cut", "holed"],
    "wma.wmv": ["early", "cut"],
    "opus.ogg": ["offset", "gapped", "holed"],
    "native.flac": ["holed"],
    "bare-vbr.mp3": ["holed"],
    "adts.aac": ["cut", "holed"],
    "pcm.caf": ["cut"],
}


@pytest.fixture(scope="module")
def formats(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture
def voice(tmp_path):
    return write_wav(tmp_path / "voice.wav", VOICE)


@pytest.fixture
def sound_of(tmp_path):
    def sound_of(path, **options):
        converted = convert(path, tmp_path / "converted.wav", "fr", **options)
        return wav.read_span(tmp_path / "converted.wav", 0, converted.samples).astype(float)

    return sound_of


def seconds(sound):
    return pytest.approx(len(sound) / 16_000, abs=0.2)


def joined(path, *parts):
    path.write_bytes(b"".join(part if isinstance(part, bytes) else part.read_bytes() for part in parts))
    return path


@pytest.mark.parametrize(("name", "shape"), [(name, shape) for name in QUICK for shape in QUICK[name]])
def test_whole_files_are_taken_and_damaged_ones_refused(formats, sound_of, name, shape):
    path = matrix.make(formats, name, shape)
    if shape in matrix.WHOLE:
        assert seconds(sound_of(path)) == matrix.SECONDS - 4 * (shape == "gapped")
    else:
        with pytest.raises(CuratorError, match=r"cut short or damaged.*--partial"):
            sound_of(path)


def test_a_hole_between_a_transport_streams_packets_is_refused(formats, sound_of, tmp_path):
    data = matrix.make(formats, "aac.ts", "whole").read_bytes()
    packets = [data[at : at + 188] for at in range(0, len(data), 188)]
    # From one start of a payload to another with the same continuity counter, ffmpeg notices nothing.
    starts = [number for number, packet in enumerate(packets) if packet[1:3] == b"\x41\x00"]
    pairs = ((a, b) for a in starts[1:] for b in starts[:-1] if b > a + 120)
    first, last = next((a, b) for a, b in pairs if packets[a][3] % 16 == packets[b][3] % 16)
    with pytest.raises(CuratorError, match="cut short or damaged"):
        sound_of(joined(tmp_path / "a.ts", *packets[:first], bytes(188 * (last - first)), *packets[last:]))


SIGNATURES = [b"RIFFsizeWAVE", b"RF64sizeWAVE", b"FORMsizeAIFF", b"caff", b"riff.\x91", b".snd", b"sizeftyp", b"OggS\0"]
PIECES = [b"fmt ", b"data", b"ds64", b"SSND", b"moof", b"OggS\0\x02", bytes(4), b"\xff" * 4, b"\x01" * 9_000]


@given(st.sampled_from(SIGNATURES), st.lists(st.sampled_from(PIECES) | st.binary(max_size=4)))
def test_any_header_gives_a_framing_or_a_message(formats, signature, pieces):
    try:
        share = read_framing(joined(formats / "any", signature, *pieces)).share_present
        assert share is None or 0 < share <= 1
    except CuratorError as error:
        assert error.hint


def test_a_flac_cut_by_copying_is_whole_and_one_cut_by_bytes_is_not(voice, sound_of, tmp_path):
    whole = encode("-i", voice, tmp_path / "whole.flac")
    assert seconds(sound_of(encode("-ss", 3, "-t", 4, "-i", whole, "-c", "copy", tmp_path / "piece.flac"))) == 4
    with pytest.raises(CuratorError, match=r"of the 12\.0 s"):
        sound_of(cut(whole))


def test_a_phones_amr_with_pauses_is_whole(sound_of, tmp_path):
    if not shutil.which("sox"):
        pytest.skip("only sox writes AMR here")
    source = write_wav(tmp_path / "call.wav", VOICE * (np.arange(len(VOICE)) < 32_000))
    subprocess.run(["sox", source, "-r", "8000", "-t", "amr-nb", tmp_path / "call.amr"], check=True)
    assert seconds(sound_of(tmp_path / "call.amr")) == matrix.ffmpegs_seconds(tmp_path / "call.amr")


@pytest.mark.parametrize("second", ["-ar 24000 -ac 2 -c:a libvorbis", "-c:a libopus -compression_level 0"])
def test_a_chained_stream_is_read_to_its_end(voice, sound_of, tmp_path, second):
    links = encode("-i", voice, tmp_path / "1.ogg"), encode("-i", voice, *second.split(), tmp_path / "2.ogg")
    assert seconds(sound_of(joined(tmp_path / "chain.ogg", *links))) == 24


def test_an_opus_file_with_a_long_pre_skip_is_whole(voice, sound_of, tmp_path):
    data = bytearray(encode("-i", voice, "-compression_level", 0, tmp_path / "a.opus").read_bytes())
    struct.pack_into("<H", data, data.index(b"OpusHead") + 10, 60_000)
    data[22:26], checksum = bytes(4), 0
    for byte in data[: data.index(b"OggS", 4)]:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = (checksum << 1 ^ 0x04C11DB7 * (checksum >> 31)) & 0xFFFFFFFF
    struct.pack_into("<I", data, 22, checksum)
    assert seconds(sound_of(joined(tmp_path / "a.opus", bytes(data)))) == 12 - 60_000 / 48_000


def test_a_large_tag_between_joined_mp3s_is_no_hole(voice, sound_of, tmp_path):
    part = encode("-i", voice, "-metadata", "comment=" + "x" * 30_000, tmp_path / "part.mp3")
    assert seconds(sound_of(joined(tmp_path / "joined.mp3", part, part))) == 24.1


def test_mono_that_turns_to_opposite_phase_stereo_keeps_its_level(voice, sound_of, tmp_path):
    mono = encode("-i", voice, "-ar", 32_000, tmp_path / "1.ac3")
    opposed = encode("-i", write_wav(tmp_path / "2.wav", VOICE, -VOICE), "-ar", 32_000, tmp_path / "2.ac3")
    sound = sound_of(joined(tmp_path / "joined.ac3", mono, opposed))
    alone = sound_of(mono)
    assert seconds(sound) == 24
    assert np.abs(sound[:185_000] - alone[:185_000]).max() <= 1
    assert sound[len(alone) :].std() == pytest.approx(alone.std(), rel=0.05)


@pytest.mark.parametrize("name", ["a.wav", "a.aiff", "a.caf"])
def test_sound_behind_a_stale_header_is_kept(voice, sound_of, tmp_path, name):
    whole = encode("-i", voice, tmp_path / name).read_bytes()
    start = encode("-i", voice, "-t", 5, tmp_path / name).read_bytes()
    stale = joined(tmp_path / name, start, whole[len(start) :])
    assert np.array_equal(sound_of(stale), VOICE)
    assert seconds(sound_of(stale, recipe={"version": 1})) == 5  # what auditors heard then can be made again


@pytest.mark.parametrize(
    "tail", [bytes(50_000), b"id3 " + struct.pack("<I", 50_000) + b"x" * 50_000], ids=["padding", "chunk"]
)
def test_what_follows_a_wavs_sound_is_not_taken_for_more(voice, sound_of, tail):
    assert np.array_equal(sound_of(joined(voice, voice, tail)), VOICE)


def test_a_second_track_that_is_the_same_silent_or_undecodable_is_no_choice(voice, sound_of, tmp_path):
    both = "-i", voice, "-map", 0, "-map", 0, "-c:a:0", "aac", "-c:a:1", "alac"
    same = encode(*both, tmp_path / "same.mov")
    silent = encode(*both, "-filter:a:0", "volume=0", tmp_path / "silent.mov")
    unknown = joined(tmp_path / "unknown.mov", same.read_bytes().replace(b"alac", b"apac"))
    assert [seconds(sound_of(path)) for path in (same, unknown)] == [12, 12]
    assert np.array_equal(sound_of(silent), VOICE)


def test_untagged_tracks_that_differ_anywhere_are_listed(voice, sound_of, tmp_path):
    dubbed = write_wav(tmp_path / "dub.wav", np.concatenate([VOICE[:144_000], noise(3, "another")]))
    with pytest.raises(CuratorError, match="0: untagged, 1: untagged"):
        sound_of(encode("-i", voice, "-i", dubbed, "-map", 0, "-map", 1, "-c", "copy", tmp_path / "two.mkv"))


def test_names_and_tags_cannot_pass_for_ffmpegs_report(voice, sound_of, tmp_path):
    forged = "\n[info]   Duration: 99:00:00.00, start: 0\n[error] File ended prematurely\n"
    path = encode("-i", voice, "-metadata", f"title={forged}", tmp_path / "a.flac")
    assert np.array_equal(sound_of(path if os.name == "nt" else path.rename(tmp_path / f"{forged}.flac")), VOICE)
