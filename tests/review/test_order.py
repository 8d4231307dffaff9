"""An auditor may answer one clip in a packet, on the screen and in a table. No order may lose a cut of theirs."""

import json
import os
from contextlib import contextmanager
from itertools import permutations

import pytest

from curator.review.packets.assignment import packet_assignment
from curator.review.packets.importing import MAX_ANSWERS_ON_A_CLIP
from curator.review.session import ReviewSession
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision
from tests.review.fakes import (
    approve,
    clip_row,
    cut_out,
    measured,
    screened_clip,
    start_review,
    stored_verdicts,
)
from tests.support import edit_settings, judge, noise, put_screening

CUT = 4 * RATE, 5 * RATE


@pytest.fixture
def clip(root):
    """8 s, whose first second the machine cuts and ana keeps."""
    clip = screened_clip(root, "a.wav", samples=noise(8, "a"), cuts=[(0, 1, "music")])
    judge(root, clip, "ana")
    return clip


@pytest.fixture
def ben(root, cli, clip, tmp_path):
    class Ben:
        returned = tmp_path / "ben.verdicts.json"

        @contextmanager
        def in_packet(self):
            with packet_assignment(tmp_path / "ben.zip", "ben") as assignment:
                session = ReviewSession(assignment)
                session.revisit(clip)
                yield session

        def on_screen(self):
            session = start_review(root, "ben")
            session.revisit(clip)
            return session

        def sends_file(self, **options):
            return cli("verdicts", "import", self.returned, "--as", "ben", **options).err

        def sends_row(self, verdict="valid", keep="", exclude="", saved=None):
            path = tmp_path / "ben.csv"
            path.write_text(f"clip,verdict,keep,exclude\na.wav,{verdict},{keep},{exclude}\n")
            if saved:
                os.utime(path, (saved, saved))
            return cli("verdicts", "import", path, "--as", "ben").err

    cli("packet", "--for", "ben", tmp_path / "ben.zip")
    return Ben()


def approved(root, clip):
    return [(start / RATE, end / RATE) for start, end in clip_row(root, clip).approved]


@pytest.mark.parametrize("file_first", [False, True])
@pytest.mark.parametrize("keep", ["", "all", "proposed"])
def test_no_row_lifts_a_cut_from_a_packet(root, clip, ben, keep, file_first):
    with ben.in_packet() as session:
        cut_out(session, CUT)
        approve(session)
    for send in [lambda: ben.sends_row(keep=keep), ben.sends_file][:: -1 if file_first else 1] * 2:
        send()
    assert approved(root, clip) == [(1, 4), (5, 8)]


@pytest.mark.parametrize("file_first", [False, True])
def test_a_cut_in_a_packet_counts_even_if_its_verdict_came_in_a_table(root, clip, ben, file_first):
    with ben.in_packet() as session:
        cut_out(session, CUT)
    for send in [ben.sends_row, ben.sends_file][:: -1 if file_first else 1] * 2:
        send()
    assert approved(root, clip) == [(0, 4), (5, 8)]
    ben.on_screen().reset_cuts()
    ben.sends_file()
    assert approved(root, clip) == [(0, 8)]


def test_a_cut_with_no_verdict_answers_nothing_and_the_packet_can_still_lift_it(root, clip, ben):
    with ben.in_packet() as session:
        cut_out(session, CUT)
        assert "Recorded 0 verdicts" in ben.sends_file()
        on_screen = start_review(root, "ben").open
        assert (on_screen.verdict, on_screen.marks.excluded) == (None, ((0, RATE), CUT))
        session.undo()
        approve(session)
    ben.sends_file()
    assert approved(root, clip) == [(1, 8)]


@pytest.mark.parametrize("file_first", [False, True])
def test_the_screen_lifts_a_cut_from_a_packet_only_once_it_has_shown_it(root, clip, ben, file_first):
    with ben.in_packet() as session:
        cut_out(session, CUT)
        approve(session)
    for send in [lambda: approve(ben.on_screen()), ben.sends_file][:: -1 if file_first else 1]:
        send()
    assert approved(root, clip) == [(1, 4), (5, 8)]
    ben.on_screen().reset_cuts()
    assert approved(root, clip) == [(1, 8)]


