import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest

import curator
from curator import BatchError, CuratorError, Project, settings
from curator.demo.synthesis import SoundSpec, recording
from tests.intake.recordings import speechlike
from tests.support import judge, put_clip

PAGE = Path(__file__).parents[2] / "docs" / "python.md"

# As on macOS and Windows, and with a floor that short clips reach.
PRELUDE = """
import multiprocessing, pathlib
from curator import settings
multiprocessing.set_start_method("spawn")
settings.TEMPLATE = pathlib.Path("short.toml")
"""


def test_the_documented_example_runs_under_spawn_beside_a_users_own_baseline(tmp_path):
    names = [f"{number}.webm" for number in range(3)]
    for name in names:
        (tmp_path / name).write_bytes(recording(SoundSpec(name, "fr", 8)))
    (tmp_path / "clips.csv").write_text("file,language,license,person\n" + "".join(f"{n},fr,CC0,{n}\n" for n in names))
    for auditor in ("ana", "ben"):
        (tmp_path / f"{auditor}.csv").write_text("clip,verdict\n" + "".join(f"{name},valid\n" for name in names))
    (tmp_path / "short.toml").write_text(settings.template_with({"clean": 1}, 2), "utf-8")
    (tmp_path / "baseline.py").write_text("raise SystemExit('my own script')")
    (tmp_path / "example.py").write_text(PRELUDE + re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))[0])
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    states, *utterances = done.stdout.splitlines()
    assert states.count("'accepted'") == 3
    assert utterances and all(re.fullmatch(r"fr p\w+ [1-9]\d+", line) for line in utterances)
    assert (tmp_path / "corpus/releases/1.0/baseline/__main__.py").is_file()


def test_every_public_name_loads_and_every_call_is_documented():
    assert all(getattr(curator, name).__name__ == name for name in curator.__all__)
    page = PAGE.read_text("utf-8")
    assert [name for name in vars(Project) if not name.startswith("_") and f"{name}(" not in page] == []


def test_a_bad_item_raises_after_the_rest_is_done(root, tmp_path, caplog, capsys):
    project = Project(root)
    (tmp_path / "empty.wav").touch()
    with caplog.at_level(logging.INFO), pytest.raises(BatchError) as raised:
        project.add(tmp_path / "empty.wav", speechlike(tmp_path / "a.wav", 3), language="French", person="Ana")
    assert [Path(failure.name).name for failure in raised.value.failures] == ["empty.wav"]
    assert [(clip.name, clip.language) for clip in project.clips(language="fr", state="pending")] == [("a.wav", "fr")]
    assert "no licence" in caplog.text
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "call",
    [
        lambda project: Project(project.path / "nowhere"),
        lambda project: Project.create(project.path),
        lambda project: project.clips(state="good"),
        lambda project: project.clip("nothing.wav"),
        lambda project: project.add("nothing.wav", language="fr"),
        lambda project: project.import_verdicts("nothing.csv", auditor="ana"),
        lambda project: project.export("1.0"),
        lambda project: curator.Release(project.path),
    ],
)
def test_a_mistake_raises_the_packages_own_error(root, call):
    with pytest.raises(CuratorError):
        call(Project(root))


def test_a_first_verdict_stays_hidden_and_a_dispute_can_be_settled(root):
    project, clip = Project(root), put_clip(root, "a.wav")
    judge(root, clip, "ana", "invalid")
    assert project.verdicts("a.wav") == []
    judge(root, clip, "ben")
    assert [verdict.decision for verdict in project.verdicts("a.wav")] == ["invalid", "valid"]
    project.add_auditor("Cy")
    assert project.adjudicate("a.wav", auditor="CY", accept=True, reason="It is clean.").state == "accepted"
