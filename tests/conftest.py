import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest
from click.testing import CliRunner
from hypothesis import settings

from curator.cli.main import main
from curator.project import ProjectFolder
from tests.support import edit_settings

pytest_plugins = ["tests.standin"]

# Set here so that session fixtures and subprocesses have it too. A test about a model takes `allow_models`.
os.environ["CURATOR_SKIP_CHECKS"] = "language,voice"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_curator(*arguments, status=0, input=None):
    """Run the command line in this process. A traceback, or another exit status, fails the test."""
    result = CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)
    assert status is None or result.exit_code == status, result.output
    return Run(result.exit_code, result.stdout, result.stderr)


@pytest.fixture(scope="session")
def curator():
    return run_curator


@pytest.fixture(autouse=True)
def no_real_api_key(monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY", raising=False)


@pytest.fixture(autouse=True)
def own_user_cache(tmp_path, monkeypatch):
    """A withdrawal also locks and clears the user's cache, which must not be the real one."""
    for module in ("baseline.cache", "curator.release.caches"):
        monkeypatch.setattr(f"{module}.user_cache_path", lambda name: tmp_path / "user-cache")


@pytest.fixture
def allow_models(monkeypatch):
    """Let screening use the models of the named checks: `allow_models("voice")`."""
    return lambda *names: monkeypatch.setenv("CURATOR_SKIP_CHECKS", ",".join({"language", "voice"} - set(names)))


@pytest.fixture(scope="session")
def empty_project(tmp_path_factory):
    """Made once, since the migrations take longer than most tests."""
    folder = tmp_path_factory.mktemp("empty") / "project"
    ProjectFolder.create(folder)
    edit_settings(folder, "min_seconds = 120", "min_seconds = 2")
    return ProjectFolder(folder).root


@pytest.fixture
def root(empty_project, tmp_path):
    """A new project's folder, with the floor lowered to 2 s so that clips can be short."""
    return shutil.copytree(empty_project, tmp_path / "project")


@pytest.fixture
def cli(root):
    """Run a command in the `root` project."""
    return lambda *arguments, **options: run_curator("-C", root, *arguments, **options)


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture
def dask_cluster(tmp_path):
    """A real `dask scheduler` and two workers on loopback."""
    distributed = pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    processes = []

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", str(port))
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path))
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()
