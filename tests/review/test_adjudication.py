import pytest

from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.adjudication import find_dispute, sign
from curator.review.adjudication_session import AdjudicationSession
from curator.rules.spans import RATE
from tests.review.fakes import clip_row, stored_verdicts
from tests.support import judge, put_clip


@pytest.fixture
def dispute(root, cli):
    def dispute(decision="invalid", **details):
        clip = put_clip(root, "a.wav")
        judge(root, clip, "ana")
        judge(root, clip, "ben", decision, **details)
        cli("auditors", "add", "cy")
        return clip

    return dispute


def test_both_auditors_must_sign_the_same(root, cli, dispute):
    clip = dispute(failed=("clean",), note="rain")
    before = stored_verdicts(root)
    assert "until ben signs" in cli("adjudicate", "a.wav", "--as", "Ana", "--accept", "--reason", "faint").err
    cli("adjudicate", "a.wav", "--as", "ben", "--reject", "--reason", "loud")
    assert clip_row(root, clip).state == "disputed"
    rows = [line.split()[2:] for line in cli("adjudicate", "--as", "ben", "--list").out.splitlines()[1:]]
    assert rows[1:3] == [["ben", "invalid", "en", "clean;", "rain"], ["ana", "signed", "accept", "en", "faint"]]
    cli("adjudicate", "a.wav", "--as", "ben", "--accept", "--reason", "faint after all")
    assert (clip_row(root, clip).state, clip_row(root, clip).adjudicated) == ("accepted", True)
    assert stored_verdicts(root) == before


def test_a_third_person_settles_it_alone_and_can_think_again(root, cli, dispute):
    clip = dispute()
    for ruling, state in (("--accept", "accepted"), ("--reject", "rejected")):
        cli("adjudicate", clip, "--as", "cy", ruling, "--reason", "heard it")
        assert clip_row(root, clip).state == state
    assert "No clip is in dispute" in cli("adjudicate", "--as", "cy").err


def test_a_mistyped_name_does_not_settle_ones_own_dispute(root, cli, dispute):
    clip = dispute()
    for name in ("anna", "Ana Lima"):
        assert "auditors add" in cli("adjudicate", clip, "--as", name, "--accept", "--reason", "mine", status=1).err
        assert "auditors add" in cli("review", "--as", name, status=1).err
    assert clip_row(root, clip).state == "disputed"


def test_two_languages_need_a_choice(root, cli, dispute):
    clip = dispute("valid", language="cy")
    signing = ("adjudicate", clip, "--as", "cy", "--accept", "--reason", "Welsh")
    assert "different languages" in cli(*signing, status=1).err
    cli(*signing, "--language", "Welsh")
    assert clip_row(root, clip).language == "cy"


def test_the_floor_holds(root, cli, dispute):
    clip = dispute("valid", excluded=((0, 2 * RATE),))
    assert "under the floor" in cli("adjudicate", clip, "--as", "cy", "--accept", "--reason", "fine", status=1).err
    assert clip_row(root, clip).state == "disputed"


def test_a_decision_needs_a_reason(cli, dispute):
    clip = dispute()
    cli("adjudicate", clip, "--as", "cy", "--accept", status=2)
    assert "needs a reason" in cli("adjudicate", clip, "--as", "cy", "--accept", "--reason", " ", status=1).err


def test_nobody_signs_verdicts_that_they_have_not_seen(root, dispute):
    clip, project = dispute(), ProjectFolder(root)
    seen = find_dispute(project, clip)
    judge(root, clip, "ben", "invalid", note="a second voice too")
    with pytest.raises(CuratorError, match="A verdict changed"):
        sign(project, seen, "cy", True, "fine")


@pytest.mark.parametrize("signers", [["cy"], ["ana", "ben"]])
def test_what_a_signer_cut_stays_cut_whoever_settles_it(root, cli, dispute, signers):
    clip, project = dispute(), ProjectFolder(root)
    sign(project, find_dispute(project, clip), "ana", True, "but for the start", excluded=[(0, RATE)])
    session = AdjudicationSession(project, signers[-1], [clip])
    session.move()
    with pytest.raises(CuratorError, match="stays cut"):
        session.set_cuts("the restoring", ())
    for signer in signers:
        cli("adjudicate", clip, "--as", signer, "--accept", "--reason", "fine")
    assert clip_row(root, clip).approved == ((RATE, 3 * RATE),)
