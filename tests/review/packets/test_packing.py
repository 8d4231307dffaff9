import gzip
import json
import shutil
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest

from curator import Project
from curator.catalog import packets
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.review.packets.assignment import packet_assignment
from curator.review.packets.packing import PACKET_LOCK, pack
from curator.review.packets.reading import open_packet
from curator.review.session import ReviewSession
from curator.rules.names import digest
from curator.rules.spans import RATE
from curator.screening.stored import read_screening, save_screening
from tests.review.fakes import clip_row, measured, screened_clip, start_review, untidy_clip
from tests.review.packets.support import clips_in_packet, data_of, members_of
from tests.support import edit_settings, judge, put_clip, put_voice


def test_a_packet_shows_and_sounds_as_the_project_does_in_under_30_mb_an_hour(root, cli, tmp_path):
    untidy_clip(root)
    cli("packet", "--for", "ben", tmp_path / "ben.packet")  # the name that the first release's manual gave it
    at_home = start_review(root, "ben").open
    assert (tmp_path / "ben.packet").stat().st_size * 3600 / 200 < 30e6
    with packet_assignment(tmp_path / "ben.packet", "ben") as assignment:
        session = ReviewSession(assignment)
        session.advance()
        assert (vars(session.open.presentation), session.open.marks) == (vars(at_home.presentation), at_home.marks)
        for start in (0, 575, 100 * RATE + 1, 199 * RATE):
            there, here = (each.clip.recording.read(start, start + RATE) for each in (session.open, at_home))
            assert np.corrcoef(there, here)[0, 1] > 0.9  # noise one sample off would give 0


def test_the_proposal_that_was_packed_is_the_other_auditors_too(root, cli, tmp_path):
    clip = screened_clip(root, "a.wav", cuts=[(0, 1, "music")])
    cli("packet", "--for", "ben", tmp_path / "ben.zip")
    with ProjectFolder(root).writing() as db:
        save_screening(db, clip_row(root, clip), measured(3, cuts=[(2, 3, "second_voice")]))
        assert read_screening(db, clip).keep == ((1, 3),)


def test_it_is_the_same_whatever_the_other_auditor_said_and_whoever_speaks(root, curator, tmp_path):
    clips = [screened_clip(root, f"{number}.wav", cuts=[(0, 1, "music")]) for number in range(2)]
    said = [{"note": "lovely", "excluded": ((0, 5),), "language": "ja"}, {"decision": "invalid", "failed": ("clean",)}]
    made = []
    for number, details in enumerate(said):
        copy = shutil.copytree(root, tmp_path / str(number) / "project")
        for clip in clips:
            judge(copy, clip, "ana", **details)
            put_voice(copy, clip, f"voice {number} {clip}")
        curator("-C", copy, "packet", "--for", "ben", copy.parent / "ben.zip")
        made.append((copy.parent / "ben.zip").read_bytes())
    assert made[0] == made[1]


def test_a_dispute_goes_to_its_auditors_and_to_a_third_person_only_on_request(root, cli, tmp_path):
    disputed, pending = screened_clip(root, "a.wav"), screened_clip(root, "b.wav")
    judge(root, disputed, "ana", note="in dispute")
    judge(root, disputed, "ben", "invalid")
    judge(root, pending, "ana", note="only ana knows")
    assert "1 clip and 1 dispute" in cli("packet", "--for", "ben", tmp_path / "ben.zip").err
    text = b"".join(members_of(tmp_path / "ben.zip").values())
    assert b"in dispute" in text and b"only ana knows" not in text
    with packet_assignment(tmp_path / "ben.zip", "ben") as assignment:
        assert assignment.plan == [pending]
    assert "auditors add" in cli("packet", "--for", "cy", tmp_path / "cy.zip", status=1).err
    cli("auditors", "add", "cy")
    for options, held in (([], pending), (["--disputes"], disputed)):
        cli("packet", "--for", "cy", tmp_path / "cy.zip", *options)
        assert clips_in_packet(tmp_path / "cy.zip") == {held}


