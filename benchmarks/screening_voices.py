"""How well real whisperers are told apart: `python -m benchmarks.screening_voices [PART]...`.

The parts are `moving`, `sessions`, `guests`, `channels` and `many`.
The whisper is real, and the rooms are simulated. Set CURATOR_VOICE_MODEL where the speaker model can't be downloaded.
"""

import sys
from functools import cache
from itertools import combinations

import numpy as np

from benchmarks.harness import CURATOR, measure, report, scratch
from benchmarks.screening_audio import AUDIO, mixed, rows, unheard
from curator.audio.spectrum import Floats
from curator.catalog import clips, people, sources, voices
from curator.catalog.voices import PrintedClip
from curator.project import ProjectFolder
from curator.reporting import SILENT
from curator.rules.spans import RATE, Span, intersect, total_samples
from curator.screening.analyses.voice import Voices, find_model
from curator.screening.checks import analyse
from curator.screening.likeness import alike
from curator.screening.recording import spooled
from training.recordings import decode
from training.signals import unit
from training.voice_space import in_a_room

PLACE_SECONDS = 12
PEOPLE = 5000


@cache
def _whisperers() -> dict[str, Floats]:
    """Return up to 80 s of each person who has 25 s. Two of the ASMR excerpts may be one person, so one is left out."""
    paths = {row["person"]: row["path"] for row in rows() if row["kind"] == "whisper" and float(row["seconds"]) >= 25}
    paths |= {name: f"asmr/{name}.opus" for name in ("mouth-sounds-en", "slow-es")}
    return {person: unit(decode(AUDIO / path)[: 80 * RATE]) for person, path in paths.items()}


def _heard(*parts: Floats) -> tuple[Voices, list[Span], list[Span]]:
    """Return the voices, the whisper, and the stretches that are cut as a second voice."""
    with spooled(part * 0.02 for part in parts) as recording:
        results = analyse(recording, {"whisper": None, "voice": find_model(SILENT)}, {})
    whisper = [span.span for span in results["whisper"].spans if span.label == "whisper"]
    return results["voice"], whisper, [flag.span for flag in results["voice"].flags]


def moving() -> None:
    """Play each recording as it is, and then again from another place every 12 s."""
    rng, sounds = np.random.default_rng(0), list(unheard("sound", 10).values())
    for name, decibels in [("moves", 100), ("moves, over trigger sounds 6 dB down", 6)]:
        lost = total = 0
        for samples in _whisperers().values():
            parts = np.array_split(samples, round(len(samples) / RATE / PLACE_SECONDS))
            moved = [mixed(in_a_room(rng, part), sounds[rng.integers(len(sounds))], decibels) for part in parts]
            _, whisper, cut = _heard(samples, *moved)
            whisper = intersect(whisper, [(len(samples), 2 * len(samples))])
            lost, total = lost + total_samples(intersect(whisper, cut)), total + total_samples(whisper)
        report(f"Whisper cut as a second voice where one of {len(_whisperers())} people {name}", f"{lost / total:.1%}")


def sessions() -> None:
    """One person is on record in two languages. Put a minute of each into the other."""
    first, second = (unit(decode(AUDIO / f"whisper/s05-{code}.opus")[: 170 * RATE]) for code in ("en", "hi"))
    lost = total = 0
    for host, visit in [(first, second), (second, first)]:
        _, whisper, cut = _heard(host[: 80 * RATE], visit[: 60 * RATE], host[80 * RATE :])
        whisper = intersect(whisper, [(80 * RATE, 140 * RATE)])
        lost, total = lost + total_samples(intersect(whisper, cut)), total + total_samples(whisper)
    report("Cut as a second voice: the same person, from another recording", f"{lost / total:.1%}")


def guests() -> None:
    """Put 10 s of each of the next three people into each recording, all in one room."""
    rng, everyone, gap = np.random.default_rng(0), list(_whisperers().values()), np.zeros(RATE, np.float32)
    shares, lost, total = [], 0, 0
    for at, host in enumerate(everyone):
        for guest in (everyone * 2)[at + 1 : at + 4]:
            joined = np.r_[host[: 15 * RATE], gap, guest[5 * RATE : 15 * RATE], gap, host[15 * RATE : 45 * RATE]]
            _, whisper, cut = _heard(in_a_room(rng, joined))
            visit = intersect(whisper, [(16 * RATE, 26 * RATE)])
            own = intersect(whisper, [(0, 15 * RATE), (27 * RATE, len(joined))])
            shares += [total_samples(intersect(visit, cut)) / total_samples(visit)] if visit else []
            lost, total = lost + total_samples(intersect(own, cut)), total + total_samples(own)
    figure = f"{np.mean(shares):.0%} of the guests' whisper, and {lost / total:.1%} of the hosts'"
    report(f"Cut as a second voice in {len(shares)} visits of 10 s", figure)


def channels() -> None:
    """Make two channels of each person: the halves of their recording, in two rooms."""
    rng, prints = np.random.default_rng(0), []
    for person, samples in _whisperers().items():
        for side, half in zip("ab", np.array_split(samples, 2), strict=True):
            found = _heard(in_a_room(rng, half))[0]
            prints += (
                [PrintedClip(person, person + side, False, found.seconds, 0, found.vector)] if found.vector else []
            )
    for name, projects in [("one project", [prints]), ("projects of two", map(list, combinations(prints, 2)))]:
        same = [one.id == other.id for project in projects for one, other, _ in alike(project)]
        figure = f"{sum(same)} of {len(_whisperers())}, with {len(same) - sum(same)} false pairs"
        report(f"Second channels found, in {name}", figure)


def many() -> None:
    """The prints are made up, and every fiftieth person has the voice of the one before."""
    vectors = np.random.default_rng(0).standard_normal((PEOPLE, 192)).astype("<f4")
    vectors[1::50] = vectors[::50]
    with scratch() as folder:
        with ProjectFolder.create(folder).writing() as db:
            for number, vector in enumerate(vectors):
                source = sources.save_source(db, f"file:{number}", f"{number}.wav")
                clip_id = clips.create_clip(db, source, "en", people.person_named(db, f"person {number}"), None)
                clips.update_clip(db, clip_id, samples=RATE, sha256=f"{number:064}")
                voices.save_print(db, clips.get_clip(db, clip_id), voices.VoicePrint(60, 0, vector.tobytes()))
        run = min((measure(*CURATOR, "-C", folder, "people", "similar") for _ in range(3)), key=lambda run: run.seconds)
    figure = f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} s of CPU), {len(run.out.splitlines()) - 1} pairs"
    report(f"`people similar`, {PEOPLE:,} people", figure, "1 s", run.seconds <= 1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (moving, sessions, guests, channels, many)}
    for name in sys.argv[1:] or parts:
        parts[name]()
