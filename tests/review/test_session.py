import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import delete, insert, select

from curator.catalog.schema.corpus import clips as clips_table
from curator.catalog.schema.corpus import sources
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.listening import listening_of
from curator.review.project_assignment import ProjectAssignment
from curator.review.session import ReviewSession
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision
from tests.review.fakes import approve, clip_row, cut_out, screened_clip, start_review, stored_verdicts, untidy_clip
from tests.support import edit_settings, judge


@pytest.fixture
def clips(root):
    for number in range(3):
        screened_clip(root, f"{number}.wav")
    return start_review(root, "ana").queue


@pytest.mark.parametrize("assisted", [True, False])
def test_a_verdict_records_the_hints_what_was_heard_and_the_time(root, clips, assisted):
    session = start_review(root, "ana", assisted)
    session.listened(clips[0], [(0, 8000), (32_000, 36_000)])
    session._clock = lambda: 42
    approve(session)
    (verdict,) = stored_verdicts(root)
    assert (verdict.assisted, verdict.seconds_taken, verdict.heard) == (assisted, 42, ((0, 8000), (32_000, 36_000)))

    assert listening_of(ProjectFolder(root), clips).verdicts == 0
    judge(root, clips[0], "ben", origin="table")
    total = listening_of(ProjectFolder(root), clips)
    assert (total.verdicts, total.recorded, total.heard_seconds, total.clip_seconds) == (2, 1, 0.75, 3)


def test_marks_outlive_a_session_that_never_ended(root, clips):
    session = start_review(root, "ana")
    session.listened(clips[0], [(0, RATE)])
    session.set_note("a cough")
    cut_out(session, (0, 100))
    session.tick("clean")
    marks = start_review(root, "ana", assisted=False).open.marks
    assert (marks.note, marks.excluded, marks.failed, marks.heard) == ("a cough", ((0, 100),), ("clean",), ((0, RATE),))
    assert marks.assisted
    assert start_review(root, "ben").open.marks.note == ""


def test_undo_walks_back_through_verdicts_and_marks(root, clips):
    judge(root, clips[0], "ben")
    session = start_review(root, "ana")
    cut_out(session, (0, RATE))
    session.decide(Decision.INVALID)
    approve(session)
    session.undo()
    session.undo()
    assert (session.open.info.id, session.open.marks.excluded) == (clips[0], ((0, RATE),))
    assert clip_row(root, clips[0]).state == "pending"
    session.undo()
    with pytest.raises(CuratorError, match="nothing to undo"):
        session.undo()
    approve(session)
    assert clip_row(root, clips[0]).approved == ((0, 3 * RATE),)
    assert session.queue == clips[1:]


def test_a_change_in_a_later_session_can_exclude_but_not_accept(root, clips):
    for clip, decision in zip(clips, ["valid", "invalid"], strict=False):
        judge(root, clip, "ben")
        judge(root, clip, "ana", decision)
    session = start_review(root, "ana")
    session.revisit(clips[0])
    cut_out(session, (0, RATE))
    assert clip_row(root, clips[0]).approved == ((RATE, 3 * RATE),)
    session.revisit(clips[1])
    approve(session)
    assert clip_row(root, clips[1]).state == "disputed"
    assert [verdict.revised for verdict in stored_verdicts(root)[-2:]] == [True, True]


def test_saying_the_same_again_adds_nothing(root, clips):
    judge(root, clips[0], "ana")
    session = start_review(root, "ana")
    session.revisit(clips[0])
    approve(session)
    assert len(stored_verdicts(root)) == 1


def test_new_criteria_bring_valid_clips_back_and_stop_a_session_under_the_old(root, clips):
    session = start_review(root, "ana")
    approve(session)
    session.decide(Decision.INVALID)
    edit_settings(root, "[youtube]", '[criteria.close]\ntext = "Close to the microphone"\n[youtube]')
    assert set(start_review(root, "ana").queue) == {clips[0], clips[2]}
    with pytest.raises(CuratorError, match="criteria have changed"):
        approve(session)