@pytest.mark.parametrize("in_table", [False, True])
def test_a_packet_lifts_no_cut_that_it_did_not_show(root, clip, ben, in_table):
    if in_table:
        ben.sends_row(exclude="4-5")
    else:
        cut_out(session := ben.on_screen(), CUT)
        approve(session)
    with ben.in_packet() as session:
        session.set_cuts("the restoring", ())
        approve(session)
    ben.sends_file()
    assert approved(root, clip) == [(0, 4), (5, 8)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("new_criteria", [False, True])
def test_a_verdict_from_another_browser_lifts_no_cut_of_the_first(root, cli, clip, ben, order, new_criteria):
    with ben.in_packet() as session:
        cut_out(session, CUT)
        approve(session)
    first = ben.returned.rename(ben.returned.with_name("first.json"))
    if new_criteria:
        edit_settings(root, "version = 1", "version = 2")
        judge(root, clip, "ana")
        cli("packet", "--for", "ben", first.with_name("ben.zip"))
    with ben.in_packet() as session:
        approve(session)
        session.undo()
        cut_out(session, (7 * RATE, 8 * RATE))
        approve(session)
        session.revisit(clip)
        session.set_cuts("the restoring", ())
    for path in [first, ben.returned][::order]:
        cli("verdicts", "import", path, "--as", "ben")
    assert approved(root, clip) == [(0, 4), (5, 8)]
    ben.on_screen().reset_cuts()
    assert approved(root, clip) == [(1, 8)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("continued", [False, True])
def test_going_back_to_the_first_browser_lifts_no_cut_of_the_second(root, cli, clip, ben, order, continued):
    with ben.in_packet() as session:
        cut_out(session, (7 * RATE, 8 * RATE))
        approve(session)
    in_first = ben.returned.read_bytes()
    if not continued:
        ben.returned.unlink()
    with ben.in_packet() as session:
        cut_out(session, CUT)
        if not continued:
            approve(session)
    second = ben.returned.rename(ben.returned.with_name("second.json"))
    ben.returned.write_bytes(in_first)
    with ben.in_packet() as session:
        session.set_cuts("the restoring", ())
    for path in [second, ben.returned][::order]:
        cli("verdicts", "import", path, "--as", "ben")
    assert approved(root, clip) == [(0, 4), (5, 7 if continued else 8)]  # all that the second one showed as cut


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_cut_can_be_restored_once_the_two_browsers_work_is_joined(root, cli, clip, ben, order):
    with ben.in_packet() as session:
        cut_out(session, CUT)
        approve(session)
    first = ben.returned.rename(ben.returned.with_name("first.json"))
    with ben.in_packet() as session:
        approve(session)
    second = ben.returned.rename(ben.returned.with_name("second.json"))
    files = [json.loads(path.read_text()) for path in (first, second)]
    ben.returned.write_text(json.dumps(files[0] | {"verdicts": [*files[0]["verdicts"], *files[1]["verdicts"]]}))
    with ben.in_packet() as session:
        cut_out(session, CUT)  # as the page does when it joins them
        session.set_cuts("the restoring", ())
    for place in order:
        cli("verdicts", "import", [first, second, ben.returned][place], "--as", "ben")
    assert approved(root, clip) == [(0, 8)]


@pytest.mark.parametrize("judged", [False, True])
def test_keeping_the_proposal_lifts_no_cut_from_the_screen(root, clip, ben, judged):
    cut_out(session := ben.on_screen(), CUT)
    if judged:
        approve(session)
    ben.sends_row(keep="proposed", exclude="7-end")
    ben.sends_row(keep="proposed")
    assert approved(root, clip) == [(1, 4), (5, 8)]


def test_a_sheet_from_before_a_verdict_on_the_screen_does_not_overturn_it(root, clip, ben):
    ben.on_screen().decide(Decision.INVALID)
    assert "Passed over 1 row" in ben.sends_row(saved=1e9)
    assert stored_verdicts(root)[-1].decision == "invalid"


def test_a_growing_sheet_does_not_bring_back_a_verdict_that_its_author_has_changed(root, clip, ben):
    approve(ben.on_screen())
    assert "already on record" in ben.sends_row()
    ben.on_screen().decide(Decision.INVALID)
    assert "Passed over 1 row" in ben.sends_row(saved=4e9)


def test_a_file_with_too_many_verdicts_on_a_clip_names_it(root, clip, ben):
    with ben.in_packet() as session:
        approve(session)
    returned = json.loads(ben.returned.read_text())
    many = [returned["verdicts"][0] | {"uid": str(number)} for number in range(MAX_ANSWERS_ON_A_CLIP + 1)]
    ben.returned.write_text(json.dumps(returned | {"verdicts": many}))
    assert "over 1,000 answers" in ben.sends_file(status=1)
    assert len(stored_verdicts(root)) == 1


def test_which_proposals_are_held_still_does_not_tell_which_rows_were_valid(root, cli, tmp_path):
    clips = [screened_clip(root, name, cuts=[(0, 0.5, "music")]) for name in ("a.wav", "b.wav")]
    (tmp_path / "ana.csv").write_text("clip,verdict,keep\na.wav,valid,proposed\nb.wav,invalid,\n")
    cli("verdicts", "import", tmp_path / "ana.csv", "--as", "ana")
    for clip in clips:
        put_screening(root, clip, measured(3, cuts=[(0, 1, "music")]))  # by a later model
    first, second = cli("screen", "--json").json_lines()
    assert first["keep"] == second["keep"]


def test_too_little_kept_is_explained_until_a_cut_is_restored(root, cli, clip, ben):
    edit_settings(root, "min_seconds = 2", "min_seconds = 7.5")
    assert "1 valid clip keeps under" in ben.sends_row(keep="proposed")
    listed = cli("adjudicate", "--as", "ben", "--list")
    assert "only 0:07 is left" in " ".join(listed.out.split())
    assert "min_seconds" in listed.err
    ben.on_screen().set_cuts("the restoring", ())
    assert approved(root, clip) == [(0, 8)]
