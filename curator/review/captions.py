"""The words of the playing excerpt, as a machine hears them. They are made behind the screen, and never stored."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from curator.audio.excerpts import Recording
from curator.audio.wav import Pcm
from curator.review.transport import Transport
from curator.rules.spans import RATE, Span

if TYPE_CHECKING:
    from curator.screening.transcripts.captions import Captioner

AHEAD = 2  # excerpts, so that the words are there when one starts; more would only warm the laptop
LONGEST = 30 * RATE  # the model hears no more at once


@dataclass(frozen=True)
class Caption:
    text: str = ""
    remark: str = "no words made out"  # shown when there is no text


class _Job(NamedTuple):
    recording: Recording
    span: Span
    language: str


class Captions:
    """Gives those that came with the clip, or else has `write` make them, on a thread of its own."""

    def __init__(self, write: Callable[[Pcm, str], Caption] | None = None) -> None:
        self._write = write
        self._made: dict[_Job, Caption] = {}
        self._wanted: list[_Job] = []
        self._changed = threading.Condition()
        if write:
            threading.Thread(target=self._work, args=[write], daemon=True).start()

    def of(self, transport: Transport) -> Caption | None:
        """Return at once. What is not made yet is asked for, in place of whatever was asked for before."""
        index, present = transport.place[0], transport.open
        if index is None or not transport.shown.assisted:
            return None
        if (text := present.clip.captions.get(transport.excerpts[index].span)) is not None:
            return Caption(text)
        if not self._write:
            return None
        language = present.marks.language or present.info.language
        jobs = [_Job(present.clip.recording, each.span, language) for each in transport.excerpts[index:][: AHEAD + 1]]
        with self._changed:
            self._wanted = [job for job in jobs if job not in self._made]
            self._changed.notify()
            return self._made.get(jobs[0], Caption(remark="…"))

    def _work(self, write: Callable[[Pcm, str], Caption]) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(lambda: self._wanted)[0]
            start, end = job.span
            try:
                caption = write(job.recording.read(start, min(end, start + LONGEST)), job.language)
            except Exception as error:  # a caption is only an aid, so no fault of the model's may end a review
                caption = Caption(remark=f"none: {error}")
            with self._changed:
                kept = {each: made for each, made in self._made.items() if each.recording == job.recording}
                self._made = kept | {job: caption}
                self._wanted = [each for each in self._wanted if each != job]


class _Over(Exception):
    pass


@contextmanager
def live_captions() -> Iterator[Captions]:
    """Run the model in another process, where loading it can't interrupt the sound."""
    from curator.workers import local_pool

    with suppress(_Over), local_pool(1, fork=False) as pool:
        yield Captions(partial(_in_pool, pool))
        raise _Over  # the pool then stops its worker, in place of waiting for words that nobody will read


def _in_pool(pool: Executor, sound: Pcm, language: str) -> Caption:
    from curator.screening.pool import give_way

    pool.submit(give_way)  # first, so that even the imports run at low priority
    return pool.submit(_caption, sound, language).result()


def _caption(sound: Pcm, language: str) -> Caption:
    captioner = _captioner()
    if captioner is None:
        return Caption(remark="none without the language check's model")
    if not captioner.model.code_for(language):
        return Caption(remark="none, since the model does not know this language")
    found = captioner.captions(lambda start, end: sound[start:end], [(0, len(sound))], language)
    return Caption(" ".join(text for _, text in found))


@cache
def _captioner() -> "Captioner | None":
    from curator.screening.transcripts.captions import find_captioner

    return find_captioner()
