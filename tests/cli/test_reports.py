from curator.rules.spans import RATE
from tests.support import judge, put_clip

TITLE = "[ASMR] [/b] \x1b[2J 耳语"


def accepted(root, name, language, person, **details):
    clip = put_clip(root, name, language, person)
    judge(root, clip, "a"), judge(root, clip, "b", **details)
    return clip


def test_status_counts_accepted_people_and_approved_time(root, cli):
    accepted(root, "1.wav", "fr", "Ana")
    accepted(root, "2.wav", "fr", "ana ", excluded=((RATE, 2 * RATE),))
    put_clip(root, "3.wav", "fr", "Bea")
    report = cli("status", "--json").json()
    french = report["languages"]["fr"]
    assert (french["accepted"], french["pending"], french["people"], french["seconds"]) == (2, 1, 1, 5)
    assert report["disk_bytes"]["audio"] == 3 * (44 + 3 * 2 * RATE)
    shown = cli("status")
    assert "1 of 4" in shown.out
    assert f"`curator -C {root} screen`" in shown.err


def test_list_filters_and_keeps_titles_as_text(root, cli):
    clip = put_clip(root, "1.wav", "zh", "Ana", title=TITLE)
    accepted(root, "2.wav", "fr", "Bea")
    row = cli("list", "--json", "--state", "PENDING").json()
    assert (row["id"], row["name"], row["language"], row["seconds"], row["title"]) == (clip, "1.wav", "zh", 3, TITLE)
    assert cli("list", "--json", "--person", "bea").json()["name"] == "2.wav"
    assert "[ASMR] [/b] \ufffd[2J 耳语" in cli("list", "--language", "Chinese").out


def test_every_saved_report_runs(root, cli):
    accepted(root, "1.wav", "fr", "Ana"), accepted(root, "2.wav", "fr", "Bea")
    reports = cli("query", "--json").json_lines()
    assert all(report["question"].endswith("?") and cli("query", report["name"]).out for report in reports)
    assert cli("query", "speakers", "--json").json()["effective_people"] == 2
    assert "Did you mean `speakers`?" in cli("query", "speaker", status=1).err


def test_people_are_named_merged_and_unmerged(root, cli):
    def persons():
        return [clip["person"] for clip in cli("list", "--json").json_lines()]

    for name in ("Ana", "Bea", "Cam"):
        put_clip(root, f"{name}.wav", person=name)
    ana, bea, cam = persons()
    cli("people", "name", "bea", "Beatriz")
    assert "already called" in cli("people", "name", "Cam", "ANA", status=1).err
    cli("people", "merge", "Beatriz", "Cam")
    cli("people", "merge", "Ana", cam)
    cli("people", "merge", "Cam", "Ana")
    assert persons() == [ana] * 3
    assert cli("people", "--json").json()["merged"] == sorted([bea, cam])
    cli("people", "unmerge", "Cam")
    assert persons() == [ana, ana, cam]
    cli("people", "unmerge", "Ana")
    assert persons() == [ana, bea, cam]
    assert "Beatriz" in cli("people", "list").out


def test_a_clip_with_no_person_can_be_assigned(root, cli):
    put_clip(root, "-o9xKq3LmZ0", person=None, key="youtube:-o9xKq3LmZ0")
    assert cli("list", "--json").json()["person"] is None
    cli("people", "assign", "Ana", "-o9xKq3LmZ0")
    assert cli("list", "--json").json()["person"] == cli("people", "list", "--json").json()["id"]
