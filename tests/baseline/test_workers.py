import os
import signal
import time
from functools import partial

import pytest

from baseline import workers
from baseline.errors import BaselineError
from baseline.workers import Task, local_pool, narrowed, run_tasks


def fail():
    raise BaselineError("One cell failed.", "Mend it.")


def test_a_failed_task_is_reported_after_the_rest_are_done(tmp_path):
    tasks = [Task(fail, cost=9), *(Task((tmp_path / name).touch) for name in "abc")]
    with pytest.raises(BaselineError, match=r"One cell failed\. Mend it"), local_pool(1) as pool:
        run_tasks(pool, "Training", tasks)
    assert len(list(tmp_path.iterdir())) == 3


def test_a_killed_worker_gives_a_message():
    with pytest.raises(BaselineError, match="finished work is kept"), local_pool(1) as pool:
        run_tasks(pool, "Training", [Task(partial(signal.raise_signal, signal.SIGKILL))])


def halfway_until(ticks, released):
    ticks.write_bytes(b".")
    while not released.exists():
        time.sleep(0.01)


def test_a_lone_task_shows_its_share_and_the_time_left(tmp_path, monkeypatch):
    lines = []

    def hear(line):
        lines.append(line)
        if "50%" in line or len(lines) > 100:
            (tmp_path / "released").touch()

    monkeypatch.setattr(workers, "say", hear)
    monkeypatch.setattr(workers, "LOG_EVERY_SECONDS", 0)
    task = Task(partial(halfway_until, tmp_path / "ticks", tmp_path / "released"), ticks=tmp_path / "ticks", steps=2)
    with local_pool(1) as pool:
        run_tasks(pool, "Training", [task])
    assert any(line.startswith("Training: 0 of 1, 50%, about ") for line in lines)
    assert lines[-1] == "Training: 1 of 1"


def test_no_pool_is_larger_than_windows_allows(monkeypatch):
    monkeypatch.setattr(workers, "core_count", lambda: 128)
    with local_pool() as pool:
        assert pool._max_workers == 61


def pid_after_a_moment(_):
    time.sleep(0.02)
    return os.getpid()


def test_heavy_work_stays_in_two_processes_however_many_cores_there_are():
    with local_pool(8) as pool, narrowed(pool) as narrow:
        assert len(set(narrow.map(pid_after_a_moment, range(8)))) <= 2
