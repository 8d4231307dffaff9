import gzip
import io
import json
import shutil
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, update

from curator.catalog import tombstones
from curator.catalog.clips import update_clip
from curator.catalog.schema.corpus import project as project_table
from curator.catalog.schema.corpus import sources
from curator.errors import CuratorError
from curator.progress import Failures
from curator.project import ProjectFolder
from curator.review.packets import packet as packets
from curator.review.packets.assignment import packet_assignment
from curator.review.packets.returned import read_returned
from curator.review.session import ReviewSession
from curator.rules.verdicts import Decision
from tests.review.fakes import (
    clip_row,
    screened_clip,
    start_review,
    stored_verdicts,
)
from tests.support import edit_settings, judge, noise, put_clip

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture
def packet(root, cli, tmp_path):
    for name, language in (("a.wav", "en"), ("b.wav", "fr"), ("c.wav", "fr")):
        judge(root, screened_clip(root, name, language=language), "ana", note="only ana knows")
    cli("packet", "--for", "Ben", tmp_path / "ben.packet")
    return tmp_path / "ben.packet"


@pytest.fixture
def bring_back(cli, tmp_path):
    def bring_back(path=tmp_path / "ben.verdicts.json", name="ben", **options):
        return cli("verdicts", "import", path, "--as", name, **options).err

    return bring_back


def answer(packet, *decisions):
    with packet_assignment(packet, "ben", (), Failures()) as assignment:
        session, judged = ReviewSession(assignment), []
        session.advance()
        for decision in decisions:
            judged.append(session.open.info.id)
            session.undo() if decision == "undo" else session.decide(Decision(decision), even_unheard=True)
    return judged


def members_of(packet):
    with tarfile.open(packet) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def repack(packet, members, **header):
    with tarfile.open(packet, "w", format=tarfile.USTAR_FORMAT) as tar:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(data), header.get("type", tarfile.REGTYPE)
            tar.addfile(member, io.BytesIO(data))


def test_a_packet_sounds_as_the_project_does_and_holds_no_verdict(root, packet):
    assert b"only ana knows" not in packet.read_bytes()
    at_home = start_review(root, "ben")
    with packet_assignment(packet, "ben", (), Failures()) as assignment:
        away = ReviewSession(assignment)
        away.advance()
        assert away.queue == at_home.queue
        assert vars(away.open.presentation) == vars(at_home.open.presentation)
        assert (away.open.clip.recording.read(0, 48_000) == at_home.open.clip.recording.read(0, 48_000)).all()


def test_returns_imported_twice_or_out_of_order_come_to_the_same(root, packet, bring_back, tmp_path):
    first = answer(packet, "invalid", "undo", "valid")[0]
    shutil.copy(tmp_path / "ben.verdicts.json", tmp_path / "early.json")
    second, third = answer(packet, "invalid", "unsure")
    assert "Recorded 5 verdicts" in bring_back()
    assert "Recorded 0 verdicts" in bring_back(tmp_path / "early.json")
    assert "Recorded 0 verdicts" in bring_back()
    assert [clip_row(root, clip).state for clip in (first, second, third)] == ["accepted", "disputed", "pending"]


def test_marks_are_kept_between_sessions_and_one_window_has_the_packet(packet):
    with packet_assignment(packet, "ben", ["French"], Failures()) as assignment:
        session = ReviewSession(assignment)
        session.advance()
        session.set_note("囁き")
        assert len(session.queue) == 2
        with pytest.raises(CuratorError, match="another window"):
            answer(packet)
    with packet_assignment(packet, "ben", (), Failures()) as assignment:
        assert assignment.recall(session.open.info)[1].note == "囁き"


def test_language_and_limit_bound_it(cli, packet):
    cli("packet", "--for", "ben", packet, "--language", "FR", "--limit", 1)
    assert [info.language for info in packets.Packet(packet).contents.clips] == ["fr"]
    assert "No clip waits for ana" in cli("packet", "--for", "ana", packet, status=1).err


