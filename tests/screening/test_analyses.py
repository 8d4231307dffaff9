"""The frame that analyses run in: what reruns, what is skipped, and what stays still."""

import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from curator.errors import CuratorError
from curator.models.hub import ModelUnavailable
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.screening import stage
from curator.screening.analyses import ANALYSES
from curator.screening.analysis import Analysis, Result
from curator.screening.background import BackgroundScreening
from curator.screening.results import Flag, Screening
from curator.screening.stored import pin_proposal, read_screening
from tests.review.fakes import approve, cut_out, start_review
from tests.screening.sounds import pcm, tune, whisper
from tests.support import edit_settings, is_alive, put_clip, put_screening


def _hear_a_guest(recording, earlier, model):
    return Result(flags=[Flag(kind="second_voice", start=10, end=20, listen_at=15, strength=1)])


GUEST = Analysis("guest", 1, Result, _hear_a_guest, needs=("whisper",))


def screening_of(root, clip_id):
    with ProjectFolder(root).reading() as db:
        return read_screening(db, clip_id)


def test_a_new_analysis_runs_alone_and_changes_the_proposal(cli, root, add_analysis):
    put_clip(root, "a.wav", samples=pcm(whisper(30)))
    assert cli("screen", "--json").json()["cuts"] == []
    for name in ("whisper", "quality", "copies"):
        add_analysis(replace(ANALYSES[name], run=lambda *_: pytest.fail("it ran again")))
    add_analysis(GUEST)
    found = cli("screen", "--json").json()
    assert [cut["reason"] for cut in found["cuts"]] == ["second_voice"]
    assert found["checks"] == found["proposal_checks"] == ["whisper", "quality", "copies", "guest"]
    assert stage.screen(ProjectFolder(root)).clip_ids == ()


def test_a_new_version_also_reruns_those_that_need_it(root, add_analysis):
    clip_id, project = put_clip(root, "a.wav"), ProjectFolder(root)
    stage.screen(project)
    for name, due in [("quality", ["quality"]), ("whisper", ["whisper", "quality", "copies"])]:
        add_analysis(replace(ANALYSES[name], version=99))
        with project.reading() as db:
            assert stage.due_analyses(db, None, ["whisper", "quality", "copies"]) == {clip_id: due}


def test_a_missing_model_is_named_once_and_a_later_run_adds_its_check(cli, root, add_analysis):
    def offline(reporter):
        raise ModelUnavailable("There is no network.", "Connect.")

    for seed in (0, 1):
        put_clip(root, f"{seed}.wav", samples=pcm(whisper(21, seed)))
    add_analysis(replace(GUEST, model=offline))
    run = cli("screen", "--json")
    assert run.err.count("Skipped the guest check: There is no network. Connect.") == 1
    assert ["guest" in clip["checks"] for clip in run.json_lines()] == [False, False]
    add_analysis(replace(GUEST, model=lambda reporter: "found"))
    run = cli("screen", "--json")
    assert "guest check" not in run.err
    assert ["guest" in clip["checks"] for clip in run.json_lines()] == [True, True]


def test_a_proposal_that_an_auditor_has_had_stays_and_later_findings_are_flags(root, add_analysis):
    clip_id, project = put_clip(root, "a.wav", samples=pcm(np.r_[whisper(30), tune(10)])), ProjectFolder(root)
    stage.screen(project)
    shown = screening_of(root, clip_id)
    with project.writing() as db:
        pin_proposal(db, clip_id, shown)
        pin_proposal(db, clip_id, shown.model_copy(update={"keep": ((0, 1),)}))
    add_analysis(GUEST)
    stage.screen(project)
    later = screening_of(root, clip_id)
    assert (later.keep, later.cuts, later.proposal_checks) == (shown.keep, shown.cuts, shown.proposal_checks)
    assert "second_voice" in [flag.kind for flag in later.flags]


