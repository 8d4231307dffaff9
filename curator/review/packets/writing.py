"""Write a packet: a zip file of one folder, which holds the page and each clip's sound and data."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from threadpoolctl import threadpool_limits

from curator.errors import CuratorError
from curator.files import replacing, sha256_of
from curator.reporting import Failure, Reporter
from curator.review import audition
from curator.review.packets.audio import compress
from curator.review.packets.contents import CALL, END_OF_CALL, INDEX, PackedClip, PacketContents, stem_of
from curator.review.packets.page_data import Json, Task, clip_data, index_data
from curator.review.packets.returned import returned_path
from curator.screening.transcripts.captions import Captioner, find_captioner
from curator.workers import core_count, prefetched, thread_pool

PAGE = Path(__file__).with_name("page")

Prepared = tuple[IO[bytes], Json]  # a clip's MP3 and its data


def encodable_name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def write_packet(
    path: Path, contents: PacketContents, tasks: Iterable[Task], total: int, captions: bool, reporter: Reporter
) -> tuple[list[PackedClip], list[Failure]]:
    """Write the tasks whose audio is intact, and return them and the others."""
    packed, failures = [], []
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        folder = _Folder(archive, re.sub(r"[^\w-]+", "_", path.stem))
        for file in [PAGE / "index.html", *sorted(PAGE.glob("files/[a-z]*"))]:
            folder.add_text(file.relative_to(PAGE).as_posix(), file.read_bytes())
        for task, prepared in reporter.track(_in_parallel(tasks, captions), "Packing", total):
            info, dispute = task.opened.info, task.dispute.id if task.dispute else None
            if prepared is None:
                failures.append(Failure(info.name, "Its working copy is missing or damaged. Add or fetch it again."))
                reporter.failure(*failures[-1])
                continue
            mp3_sha256 = folder.add_sound(f"{stem_of(info)}.mp3", prepared[0])
            folder.add_data(f"{stem_of(info)}.js", prepared[1])
            packed.append(PackedClip(**dict(info), mp3_sha256=mp3_sha256, dispute=dispute))
        if not packed:
            raise CuratorError("No clip could be packed.")
        contents = contents.model_copy(update={"clips": tuple(packed)})
        folder.add_data(INDEX, index_data(contents, encodable_name(path), encodable_name(returned_path(path))))
    return packed, failures


def _in_parallel(tasks: Iterable[Task], captions: bool) -> Iterator[tuple[Task, Prepared | None]]:
    """Keep their order, and only a few ahead, since each holds a temporary file."""
    threads = core_count()
    captioner = find_captioner(threads) if captions else None
    with threadpool_limits(1, "blas"), thread_pool(threads) as pool:
        submitted = ((task, pool.submit(_prepare, task, captioner)) for task in tasks)
        for task, future in prefetched(submitted, 2 * threads):
            yield task, future.result()


def _prepare(task: Task, captioner: Captioner | None) -> Prepared | None:
    opened, info, recording = task.opened, task.opened.info, task.opened.clip.recording
    if opened.audio_fault or sha256_of(recording.path) != info.sha256:
        return None
    excerpts = [excerpt.span for excerpt in audition.follow(opened.presentation.plan, opened.kept, info.samples)]
    captions = dict(captioner.captions(recording.read, excerpts, info.language)) if captioner else {}
    mp3, waveform = compress(recording)
    return mp3, clip_data(task, waveform, captions)


class _Folder:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name

    def add_text(self, name: str, text: bytes) -> None:
        self._archive.writestr(self._member(name, zipfile.ZIP_DEFLATED), text)

    def add_data(self, name: str, data: Json) -> None:
        self.add_text(name, CALL + json.dumps(data, separators=(",", ":")).encode() + END_OF_CALL)

    def add_sound(self, name: str, mp3: IO[bytes]) -> str:
        """Store the rest of the file as it is, so that the terminal can play it in place, and return its hash."""
        digest = hashlib.sha256()
        with mp3, self._archive.open(self._member(name, zipfile.ZIP_STORED), "w") as member:
            while block := mp3.read(1 << 20):
                digest.update(block)
                member.write(block)
        return digest.hexdigest()

    def _member(self, name: str, compression: int) -> zipfile.ZipInfo:
        member = zipfile.ZipInfo(f"{self._name}/{name}")  # made by hand, so that it carries no date
        member.compress_type, member.external_attr = compression, 0o100644 << 16
        return member
