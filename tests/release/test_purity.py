import shutil

import pytest

from benchmarks.release_purity import Scenario, coverage
from curator.release.purity.estimate import estimate
from curator.release.purity.measure import judged_excerpts
from curator.release.schema import PurityRow
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, Verdict
from tests.release.corpora import bare_clip, cells_of, in_samples, untidy


def row(sampled_from, *excerpts):
    nothing = {"checks": [], "proposal_checks": [], "cut_as_proposed": {}, "cut_by_auditors": 0, "suspect": {}}
    return PurityRow(clip="c", language="en", seconds=0, sampled_from=sampled_from, excerpts=excerpts, **nothing)


def test_a_long_clip_counts_by_its_length_and_not_by_its_excerpts():
    found = estimate([row(900, (5, 5), (5, 0)), row(100, (5, 0), (5, 0)), row(0)])
    assert (found.share, found.clips, found.sampled_from) == (pytest.approx(0.45), 2, 1000)
    assert found.low < 0.15 and found.high > 0.8


def test_clean_excerpts_leave_room_for_faults_unless_all_was_heard():
    assert estimate([row(600, *[(5, 0)] * 5)] * 10).high == pytest.approx(0.069, abs=0.002)
    assert str(estimate([row(60, (60, 3))])) == "5.0% (5.0% to 5.0%)"
    assert estimate([row(0)]) is None


def test_an_excerpt_counts_once_two_have_heard_it_or_cut_it():
    both, one, cut_early, skipped = sampled = in_samples((0, 5), (20, 25), (40, 45), (60, 65))
    given = {"clip_id": "c", "decision": Decision.VALID, "language": "en", "audio_sha256": "", "rubric": {}}
    given |= {"sampled": sampled, "proposed": in_samples((0, 90))}
    glimpse = (skipped[0], skipped[0] + RATE)
    ana = Verdict(auditor="ana", heard=(both, one, glimpse), excluded=in_samples((30, 50)), **given)
    bea = Verdict(auditor="bea", heard=(both, cut_early, skipped), **given)
    assert judged_excerpts(bare_clip("c", 100 * RATE), {"ana": [ana], "bea": [bea]}) == (90 * RATE, [both, cut_early])


def test_the_interval_covers_the_planted_share_in_about_95_of_100_corpora():
    assert 0.92 <= coverage(Scenario(clips=12, share=0.1, fault_seconds=8, clustered=True), runs=150) < 1


@pytest.fixture(scope="module")
def exported(screened_template, curator, tmp_path_factory):
    root = shutil.copytree(screened_template, tmp_path_factory.mktemp("purity") / "project")
    cuts = [(0, 4, "music"), (20, 23, "other_language"), (30, 32, "voiced")]
    sampled = in_samples((5, 10), (35, 40))
    own = in_samples((0, 4), (6, 7), (20, 23))  # they cut a second, and restore the voiced speech
    untidy(root, "untidy.wav", "Una", 40, cuts, excluded=own, sampled=sampled, heard=sampled)
    return curator("-C", root, "export", "1.0").out, (root / "releases/1.0/DATASHEET.md").read_text("utf-8")


def test_the_datasheet_and_export_give_the_cuts_the_doubts_and_the_share(exported):
    printed, datasheet = exported
    _, excerpts, cuts, doubts, checks = (cells_of(part) for part in datasheet.split("### "))
    assert "| Language | Recorded | Another language | Music | By the auditors |" in datasheet
    assert cuts[:2] == [["English (en)", "62.0", "3.0", "4.0", "1.5"], ["French (fr)", "22.0", "0.0", "0.0", "0.5"]]
    assert doubts[0][:2] == ["English (en)", "2.0"]
    assert excerpts[0][:4] == ["English (en)", "1 of 5", "2", "0:10"] and excerpts[0][4].startswith("10.0% (")
    assert excerpts[1][4] == "not measured"
    assert (checks[0][1], checks[0][-1]) == ("5", "1")
    assert "3.0 s (3.6% of what was recorded) was cut because Whisper took it for another language" in datasheet
    assert "The language check did not run on 8 clips" in datasheet
    for words in (excerpts[0][4], "another language", "can flatter a Whisper baseline", "language (not on 8 clips)"):
        assert words in printed


def test_with_no_excerpt_on_record_the_datasheet_claims_no_purity(release):
    datasheet = (release / "DATASHEET.md").read_text("utf-8")
    assert "Purity was not measured" in datasheet
    assert datasheet.index("They are no promise") < datasheet.index("no music or noise")