def test_a_later_check_changes_the_proposal_until_someone_gives_a_verdict(cli, root, add_analysis):
    put_clip(root, "a.wav", samples=pcm(whisper(30)))
    cli("screen")
    ana = start_review(root, "ana")
    cut_out(ana, (0, RATE))
    add_analysis(GUEST)
    assert [cut["reason"] for cut in cli("screen", "--json").json()["cuts"]] == ["second_voice"]
    bens = approve(start_review(root, "ben"))
    with pytest.raises(CuratorError, match="new proposal"):
        approve(ana)
    ana.skip()
    ana.skip()
    anas = approve(ana)
    assert (anas.proposed, anas.excluded) == (bens.proposed, ((0, RATE), *bens.excluded))


def test_a_missing_model_is_named_only_where_it_could_change_something(cli, root):
    clip_id = put_clip(root, "a.wav", samples=pcm(whisper(5)))
    (root / "sheet.csv").write_text(f"clip,verdict,keep\n{clip_id},valid,proposed\n")
    for arguments, times in [
        (["verdicts", "import", root / "sheet.csv", "--as", "ana"], 1),
        (["verdicts", "import", root / "sheet.csv", "--as", "ben"], 0),
        (["cuts", "export", clip_id, root / "cuts.txt"], 0),
        (["status"], 0),
        (["export", "1.0", "--dry-run"], 1),
    ]:
        assert cli(*arguments, status=None).err.count("Skipped the voice check") == times, arguments


def test_the_setting_gives_whole_clips(cli, root):
    put_clip(root, "a.wav", samples=pcm(np.r_[tune(10), whisper(10)]))
    assert cli("screen", "--json").json()["cuts"][0]["reason"] == "music"
    edit_settings(root, "propose_cuts = true", "propose_cuts = false")
    found = cli("screen", "--json").json()
    assert (found["keep"], found["cuts"]) == ([[0, 20]], [])


@pytest.mark.parametrize(
    ("filed", "heard", "flagged"),
    [("fr", "it", True), ("fr", "fr", False), ("fr", None, False), ("zh-hant", "zh", False), ("cmn", "zh", False)],
)
def test_a_clip_filed_under_another_language_is_flagged_and_keeps_its_audio(cli, root, filed, heard, flagged):
    clip_id = put_clip(root, "a.wav", language=filed)
    put_screening(root, clip_id, Screening(seconds=3, whisper_seconds=3, heard_language=heard))
    found = cli("screen", "--json").json()
    assert [flag["kind"] for flag in found["flags"]] == ["misfiled"] * flagged
    assert found["keep"] == [[0, 3]]


def wait_for(background, *clip_ids):
    deadline = time.monotonic() + 120
    while background.waiting.intersection(clip_ids):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_screening_in_the_background_gives_way_names_failures_and_leaves_no_process(root, monkeypatch):
    (root / "curator.py").write_text("raise SystemExit")  # a user's own file must not be taken for the package
    monkeypatch.chdir(root)
    first, missing, later = (put_clip(root, f"{name}.wav") for name in ("first", "missing", "later"))
    project = ProjectFolder(root)
    project.store.remove(missing)
    before = set(psutil.Process().children(recursive=True))
    with BackgroundScreening(project) as background:
        background.add([first, missing])
        assert background.waiting == {first, missing}
        wait_for(background, first)
        assert screening_of(root, first).has_proposal
        assert screening_of(root, later) is None
        background.add([first, later])
        wait_for(background, missing, later)
        started = set(psutil.Process().children(recursive=True)) - before
        assert max(process.nice() for process in started) >= 15
    assert screening_of(root, later)
    assert list(background.failures) == [missing]
    deadline = time.monotonic() + 30
    while any(is_alive(process) for process in started):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_nobody_waits_for_a_background_run_that_has_died(root):
    clip_id = put_clip(root, "a.wav")
    with BackgroundScreening(ProjectFolder(root)) as background:
        (root / "curator.toml").write_text("not TOML")
        background.add([clip_id])
        wait_for(background, clip_id)
        assert "stopped early" in background.failures[clip_id].cause