def test_an_unscreened_clip_is_screened_for_it(root, cli, tmp_path):
    clip = put_clip(root, "new.wav")
    cli("packet", "--for", "ben", tmp_path / "ben.packet")
    assert f"measurements/{clip}.json" in members_of(tmp_path / "ben.packet")


def test_it_replaces_no_other_file_and_leaves_out_damaged_audio(root, cli, packet):
    assert "not a packet" in cli("packet", "--for", "ben", root / "catalog.db", status=1).err
    next((root / "audio").glob("*.wav")).write_bytes(b"gone")
    assert "missing or damaged" in cli("packet", "--for", "ben", packet, status=1).err
    assert len(packets.Packet(packet).clips) == 2


def test_another_projects_or_auditors_return_is_refused(root, packet, bring_back):
    answer(packet, "valid")
    assert "verdicts of ben, not of cy" in bring_back(name="cy", status=1)
    assert "ben.verdicts.json" in bring_back(packet, status=1)
    with ProjectFolder(root).writing() as db:
        db.execute(update(project_table).values(id="another"))
    assert "another project" in bring_back(status=1)
    assert len(stored_verdicts(root)) == 3


def test_other_audio_is_refused_and_a_withdrawn_clip_brings_nothing_back(root, packet, bring_back):
    replaced, withdrawn, kept = answer(packet, "valid", "valid", "valid")
    source_id = clip_row(root, withdrawn).source_id
    with ProjectFolder(root).writing() as db:
        update_clip(db, replaced, sha256="0" * 64)
        db.execute(delete(sources).where(sources.c.id == source_id))
        tombstones.bury(db, withdrawn)
    report = bring_back(status=1)
    assert "other audio" in report
    assert "1 withdrawn" in report
    assert [verdict.clip_id for verdict in stored_verdicts(root) if verdict.auditor == "ben"] == [kept]
    assert withdrawn.encode() not in (root / "catalog.db").read_bytes()


def test_a_return_under_older_criteria_accepts_nothing(root, packet, bring_back):
    (clip,) = answer(packet, "valid")
    edit_settings(root, "version = 1", "version = 2")
    judge(root, clip, "ana")
    assert "criteria have changed" in bring_back()
    assert clip_row(root, clip).state == "pending"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"auditor": "cy"}, "verdicts of cy"),
        ({"excluded": [[0, 10**30]]}, "outside the audio"),
        ({"language": "xx"}, "names `xx`"),
        ({"given_at": "yesterday"}, "damaged"),
        ({"decision": "accepted"}, "damaged"),
        ({"uid": None}, "no id"),
    ],
)
def test_a_changed_return_is_refused(root, packet, bring_back, tmp_path, change, cause):
    answer(packet, "valid")
    returned = json.loads((tmp_path / "ben.verdicts.json").read_text("utf-8"))
    returned["verdicts"] = [{key: value for key, value in (returned["verdicts"][0] | change).items() if value}]
    (tmp_path / "ben.verdicts.json").write_text(json.dumps(returned, indent=2), "utf-8-sig")
    assert cause in bring_back(status=1)
    assert len(stored_verdicts(root)) == 3


def test_a_bad_packet_is_refused_with_its_cause(curator, packet, tmp_path, monkeypatch):
    def refusal(name="ben"):
        return curator("review", "--as", name, packet, status=1).err

    whole, members = packet.read_bytes(), members_of(packet)
    assert "made for ben, not for cy" in refusal("cy")
    for data, cause in (
        (whole[:100_000], "damaged"),
        (gzip.compress(whole), "neither compressed"),
        (b"", "not a packet"),
    ):
        packet.write_bytes(data)
        assert cause in refusal()
    for kind in (tarfile.SYMTYPE, tarfile.GNUTYPE_SPARSE, tarfile.XHDTYPE):
        repack(packet, members, type=kind)
        assert "not a plain file" in refusal()
    for contents, cause in (
        (members["packet.json"].replace(b'"format":1', b'"format":2'), "Upgrade"),
        (members["packet.json"].replace(b'"id":"c', b'"id":"../c'), "damaged"),
        (b"[" * 100_000, "damaged"),
        (b" " * 30_000_001, "over 30 MB"),
    ):
        repack(packet, members | {"packet.json": contents})
        assert cause in refusal()
    packet.write_bytes(whole)
    monkeypatch.setattr(packets, "MAX_CLIPS", 2)
    assert "over 2 clips" in refusal()


