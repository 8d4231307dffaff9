import os
import subprocess
import sys

import pytest

from curator.project import ProjectFolder
from tests.support import CURATOR, judge, put_clip

HEAVY = {"alembic", "googleapiclient", "matplotlib", "numpy", "onnxruntime", "scipy", "textual", "torch", "yt_dlp"}


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "curator", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_and_status_load_nothing_heavy(root):
    assert not modules_loaded_by("--help") & (HEAVY | {"sqlalchemy", "pydantic", "rich"})
    loaded = modules_loaded_by("-C", root, "status")
    assert "sqlalchemy" in loaded and not loaded & HEAVY


def test_doctor_loads_no_model_runtime(root, allow_models):
    allow_models("language", "voice")
    assert modules_loaded_by("-C", root, "doctor") & (HEAVY | {"ctranslate2", "transformers"}) == {"numpy"}


@pytest.mark.parametrize(("typed", "offered"), [("curator ex", "export"), ("curator query spe", "speakers")])
def test_the_shell_completes(typed, offered):
    asked = {"_CURATOR_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert (
        subprocess.run(CURATOR, env=os.environ | asked, capture_output=True, text=True).stdout == f"plain,{offered}\n"
    )


def test_a_mistyped_command_gets_the_nearest(curator):
    assert "Did you mean `export`?" in curator("exprot", status=2).err


def test_the_project_is_found_from_a_folder_inside_it(root, curator, monkeypatch):
    monkeypatch.chdir(root / "audio")
    curator("status")
    monkeypatch.chdir(root.parent)
    assert "curator init" in curator("status", status=1).err


def test_init_never_overwrites(root, curator):
    put_clip(root, "a.wav")
    assert "already a project" in curator("init", root, status=1).err
    (root / "curator.toml").unlink()
    curator("init", root)
    assert curator("-C", root, "list", "--json").json()["name"] == "a.wav"


def test_doctor_passes_a_sound_project(root, cli):
    judge(root, put_clip(root, "a.wav"), "a")
    assert "1 clip, all there" in cli("doctor").out


def test_doctor_says_which_models_are_at_hand(cli, monkeypatch, tmp_path):
    assert "turns the voice check off" in cli("doctor").out
    monkeypatch.delenv("CURATOR_SKIP_CHECKS")
    for variable in "CURATOR_VOICE_MODEL", "CURATOR_LANGUAGE_MODEL":
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    report = " ".join(cli("doctor").out.split())
    assert "Not at hand yet: CAM++" in report and "openai/whisper-base" in report


def test_doctor_tries_a_decode(cli, monkeypatch):
    monkeypatch.setattr("curator.audio.decode.RESAMPLER", "filter_that_this_build_lacks=1")
    assert "fails on a test recording" in cli("doctor", status=1).out


def test_doctor_names_each_fault_with_its_remedy(root, cli, monkeypatch, standin):
    clip = put_clip(root, "a.wav")
    os.truncate(ProjectFolder(root).store.path(clip), 1000)
    monkeypatch.setenv("PATH", str(root))
    monkeypatch.setenv("YOUTUBE_API_KEY", "a-wrong-key")
    report = cli("doctor", status=1).out
    assert "FAULT ffmpeg" in report and "install ffmpeg" in report
    assert f"cut short: {clip}" in report
    assert "note  API key" in report and "a-wrong-key" not in report
    (root / "catalog.db").write_bytes(b"garbage" * 1000)
    assert "backups/" in cli("doctor", status=1).out
