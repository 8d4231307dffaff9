import json
import shutil

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, update

from curator.catalog import tombstones
from curator.catalog.clips import update_clip
from curator.catalog.schema.corpus import project as project_table
from curator.catalog.schema.corpus import sources
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.adjudication import read_dispute
from curator.review.packets.returned import read_returned
from tests.review.fakes import clip_row, screened_clip, stored_verdicts
from tests.review.packets.support import FORMAT_1, answer
from tests.support import edit_settings, judge, noise, put_clip


def test_returns_imported_twice_or_out_of_order_come_to_the_same(root, packet, bring_back, tmp_path):
    first = answer(packet, "invalid", "undo", "valid")[0]
    shutil.copy(tmp_path / "ben.verdicts.json", tmp_path / "early.json")
    second, third = answer(packet, "invalid", "unsure")
    assert "Recorded 5 verdicts" in bring_back()
    assert "Recorded 0 verdicts" in bring_back(tmp_path / "early.json")
    assert "Recorded 0 verdicts" in bring_back()
    assert [clip_row(root, clip).state for clip in (first, second, third)] == ["accepted", "disputed", "pending"]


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
        tombstones.add_tombstone(db, withdrawn)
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


def test_a_changed_return_is_refused(root, packet, bring_back, tmp_path):
    answer(packet, "valid")
    returned = json.loads((tmp_path / "ben.verdicts.json").read_text("utf-8"))
    (verdict,) = returned["verdicts"]
    for change, cause in (
        ({"auditor": "cy"}, "verdicts of cy"),
        ({"excluded": [[0, 10**30]]}, "outside the audio"),
        ({"proposed": [[5, 1]]}, "outside the audio"),
        ({"language": "<b>"}, "names `<b>`"),
        ({"given_at": "yesterday"}, "damaged"),
        ({"given_at": None, "signed_at": verdict["given_at"]}, "no date"),
        ({"decision": "accepted"}, "damaged"),
        ({"uid": None}, "no id"),
        ({"note": "x" * 2001}, "over 2,000 characters"),
        ({"note": "\ud800"}, "damaged"),
        ({"heard": [[0, 1]] * 20_001}, "over 20,000"),
        ({"seconds_taken": float("nan")}, "damaged"),
    ):
        changed = {key: value for key, value in (verdict | change).items() if value}
        (tmp_path / "ben.verdicts.json").write_text(json.dumps(returned | {"verdicts": [changed]}), "utf-8-sig")
        assert cause in bring_back(status=1)
    assert len(stored_verdicts(root)) == 3


def test_signatures_count_once_for_their_signer_and_only_on_the_verdicts_that_they_saw(root, cli, bring_back, tmp_path):
    clip = screened_clip(root, "a.wav")
    judge(root, clip, "ana")
    judge(root, clip, "ben", "invalid")
    cli("adjudicate", clip, "--as", "ana", "--accept", "--reason", "One voice")
    project = ProjectFolder(root)
    signature = {
        "clip_id": clip,
        "audio_sha256": clip_row(root, clip).sha256,
        "dispute": read_dispute(project, clip).id,
    }
    signature |= {"uid": "1", "signed_at": "2027-01-01T10:00Z", "signer": "ben", "language": "en"}

    def send(status=0, **changes):
        signed = [signature | {"accept": True, "reason": "She is right"} | changes]
        returned = {"kind": "asmr-curator verdicts", "project": project.id, "auditor": "ben", "signatures": signed}
        (tmp_path / "ben.verdicts.json").write_text(json.dumps(returned))
        return bring_back(status=status), clip_row(root, clip).state

    for changes, cause in (
        ({"signer": "ana"}, "of ana"),
        ({"reason": " "}, "no reason"),
        ({"audio_sha256": "0"}, "other audio"),
        ({"excluded": [[-1, 5]]}, "outside"),
    ):
        assert cause in send(1, **changes)[0]
    said, state = send(uid="0", dispute="of other verdicts")
    assert "does not count" in said and state == "disputed"
    said, state = send()
    assert "1 signature" in said and state == "accepted"
    said, state = send(uid="earlier", signed_at="2027-01-01T09:00Z", accept=False)
    assert state == "accepted"
    assert "1 already on record" in send()[0]
    cli("verdicts", "retract", 2)
    assert clip_row(root, clip).state == "disputed"


def test_a_return_of_the_first_format_is_still_taken(root, bring_back):
    put_clip(root, "tiny.wav", samples=noise(0.25, "tiny"))
    with ProjectFolder(root).writing() as db:
        db.execute(update(project_table).values(id="format-1"))
    bring_back(FORMAT_1 / "ben.verdicts.json")
    assert [(each.decision, each.note, each.proposed) for each in stored_verdicts(root)] == [
        ("invalid", "scripted", None)
    ]


@given(st.data())
def test_damage_anywhere_gives_a_message_or_verdicts_of_a_packet(tmp_path_factory, data):
    damaged = bytearray((FORMAT_1 / "ben.verdicts.json").read_bytes())
    for at in data.draw(st.lists(st.integers(0, len(damaged) - 1), min_size=1, max_size=3)):
        damaged[at] = data.draw(st.sampled_from(b'0919-"{[a\0\xff'))
    (path := tmp_path_factory.getbasetemp() / "damaged.json").write_bytes(damaged)
    try:
        assert all(verdict.origin == "packet" for verdict in read_returned(path).verdicts)
    except CuratorError as error:
        assert error.hint