def test_changed_audio_is_left_out_and_nothing_is_unpacked(packet, tmp_path, capsys):
    members = members_of(packet)
    name = next(iter(members))
    repack(packet, members | {name: members[name][:-2] + b"xx", "../escaped": b"x"})
    before = {*tmp_path.rglob("*"), *tmp_path.parent.glob("escaped")}
    with packet_assignment(packet, "ben", (), Failures()) as assignment:
        assert len(assignment.plan) == 2
    assert "checksum" in capsys.readouterr().err
    added = {*tmp_path.rglob("*"), *tmp_path.parent.glob("escaped")} - before
    assert {path.suffix for path in added} <= {".lock"}


def test_files_of_the_first_format_still_open(root, tmp_path, bring_back):
    clip = put_clip(root, "tiny.wav", samples=noise(0.25, "tiny"))
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    with packet_assignment(tmp_path / "ben.packet", "ben", (), Failures()) as assignment:
        opened = assignment.open_clip(clip)
        assert (opened.recording.read(0, 4000) == noise(0.25, "tiny")).all()
        assert (opened.screening.whisper_seconds, assignment.answers[clip].failed) == (0.25, ("whisper",))
    with ProjectFolder(root).writing() as db:
        db.execute(update(project_table).values(id="format-1"))
    bring_back()
    assert [(each.decision, each.note) for each in stored_verdicts(root)] == [("invalid", "scripted")]


@given(st.sampled_from(["ben.packet", "ben.verdicts.json"]), st.data())
def test_damage_anywhere_gives_a_message_or_the_same_audio(tmp_path_factory, name, data):
    damaged = bytearray((FORMAT_1 / name).read_bytes())
    telling = [at for at, byte in enumerate(damaged) if (byte and not 600 < at < 8500) or name != "ben.packet"]
    for at in data.draw(st.lists(st.sampled_from(telling), min_size=1, max_size=3)):
        damaged[at] = data.draw(st.sampled_from(b'0919-"{[a\0\xff'))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged)
    try:
        if name != "ben.packet":
            assert all(verdict.origin == "packet" for verdict in read_returned(path).verdicts)
            return
        packet = packets.Packet(path)
        for info in packet.clips.values():
            packet.check(info)
            assert (packet.open_clip(info).recording.read(0, 4000) == noise(0.25, "tiny")).all()
    except CuratorError as error:
        assert error.hint


def test_a_packet_of_another_name_holds_other_clips(root, cli, tmp_path):
    def pack(name, *options, auditor="ben", status=0):
        said = cli("packet", "--for", auditor, tmp_path / name, *options, status=status).err
        return said, set() if status else set(packets.Packet(tmp_path / name).clips)

    clips = {screened_clip(root, f"{number}.wav") for number in range(3)}
    first = pack("one.packet", "--limit", 2)[1]
    said, second = pack("two.packet")
    assert second == clips - first and "2 clips in one.packet" in said
    assert "No other clip waits" in pack("three.packet", status=1)[0]
    said, again = pack("one.packet")
    assert again == first and "repeats 2 clips" in said
    assert pack("cy.packet", auditor="cy")[1] == clips
    assert not any(clip in log.read_text() for clip in clips for log in (root / "cache" / "packets").iterdir())
    edit_settings(root, "version = 1", "version = 2")
    assert pack("three.packet")[1] == clips
