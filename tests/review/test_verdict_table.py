import os

import pytest

from curator.catalog import tombstones
from curator.project import ProjectFolder
from curator.rules.names import file_name_key
from curator.rules.spans import RATE
from curator.screening.results import Cut, Screening
from tests.review.fakes import clip_row, cut_out, start_review, stored_verdicts
from tests.support import edit_settings, judge, noise, put_clip, put_screening

CUTS = Cut(start=0, end=4, reason="music"), Cut(start=12, end=20, reason="voiced")
PROPOSAL = Screening(seconds=30, whisper_seconds=18, keep=((4, 12), (20, 30)), cuts=CUTS, proposal_checks=("whisper",))


@pytest.fixture
def clips(root):
    return [put_clip(root, name) for name in ("a.wav", "b.wav")]


@pytest.fixture
def bring(cli, tmp_path):
    def bring(text, name="ana", *more, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_text(text, encoding)
        return cli("verdicts", "import", tmp_path / "table.csv", "--as", name, *more, **options).err

    return bring


def said(root):
    return [(each.decision, each.failed, each.language, each.note) for each in stored_verdicts(root)]


def test_two_tables_decide(root, clips, bring):
    bring("clip,verdict\na.wav,valid\nb.wav,valid\n")
    assert clip_row(root, clips[0]).state == "pending"
    bring(f"clip,verdict\n{clips[0]},valid\nb.wav,invalid\n", "ben")
    assert [clip_row(root, clip).state for clip in clips] == ["accepted", "disputed"]


def test_ana_in_two_spellings_is_one_auditor(root, clips, bring):
    bring("clip,verdict\na.wav,valid\n", "Ana")
    bring("clip,verdict,note\na.wav,valid,again\n", "ana ")
    assert {verdict.auditor for verdict in stored_verdicts(root)} == {"ana"}
    assert clip_row(root, clips[0]).state == "pending"


def test_a_table_as_a_spreadsheet_saves_it(root, clips, bring):
    text = "My verdicts\n\nClip;Decision;Reasons;Language;Notes\n"
    text += "A.WAV;Yes;;French;très bien\n;;;;\nb.wav;NO;3, Single;FR;\n"
    bring(text, encoding="utf-16")
    assert said(root) == [("valid", (), "fr", "très bien"), ("invalid", ("single", "clean"), "fr", "")]


@pytest.mark.parametrize(
    ("reason", "failed", "note"),
    [
        ("Clean: no music or noise, and good quality", ("clean",), ""),
        ("female and 4", ("female", "whisper"), ""),
        ("a dog barks", (), "a dog barks"),
    ],
)
def test_a_reason_names_criteria_or_is_kept_as_words(root, clips, bring, reason, failed, note):
    bring(f'clip,verdict,reason\na.wav,invalid,"{reason}"\n')
    assert said(root) == [("invalid", failed, "en", note)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b.wav,x,,", "`x` is not a verdict"),
        ("b.wav,,clean,", "a reason but no verdict"),
        ("c.wav,valid,,", "No clip is called `c.wav`"),
        (",valid,,", "`clip` cell is empty"),
        ("b.wav,valid,,Klingon", "not one of this project's languages"),
        ("a.wav,invalid,,", "another verdict on line 2"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(root, clips, bring, row, cause):
    error = bring(f"clip,verdict,reason,language\na.wav,valid,,\n{row}\n", status=1)
    assert "line 3" in error
    assert cause in error
    assert not stored_verdicts(root)


def test_importing_again_changes_nothing(root, clips, bring):
    table = "clip,verdict\na.wav,valid\nb.wav,\n"
    assert "Recorded 1 verdict by ana; 1 blank." in bring(table)
    judge(root, clips[0], "ben")
    before = (root / "catalog.db").read_bytes()
    assert "Recorded 0 verdicts by ana; 1 already on record" in bring(table)
    assert (root / "catalog.db").read_bytes() == before


def test_an_old_row_does_not_undo_a_later_verdict_from_the_screen(root, clips, bring):
    bring("clip,verdict\na.wav,valid\n")
    judge(root, clips[0], "ana", "invalid")
    bring("clip,verdict\na.wav,valid\nb.wav,valid\n")
    judge(root, clips[0], "ben")
    assert clip_row(root, clips[0]).state == "disputed"


def test_a_changed_row_keeps_the_spans_and_language_from_the_screen(root, clips, bring):
    judge(root, clips[0], "ana", "unsure", excluded=((0, RATE),), language="fr", given_at="2999-01-01T00:00:00+00:00")
    bring("clip,verdict\na.wav,valid\n")
    judge(root, clips[0], "ben", language="fr")
    clip = clip_row(root, clips[0])
    assert (clip.state, clip.language, clip.approved) == ("accepted", "fr", ((RATE, 3 * RATE),))


def test_a_table_can_answer_a_reopened_clip_only_on_purpose_and_its_exclusions_remain(root, clips, bring):
    cut_out(start_review(root, "ana"), (0, RATE))
    table = "clip,verdict\na.wav,valid\nb.wav,valid\n"
    bring(table)
    edit_settings(root, "version = 1", "version = 2")
    assert "Passed over 2 rows" in bring(table)
    assert "Recorded 2 verdicts" in bring(table, "ana", "--rejudged")
    assert sorted(verdict.excluded for verdict in stored_verdicts(root)[2:]) == [(), ((0, RATE),)]


@pytest.mark.parametrize("video", ["-o9xKq3LmZ0", "12345678e10", "a_cDeFgHiJk"])
def test_an_awkward_id_finds_its_own_clip(root, bring, video):
    clip = put_clip(root, video, key=f"youtube:{video}")
    put_clip(root, video.swapcase(), key=f"youtube:{video.swapcase()}")
    bring(f"clip,verdict\n{video},valid\n")
    assert [verdict.clip_id for verdict in stored_verdicts(root)] == [clip]


def test_a_withdrawn_clip_is_passed_over(root, clips, bring):
    with ProjectFolder(root).writing() as db:
        tombstones.add_tombstone(db, "c000000000000")
    assert "1 withdrawn" in bring("clip,verdict\nc000000000000,valid\na.wav,valid\n")


def test_an_empty_name_is_refused(clips, bring):
    assert "not a name" in bring("clip,verdict\na.wav,valid\n", " ", status=1)


@pytest.mark.parametrize(
    ("keep", "exclude", "approved"),
    [
        ("", "", [(0, 30)]),
        ("ALL", "0:05-0:10", [(0, 5), (10, 30)]),
        ("proposed", "", [(4, 12), (20, 30)]),
        ("Proposed", "0:25-end", [(4, 12), (20, 25)]),
        ("0:02 - 0:08, 0:20–0:24", "none", [(2, 8), (20, 24)]),
        ("2-8;20-24", "3 to 4", [(2, 3), (4, 8), (20, 24)]),
        ("", "0:00-0:02,0:28-end", [(2, 28)]),
        ("-", "NA", [(0, 30)]),
        ("4.0-12.0; 20.0-30.0", "", [(4, 12), (20, 30)]),
    ],
)
def test_a_row_states_its_cut(root, bring, keep, exclude, approved):
    clip = put_clip(root, "long.wav", samples=noise(30, 1))
    put_screening(root, clip, PROPOSAL)
    for auditor in ("ana", "ben"):
        bring(f'clip,verdict,Keep,Exclude\nlong.wav,valid,"{keep}","{exclude}"\n', auditor)
    assert clip_row(root, clip).approved == tuple((start * RATE, end * RATE) for start, end in approved)


@pytest.mark.parametrize("cell", ["0:01-9:00", "the start", "0:02", "none", "0:02-0:01"])
def test_a_cut_that_cannot_be_read_is_named(root, clips, bring, cell):
    assert "line 2" in bring(f"clip,verdict,keep\na.wav,valid,{cell}\n", status=1)
    assert not stored_verdicts(root)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("exlude\na.wav,valid,0:00-0:01", "would be lost"),
        ("à garder\na.wav,valid,proposed", "would be lost"),
        ("exclude,note\na.wav,valid,0:00-0:01, 0:02-0:03", "lies outside `exclude`"),
        ("exclude\na.wav,valid,2-Jan", "made it a date"),
        ("exclude\na.wav,valid,1/2/2027", "made it a date"),
    ],
)
def test_a_cut_that_went_astray_stops_the_import(root, clips, bring, table, cause):
    assert cause in bring(f"clip,verdict,{table}\n", status=1)
    assert not stored_verdicts(root)


def test_a_row_that_is_only_prefilled_is_blank(clips, bring):
    assert "1 blank" in bring("clip,verdict,keep,exclude\na.wav,valid,all,none\nb.wav,,proposed,none\n")


def test_only_a_stated_cut_lifts_an_exclusion(root, clips, bring):
    judge(root, clips[0], "ben")
    bring("clip,verdict,exclude\na.wav,valid,0:00-0:01\n")
    bring("clip,verdict,note\na.wav,valid,a table without the column\n")
    assert clip_row(root, clips[0]).approved == ((RATE, 3 * RATE),)
    bring("clip,verdict,keep\na.wav,valid,all\n")
    assert clip_row(root, clips[0]).approved == ((0, 3 * RATE),)


def test_an_older_table_does_not_undo_a_newer_one(root, clips, cli, bring, tmp_path):
    old = tmp_path / "monday.csv"
    old.write_text("clip,verdict\na.wav,valid\nb.wav,valid\n")
    os.utime(old, (1e9, 1e9))
    bring("clip,verdict\na.wav,invalid\n")
    assert "Passed over 1 row" in cli("verdicts", "import", old, "--as", "ana").err
    assert [verdict.decision for verdict in stored_verdicts(root)] == ["invalid", "valid"]


def test_a_table_under_the_wrong_name_is_retracted(root, clips, cli, bring):
    anas = "clip,verdict\na.wav,valid\nb.wav,invalid\n"
    bring(anas)
    assert "also on record as the verdicts of ana" in bring(anas, "ben")
    bring("clip,verdict\na.wav,invalid\nb.wav,valid\n", "ben")
    assert cli("agreement", "--json").json()["overall"]["kappa"] == 1
    cli("verdicts", "retract", 2)
    assert cli("agreement", "--json").json()["overall"]["kappa"] == -1
    cli("verdicts", "retract", 3)
    assert {clip_row(root, clip).state for clip in clips} == {"pending"}
    assert [bool(each["retracted_at"]) for each in cli("verdicts", "imports", "--json").json_lines()] == [0, 1, 1]
    assert "no import 9" in cli("verdicts", "retract", 9, status=1).err


def test_two_similar_names_are_two_auditors_and_a_mistyped_one_can_be_removed(root, clips, cli, bring):
    table = "clip,verdict\na.wav,valid\n"
    bring(table), bring(table, "anna")
    assert clip_row(root, clips[0]).state == "accepted"
    assert "auditors add ben" in bring(table, "ben", status=1)
    cli("auditors", "remove", "Anna", "--yes")
    assert clip_row(root, clips[0]).state == "pending"
    assert "Recorded 1 verdict" in bring(table, "ben")


@pytest.mark.parametrize("typed", ["maria/a.wav", "{folder}/maria/a.wav", "..\\maria\\A.wav"])
def test_a_row_does_not_land_on_another_folders_file(root, clips, bring, typed):
    assert "another folder" in bring(f"clip,verdict\n{typed.format(folder=root.parent)},valid\n", status=1)


def test_a_name_that_a_withdrawn_file_had_too_needs_its_folder(root, clips, bring):
    with ProjectFolder(root).writing() as db:
        tombstones.add_tombstone(db, file_name_key("a.wav"))
    assert "a withdrawn file of that name" in bring("clip,verdict\na.wav,valid\n", status=1)
    assert "Recorded 1 verdict" in bring(f"clip,verdict\n{root.parent.name}/a.wav,valid\n")
