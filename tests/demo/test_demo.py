"""The demo is run once, as a user would type it."""

import json
import shlex
import shutil
import subprocess
from collections import Counter

import pytest

from curator.demo.synthesis import GREETING_SECONDS, INTRO_SECONDS
from tests.support import CURATOR


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="the demo's voices come from espeak-ng")
def test_the_demo_goes_from_a_search_to_scores_and_leaves_clips_to_review(curator, tmp_path):
    folder = tmp_path / "my demo 演示"
    run = subprocess.run([*CURATOR, "demo", folder], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    assert "synthetic" in run.stderr.splitlines()[0] and "synthetic" in run.stderr.splitlines()[-2]

    clips = curator("-C", folder, "list", "--json").json_lines()
    assert Counter(clip["state"] for clip in clips) == {"accepted": 21, "rejected": 3, "disputed": 1, "pending": 3}
    assert len(curator("-C", folder, "query", "filtered-videos", "--json").json_lines()) == 4

    release = folder / "releases" / "demo"
    curator("verify", release)
    datasheet = (release / "DATASHEET.md").read_text("utf-8")
    assert "synthetic" in datasheet and "42 were scripted" in datasheet
    rows = [json.loads(line) for line in (release / "manifest.jsonl").read_text("utf-8").splitlines()]
    assert {row["clip"] for row in rows} == {clip["id"] for clip in clips if clip["state"] == "accepted"}
    assert len({(row["language"], row["split"]) for row in rows}) == 7 * 3
    assert len({(row["person"], row["split"]) for row in rows}) == len({row["person"] for row in rows})
    assert min(row["start"] for row in rows) > INTRO_SECONDS + GREETING_SECONDS - 1
    assert (folder / "friend.zip").stat().st_size
    (scores,) = release.glob("scores/*/scores.json")
    assert scores.with_name("confusion.png").exists() and "UAR" in run.stdout

    _, *command = shlex.split(run.stdout.splitlines()[-1])
    assert command == ["-C", str(folder), "review", "--as", "me"]
    assert "needs a terminal" in curator(*command, status=1).err  # said only when clips are waiting


def test_the_demo_refuses_a_folder_in_use(root, curator):
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    assert "not empty" in curator("demo", root, status=1).err
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before
