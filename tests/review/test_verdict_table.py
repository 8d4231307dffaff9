import pytest

from curator.catalog import tombstones
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from tests.review.fakes import clip_row, sit, stored_verdicts
from tests.support import edit_settings, judge, put_clip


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
    assert (clip.state, clip.language, clip.approved) == ("accepted", "fr", [[RATE, 3 * RATE]])


def test_a_table_can_answer_a_reopened_clip_only_on_purpose_and_its_exclusions_remain(root, clips, bring):
    sit(root, "ana")[0].exclude([(0, RATE)])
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
        tombstones.bury(db, "c000000000000")
    assert "1 withdrawn" in bring("clip,verdict\nc000000000000,valid\na.wav,valid\n")


def test_an_empty_name_is_refused(clips, bring):
    assert "not a name" in bring("clip,verdict\na.wav,valid\n", " ", status=1)
