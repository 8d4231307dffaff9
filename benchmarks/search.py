"""Search against the stand-in: a plan over several days, kills at random moments, and a catalog of 100,000 sources.

Usage: python -m benchmarks.search [plan] [kills] [large]
"""

import json
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

from sqlalchemy import delete

from benchmarks.harness import CURATOR, measure, report, scratch
from curator.catalog import searches
from curator.catalog.schema.search import quota_ledger
from curator.catalog.videos import Finding
from curator.demo.standin import StandIn
from curator.project import ProjectFolder
from curator.search.hits import store_videos
from curator.search.plan import Search
from curator.search.queries import Query
from curator.youtube.videos import Video
from tests.search.support import overlapping_world, rows, snapshot, upload
from tests.standin import point_at

SOURCES = 100_000
KILLS = 20


def new_project(root: Path, standin: StandIn) -> ProjectFolder:
    ProjectFolder.create(root)
    point_at(root, standin)
    project = ProjectFolder(root)
    standin.uploads.clear()
    standin.requests.clear()
    for video in overlapping_world(project.settings.languages, 600):
        standin.add(video)
    new_day(project, standin)
    return project


def new_day(project: ProjectFolder, standin: StandIn) -> None:
    standin.api.spent.clear()
    with project.writing() as db:
        db.execute(delete(quota_ledger))


def plan(folder: Path, standin: StandIn) -> None:
    project, days = new_project(folder / "plan", standin), []
    while not days or days[-1]["queries_left"]:
        days.append(json.loads(measure(*CURATOR, "-C", project.root, "search", "--json").out))
        if len(days) == 1:
            languages = len(rows(project.root, "SELECT DISTINCT language FROM searches"))
        new_day(project, standin)
    calls = [json.dumps(each, sort_keys=True) for each in standin.asked("search")]
    repeats = len(calls) - len(set(calls))
    channels = len({video.channel_id for video in standin.uploads.values() if video.seconds > 1})
    report("Languages searched on the first day", str(languages), "7", languages == 7)
    report("Calls on each day", f"{[day['calls'] for day in days]}, {repeats} repeated", "none repeated", not repeats)
    report("Channels found", f"{sum(day['people'] for day in days)} of {channels}")


def kills(folder: Path, standin: StandIn) -> None:
    root = new_project(folder / "killed", standin).root
    undisturbed = shutil.copytree(root, folder / "undisturbed")
    standin.api.quota["search"] = 1000
    for each in (root, undisturbed):
        settings = each / "curator.toml"
        settings.write_text(settings.read_text("utf-8").replace("calls_a_day = 100", "calls_a_day = 1000"), "utf-8")
    measure(*CURATOR, "-C", undisturbed, "search")
    chance, begun, killed = random.Random(0), threading.Event(), 0
    standin.on_request = lambda request: begun.set()
    for _ in range(KILLS):
        begun.clear()
        with subprocess.Popen([*CURATOR, "-C", root, "search"], stderr=subprocess.DEVNULL) as process:
            begun.wait(10)
            time.sleep(chance.uniform(0, 0.1))
            process.kill()
        killed += process.returncode != 0
    measure(*CURATOR, "-C", root, "search")
    standin.api.quota["search"] = 100
    same = snapshot(root) == snapshot(undisturbed)
    report(f"`search` after {killed} kills", "the same catalog" if same else "differs", "the same catalog", same)


def large(folder: Path, standin: StandIn) -> None:
    project = new_project(folder / "large", standin)
    earlier = [upload(90_000_000 + number, channel=f"Earlier {number // 5}") for number in range(SOURCES)]
    finding = Finding("api", "CC-BY-4.0", "a benchmark value")
    with project.writing() as db:
        for start in range(0, SOURCES, 500):
            videos = {
                each.id: Video.of_id(
                    each.id, creator=each.channel, channel_id=each.channel_id, seconds=600, finding=finding
                )
                for each in earlier[start : start + 500]
            }
            language = list(project.settings.languages)[start // 500 % 7]
            store_videos(db, project.settings, videos, language, from_api=True)
            search_id = Search(Query("api", language, f"earlier {start}"), calls=10).save(db)
            searches.record_hits(db, search_id, {video.key: rank for rank, video in enumerate(videos.values())})
    empty = ProjectFolder.create(folder / "empty").root
    point_at(empty, standin)
    timed("A day's 100 calls, empty catalog", empty, "search")
    standin.api.spent.clear()
    timed("A day's 100 calls, 100,000 sources", project.root, "search")
    timed("`search --dry-run`, 100,000 sources", project.root, "search", "--dry-run")
    timed("`query search-yield`, 100,000 sources", project.root, "query", "search-yield")
    for video in earlier:
        standin.add(video)
    timed("`refresh`, 100,000 sources", project.root, "refresh")


def timed(name: str, root: Path, *arguments: str) -> None:
    run = measure(*CURATOR, "-C", root, *arguments)
    report(name, f"{run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    with scratch() as workplace, StandIn() as server:
        os.environ["YOUTUBE_API_KEY"] = server.api.key
        for check in (plan, kills, large):
            if check.__name__ in sys.argv[1:] or not sys.argv[1:]:
                check(workplace, server)
