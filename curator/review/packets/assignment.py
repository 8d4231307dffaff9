"""A packet as its auditor sees it, with their work kept in the file beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from curator.errors import CuratorError
from curator.progress import Failures, track
from curator.review.assignment import ClipInfo, Marks, ReviewClip, recalled
from curator.review.packets.packet import Packet
from curator.review.packets.returned import Returned, is_json, read_returned, returned_path, write_returned
from curator.rules.languages import language_code
from curator.rules.verdicts import Verdict


@contextmanager
def packet_assignment(
    path: Path, auditor: str, languages: Sequence[str], failures: Failures
) -> Iterator["PacketAssignment"]:
    """Open the packet for one session at a time, since a second would write over the first's verdicts."""
    if is_json(path):
        hint = f"Verdicts that were sent back go to `curator verdicts import {path} --as NAME`."
        raise CuratorError(f"{path} is not a packet.", hint)
    packet = Packet(path)
    if packet.contents.auditor != auditor:
        owner = packet.contents.auditor[:100]
        raise CuratorError(f"{path} was made for {owner}, not for {auditor}.", "Use that name, or ask for your own.")
    lock = FileLock(path.with_name(f".{returned_path(path).name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CuratorError(f"{path} is open in another window.", "Go on there, or quit it first.") from None
    except OSError:
        hint = "Copy the packet to a folder of your own."
        raise CuratorError(f"Your verdicts can't be saved in {path.absolute().parent}.", hint) from None
    try:
        yield PacketAssignment(packet, languages, failures)
    finally:
        lock.release()


class PacketAssignment:
    origin = "packet"

    def __init__(self, packet: Packet, languages: Sequence[str], failures: Failures) -> None:
        contents = packet.contents
        self.auditor, self.guidelines = contents.auditor, contents.guidelines
        self.path = returned_path(packet.path)
        self.welcome = f"Your verdicts go to {self.path.name}, the file to send back."
        self._packet = packet
        self._returned = Returned(project=contents.project, auditor=contents.auditor)
        if self.path.exists():
            self._returned = read_returned(self.path)
            if (self._returned.project, self._returned.auditor) != (contents.project, contents.auditor):
                raise CuratorError(f"{self.path} holds verdicts of another project or auditor.", "Rename the packet.")
        self._histories: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in self._returned.verdicts:
            self._histories[verdict.clip_id].append(verdict)

        codes = {language_code(name, self.guidelines.languages) for each in languages for name in each.split(",")}
        wanted = [info for info in packet.clips.values() if not codes or info.language in codes]
        self._intact: dict[str, ClipInfo] = {}
        for info in track(wanted, "Checking the packet", len(wanted)):
            try:
                packet.check(info)
                self._intact[info.id] = info
            except CuratorError as error:
                failures.add(info.name, error)
        self.answers = {clip: given for clip, info in self._intact.items() if (given := self.recall(info)[0])}
        self.plan = [clip for clip in self._intact if clip not in self.answers or not self.answers[clip].decided]

    def waiting(self) -> dict[str, bool]:
        return dict.fromkeys(self._intact, False)

    def open_clip(self, clip_id: str) -> ReviewClip | None:
        return self._packet.open_clip(self._intact[clip_id])

    def titles(self) -> dict[str, tuple[str, str | None]]:
        return {clip: (info.name, info.title) for clip, info in self._intact.items()}

    def recall(self, info: ClipInfo) -> tuple[Verdict | None, Marks | None]:
        draft = self._returned.drafts.get(info.sha256)
        return recalled(self._histories[info.id], draft, info.sha256, self.guidelines.rubric)

    def save(self, info: ClipInfo, verdict: Verdict | None, draft: Marks | None) -> None:
        added = [verdict] if verdict else []
        drafts = {audio: marks for audio, marks in (self._returned.drafts | {info.sha256: draft}).items() if marks}
        returned = self._returned.model_copy(update={"verdicts": (*self._returned.verdicts, *added), "drafts": drafts})
        try:
            write_returned(self.path, returned)
        except OSError as error:
            hint = "Check that the disk is connected and not full."
            raise CuratorError(f"{self.path.name} can't be written ({error.strerror}).", hint) from None
        self._returned = returned
        self._histories[info.id] += added
