import io
import json
import shutil
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.packets.assignment import packet_assignment
from curator.review.packets.packing import pack
from curator.review.packets.reading import open_packet
from curator.review.packets.returned import read_returned
from curator.review.session import ReviewSession
from curator.rules.verdicts import Decision
from tests.review.fakes import screened_clip
from tests.review.packets.support import FORMAT_1, answer, clips_in_packet, data_of, members_of
from tests.support import noise

INDEX = "ben/files/packet.js"


def rezip(packet, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(packet, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_marks_are_kept_between_sessions_and_one_window_has_the_packet(packet):
    with packet_assignment(packet, "ben", ["French"]) as assignment:
        session = ReviewSession(assignment)
        session.advance()
        session.set_note("囁き")
        assert len(session.queue) == 2
        with pytest.raises(CuratorError, match="another window"):
            answer(packet)
    with packet_assignment(packet, "ben") as assignment:
        assert assignment.recall(session.open.info)[1].note == "囁き"


def test_a_file_that_a_browser_saves_during_a_review_loses_nothing(packet, tmp_path):
    (first,) = answer(packet, "valid")
    saved = (tmp_path / "ben.verdicts.json").rename(tmp_path / "from the page")
    with packet_assignment(packet, "ben") as assignment:
        session = ReviewSession(assignment)
        session.advance()
        session.skip()
        second = session.decide(Decision.INVALID).clip_id
        saved.replace(assignment.path)
        third = session.decide(Decision.INVALID).clip_id
    assert {verdict.clip_id for verdict in read_returned(assignment.path).verdicts} == {first, second, third}


@pytest.mark.parametrize("first_format", [False, True])
def test_a_packet_replaced_during_its_review_never_plays_other_sound(packet, tmp_path, first_format):
    original = FORMAT_1 / "ben.packet" if first_format else shutil.copy(packet, tmp_path / "original")
    (other := tmp_path / "other").write_bytes(original.read_bytes()[::-1])
    with open_packet(shutil.copyfile(original, packet)) as opened:
        recording = opened.open_clip(opened.contents.clips[0]).recording
        before = recording.read(0, 4000)
        shutil.copy(other, tmp_path / "download").replace(packet)
        assert (recording.read(0, 4000) == before).all()
    with open_packet(shutil.copyfile(original, packet)) as opened:
        recording = opened.open_clip(opened.contents.clips[0]).recording
        packet.write_bytes(other.read_bytes() + b"longer")
        with pytest.raises(CuratorError, match="written over"):
            recording.read(0, 4000)


def test_a_bad_packet_is_refused_with_its_cause(curator, packet):
    def refusal(name="ben"):
        return curator("review", "--as", name, packet, status=1).err

    whole, members = packet.read_bytes(), members_of(packet)
    assert "made for ben, not for cy" in refusal("cy")
    for data, cause in ((whole[:50_000], "cut short"), (b"", "not a packet"), (b"{}", "verdicts import")):
        packet.write_bytes(data)
        assert cause in refusal()
    index = data_of(members[INDEX])
    for contents, cause in (
        (members[INDEX].replace(b'"format":2', b'"format":3'), "Upgrade"),
        (members[INDEX].replace(b'"id":"c', b'"id":"../c'), "damaged"),
        (json.dumps(index | {"clips": index["clips"][:1] * 5001}), "at most 5000"),
        (b"[" * 100_000, "damaged"),
        (b" " * 30_000_001, "over 30 MB"),
    ):
        rezip(packet, members | {INDEX: contents})
        assert cause in refusal()
    for compression, cause in ((zipfile.ZIP_DEFLATED, "zipped anew"), (zipfile.ZIP_BZIP2, "unusual")):
        rezip(packet, members, compression)
        assert cause in refusal()


def test_changed_audio_is_left_out_and_nothing_is_unpacked(packet, tmp_path):
    members = members_of(packet)
    one, another, _ = (name for name in members if name.endswith(".mp3"))
    rezip(packet, members | {one: members[another], "../escaped": b"x"})
    before = {*tmp_path.rglob("*"), *tmp_path.parent.glob("escaped")}
    with packet_assignment(packet, "ben") as assignment:
        assert len(assignment.plan) == 2
        assert "checksum" in assignment.failures[0].cause
    added = {*tmp_path.rglob("*"), *tmp_path.parent.glob("escaped")} - before
    assert {path.suffix for path in added} <= {".lock"}


def test_a_packet_of_the_first_format_still_opens(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    (clip,) = clips_in_packet(tmp_path / "ben.packet")
    with packet_assignment(tmp_path / "ben.packet", "ben") as assignment:
        opened = assignment.open_clip(clip)
        assert (opened.recording.read(0, 4000) == noise(0.25, "tiny")).all()
        assert (opened.screening.whisper_seconds, assignment.answers[clip].failed) == (0.25, ("whisper",))


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.GNUTYPE_SPARSE, tarfile.XHDTYPE])
def test_the_first_format_holds_plain_files_only(tmp_path, kind):
    member = tarfile.TarInfo("packet.json")
    member.type = kind
    with tarfile.open(tmp_path / "ben.packet", "w", format=tarfile.USTAR_FORMAT) as tar:
        tar.addfile(member, io.BytesIO())
    with pytest.raises(CuratorError, match="not a plain file"):
        clips_in_packet(tmp_path / "ben.packet")


@pytest.fixture(scope="module")
def both_formats(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    project = ProjectFolder.create(folder / "project")
    screened_clip(project.root, "tiny.wav")
    return [pack(project, folder / "ben.zip", "ben").path, shutil.copy(FORMAT_1 / "ben.packet", folder / "ben.packet")]


def sound_of(path):
    with open_packet(path) as packet:
        for info in packet.clips.values():
            packet.check(info)
        return [packet.open_clip(info).recording.read(0, 4000).tolist() for info in packet.clips.values()]


@given(st.integers(0, 1), st.data())
def test_damage_anywhere_gives_a_message_or_the_same_audio(both_formats, which, data):
    original = both_formats[which]
    damaged = bytearray(original.read_bytes())
    # Most bytes are sound, which one checksum covers. The zip's directory is at its end.
    telling = [at for at, byte in enumerate(damaged) if byte and not 600 < at < 8500] if which else range(-400, 0)
    for at in data.draw(st.lists(st.sampled_from(telling), min_size=1, max_size=3)):
        damaged[at] = data.draw(st.sampled_from(b'0919-"{[a\0\xff'))
    (path := original.with_name("damaged")).write_bytes(damaged)
    try:
        assert sound_of(path) == sound_of(original)
    except CuratorError as error:
        assert error.hint
