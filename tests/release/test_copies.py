"""What the verdicts on one clip do to the same sound in another."""

import pytest

from curator.rules.spans import RATE
from tests.release.corpora import accept, in_samples, rows_of, untidy
from tests.support import edit_settings, judge, noise, put_clip

SOUND = noise(20, "shared")


def shipped(cli, root, *names):
    printed = cli("export", "1.0").out
    rows = [rows_of(root / "releases/1.0", name) for name in names]
    return printed, *([(row["start"], row["start"] + row["seconds"]) for row in each] for each in rows)


def test_an_exclusion_in_a_copy_that_is_too_short_to_be_accepted_still_counts(screened, cli):
    edit_settings(screened, "min_seconds = 2", "min_seconds = 3")
    accept(screened, "original.wav", "en", "Una", SOUND)
    accept(screened, "short.wav", "en", "Someone Else", SOUND[: 8 * RATE] // 2, excluded=in_samples((0, 6)))
    printed, original = shipped(cli, screened, "original.wav")
    assert original == [(pytest.approx(6, abs=0.1), 20)]
    assert "an auditor excluded the same sound in a copy" in printed


@pytest.mark.parametrize(
    ("decisions", "ships"), [(["invalid", "invalid"], False), (["valid", "invalid"], False), (["invalid"], True)]
)
def test_a_rejection_keeps_its_sound_out_of_every_clip_once_two_have_decided(screened, cli, decisions, ships):
    accept(screened, "original.wav", "en", "Una", SOUND)
    twin = put_clip(screened, "twin.wav", "en", "Someone Else", SOUND, key="url:twin")
    for auditor, decision in zip(["ana", "bea"], decisions, strict=False):
        judge(screened, twin, auditor, decision)
    printed, original = shipped(cli, screened, "original.wav")
    assert bool(original) == ships
    assert (f"an auditor rejected the same sound in a copy: see {twin}" in printed) != ships


@pytest.mark.parametrize(
    ("reason", "note", "ships"),
    [
        ("Duplicate", "same as original.wav", True),
        ("duplicate", "and a man talks", False),
        ("clean", "copy", False),
        ("Same as above", "", False),
    ],
)
def test_a_rejection_as_a_duplicate_takes_only_its_cuts_from_the_original(screened, cli, reason, note, ships):
    accept(screened, "original.wav", "en", "Una", SOUND)
    twin = put_clip(screened, "twin.wav", "en", "Someone Else", SOUND, key="url:twin")
    judge(screened, twin, "ana", "invalid", note="duplicate", excluded=in_samples((0, 5)))
    (screened / "bea.csv").write_text(f"clip,verdict,reason,note\n{twin},invalid,{reason},{note}\n")
    cli("verdicts", "import", screened / "bea.csv", "--as", "bea")
    assert shipped(cli, screened, "original.wav", "twin.wav")[1:] == ([(5, 20)] * ships, [])


def test_the_reason_of_an_adjudication_counts_too(screened, cli):
    accept(screened, "original.wav", "en", "Una", SOUND)
    twin = put_clip(screened, "twin.wav", "en", "Someone Else", SOUND, key="url:twin")
    judge(screened, twin, "ana", "invalid", note="duplicate")
    judge(screened, twin, "bea")
    for reason, ships in (("music", False), ("duplicate", True)):
        for auditor in ("ana", "bea"):
            cli("adjudicate", twin, "--as", auditor, "--reject", "--reason", reason)
        assert ("original.wav" not in cli("export", "1.0", "--dry-run").out) == ships


def test_a_cut_that_was_only_proposed_in_a_copy_takes_nothing_from_the_original(screened, cli):
    untidy(screened, "original.wav", "Una", 20, [], SOUND, source={"published_at": "2024-01-01"})
    own = in_samples((0, 5), (10, 12))
    untidy(screened, "copy.wav", "Una", 20, [(0, 5, "second_voice")], SOUND, source={"key": "url:copy"}, excluded=own)
    assert shipped(cli, screened, "original.wav", "copy.wav")[1:] == ([(0, 10), (12, 20)], [])


def test_what_was_cut_from_the_original_does_not_ship_from_a_copy_that_missed_it(screened, cli):
    untidy(screened, "original.wav", "Una", 20, [(5, 10, "music")], SOUND, source={"published_at": "2024-01-01"})
    accept(screened, "copy.wav", "en", "Reuploader", SOUND, key="url:copy")
    assert shipped(cli, screened, "original.wav", "copy.wav")[1:] == ([(0, 5), (10, 20)], [])


def test_a_guest_who_was_cut_from_one_clip_ships_from_her_own(screened, cli):
    untidy(screened, "host.wav", "Host", 20, [(8, 20, "second_voice")], SOUND, source={"published_at": "2024-01-01"})
    untidy(screened, "guest.wav", "Guest", 20, [(0, 8, "second_voice")], SOUND, source={"key": "url:guest"})
    assert shipped(cli, screened, "host.wav", "guest.wav")[1:] == ([(0, 8)], [(8, 20)])