def test_a_reopened_clip_keeps_its_marks(root, clips):
    judge(root, clips[0], "ana", excluded=((0, RATE),), language="fr", note="a jingle first")
    edit_settings(root, "version = 1", "version = 2")
    present = start_review(root, "ana").open
    assert (present.info.id, present.verdict) == (clips[0], None)
    assert (present.marks.excluded, present.marks.language, present.marks.note) == (
        ((0, RATE),),
        "fr",
        "a jingle first",
    )


def test_a_clip_that_is_withdrawn_or_has_no_audio_can_only_be_skipped(root, clips):
    ProjectFolder(root).store.path(clips[1]).unlink()
    session = start_review(root, "ana")
    session.listened(clips[0], [(0, RATE)])
    with ProjectFolder(root).writing() as db:
        db.execute(delete(sources).where(sources.c.id == clip_row(root, clips[0]).source_id))
    for cause in ("withdrawn", "audio is missing"):
        with pytest.raises(CuratorError, match=cause):
            approve(session)
        session.skip()
    assert session.open.info.id == clips[2]
    assert not stored_verdicts(root)


AUDITOR = """
import sys
from pathlib import Path
from curator.rules.verdicts import Decision
from tests.review.fakes import approve, start_review

session = start_review(Path(sys.argv[1]), sys.argv[2])
while session.open:
    if str(session.answered_now) == sys.argv[3]:
        sys.stdin.read()  # the kill is late
    clip_id = session.open.info.id
    approve(session)
    print(clip_id, flush=True)
"""


def test_two_auditors_at_once_lose_nothing_when_one_is_killed(root):
    first, project = screened_clip(root, "first.wav"), ProjectFolder(root)
    with project.writing() as db:
        model = dict(db.execute(select(clips_table)).one()._mapping)
        for number in range(2, 201):
            clip_id = f"c{number:012}"
            db.execute(insert(sources).values(id=number, key=f"file:{number}", kind="file", name=str(number)))
            db.execute(insert(clips_table).values(model | {"id": clip_id, "source_id": number}))
            project.store.path(clip_id).hardlink_to(project.store.path(first))

    def start(name, most=None):
        command = [sys.executable, "-c", AUDITOR, root, name, str(most)]
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes)

    def saved(name):
        return [verdict.clip_id for verdict in stored_verdicts(root) if verdict.auditor == name]

    with start("ana") as ana:
        for _ in range(2):
            with start("ben", most=80) as ben:
                shown = [ben.stdout.readline().strip() for _ in range(40)]
                ben.kill()
                shown += ben.stdout.read().split()
            assert ben.returncode == -signal.SIGKILL
            assert set(shown) <= set(saved("ben"))
        with start("ben") as ben:
            ben.communicate()
        ana.communicate()
    assert (ana.returncode, ben.returncode) == (0, 0)
    assert len(saved("ana")) == len(saved("ben")) == 200
    with project.reading() as db:
        assert db.scalars(select(clips_table.c.state)).all() == ["accepted"] * 200


def test_a_clip_that_is_still_being_screened_is_held_back(root, clips):
    unready = {clips[0], clips[2]}
    session = ReviewSession(ProjectAssignment(ProjectFolder(root), "ana"), unready=lambda: frozenset(unready))
    session.advance()
    assert approve(session).clip_id == clips[1]
    assert (session.open, session.has_newly_ready(), len(session.queue)) == (None, False, 2)
    unready.remove(clips[2])
    assert session.has_newly_ready()
    session.advance()
    assert session.open.info.id == clips[2]


def test_a_draft_carries_only_the_auditors_own_changes_to_another_proposal(root):
    untidy_clip(root)
    session = start_review(root, "ana")
    cut_out(session, (40 * RATE, 45 * RATE))
    assert start_review(root, "ana", assisted=False).open.marks.excluded == ((40 * RATE, 45 * RATE),)
    assert start_review(root, "ana").open.cuts == session.open.cuts


def test_clearing_goes_back_to_the_approved_proposal_even_when_it_is_hidden(root):
    clip = untidy_clip(root)
    first = start_review(root, "ana")
    proposal = first.open.marks.excluded
    cut_out(first, (40 * RATE, 45 * RATE))
    approve(first)
    session = start_review(root, "ana", assisted=False)
    session.revisit(clip)
    session.reset_cuts()
    assert stored_verdicts(root)[-1].excluded == proposal
