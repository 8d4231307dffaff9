"""Time `export` against a plain ffmpeg loop, and compare its memory and `verify`'s at ten times the corpus."""

import csv
import shlex
from pathlib import Path

import numpy as np
from sqlalchemy import insert, literal, select

from benchmarks.harness import CURATOR, measure, practice_corpus, report, scratch
from curator.audio import wav
from curator.catalog import clips, people, sources, verdicts
from curator.catalog.schema.screening import analyses, fingerprints, screenings
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.rules.verdicts import Decision, Verdict

TIMES = 10
FLAT = 1.25  # the most that memory may grow at ten times the audio


def multiply(root: Path) -> None:
    """Add each clip again under other people, with one sample changed and its screening taken over."""
    project = ProjectFolder(root)
    staged = project.audio / "staged.wav"
    with project.writing() as db:
        for clip in clips.clips_with_audio(db):
            samples = wav.read_span(project.store.path(clip.id), 0, clip.samples)
            for number in range(1, TIMES):
                wav.write_blocks(staged, [samples[:-1], np.array([samples[-1] ^ number], np.int16)])
                sha256 = sha256_of(staged)
                source = sources.save_source(db, f"file:{sha256}", f"{number}-{clip.name}", creator=clip.creator)
                person = people.person_named(db, f"{clip.person} {number}")
                twin = clips.create_clip(db, source, clip.language, person, clip.license)
                clips.update_clip(db, twin, samples=clip.samples, sha256=sha256, recipe=clip.recipe)
                staged.replace(project.store.path(twin))
                for table in (screenings, analyses):
                    for row in db.execute(select(table).where(table.c.clip_id == clip.id)).all():
                        db.execute(insert(table).values(row._asdict() | {"clip_id": twin, "audio_sha256": sha256}))
                packed = select(literal(twin), fingerprints.c.packed).where(fingerprints.c.clip_id == clip.id)
                db.execute(insert(fingerprints).from_select(["clip_id", "packed"], packed))
                given = {"language": clip.language, "audio_sha256": sha256, "rubric": project.settings.rubric}
                scripted = {"clip_id": twin, "decision": Decision.VALID, "origin": "scripted", **given}
                verdicts.record_verdicts(db, [Verdict(auditor=auditor, **scripted) for auditor in "ab"])


def main() -> None:
    corpus = practice_corpus()
    with scratch() as folder:
        root = folder / "project"
        curator = [*CURATOR, "-C", root]
        measure(*CURATOR, "init", root)
        measure(*curator, "add", corpus / "clips.csv")
        for auditor in "ab":
            measure(*curator, "verdicts", "import", corpus / f"{auditor}.csv", "--as", auditor)
        measure(*curator, "screen")

        with (corpus / "clips.csv").open(encoding="utf-8") as table:
            files = [corpus / row["file"] for row in csv.DictReader(table)]
        convert = ["ffmpeg", "-v", "error", "-nostdin", "-i"]
        lines = [[*convert, str(file), "-ac", "1", "-ar", "16000", f"{file.stem}.wav"] for file in files]
        loop = measure("sh", "-ec", "\n".join(map(shlex.join, lines)), cwd=folder)
        small = {"export": measure(*curator, "export", "1"), "verify": measure(*curator, "verify", "1")}
        export = small["export"]
        figure = f"{export.seconds:.1f} s ({export.cpu_seconds:.1f} s of CPU)"
        figure += f"; ffmpeg loop {loop.seconds:.1f} s ({loop.cpu_seconds:.1f} s of CPU)"
        report("export, practice corpus", figure, "a quarter of the loop", export.seconds <= loop.seconds / 4)
        report("verify, practice corpus", f"{small['verify'].seconds:.1f} s")

        multiply(root)
        for command, before in small.items():
            after = measure(*curator, command, "10")
            figure = f"{after.seconds:.1f} s; {after.megabytes:.0f} MB, against {before.megabytes:.0f} MB"
            report(
                f"{command}, ten times the corpus", figure, "flat memory", after.megabytes <= FLAT * before.megabytes
            )


if __name__ == "__main__":
    main()