def test_language_and_limit_bound_it(root, cli, packet):
    assert len(Project(root).packet(packet, auditor="ben", language="French").clip_ids) == 2
    cli("packet", "--for", "ben", packet, "--language", "FR", "--limit", 1)
    with open_packet(packet) as opened:
        assert [info.language for info in opened.clips.values()] == ["fr"]
    assert "No clip waits for ana" in cli("packet", "--for", "ana", packet, status=1).err


def test_an_unscreened_clip_is_screened_for_it(root, cli, tmp_path):
    clip = put_clip(root, "new.wav")
    cli("packet", "--for", "ben", tmp_path / "ben.zip")
    (data,) = (text for name, text in members_of(tmp_path / "ben.zip").items() if clip in name and name.endswith("js"))
    assert data_of(data)["marks"]["proposed"] is not None


def test_it_replaces_no_other_file_and_leaves_out_damaged_audio(root, cli, packet, tmp_path):
    with zipfile.ZipFile(tmp_path / "thesis.zip", "w") as archive:
        archive.writestr("thesis.tex", "Years of work")
    for other in (root / "catalog.db", tmp_path / "thesis.zip"):
        assert "not a packet" in cli("packet", "--for", "ben", other, status=1).err
    next((root / "audio").glob("*.wav")).write_bytes(b"gone")
    assert "missing or damaged" in cli("packet", "--for", "ben", packet, status=1).err
    assert len(clips_in_packet(packet)) == 2


def test_a_packet_of_another_name_holds_other_clips_even_with_the_cache_gone(root, cli, tmp_path):
    def write(name, *options, auditor="ben", status=0):
        shutil.rmtree(root / "cache", ignore_errors=True)
        said = cli("packet", "--for", auditor, tmp_path / name, *options, status=status).err
        return said, set() if status else clips_in_packet(tmp_path / name)

    clips = {screened_clip(root, f"{number}.wav") for number in range(3)}
    first = write("one.zip", "--limit", 2)[1]
    said, second = write("two.zip")
    assert second == clips - first and "2 clips in one.zip" in said
    assert "No other clip waits" in write("three.zip", status=1)[0]
    said, again = write("one.zip")
    assert again == first and "repeats 2 clips" in said
    assert write("cy.zip", auditor="cy")[1] == clips
    edit_settings(root, "version = 1", "version = 2")
    assert write("three.zip")[1] == clips


def test_the_first_releases_lists_of_sent_clips_are_taken_over(curator, tmp_path):
    old = shutil.copytree(Path(__file__).parents[2] / "catalog/format_1", tmp_path / "old")
    (old / "catalog.db").write_bytes(gzip.decompress((old / "catalog.db.gz").read_bytes()))
    upgraded = shutil.copytree(old, tmp_path / "upgraded")
    clip = curator("-C", upgraded, "list", "--json").json_lines()[5]["id"]
    rubric = ProjectFolder(upgraded).settings.rubric
    (old / "cache/packets").mkdir(parents=True)
    sent = {"packets": {"first.packet": {"rubric": rubric, "clips": [digest(clip), digest("withdrawn")]}}}
    (old / f"cache/packets/{digest('zoë')[:16]}.json").write_text(json.dumps(sent))
    (old / "cache/packets/damaged.json").write_text("{")
    with ProjectFolder(old).reading() as db:
        assert packets.packets_of(db, "zoë") == {(clip, packets.rubric_question(rubric)): "first.packet"}
        assert packets.packets_holding(db, clip) == [("first.packet", None)]


def test_two_writers_take_turns_and_hold_the_lock_that_a_withdrawal_takes(root, tmp_path):
    for number in range(2):
        screened_clip(root, f"{number}.wav")
    project = ProjectFolder(root)
    second = threading.Thread(target=pack, args=(ProjectFolder(root), tmp_path / "two.zip", "ben"))

    class Meddler(Reporter):
        def track(self, items, description, total):
            if description == "Packing":
                with pytest.raises(CuratorError), project.exclusive(PACKET_LOCK):
                    pass
                second.start()
                second.join(0.5)
                assert second.is_alive()
            return iter(items)

    pack(project, tmp_path / "one.zip", "ben", limit=1, reporter=Meddler())
    second.join()
    assert not clips_in_packet(tmp_path / "one.zip") & clips_in_packet(tmp_path / "two.zip")
